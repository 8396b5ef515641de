"""Finds the watches that are due, and queues them."""

from __future__ import annotations

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from trailtext.state.watches import SHARDS, Fires, WatchStore
from trailtext.storage import Record

if TYPE_CHECKING:
    from types_boto3_sqs import SQSClient

BATCH_SIZE = 100


class Batch(Record):
    group: str  # a watch is always in the same one, so no two functions check it at once
    addresses: list[str]


def due_batches(store: WatchStore, now: datetime) -> list[Batch]:
    """Fires go first. A report has a batch to itself, since it may wait on an upstream."""
    fires: list[Batch] = []
    reports: list[Batch] = []
    for shard in range(SHARDS):
        due = [watch for watch in store.in_shard(shard) if watch.is_due(now)]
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


@dataclass(frozen=True)
class WatchQueue:
    client: SQSClient
    url: str

    def add(self, batches: Sequence[Batch]) -> None:
        for batch in batches:
            self.client.send_message(
                QueueUrl=self.url,
                MessageBody=batch.model_dump_json(),
                MessageGroupId=batch.group,
                MessageDeduplicationId=secrets.token_hex(16),  # checking twice does no harm
            )
