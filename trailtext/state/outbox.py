"""Each reply and how much of it has gone, so that a retry resumes and a duplicate does nothing."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Literal, Self

from pydantic import Field

from trailtext.domain.phrase import Language
from trailtext.state.conversations import Conversation
from trailtext.state.map_answers import MapAnswer
from trailtext.state.senders import Sender, standing_partition
from trailtext.storage import Key, Record, Table, conversation_partition
from trailtext.tools.call import Picture, Step

KEPT_FOR = timedelta(days=4)  # a delivery event may take three
MAX_RECORD_BYTES = 300_000  # DynamoDB's limit is 400 KB


class Effects(Record):
    """What a turn changes. It is stored with the reply, so that both happen or neither does."""

    conversation: Conversation | None = None
    sender: Sender | None = None
    map_answer: MapAnswer | None = None
    tokens: int = 0
    confirms_watches: bool = False
    joined: list[str] = Field(default=[])  # the ids of the parts that this reply answers


class Reply(Record):
    texts: list[str] = Field(default=[])
    picture: Picture | None = None  # sent after the texts
    language: Language = "en"  # of the link that goes if the picture is refused
    sent: int = 0  # of the texts and then the picture
    brain: Literal["claude", "rules", "none"] = "none"
    steps: list[Step] = Field(default=[])  # so that an answer can be examined later
    own_steps: list[Step] = Field(default=[])  # the service's, beside the brain's
    effects: Effects | None = None  # until they have been applied

    @property
    def size(self) -> int:
        return len(self.texts) + (self.picture is not None)

    @property
    def finished(self) -> bool:
        return self.sent >= self.size


@dataclass(frozen=True)
class Outbox:
    table: Table
    partition: str
    keep_for: timedelta = KEPT_FOR

    @classmethod
    def of_conversation(
        cls, table: Table, conversation_id: str, keep_for: timedelta = KEPT_FOR
    ) -> Self:
        return cls(table, conversation_partition(conversation_id), min(keep_for, KEPT_FOR))

    @classmethod
    def of_notices(cls, table: Table, conversation_id: str) -> Self:
        """For fixed texts that say nothing of the sender. FORGET leaves these, so once is once."""
        return cls(table, standing_partition(conversation_id))

    def get(self, reply_id: str) -> Reply | None:
        return self.table.get(self._key(reply_id), Reply)

    def put(self, reply_id: str, reply: Reply) -> None:
        if len(reply.model_dump_json().encode()) > MAX_RECORD_BYTES:
            reply = reply.model_copy(update={"steps": [], "own_steps": []})
        self.table.put(self._key(reply_id), reply, self.keep_for)

    def put_new(self, reply_id: str, reply: Reply) -> None:
        """Unless a twin got there first, and may already have sent it."""
        self.table.put_new(self._key(reply_id), reply, self.keep_for)

    def _key(self, reply_id: str) -> Key:
        return Key(self.partition, f"reply#{reply_id}")
