"""Checks a batch of watches and texts their owners. No other function can open a stored number."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from aws_lambda_powertools.utilities.data_classes import SQSEvent
from aws_lambda_powertools.utilities.typing import LambdaContext

from functions import _aws, _sms, _sources, _watches
from functions._telemetry import count, hiding_error_text, log_failure
from functions._toolbox import toolbox_of
from trailtext.clock import Deadline
from trailtext.sms.outbound.alerts import Alerts
from trailtext.tools.call import Context
from trailtext.tools.registry import WITHOUT_WATCHES
from trailtext.tools.toolbox import Toolbox
from trailtext.watches.batches import Batch
from trailtext.watches.checking import Checker
from trailtext.watches.moving import Mover
from trailtext.watches.places import Places

UPSTREAMS_S = 60
CODE_S = 90
SENDING_S = 12  # four paced messages


@hiding_error_text
def handler(event: dict[str, Any], lambda_context: LambdaContext) -> dict[str, Any]:
    deadline = _aws.deadline(lambda_context).leaving(2)
    for record in SQSEvent(event).records:
        with _left_for_the_next_run():
            _check(Batch.model_validate_json(record.body), deadline)
    return {}


def _check(batch: Batch, deadline: Deadline) -> None:
    def toolbox(context: Context) -> Toolbox:
        return toolbox_of(WITHOUT_WATCHES, context, deadline.within(CODE_S))

    store, sources = _watches.store(), _sources.sources(deadline.within(UPSTREAMS_S))
    places = Places(_aws.bucket(), sources.snapshots)
    alerts = Alerts(_sms.service(deadline), _watches.seal())
    mover, watches = Mover(store, sources, places), []
    for watch in store.at(batch.addresses):
        with _left_for_the_next_run():
            watches.append(mover.up_to_date(watch))
    checker = Checker(watches, store, sources, places, alerts, toolbox)
    for done, watch in enumerate(watches):
        if deadline.remaining_s < SENDING_S:
            count("WatchFailures", len(watches) - done)
            break
        with _left_for_the_next_run():
            checker.check(watch)


@contextmanager
def _left_for_the_next_run() -> Iterator[None]:
    """A message that came back would hold up every batch behind it in its group."""
    try:
        yield
    except Exception as error:  # noqa: BLE001
        log_failure(error)
        count("WatchFailures")
