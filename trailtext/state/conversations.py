"""What is remembered between one sender's texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from trailtext.domain.must_tell import MustTell
from trailtext.state.senders import standing_partition
from trailtext.storage import Key, Record, Table, conversation_partition
from trailtext.tools.call import Hiker
from trailtext.tools.reply import Day, Sky

MAX_EXCHANGES = 12
MAX_TEXT_CHARACTERS = 1600
MAX_TOLD = 100
TOLD_FOR = timedelta(hours=4)  # after which it is told again


class RecordPart(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class GeneralExchange(RecordPart):
    question: str
    answer: str


class Exchange(RecordPart):
    asked: str
    answered: str
    at: AwareDatetime
    general: GeneralExchange | None = None  # the part of it that was general knowledge


class ToldAt(RecordPart):
    """Something that the hiker had to be told, and was."""

    what: MustTell
    at: AwareDatetime


@dataclass(frozen=True)
class Mention:
    """A place in a text. `location` is what the tools are given."""

    location: str
    form: Literal["position", "link", "mile", "trail", "name", "fire"]
    from_mile: float | None = None
    to_mile: float | None = None
    sure: bool = True  # False for stray words that may be no place at all

    @property
    def words(self) -> str:
        """As one `location`."""
        if self.from_mile is not None and self.to_mile is not None:
            return f"{self.location} miles {self.from_mile:g}-{self.to_mile:g}"
        return f"{self.location} Fire" if self.form == "fire" else self.location


class Topic(RecordPart):
    """What the last answer was about, for a follow-up such as "and tomorrow?"."""

    kinds: list[str]
    places: list[Mention]  # none means wherever the hiker is
    at: AwareDatetime
    radius_miles: float | None = None
    days: list[Day] = Field(default=[])
    when: Sky | None = None
    is_of_someone_else: bool = False
    fires: list[str] = Field(default=[])  # in the order in which they were named
    fire: str | None = None  # the one that "it" would mean
    lead: str | None = None  # the `Asked` of the hazard or warning that led the last reply
    manner: list[str] = Field(default=[])  # how a walk was asked about, as the rules noted it
    trail: str | None = None  # the one that a bare "mile 12" would be on


class Question(RecordPart):
    """Something that we asked, and the text that waits on the answer."""

    waiting: str
    about: str | None  # the location in doubt, or None if there was none
    choices: list[str] = Field(default=[])
    at: AwareDatetime


class LastMap(RecordPart):
    place: str  # as a reply names it
    location: str
    radius_miles: float | None = None
    fetched_at: AwareDatetime  # when its first layers were
    is_the_topic: bool = True  # until another place is asked about


class Conversation(Record):
    hiker: Hiker = Hiker()
    history: list[Exchange] = Field(default=[])  # oldest first
    topic: Topic | None = None
    someone_else: Topic | None = None  # the last that was about where another person is
    question: Question | None = None
    last_map: LastMap | None = None
    told: list[ToldAt] = Field(default=[])
    is_vouched: bool = True  # or else it may be with the next holder of a pooled number

    def known(self, now: datetime) -> list[MustTell]:
        return [one.what for one in self.told if now - one.at < TOLD_FOR]

    def after(self, exchange: Exchange, told: Sequence[MustTell] = ()) -> Self:
        """With one more exchange, and without the oldest if there are too many."""
        cut = {
            name: getattr(exchange, name)[:MAX_TEXT_CHARACTERS] for name in ("asked", "answered")
        }
        history = [*self.history, exchange.model_copy(update=cut)][-MAX_EXCHANGES:]
        still = [
            one for one in self.told if exchange.at - one.at < TOLD_FOR and one.what not in told
        ]
        known = [*still, *(ToldAt(what=one, at=exchange.at) for one in told)][-MAX_TOLD:]
        return self.model_copy(update={"history": history, "told": known})


class Undelivered(Record):
    at: datetime


def note_undelivered(table: Table, conversation_id: str) -> None:
    """It is an item of its own, because a delivery report can arrive in the middle of a turn."""
    table.put(_undelivered_key(conversation_id), Undelivered(at=table.clock()), TOLD_FOR)


def load_conversation(table: Table, conversation_id: str) -> Conversation:
    """What was told before a text was lost may not have arrived, so it does not count as told."""
    conversation = table.forgiving.get(_key(conversation_id), Conversation) or Conversation()
    if conversation.told and (
        lost := table.forgiving.get(_undelivered_key(conversation_id), Undelivered)
    ):
        told = [one for one in conversation.told if one.at > lost.at]
        return conversation.model_copy(update={"told": told})
    return conversation


def save_conversation(
    table: Table, conversation_id: str, conversation: Conversation, keep_for: timedelta
) -> None:
    table.put(_key(conversation_id), conversation, keep_for)


def conversation_keys(conversation_id: str) -> list[Key]:
    """Those that loading it reads."""
    return [_key(conversation_id), _undelivered_key(conversation_id)]


def _key(conversation_id: str) -> Key:
    return Key(conversation_partition(conversation_id), "conversation")


def _undelivered_key(conversation_id: str) -> Key:
    return Key(standing_partition(conversation_id), "undelivered")  # it may come after FORGET
