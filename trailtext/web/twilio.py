"""Twilio's webhooks. They are checked, published as End User Messaging would, and acknowledged."""

import hmac
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import parse_qsl

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from trailtext.sms.carriers.twilio import signature
from trailtext.sms.notifications import DeliveryEvent, InboundText


@dataclass(frozen=True)
class TwilioWebhooks:
    signing_key: Callable[[str], str | None]  # by algorithm; None if Twilio is not in use
    publish_text: Callable[[InboundText], None]
    publish_delivery: Callable[[DeliveryEvent], None]

    def routes(self) -> list[Route]:
        return [
            Route("/twilio/sms", self.text, methods=["POST"]),
            Route("/twilio/status", self.status, methods=["POST"]),
        ]

    async def text(self, request: Request) -> Response:
        fields = await self._signed_fields(request)
        try:
            text = InboundText(
                origination_number=fields["From"],
                message_body=fields.get("Body", ""),
                inbound_message_id=fields["MessageSid"],
            )
        except (KeyError, ValueError):
            raise HTTPException(400, "Not a text from a phone number") from None
        self.publish_text(text)
        return Response("<Response/>", media_type="text/xml")

    async def status(self, request: Request) -> Response:
        fields = await self._signed_fields(request)
        link = request.query_params.get("link")
        try:
            status = fields["MessageStatus"].upper()
            status = "PENDING" if status in ("ACCEPTED", "SENDING") else status
            cause = (
                f"_{fields['ErrorCode']}" if fields.get("ErrorCode", "0") not in ("", "0") else ""
            )
            event = DeliveryEvent(
                event_type=f"{'MEDIA' if link else 'TEXT'}_{status}{cause}",
                message_id=fields["MessageSid"],
                destination_phone_number=fields["To"],
                context={"link": link} if link else None,
            )
        except (KeyError, ValueError):
            raise HTTPException(400, "Not a message status") from None
        self.publish_delivery(event)
        return Response(status_code=204)

    async def _signed_fields(self, request: Request) -> dict[str, str]:
        sha256 = "HMAC_SHA256" in request.headers.get("X-Twilio-Webhooks-Signature-Settings", "")
        algorithm = "sha256" if sha256 else "sha1"
        key = self.signing_key(algorithm)
        if key is None:
            raise HTTPException(404)
        fields = parse_qsl((await request.body()).decode(errors="replace"), keep_blank_values=True)
        given = request.headers.get("X-Twilio-Signature", "").encode()
        # Twilio signs the address as it was configured, which may or may not spell out the port.
        urls = (request.url, request.url.replace(port=None), request.url.replace(port=443))
        expected = (signature(key, str(url), fields, algorithm).encode() for url in urls)
        if not any(hmac.compare_digest(given, one) for one in expected):
            raise HTTPException(403, "Bad signature")
        return dict(fields)
