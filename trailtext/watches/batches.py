"""Finds the watches that are due, in batches."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from trailtext.state.watches import SHARDS, Fires, Watch, WatchStore
from trailtext.storage import Record

BATCH_SIZE = 100


class Batch(Record):
    group: str  # a watch is always in the same one, so no two functions check it at once
    addresses: list[str]


# In place of watches to check: send the alerts that are owed. One function at a time does that.
SENDING = Batch(group="sending", addresses=[])
RELAYING = Batch(group="relaying", addresses=[])  # likewise, to send the relays that are due


def due_watches(store: WatchStore, now: datetime) -> list[list[Watch]]:
    """By shard."""
    return [[one for one in store.in_shard(shard) if one.is_due(now)] for shard in range(SHARDS)]


def batches_of(shards: Sequence[Sequence[Watch]]) -> list[Batch]:
    """Fires go first. A report has a batch to itself, since it may wait on an upstream."""
    fires: list[Batch] = []
    reports: list[Batch] = []
    for shard, due in enumerate(shards):
        addresses = [watch.address for watch in due if isinstance(watch.task, Fires)]
        fires += [Batch(group=f"fires-{shard}", addresses=some) for some in _chunks(addresses)]
        reports += [
            Batch(group=watch.conversation_id, addresses=[watch.address])
            for watch in due
            if not isinstance(watch.task, Fires)
        ]
    return [*fires, *reports]


def _chunks(addresses: list[str]) -> Iterator[list[str]]:
    return (addresses[at : at + BATCH_SIZE] for at in range(0, len(addresses), BATCH_SIZE))
