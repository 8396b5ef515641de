"""On a schedule, queues the watches that are due, in batches for `check_watch_batch`."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from functions import _aws, _watches
from functions._telemetry import count, hiding_error_text
from trailtext.state.check_ins import CheckInStore
from trailtext.state.relays import Relays
from trailtext.state.watches import Fires
from trailtext.watches.batches import RELAYING, batches_of, due_watches


@hiding_error_text
def handler(event: dict[str, Any], lambda_context: LambdaContext) -> dict[str, Any]:
    if CheckInStore(_aws.table()).with_work() or Relays(_aws.table()).due():
        _watches.enqueue(RELAYING)  # first, so that an overdue notice waits for no check
    shards = due_watches(_watches.store(), _aws.now())
    batches, due = batches_of(shards), [watch for shard in shards for watch in shard]
    for batch in batches:
        _watches.enqueue(batch)
    count("WatchesDue", len(due))
    count("AlertsOwed", sum(watch.held and isinstance(watch.task, Fires) for watch in due))
    return {"due": len(due), "batches": len(batches)}
