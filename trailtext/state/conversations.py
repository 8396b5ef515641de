"""What is remembered between one sender's texts."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from trailtext.storage import Key, Record, Table, conversation_partition
from trailtext.tools.call import Hiker

MAX_EXCHANGES = 12
MAX_TEXT_CHARACTERS = 1600


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Exchange(Part):
    asked: str
    answered: str
    at: AwareDatetime


@dataclass(frozen=True)
class Mention:
    """A place in a text. `location` is what the tools are given."""

    location: str
    form: Literal["position", "link", "mile", "trail", "name", "fire"]
    from_mile: float | None = None
    to_mile: float | None = None
    sure: bool = True  # False for stray words that may be no place at all


class Topic(Part):
    """What the last answer was about, for a follow-up such as "and tomorrow?"."""

    kinds: list[str]
    places: list[Mention]  # none means wherever the hiker is
    at: AwareDatetime
    radius_miles: float | None = None
    days: list[str] = Field(default=[])
    fires: list[str] = Field(default=[])  # in the order in which they were named
    fire: str | None = None  # the one that "it" would mean


class Question(Part):
    """Something that we asked, and the text that waits on the answer."""

    waiting: str
    about: str | None  # the location in doubt, or None if there was none
    choices: list[str] = Field(default=[])
    at: AwareDatetime


class LastMap(Part):
    place: str  # as a reply names it
    location: str
    radius_miles: float | None = None
    fetched_at: AwareDatetime  # when its first layers were
    is_the_topic: bool = True  # until another place is asked about


class Conversation(Record):
    hiker: Hiker = Hiker()
    history: list[Exchange] = Field(default=[])  # oldest first
    topic: Topic | None = None
    question: Question | None = None
    last_map: LastMap | None = None

    def after(self, asked: str, answered: str, at: datetime) -> Self:
        """With one more exchange, and without the oldest if there are too many."""
        exchange = Exchange(
            asked=asked[:MAX_TEXT_CHARACTERS], answered=answered[:MAX_TEXT_CHARACTERS], at=at
        )
        return self.model_copy(update={"history": [*self.history, exchange][-MAX_EXCHANGES:]})


def load_conversation(table: Table, conversation_id: str) -> Conversation:
    return table.get(_key(conversation_id), Conversation) or Conversation()


def save_conversation(
    table: Table, conversation_id: str, conversation: Conversation, keep_for: timedelta
) -> None:
    table.put(_key(conversation_id), conversation, keep_for)


def _key(conversation_id: str) -> Key:
    return Key(conversation_partition(conversation_id), "conversation")
