"""What a follower was told of a hiker, kept for its page and for MORE.

None of it is stored with the follower. It stays with the hiker's trip, where the hiker's FORGET
erases it, and it opens only while its follow lasts.
"""

from dataclasses import dataclass
from datetime import timedelta

from pydantic import AwareDatetime

from layers_store.store import MAP_ID
from trailtext.domain.phrase import Language
from trailtext.state.conversations import RecordPart
from trailtext.state.last_seen import trip_partition
from trailtext.storage import Key, Record, Table

KEPT_FOR = timedelta(hours=12)
_SHARED = "-shared"


class Permit(RecordPart):
    """The follow under which something may be shown."""

    follow_id: str
    follower_id: str
    hiker_id: str


class Report(Record):
    token: str  # of its page
    permit: Permit
    made_at: AwareDatetime
    positioned_at: AwareDatetime | None  # of the position that it is about
    language: Language
    sentences: list[str]
    rest: str = ""  # what MORE gives
    map_id: str | None = None


class ReportLink(Record):
    hiker_id: str


@dataclass(frozen=True)
class Reports:
    table: Table

    def add(self, report: Report) -> None:
        hiker_id = report.permit.hiker_id
        self.table.put(_key(hiker_id, report.token), report, KEPT_FOR)
        self.table.put(_link_key(report.token), ReportLink(hiker_id=hiker_id), KEPT_FOR)

    def update(self, report: Report) -> None:
        keep_for = report.made_at + KEPT_FOR - self.table.clock()
        self.table.put_existing(_key(report.permit.hiker_id, report.token), report, keep_for)

    def get(self, token: str) -> Report | None:
        """Whether or not its follow lasts: `Follows.report` asks that too."""
        table = self.table.forgiving
        link = table.get(_link_key(token), ReportLink) if MAP_ID.fullmatch(token) else None
        return table.get(_key(link.hiker_id, token), Report) if link else None


def shared_conversation(hiker_id: str) -> str:
    """The id under which followers' layers and maps are made, apart from anyone's own."""
    return hiker_id + _SHARED


def is_shared(conversation_id: str) -> bool:
    return conversation_id.endswith(_SHARED)


def _key(hiker_id: str, token: str) -> Key:
    return Key(trip_partition(hiker_id), f"report#{token}")


def _link_key(token: str) -> Key:
    return Key(f"link#{token}", "report")
