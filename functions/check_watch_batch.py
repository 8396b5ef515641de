"""Checks a batch of watches, or texts their owners. No other function can open a stored number."""

from collections.abc import Sequence
from functools import partial
from typing import Any
from uuid import uuid4

from aws_lambda_powertools.utilities.data_classes import SQSEvent
from aws_lambda_powertools.utilities.data_classes.sqs_event import SQSRecord
from aws_lambda_powertools.utilities.typing import LambdaContext

from functions import _aws, _sms, _sources, _watches
from functions._telemetry import count, hiding_error_text, log_failure
from functions._toolbox import toolbox_of
from trailtext.clock import Deadline
from trailtext.queues import back_off_s
from trailtext.sms.carriers.carrier import CarrierDown, Throttled
from trailtext.sms.checking_in.notices import Notices
from trailtext.sms.outbound.alerts import Alerts
from trailtext.sms.outbound.relays import send_relays
from trailtext.state.watches import Watch
from trailtext.tools.call import Context, Hiker, Step
from trailtext.tools.hazards import HAZARDS_NEAR
from trailtext.tools.registry import WITHOUT_WATCHES
from trailtext.tools.toolbox import Toolbox
from trailtext.watches.batches import RELAYING, SENDING, Batch
from trailtext.watches.checking import Checker
from trailtext.watches.moving import Mover
from trailtext.watches.places import Places
from trailtext.watches.rounds import Rounds

UPSTREAMS_S = 60
CODE_S = 90
SEARCH_S = 15
LONGEST_PAUSE_S = 30


@hiding_error_text
def handler(event: dict[str, Any], lambda_context: LambdaContext) -> dict[str, Any]:
    deadline = _aws.deadline(lambda_context).leaving(2)
    store, sources = _watches.store(), _sources.sources(deadline.within(UPSTREAMS_S))
    rounds = Rounds(
        store,
        Mover(store, sources, Places(_aws.bucket(), sources.snapshots)),
        partial(_checker, deadline),
        _watches.enqueue,
        deadline,
        _note_failure,
        passing=(CarrierDown, Throttled),
    )
    again = [one for one in SQSEvent(event).records if not _is_done_with(one, rounds)]
    for record in again:
        pause_s = back_off_s(int(record.attributes.approximate_receive_count), LONGEST_PAUSE_S)
        _watches.queue().bring_back(record.receipt_handle, pause_s)
    return {"batchItemFailures": [{"itemIdentifier": one.message_id} for one in again]}


def _is_done_with(record: SQSRecord, rounds: Rounds) -> bool:
    """A batch that came back would hold up its group, so the next scheduled run is its retry."""
    is_sending = False
    try:
        batch = Batch.model_validate_json(record.body)
        if is_sending := batch == SENDING:
            return rounds.send()
        if batch == RELAYING:
            service, seal = _sms.service(rounds.deadline), _watches.seal()
            Notices(service, seal, partial(_search, rounds.deadline), _note_failure).send_all()
            send_relays(service, seal, _note_failure)
        else:
            rounds.check(batch)
    except Exception as error:  # noqa: BLE001
        _note_failure(error)
    return not is_sending


def _checker(deadline: Deadline, watches: Sequence[Watch]) -> Checker:
    def toolbox(context: Context) -> Toolbox:
        return toolbox_of(WITHOUT_WATCHES, context, deadline.within(CODE_S))

    sources = _sources.sources(deadline.within(UPSTREAMS_S))
    places = Places(_aws.bucket(), sources.snapshots)
    alerts = Alerts(_sms.service(deadline), _watches.seal())
    return Checker(watches, _watches.store(), sources, places, alerts, toolbox)


def _search(deadline: Deadline, hiker_id: str, hiker: Hiker) -> Step:
    """By another function, so that no fault in the feeds can take an overdue notice with it."""
    context = Context(conversation_id=hiker_id, attempt_id=uuid4().hex, keep_for_s=0, hiker=hiker)
    toolbox = toolbox_of(WITHOUT_WATCHES, context, deadline.within(SEARCH_S))
    return toolbox.call(HAZARDS_NEAR.name, {"location": str(hiker.position)})


def _note_failure(error: Exception) -> None:
    log_failure(error)
    count("WatchFailures")
