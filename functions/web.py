"""The public address: the line's terms, map links, route uploads and Twilio's webhooks."""

from functools import partial
from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext
from starlette.applications import Starlette

from functions import _aws
from functions._asgi import serve
from functions._secrets import secret
from functions._telemetry import hiding_error_text
from trailtext.settings import ReplaySettings, Settings, StackSettings
from trailtext.sms.notifications import Notification
from trailtext.sms.operator import Operator
from trailtext.web.following import FollowerPages
from trailtext.web.maps import MapPages
from trailtext.web.terms import TermsPages
from trailtext.web.twilio import TwilioWebhooks
from trailtext.web.uploads import UploadPages

_SIGNING_KEYS = {"sha1": "TRAILTEXT_TWILIO_AUTH_TOKEN", "sha256": "TRAILTEXT_TWILIO_SHARED_KEY"}


class WebSettings(Settings):
    phone_number: str
    inbound_topic: str
    delivery_topic: str


@hiding_error_text
def handler(event: dict[str, Any], lambda_context: LambdaContext) -> dict[str, Any]:
    settings = WebSettings.from_environment()
    twilio = TwilioWebhooks(
        lambda algorithm: secret(_SIGNING_KEYS[algorithm]),
        partial(_publish, settings.inbound_topic),
        partial(_publish, settings.delivery_topic),
    )
    operator, label = Operator.from_environment(), ReplaySettings.from_environment().label
    maps = MapPages(_aws.table(), _aws.bucket(), operator.brand)
    uploads = UploadPages(_aws.table(), _aws.bucket(), operator.brand, label)
    terms = TermsPages(operator, settings.phone_number, StackSettings.from_environment().keep_days)
    followers = FollowerPages(_aws.table(), _aws.bucket(), operator.brand, label)
    routes = [route for one in (terms, maps, followers, uploads, twilio) for route in one.routes()]
    return serve(Starlette(routes=routes), event, lambda_context)


def _publish(topic_arn: str, notification: Notification) -> None:
    _aws.client("sns").publish(
        TopicArn=topic_arn, Message=notification.model_dump_json(by_alias=True)
    )
