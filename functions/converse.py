"""Answers the next text in the queue."""

import time
from typing import Any

from aws_lambda_powertools.utilities.batch import SqsFifoPartialProcessor, process_partial_response
from aws_lambda_powertools.utilities.data_classes.sqs_event import SQSRecord
from aws_lambda_powertools.utilities.typing import LambdaContext
from pydantic import NonNegativeFloat

from functions import _aws, _line, _watches
from functions._brains import DeployedBrains
from functions._telemetry import count, discreet, log_failure
from trailtext.clock import Deadline
from trailtext.line.inbox import RETRY_PAUSE_S, Inbox, time_for_try_s
from trailtext.line.incoming import Incoming
from trailtext.line.turn import Turn
from trailtext.settings import Settings

SENDING_S = 12  # kept back from the brains, for four paced messages


class ConverseSettings(Settings):
    queue_url: str
    dead_letters_url: str
    split_wait_s: NonNegativeFloat = 10


@discreet
def handler(event: dict[str, Any], lambda_context: LambdaContext) -> dict[str, Any]:
    processor = SqsFifoPartialProcessor()
    processor.raise_on_entire_batch_failure = False  # that error would quote the text
    return dict(process_partial_response(event, _take, processor, lambda_context))


def _take(record: SQSRecord, lambda_context: LambdaContext) -> None:
    settings = ConverseSettings.from_environment()
    inbox = Inbox(_aws.client("sqs"), settings.queue_url)
    tries = int(record.attributes.approximate_receive_count)
    first_try_s = int(record.attributes.approximate_first_receive_timestamp) / 1000
    allowed_s = time_for_try_s(tries, time.time() - first_try_s)
    try:
        text = Incoming.model_validate_json(record.body)
        deadline = _aws.deadline(lambda_context).leaving(2)
        if allowed_s is None:
            return _give_up(text, deadline, settings)
        if tries > 1:  # a whole visibility timeout would overrun what is left
            inbox.bring_back(record.receipt_handle, allowed_s)
        _turn(text, deadline.within(allowed_s - 2), settings).take()
    except Exception as error:
        log_failure(error)
        count("TurnFailures")
        inbox.bring_back(record.receipt_handle, RETRY_PAUSE_S)
        raise


def _give_up(text: Incoming, deadline: Deadline, settings: ConverseSettings) -> None:
    _turn(text, deadline, settings).apologise()
    Inbox(_aws.client("sqs"), settings.dead_letters_url).add(text)


def _turn(text: Incoming, deadline: Deadline, settings: ConverseSettings) -> Turn:
    brains = DeployedBrains(deadline.leaving(SENDING_S))
    return Turn(text, _line.line(deadline), brains, settings.split_wait_s, _watches.seal_number)
