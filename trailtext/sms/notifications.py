"""What End User Messaging publishes. `web` publishes Twilio's webhooks in the same two forms."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel

from trailtext.sms.numbers import PHONE_NUMBER

_ON_ITS_WAY = ("PENDING", "QUEUED", "SENT", "SUCCESSFUL", "DELIVERED")


def _as_text(value: object) -> object:
    """A text cut in the middle of an emoji ends in half a character, which nothing can store."""
    return value.encode(errors="ignore").decode() if isinstance(value, str) else value or ""


class Notification(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True, defer_build=True)


class InboundText(Notification):
    origination_number: str = Field(pattern=PHONE_NUMBER)
    message_body: Annotated[str, BeforeValidator(_as_text)] = ""
    inbound_message_id: str | None = Field(None, max_length=200)


class DeliveryEvent(Notification):
    event_type: str = Field(pattern=r"^(TEXT|MEDIA)_[A-Z_0-9]{1,40}$")
    message_id: str = Field(max_length=200)
    destination_phone_number: str = Field(pattern=PHONE_NUMBER)
    context: dict[str, str] | None = None

    @property
    def failed(self) -> bool:
        return self.event_type.partition("_")[2] not in _ON_ITS_WAY
