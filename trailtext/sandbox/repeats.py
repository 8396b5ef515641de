"""An invoke that fails is sent again, but code is not safe to run twice."""

import hashlib
from collections.abc import Callable
from datetime import timedelta

from trailtext.storage import (
    Bucket,
    Key,
    Record,
    Table,
    conversation_folder,
    conversation_partition,
)
from trailtext.tools.call import Context, Outcome
from trailtext.tools.contract import Failure

CLAIM_KEPT_FOR = timedelta(minutes=30)
INTERRUPTED = (
    "The run was interrupted, and was not started again. It may or may not have changed the "
    "variables, so look at them before repeating it."
)


def once(run: Callable[[], Outcome], context: Context, table: Table, bucket: Bucket) -> Outcome:
    """A repeat of the call gets the first run's outcome."""
    if not context.call_id:
        return run()
    name = hashlib.sha256(context.call_id.encode()).hexdigest()[:32]
    claim = Key(conversation_partition(context.conversation_id), f"run#{name}")
    object_key = f"{conversation_folder(context.conversation_id)}runs/v1/{name}"
    if table.put_new(claim, Record(), CLAIM_KEPT_FOR):
        outcome = run()
        bucket.put(object_key, outcome.model_dump_json().encode(), "application/json")
        return outcome
    if blob := bucket.get(object_key):
        return Outcome.model_validate_json(blob.body)
    return Outcome.of(Failure(status="unavailable", message=INTERRUPTED))
