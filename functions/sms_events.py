"""The carrier says what became of a message: count it, and follow a failed MMS with its link."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from functions import _aws, _line
from functions._sns import published
from functions._telemetry import discreet
from trailtext.line.deliveries import follow_up
from trailtext.sms.notifications import DeliveryEvent


@discreet
def handler(event: dict[str, Any], lambda_context: LambdaContext) -> dict[str, Any]:
    line = _line.line(_aws.deadline(lambda_context).leaving(2))
    for delivery, _, _ in published(event, DeliveryEvent):
        follow_up(delivery, line, _line.hash_key())
    return {}
