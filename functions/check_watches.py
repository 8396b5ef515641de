"""On a schedule, queues the watches that are due, in batches for `check_watch_batch`."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from functions import _aws, _watches
from functions._telemetry import count, hiding_error_text
from trailtext.settings import Settings
from trailtext.watches.batches import WatchQueue, due_batches


class QueueSettings(Settings):
    watch_queue_url: str


@hiding_error_text
def handler(event: dict[str, Any], lambda_context: LambdaContext) -> dict[str, Any]:
    batches = due_batches(_watches.store(), _aws.now())
    WatchQueue(_aws.client("sqs"), QueueSettings.from_environment().watch_queue_url).add(batches)
    due = sum(len(batch.addresses) for batch in batches)
    count("WatchesDue", due)
    return {"due": due, "batches": len(batches)}
