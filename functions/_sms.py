"""Builds the SMS service from the function's environment."""

from typing import Literal

from pydantic import Field

from functions import _aws, _watches
from functions._budgets import budgets
from functions._secrets import required_secret
from functions._telemetry import count
from trailtext.clock import Deadline
from trailtext.settings import ReplaySettings, Settings, StackSettings
from trailtext.sms.carriers.aws import EndUserMessaging, SnsPublish
from trailtext.sms.carriers.carrier import Carrier
from trailtext.sms.carriers.twilio import Twilio
from trailtext.sms.numbers import PHONE_NUMBER
from trailtext.sms.operator import Operator
from trailtext.sms.outbound.courier import Courier
from trailtext.sms.outbound.pace import Pace, PaceSettings
from trailtext.sms.service import SmsService


class CarrierSettings(Settings):
    carrier: Literal["aws", "sns", "twilio"] = "aws"
    phone_number: str = Field(pattern=PHONE_NUMBER)
    configuration_set: str
    public_url: str
    web_url: str  # the function's own address, which is what Twilio's signature is checked against
    twilio_url: str = "https://api.twilio.com"


def service(deadline: Deadline, *, is_hasty: bool = False) -> SmsService:
    table, settings = _aws.table(is_hasty=is_hasty), CarrierSettings.from_environment()
    pace = Pace(table.in_real_time, PaceSettings.from_environment())
    return SmsService(
        table=table,
        bucket=_aws.bucket(),
        courier=Courier(_carrier(settings), pace, deadline, count),
        budgets=budgets(table),
        keep_for=StackSettings.from_environment().keep_for,
        label=ReplaySettings.from_environment().label,
        operator=Operator.from_environment(),
        public_url=settings.public_url,
        count=count,
        start_relaying=_watches.start_relaying,
    )


def hash_key() -> str:
    return required_secret("TRAILTEXT_HASH_KEY")


def _carrier(settings: CarrierSettings) -> Carrier:
    if settings.carrier == "sns":
        return SnsPublish(_aws.client("sns"), settings.phone_number)
    if settings.carrier == "twilio":
        return Twilio(
            settings.twilio_url,
            required_secret("TRAILTEXT_TWILIO_ACCOUNT_SID"),
            required_secret("TRAILTEXT_TWILIO_AUTH_TOKEN"),
            settings.phone_number,
            status_url=f"{settings.web_url.rstrip('/')}/twilio/status",
        )
    return end_user_messaging()


def end_user_messaging() -> EndUserMessaging:
    settings, client = CarrierSettings.from_environment(), _aws.client("pinpoint-sms-voice-v2")
    return EndUserMessaging(
        client, settings.phone_number, settings.configuration_set, _aws.bucket()
    )
