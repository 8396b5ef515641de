"""What is remembered between one sender's texts."""

from datetime import datetime, timedelta
from typing import Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from layers_store.storage import Key, Record, Table, conversation_partition
from trailtext.tools.call import Hiker

MAX_EXCHANGES = 12
MAX_TEXT_CHARACTERS = 1600


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Exchange(Part):
    asked: str
    answered: str
    at: AwareDatetime


class Conversation(Record):
    hiker: Hiker = Hiker()
    history: list[Exchange] = Field(default=[])  # oldest first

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
