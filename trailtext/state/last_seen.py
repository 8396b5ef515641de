"""Where a hiker was last known to be: the only position that is used while they are not texting.

It has a partition of its own, which the role that runs sandboxed code cannot reach.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

from pydantic import AwareDatetime, Field

from trailtext.domain.extent import Bounds, Point
from trailtext.domain.thresholds import MILES_A_DAY
from trailtext.storage import Key, Record, Table
from trailtext.tools.call import Hiker

POOLED_TRUSTED_FOR = timedelta(hours=24)


class LastSeen(Record):
    conversation_id: str
    hiker: Hiker
    began_at: AwareDatetime  # on a pooled number, what is older was an earlier holder's
    vouched_at: AwareDatetime  # when a text was last known to be the hiker's own
    pooled: bool
    keep_for_s: int  # on a number that is not pooled
    code_digests: list[str] = Field(default=[])  # of the PAIR codes that vouch for a text
    awaited_until: AwareDatetime | None = None  # by when a missed check-in will have been told of

    @property
    def trusted_until(self) -> datetime:
        keep_for = POOLED_TRUSTED_FOR if self.pooled else timedelta(seconds=self.keep_for_s)
        return max(self.vouched_at + keep_for, self.awaited_until or self.vouched_at)

    def is_a_walk_from(self, position: Point | None) -> bool:
        if not (position and self.hiker.position):
            return False
        return Bounds.of(position).rough_miles_to(Bounds.of(self.hiker.position)) <= MILES_A_DAY

    def moved_to(self, hiker: Hiker) -> Self:
        """A position that is missing, doubted or older leaves the last one standing."""
        before, at = self.hiker, hiker.positioned_at
        if not at or hiker.is_doubted or at < (before.positioned_at or at):
            kept = {"position": before.position, "positioned_at": before.positioned_at}
            hiker = hiker.model_copy(update={**kept, "is_doubted": False})
        said = {
            "direction": hiker.direction or before.direction,
            "trail": hiker.trail or before.trail,
        }
        return self.model_copy(update={"hiker": hiker.model_copy(update=said)})


@dataclass(frozen=True)
class LastSeenStore:
    table: Table

    def get(self, conversation_id: str) -> LastSeen | None:
        """None once it is no longer trusted."""
        return self.table.forgiving.get(last_seen_key(conversation_id), LastSeen)

    def put(self, last_seen: LastSeen) -> None:
        keep_for = last_seen.trusted_until - self.table.clock()
        self.table.put(last_seen_key(last_seen.conversation_id), last_seen, keep_for)


def trip_partition(conversation_id: str) -> str:
    """It outlasts a pooled number's conversation. FORGET deletes all of it."""
    return f"trip#{conversation_id}"


def last_seen_key(conversation_id: str) -> Key:
    return Key(trip_partition(conversation_id), "last-seen")
