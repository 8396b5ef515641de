"""What End User Messaging publishes. `web` publishes Twilio's webhooks in the same two forms."""

from typing import Annotated

from pydantic import AwareDatetime, BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel

from trailtext.sms.numbers import PHONE_NUMBER

# UNKNOWN comes after 72 hours whenever a carrier gave no receipt, so it is no news.
_NOT_FAILURES = ("PENDING", "QUEUED", "SENT", "SUCCESSFUL", "DELIVERED", "UNKNOWN")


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
    message_request_timestamp: AwareDatetime | None = None  # Twilio does not give it

    @property
    def failed(self) -> bool:
        return self.event_type.partition("_")[2] not in _NOT_FAILURES

    @property
    def map_id(self) -> str | None:
        """Of a picture. The link may be whole, or only its last part."""
        return (self.context or {}).get("link", "").rpartition("/")[2] or None
