"""Which number a conversation went on to by PAIR, so that the earlier can still end its sharing."""

from dataclasses import dataclass
from datetime import timedelta

from trailtext.state.last_seen import LastSeenStore, trip_partition
from trailtext.storage import Key, Record, Table

MOST_HOPS = 8


class PairedTo(Record):
    conversation_id: str
    digest: str  # of the code that was used
    is_from_pool: bool  # so whoever holds the earlier number now may be a stranger


@dataclass(frozen=True)
class PairedNumbers:
    table: Table

    def note(
        self, earlier_id: str, later_id: str, digest: str, is_from_pool: bool, keep_for: timedelta
    ) -> None:
        paired = PairedTo(conversation_id=later_id, digest=digest, is_from_pool=is_from_pool)
        self.table.put(_key(earlier_id), paired, keep_for)

    def with_later(self, conversation_id: str) -> list[str]:
        """It, and the numbers that it went on to, unless they have since changed hands."""
        first = hop = self._after(conversation_id)
        if first is None or first.is_from_pool:
            return [conversation_id]
        later: list[str] = []
        while (
            hop and hop.conversation_id not in (conversation_id, *later) and len(later) < MOST_HOPS
        ):
            later.append(hop.conversation_id)
            hop = self._after(hop.conversation_id)
        trips = filter(None, map(LastSeenStore(self.table).get, later))
        same = [one.conversation_id for one in trips if first.digest in one.code_digests]
        return [conversation_id, *same]

    def _after(self, conversation_id: str) -> PairedTo | None:
        return self.table.forgiving.get(_key(conversation_id), PairedTo)


def _key(conversation_id: str) -> Key:
    return Key(trip_partition(conversation_id), "paired-to")
