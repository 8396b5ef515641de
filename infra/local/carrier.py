"""AWS End User Messaging, which moto lacks. It enforces the real limits and keeps what is sent."""

import json
import re
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from botocore.session import Session

from infra.local.cloud import PHONE_NUMBER
from infra.local.server import HttpRequest, HttpResponse
from trailtext.clock import real_now

GSM_BASIC = frozenset(
    "@£$¥èéùìòÇ\nØø\rÅåΔ_ΦΓΛΩΠΨΣΘΞÆæßÉ !\"#¤%&'()*+,-./0123456789:;<=>?"
    "¡ABCDEFGHIJKLMNOPQRSTUVWXYZÄÖÑÜ§¿abcdefghijklmnopqrstuvwxyzäöñüà"
)
GSM_EXTENDED = frozenset("^{}\\[]~|€")  # two places each
MAX_GSM_PLACES = 1530
MAX_OTHER_CHARACTERS = 630
MAX_IMAGE_BYTES = 2_000_000
IMAGE_SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG", b"GIF8")


@dataclass(frozen=True)
class Sent:
    to: str
    text: str | None = None
    image: bytes | None = None
    context: dict[str, str] = field(default_factory=dict)
    id: str = field(default_factory=lambda: str(uuid.uuid4()))
    at_s: float = field(default_factory=lambda: real_now().timestamp())

    def delivery_event(self, outcome: str) -> str:
        """What the configuration set publishes later. `outcome` is such as "DELIVERED"."""
        return json.dumps(
            {
                "eventType": f"{'MEDIA' if self.image else 'TEXT'}_{outcome}",
                "eventVersion": "1.0",
                "eventTimestamp": int(real_now().timestamp() * 1000),
                "isFinal": outcome not in ("PENDING", "QUEUED", "SUCCESSFUL"),
                "originationPhoneNumber": PHONE_NUMBER,
                "destinationPhoneNumber": self.to,
                "messageId": self.id,
                "messageRequestTimestamp": int(self.at_s * 1000),
                "messageStatus": outcome,
                "context": self.context,
                "totalMessageParts": 1,
            }
        )


class Rejection(Exception):
    def __init__(self, kind: str, reason: str | None = None) -> None:
        self.kind, self.reason = kind, reason


@dataclass
class LocalCarrier:
    read_object: Callable[[str], bytes | None]  # by s3:// address
    messages_per_second: int
    sent: list[Sent] = field(default_factory=list)
    opted_out: set[str] = field(default_factory=set)  # where AWS keeps the list
    # Per operation, what its next calls will be answered with.
    rejections: dict[str, list[Rejection]] = field(default_factory=dict)
    _service: Any = None

    def respond(self, request: HttpRequest) -> HttpResponse:
        operation = request.headers["x-amz-target"].removeprefix("PinpointSMSVoiceV2.")
        given = json.loads(request.body)
        try:
            message = self._accept(operation, given)
        except Rejection as rejection:
            body = {"__type": rejection.kind, "Message": rejection.kind, "Reason": rejection.reason}
            return HttpResponse.json(
                body, 500 if rejection.kind == "InternalServerException" else 400
            )
        if not given.get("DryRun"):
            self.sent.append(message)
        return HttpResponse.json({"MessageId": message.id})

    def _accept(self, operation: str, given: dict[str, Any]) -> Sent:
        if operation not in ("SendTextMessage", "SendMediaMessage"):
            raise Rejection("ValidationException", "UNKNOWN_OPERATION")
        if planned := self.rejections.get(operation):
            raise planned.pop(0)
        self._service = self._service or Session().get_service_model("pinpoint-sms-voice-v2")
        _check_limits(self._service.operation_model(operation).input_shape, given)
        if given.get("OriginationIdentity", PHONE_NUMBER) != PHONE_NUMBER:
            raise Rejection("ResourceNotFoundException")
        this_second = int(real_now().timestamp())
        recent = self.sent[-self.messages_per_second :]
        if sum(int(one.at_s) == this_second for one in recent) >= self.messages_per_second:
            raise Rejection("ThrottlingException")
        to, text = given["DestinationPhoneNumber"], given.get("MessageBody")
        if to in self.opted_out:
            raise Rejection("ConflictException", "DESTINATION_PHONE_NUMBER_OPTED_OUT")
        if operation == "SendTextMessage":
            _check_length(text)
            return Sent(to, text, context=given.get("Context", {}))
        if not to.startswith("+1"):
            raise Rejection("ValidationException", "INVALID_IDENTITY_FOR_DESTINATION_COUNTRY")
        images = [self._image(address) for address in given.get("MediaUrls", [])]
        return Sent(to, text, images[0] if images else None, given.get("Context", {}))

    def _image(self, address: str) -> bytes:
        image = self.read_object(address)
        if image is None:
            raise Rejection("ValidationException", "RESOURCE_NOT_ACCESSIBLE")
        if not image.startswith(IMAGE_SIGNATURES):
            raise Rejection("ValidationException", "MEDIA_TYPE_NOT_SUPPORTED")
        if len(image) > MAX_IMAGE_BYTES:
            raise Rejection("ValidationException", "MAXIMUM_SIZE_EXCEEDED")
        return image


def _check_length(text: str | None) -> None:
    if not text:
        raise Rejection("ValidationException", "MISSING_PARAMETER")
    if set(text) <= GSM_BASIC | GSM_EXTENDED:
        fits = len(text) + sum(letter in GSM_EXTENDED for letter in text) <= MAX_GSM_PLACES
    else:
        fits = len(text.encode("utf-16-le", "surrogatepass")) // 2 <= MAX_OTHER_CHARACTERS
    if not fits:
        raise Rejection("ValidationException", "MAXIMUM_SIZE_EXCEEDED")


def _check_limits(shape: Any, value: Any) -> None:
    """The service model's maximums and patterns, which botocore leaves to the service."""
    limits = shape.metadata
    size = len(value) if isinstance(value, str | list | dict) else value
    mismatched = "pattern" in limits and not re.fullmatch(limits["pattern"], value)
    if mismatched or size > limits.get("max", size):
        raise Rejection("ValidationException", "FIELD_VALIDATION_FAILED")
    if shape.type_name == "structure":
        inner = [(shape.members[name], member) for name, member in value.items()]
    elif shape.type_name == "map":
        inner = [(shape.key, key) for key in value] + [(shape.value, one) for one in value.values()]
    else:
        inner = [(shape.member, one) for one in value] if shape.type_name == "list" else []
    for inner_shape, inner_value in inner:
        _check_limits(inner_shape, inner_value)
