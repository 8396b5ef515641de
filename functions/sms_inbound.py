"""A text has arrived: answer what cannot wait, and queue the rest.

A chore that fails goes to a queue of its own, which brings it back here until it is done.
"""

from functools import partial
from typing import Any

from aws_lambda_powertools.utilities.data_classes import SQSEvent
from aws_lambda_powertools.utilities.typing import LambdaContext

from functions import _aws, _sms
from functions._secrets import secret
from functions._sns import published
from functions._telemetry import count, hiding_error_text, log_failure
from trailtext.clock import Deadline
from trailtext.queues import Queue, back_off_s
from trailtext.sms.inbound.intake import Chore, Intake, IntakeSettings, comma_separated
from trailtext.sms.notifications import InboundText

LONGEST_PAUSE_S = 15


class InboundSettings(IntakeSettings):
    queue_url: str
    chores_url: str


@hiding_error_text
def handler(event: dict[str, Any], lambda_context: LambdaContext) -> dict[str, Any]:
    settings = InboundSettings.from_environment()
    intake = _intake(settings, _aws.deadline(lambda_context).leaving(2))
    chores = _aws.queue(settings.chores_url)
    match event:
        case {"Records": [{"eventSource": "aws:sqs"}, *_]}:
            return _try_again(SQSEvent(event), intake, chores)
    for text, sns_id, at in published(event, InboundText):
        text_id = text.inbound_message_id or sns_id
        for chore in intake.receive(text_id, text.origination_number, text.message_body, at):
            if not _is_done(chore, intake):
                chores.add(chore)
    return {}


def _try_again(event: SQSEvent, intake: Intake, chores: Queue) -> dict[str, Any]:
    failed = []
    for record in event.records:
        if not _is_done(Chore.model_validate_json(record.body), intake):
            deliveries = int(record.attributes.approximate_receive_count)
            chores.bring_back(record.receipt_handle, back_off_s(deliveries, LONGEST_PAUSE_S))
            failed.append({"itemIdentifier": record.message_id})
    return {"batchItemFailures": failed}


def _is_done(chore: Chore, intake: Intake) -> bool:
    try:
        intake.do(chore)
    except Exception as error:  # noqa: BLE001
        log_failure(error)
        count("IntakeFailures")
        return False
    return True


def _intake(settings: InboundSettings, deadline: Deadline) -> Intake:
    return Intake(
        _sms.service(deadline),
        partial(_sms.service, deadline, is_hasty=True),
        _aws.queue(settings.queue_url),
        _sms.hash_key(),
        settings.countries,
        comma_separated(secret("TRAILTEXT_ALLOWED_NUMBERS") or ""),
    )
