"""Answers the next text in the queue."""

from typing import Any

from aws_lambda_powertools.utilities.batch import SqsFifoPartialProcessor, process_partial_response
from aws_lambda_powertools.utilities.data_classes.sqs_event import SQSRecord
from aws_lambda_powertools.utilities.typing import LambdaContext
from pydantic import NonNegativeFloat

from functions import _aws, _sms, _watches
from functions._brains import DeployedBrains
from functions._telemetry import count, hiding_error_text, log_failure
from trailtext.clock import Deadline, real_now
from trailtext.settings import Settings
from trailtext.sms.inbound.inbox import LEAST_USEFUL_S, PATIENCE_S, RETRY_PAUSE_S, Inbox, plan_try
from trailtext.sms.inbound.incoming import Incoming
from trailtext.sms.inbound.turn import Turn

SENDING_S = 12  # kept back from the brains, for four paced messages


class ConverseSettings(Settings):
    queue_url: str
    dead_letters_url: str
    split_wait_s: NonNegativeFloat = 10


@hiding_error_text
def handler(event: dict[str, Any], lambda_context: LambdaContext) -> dict[str, Any]:
    processor = SqsFifoPartialProcessor()
    processor.raise_on_entire_batch_failure = False  # that error would quote the text
    return dict(process_partial_response(event, _take, processor, lambda_context))


def _take(record: SQSRecord, lambda_context: LambdaContext) -> None:
    settings = ConverseSettings.from_environment()
    inbox = Inbox(_aws.client("sqs"), settings.queue_url)
    tries = int(record.attributes.approximate_receive_count)
    plan = plan_try(tries, _since_first_try_s(record))
    try:
        text = Incoming.model_validate_json(record.body)
        deadline = _aws.deadline(lambda_context).leaving(2)
        if plan is None:
            _apologise(text, deadline.within(LEAST_USEFUL_S), record, settings)
            return Inbox(_aws.client("sqs"), settings.dead_letters_url).add(text)
        if tries > 1:  # a whole visibility timeout would overrun what is left
            inbox.bring_back(record.receipt_handle, plan.allowed_s)
        _turn(text, deadline.within(plan.allowed_s - 2), settings, plan.with_model).take()
    except Exception as error:
        log_failure(error)
        count("TurnFailures")
        inbox.bring_back(record.receipt_handle, RETRY_PAUSE_S)
        raise


def _apologise(
    text: Incoming, deadline: Deadline, record: SQSRecord, settings: ConverseSettings
) -> None:
    """It is retried only while that keeps the sender's next text waiting no longer than planned."""
    try:
        _turn(text, deadline, settings, with_model=False).apologise()
    except Exception as error:
        if _since_first_try_s(record) + RETRY_PAUSE_S < PATIENCE_S:
            raise
        log_failure(error)


def _turn(text: Incoming, deadline: Deadline, settings: ConverseSettings, with_model: bool) -> Turn:
    brains = DeployedBrains(deadline.leaving(min(SENDING_S, deadline.remaining_s / 2)), with_model)
    split_wait_s = min(settings.split_wait_s, brains.deadline.remaining_s / 2)
    return Turn(text, _sms.service(deadline), brains, split_wait_s, _watches.seal_number)


def _since_first_try_s(record: SQSRecord) -> float:
    first_ms = int(record.attributes.approximate_first_receive_timestamp)
    return real_now().timestamp() - first_ms / 1000
