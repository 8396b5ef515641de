"""A text has arrived: answer what cannot wait, and queue the rest."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from functions import _aws, _line
from functions._secrets import secret
from functions._sns import published
from functions._telemetry import discreet
from trailtext.line.inbox import Inbox
from trailtext.line.intake import Intake, IntakeSettings, comma_separated
from trailtext.sms.notifications import InboundText


class InboundSettings(IntakeSettings):
    queue_url: str


@discreet
def handler(event: dict[str, Any], lambda_context: LambdaContext) -> dict[str, Any]:
    settings = InboundSettings.from_environment()
    intake = Intake(
        _line.line(_aws.deadline(lambda_context).leaving(2)),
        Inbox(_aws.client("sqs"), settings.queue_url).add,
        _line.hash_key(),
        settings.countries,
        comma_separated(secret("TRAILTEXT_ALLOWED_NUMBERS") or ""),
    )
    for text, sns_id, at in published(event, InboundText):
        intake.receive(
            text.inbound_message_id or sns_id, text.origination_number, text.message_body, at
        )
    return {}
