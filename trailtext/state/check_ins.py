"""A hiker's check-in, and the texts that it owes.

All of it is one item that is only ever changed as a whole, so an OK and the schedule cannot both
win. It is kept beside the watches, where the schedule finds it without a scan.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from pydantic import AwareDatetime, Field

from trailtext.state.conversations import RecordPart
from trailtext.state.last_seen import LastSeen
from trailtext.state.outbox import Reply
from trailtext.state.paired import PairedNumbers
from trailtext.state.watches import Recipient
from trailtext.storage import Key, Record, Table
from trailtext.tools.check_ins import GRACE, Terms

PARTITION = "watches#check-ins"
TRIED_FOR = timedelta(days=1)  # a notice that cannot be sent
OK_KEPT_FOR = timedelta(days=1)  # for a follower who asks
AWAITED_FOR = timedelta(days=7)  # a late OK
POOLED_AWAITED_FOR = timedelta(days=2)  # no longer than a follower's FORGET is remembered


class Contact(RecordPart):
    """Someone to text. It outlasts their follow, so that they can be told of its end."""

    conversation_id: str
    recipient: Recipient
    hiker_name: str = ""


class Notice(RecordPart):
    kind: Literal["reminder", "no_follower", "overdue", "late_ok", "ended"]
    to: Contact
    at: AwareDatetime  # of what it tells
    terms: Terms
    next_terms: Terms | None = None
    reply: Reply | None = None  # from when its first part has gone

    @property
    def id(self) -> str:
        return f"{self.kind} {self.to.conversation_id} {self.at.timestamp()}"


class Missed(RecordPart):
    terms: Terms
    told: list[Contact]


class CountedOk(RecordPart):
    text_id: str
    at: AwareDatetime
    terms: Terms  # that it met
    is_passed_on: bool

    @property
    def repeats_until(self) -> datetime:
        """Another OK until then is the same one, sent again over a bad link."""
        return max(self.at, self.terms.due_at) + GRACE


class CheckIn(Record):
    hiker_id: str
    hiker: Contact | None = None  # these two are erased when it is ended
    last_seen: LastSeen | None = None  # its own copy, which outlasts a pooled number's
    terms: Terms | None = None  # of the next that is due
    is_reminded: bool = False
    missed: Missed | None = None  # until an OK comes
    last_ok: CountedOk | None = None
    notices: list[Notice] = Field(default=[])  # not yet sent, oldest first

    @property
    def is_open(self) -> bool:
        """An OK is still expected."""
        return bool(self.terms or self.missed)

    @property
    def is_pooled(self) -> bool:
        return self.last_seen is not None and self.last_seen.pooled

    @property
    def kept_until(self) -> datetime | None:
        awaited_for = POOLED_AWAITED_FOR if self.is_pooled else AWAITED_FOR
        unmet = (self.terms, self.missed.terms if self.missed else None)
        ends = [terms.overdue_at + awaited_for for terms in unmet if terms]
        ends += [notice.at + TRIED_FOR for notice in self.notices]
        return max(
            [*ends, *([self.last_ok.at + OK_KEPT_FOR] if self.last_ok else [])], default=None
        )

    def has_work(self, now: datetime) -> bool:
        terms = self.terms
        step_at = terms and (terms.overdue_at if self.is_reminded else terms.due_at)
        return bool(self.notices or (step_at and step_at <= now))


@dataclass(frozen=True)
class CheckInStore:
    table: Table

    def get(self, hiker_id: str) -> CheckIn:
        """An empty one if there is none."""
        return self.table.forgiving.get(_key(hiker_id), CheckIn) or CheckIn(hiker_id=hiker_id)

    def holder_for(self, conversation_id: str) -> str:
        """PAIR moves a check-in, but the phone that they go back to in town is still theirs."""
        own, *later = PairedNumbers(self.table).with_later(conversation_id)
        return next((one for one in reversed(later) if self.get(one).last_seen), own)

    def with_work(self) -> list[CheckIn]:
        stored = self.table.forgiving.query(PARTITION, "", CheckIn)
        return [one for one in stored if one.has_work(self.table.clock())]

    def change(self, hiker_id: str, how: Callable[[CheckIn], CheckIn]) -> CheckIn:
        """`how` is applied again if another function has written meanwhile."""
        empty = CheckIn(hiker_id=hiker_id)

        def changed(stored: CheckIn | None) -> CheckIn | None:
            check_in = how(stored or empty)
            return check_in if check_in.kept_until else None

        def keep_for(check_in: CheckIn) -> timedelta:
            assert check_in.kept_until
            return check_in.kept_until - self.table.clock()

        return self.table.forgiving.change(_key(hiker_id), CheckIn, changed, keep_for) or empty


def _key(hiker_id: str) -> Key:
    return Key(PARTITION, hiker_id)
