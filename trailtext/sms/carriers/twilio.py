"""Twilio. Sending is one POST and a webhook is one HMAC, so its SDK is not needed."""

import hmac
import json
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import dataclass
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import quote, urlencode
from urllib.request import Request, urlopen

from trailtext.sms.carriers.carrier import CarrierDown, OptedOut, Refused, Throttled
from trailtext.tools.call import Picture

TIMEOUT_S = 10
UNSUBSCRIBED = "TWILIO_21610"


@dataclass(frozen=True)
class Twilio:
    api_url: str
    account_sid: str
    auth_token: str
    number: str
    status_url: str  # where Twilio reports what became of a message
    carries_pictures: bool = True
    takes_yes_as_start: bool = True

    def send_text(self, to: str, text: str) -> None:
        self._send(To=to, Body=text, StatusCallback=self.status_url)

    def send_picture(self, to: str, picture: Picture) -> None:
        # The map's id alone, since Twilio may sign an escaped address in its unescaped form.
        callback = f"{self.status_url}?link={picture.url.rpartition('/')[2]}"
        self._send(To=to, MediaUrl=f"{picture.url}.jpg", StatusCallback=callback)

    def _send(self, **fields: str) -> None:
        login = b64encode(f"{self.account_sid}:{self.auth_token}".encode()).decode()
        request = Request(
            f"{self.api_url}/2010-04-01/Accounts/{quote(self.account_sid)}/Messages.json",
            data=urlencode({"From": self.number, **fields}).encode(),
            headers={"Authorization": f"Basic {login}"},
        )
        try:
            urlopen(request, timeout=TIMEOUT_S).close()
        except HTTPError as error:
            with error:
                failure = {429: Throttled}.get(
                    error.code, Refused if error.code < 500 else CarrierDown
                )
                cause = _cause(error)
                raise (OptedOut if cause == UNSUBSCRIBED else failure)(cause) from None
        except (OSError, HTTPException) as error:
            raise CarrierDown(type(error).__name__) from None


def signature(auth_token: str, url: str, fields: Iterable[tuple[str, str]], algorithm: str) -> str:
    """Over every field, known to us or not, since Twilio adds them without notice."""
    signed = url + "".join(name + value for name, value in sorted(set(fields)))
    return b64encode(hmac.digest(auth_token.encode(), signed.encode(), algorithm)).decode()


def _cause(error: HTTPError) -> str:
    try:
        return f"TWILIO_{int(json.load(error)['code'])}"
    except (OSError, ValueError, LookupError, TypeError):
        return f"HTTP_{error.code}"
