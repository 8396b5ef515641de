"""Each reply and how much of it has gone, so that a retry resumes and a duplicate does nothing."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Literal, Self

from pydantic import AwareDatetime, Field

from trailtext.domain.phrase import Language
from trailtext.state.conversations import Conversation, RecordPart
from trailtext.state.last_seen import LastSeen
from trailtext.state.map_answers import MapAnswer
from trailtext.state.reports import Permit, Report
from trailtext.state.senders import Sender, standing_partition
from trailtext.storage import Key, Record, Table, conversation_partition
from trailtext.tools.call import Picture, Step
from trailtext.tools.check_ins import CheckInResult

KEPT_FOR = timedelta(days=4)  # a delivery event may take three
MAX_RECORD_BYTES = 300_000  # DynamoDB's limit is 400 KB


class RestGiven(RecordPart):
    """MORE has given some of what a watch's alert left over."""

    address: str
    at: AwareDatetime  # of that alert
    left: str


class Confirmation(RecordPart):
    """The watches that a reply sets, and the hazards that it names."""

    numbers: list[int]
    named: list[str]
    left_after: dict[str, int]  # of those that wait for MORE, the characters that follow each


class Effects(Record):
    """What a turn changes. It is stored with the reply, and applied once that has gone."""

    conversation: Conversation | None = None
    sender: Sender | None = None
    map_answer: MapAnswer | None = None
    report: Report | None = None  # as MORE leaves it
    tokens: int = 0  # only the first release left them to be counted here
    is_short: bool = False  # it is one of the sender's few short answers
    is_notice: bool = False  # it is paid for as one, and not as an answer
    rest_given: RestGiven | None = None
    confirms_watches: bool = False
    confirmation: Confirmation | None = None
    needs_last_seen: bool = False  # the reply starts something that rests on one
    last_seen: LastSeen | None = None
    check_in: CheckInResult | None = None  # what the reply says of one
    joined: list[str] = Field(default=[])  # the ids of the parts that this reply answers


class Reply(Record):
    texts: list[str] = Field(default=[])
    picture: Picture | None = None  # sent after the texts
    language: Language = "en"  # of the link that goes if the picture is refused
    emergency_texts: int = 0  # how many of the first are the emergency reply
    stale_at: AwareDatetime | None = None  # in real time; unless sent by then, it is worded afresh
    permit: Permit | None = None  # it tells of a hiker, so each part goes only while this holds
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

    def done(self) -> Self:
        """As it is kept once its effects are applied. A follower keeps no words about a hiker."""
        unsaid = {"texts": [""] * self.size, "picture": None} if self.permit else {}
        return self.model_copy(update={"sent": self.size, "effects": None, **unsaid})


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
        """Which fixed texts have gone. FORGET leaves these, so once is once."""
        return cls(table, standing_partition(conversation_id))

    def get(self, reply_id: str) -> Reply | None:
        return self.table.forgiving.get(self.key(reply_id), Reply)

    def is_finished(self, reply_id: str) -> bool:
        reply = self.get(reply_id)
        return reply is not None and reply.finished

    def put(self, reply_id: str, reply: Reply) -> None:
        if len(reply.model_dump_json().encode()) > MAX_RECORD_BYTES:
            reply = reply.model_copy(update={"steps": [], "own_steps": []})
        self.table.put(self.key(reply_id), reply, self.keep_for)

    def key(self, reply_id: str) -> Key:
        return Key(self.partition, f"reply#{reply_id}")
