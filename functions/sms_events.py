"""The carrier says what became of a message: count it, and follow a failed MMS with its link.

`trailtext doctor` also comes here, to try a send under the policy that all the senders share.
"""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from functions import _aws, _sms
from functions._sns import published
from functions._telemetry import hiding_error_text
from trailtext.sms.carriers.carrier import NotSent
from trailtext.sms.notifications import DeliveryEvent
from trailtext.sms.outbound.deliveries import follow_up


@hiding_error_text
def handler(event: dict[str, Any], lambda_context: LambdaContext) -> dict[str, Any]:
    match event:
        case {"dryRunTo": str(number)}:
            return {"refusal": _dry_run(number)}
    service = _sms.service(_aws.deadline(lambda_context).leaving(2))
    for delivery, _, _ in published(event, DeliveryEvent):
        follow_up(delivery, service, _sms.hash_key())
    return {}


def _dry_run(number: str) -> str | None:
    try:
        _sms.end_user_messaging().send_text(number, "A dry run", is_dry_run=True)
    except NotSent as refusal:
        return str(refusal)
    return None
