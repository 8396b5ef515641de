"""A text has arrived: answer what cannot wait, and queue the rest."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from functions import _aws, _sms
from functions._secrets import secret
from functions._sns import published
from functions._telemetry import hiding_error_text
from trailtext.sms.inbound.inbox import Inbox
from trailtext.sms.inbound.intake import Intake, IntakeSettings, comma_separated
from trailtext.sms.notifications import InboundText


class InboundSettings(IntakeSettings):
    queue_url: str


@hiding_error_text
def handler(event: dict[str, Any], lambda_context: LambdaContext) -> dict[str, Any]:
    settings = InboundSettings.from_environment()
    intake = Intake(
        _sms.service(_aws.deadline(lambda_context).leaving(2)),
        Inbox(_aws.client("sqs"), settings.queue_url).add,
        _sms.hash_key(),
        settings.countries,
        comma_separated(secret("TRAILTEXT_ALLOWED_NUMBERS") or ""),
    )
    for text, sns_id, at in published(event, InboundText):
        intake.receive(
            text.inbound_message_id or sns_id, text.origination_number, text.message_body, at
        )
    return {}
