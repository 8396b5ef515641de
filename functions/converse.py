"""Answers the next text in the queue."""

from functools import partial
from typing import Any

from aws_lambda_powertools.utilities.batch import SqsFifoPartialProcessor, process_partial_response
from aws_lambda_powertools.utilities.data_classes.sqs_event import SQSRecord
from aws_lambda_powertools.utilities.typing import LambdaContext
from pydantic import NonNegativeFloat, ValidationError

from functions import _aws, _sms, _watches
from functions._brains import DeployedBrains
from functions._telemetry import count, hiding_error_text, log_failure
from trailtext.clock import Deadline, real_now
from trailtext.settings import Settings
from trailtext.sms.inbound.incoming import Incoming
from trailtext.sms.inbound.tries import Delivery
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
    dead_letters = _aws.queue(settings.dead_letters_url)
    set_aside = partial(dead_letters.add_body, record.body, record.message_id, record.message_id)
    try:
        text = Incoming.model_validate_json(record.body)
    except ValidationError as error:
        log_failure(error)
        set_aside()
        return
    delivery = Delivery(
        text,
        int(record.attributes.approximate_receive_count),
        partial(_aws.queue(settings.queue_url).bring_back, record.receipt_handle),
        _aws.table(real_now),
        _aws.deadline(lambda_context),
        _note_failure,
    )
    if not delivery.answer(partial(_turn, text, settings)):
        set_aside()


def _turn(text: Incoming, settings: ConverseSettings, deadline: Deadline, with_model: bool) -> Turn:
    brains = DeployedBrains(deadline.leaving(min(SENDING_S, deadline.remaining_s / 2)), with_model)
    split_wait_s = min(settings.split_wait_s, brains.deadline.remaining_s / 2)
    return Turn(text, _sms.service(deadline), brains, split_wait_s, _watches.seal_number)


def _note_failure(error: Exception) -> None:
    log_failure(error)
    count("TurnFailures")
