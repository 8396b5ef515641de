"""Builds the SMS service from the function's environment."""

from typing import Literal

from pydantic import Field

from functions import _aws
from functions._budgets import budgets
from functions._secrets import required_secret
from functions._telemetry import count
from trailtext.clock import Deadline, real_now
from trailtext.settings import ReplaySettings, Settings, StackSettings
from trailtext.sms.carriers.aws import EndUserMessaging, SnsPublish
from trailtext.sms.carriers.carrier import Carrier
from trailtext.sms.carriers.twilio import Twilio
from trailtext.sms.numbers import PHONE_NUMBER
from trailtext.sms.outbound.courier import Courier, PaceSettings
from trailtext.sms.service import SmsService


class CarrierSettings(Settings):
    carrier: Literal["aws", "sns", "twilio"] = "aws"
    phone_number: str = Field(pattern=PHONE_NUMBER)
    configuration_set: str
    public_url: str
    twilio_url: str = "https://api.twilio.com"


def service(deadline: Deadline) -> SmsService:
    real_time, settings = _aws.table(real_now), CarrierSettings.from_environment()
    return SmsService(
        table=_aws.table(),
        bucket=_aws.bucket(),
        leases=real_time,
        courier=Courier(
            _carrier(settings), real_time, PaceSettings.from_environment(), deadline, count
        ),
        budgets=budgets(),
        keep_for=StackSettings.from_environment().keep_for,
        label=ReplaySettings.from_environment().label,
        public_url=settings.public_url,
        count=count,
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
            status_url=f"{settings.public_url.rstrip('/')}/twilio/status",
        )
    client = _aws.client("pinpoint-sms-voice-v2")
    return EndUserMessaging(
        client, settings.phone_number, settings.configuration_set, _aws.bucket()
    )
