"""The carrier says what became of a message: count it, and follow a failed MMS with its link."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from functions import _aws, _sms
from functions._sns import published
from functions._telemetry import hiding_error_text
from trailtext.sms.notifications import DeliveryEvent
from trailtext.sms.outbound.deliveries import follow_up


@hiding_error_text
def handler(event: dict[str, Any], lambda_context: LambdaContext) -> dict[str, Any]:
    service = _sms.service(_aws.deadline(lambda_context).leaving(2))
    for delivery, _, _ in published(event, DeliveryEvent):
        follow_up(delivery, service, _sms.hash_key())
    return {}
