"""AWS End User Messaging, and plain SNS for accounts that have only that."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from botocore.exceptions import BotoCoreError, ClientError

from trailtext.sms.carriers.carrier import CarrierDown, OptedOut, Refused, Throttled
from trailtext.storage import Bucket
from trailtext.tools.call import Picture

if TYPE_CHECKING:
    from types_boto3_pinpoint_sms_voice_v2 import PinpointSMSVoiceV2Client
    from types_boto3_sns import SNSClient

# The default is three days, and an old answer about a fire would read as a new one.
WORTH_DELIVERING_FOR_S = 12 * 3600


@dataclass(frozen=True)
class EndUserMessaging:
    client: PinpointSMSVoiceV2Client
    number: str
    configuration_set: str
    bucket: Bucket
    carries_pictures: bool = True
    takes_yes_as_start: bool = False

    def send_text(self, to: str, text: str, *, is_dry_run: bool = False) -> None:
        with _sending():
            self.client.send_text_message(
                DestinationPhoneNumber=to,
                OriginationIdentity=self.number,
                MessageBody=text,
                MessageType="TRANSACTIONAL",
                TimeToLive=WORTH_DELIVERING_FOR_S,
                ConfigurationSetName=self.configuration_set,
                DryRun=is_dry_run,
            )

    def send_picture(self, to: str, picture: Picture) -> None:
        with _sending():
            self.client.send_media_message(
                DestinationPhoneNumber=to,
                OriginationIdentity=self.number,
                MediaUrls=[self.bucket.uri(picture.key)],
                TimeToLive=WORTH_DELIVERING_FOR_S,
                ConfigurationSetName=self.configuration_set,
                Context={"link": picture.url},
            )


@dataclass(frozen=True)
class SnsPublish:
    client: SNSClient
    number: str
    carries_pictures: bool = False
    takes_yes_as_start: bool = False

    def send_text(self, to: str, text: str) -> None:
        attributes = {
            "AWS.SNS.SMS.SMSType": "Transactional",
            "AWS.MM.SMS.OriginationNumber": self.number,
        }
        with _sending():
            self.client.publish(
                PhoneNumber=to,
                Message=text,
                MessageAttributes={
                    name: {"DataType": "String", "StringValue": value}
                    for name, value in attributes.items()
                },
            )

    def send_picture(self, to: str, picture: Picture) -> None:
        raise Refused("NO_MMS")


@contextmanager
def _sending() -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        code = error.response["Error"].get("Code", "")
        cause = str(error.response.get("Reason") or code)
        if code.startswith("Throttl"):
            raise Throttled(cause) from None
        if error.response["ResponseMetadata"]["HTTPStatusCode"] >= 500:
            raise CarrierDown(cause) from None
        raise (OptedOut if cause.endswith("OPTED_OUT") else Refused)(cause) from None
    except BotoCoreError as error:
        raise CarrierDown(type(error).__name__) from None
