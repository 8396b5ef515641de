"""The one way out to an upstream: identified, bounded in time and size, and quiet about keys."""

import logging
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import httpx2
import orjson

from trailtext.clock import Deadline
from trailtext.errors import Unavailable
from trailtext.retries import retry

USER_AGENT = "TrailText/0.1 (self-hosted SMS assistant for hikers)"
CONNECT_TIMEOUT_S = 3.0
DOWNLOAD_TIMEOUT_S = 45.0
PATIENCE = 3  # how many times as long a download may take when no hiker is waiting
MAX_BODY_BYTES = 200 << 20
RETRY_PAUSE_S = 0.2
PASSING_FAULTS = (500, 502, 503)

Parameters = Mapping[str, str | int | float]


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


class _Passing(Exception):
    """Worth another try. Its text is the reason to give if that fails too."""


class _HungUp(_Passing):
    """As a kept-alive connection does when a frozen function thaws. It needs no pause."""


def new_client(contact: str = "") -> httpx2.Client:
    """Some providers refuse a stock User-Agent, and ask for a way to reach the operator."""
    logging.getLogger("httpx2").setLevel(logging.WARNING)  # it logs URLs: keys and positions
    return httpx2.Client(headers={"User-Agent": f"{USER_AGENT} {contact}".strip()})


@dataclass(frozen=True)
class Http:
    """Any failure is `Unavailable(source)`. Its text never holds the URL, which may hold a key."""

    client: httpx2.Client
    deadline: Deadline
    is_patient: bool = False  # no hiker is waiting
    overhear: Callable[[str, Parameters, Response], None] = lambda url, parameters, response: None

    def request(
        self,
        source: str,
        url: str,
        parameters: Parameters | None = None,
        *,
        form: Parameters | None = None,
        timeout_s: float = 10,
        silence_s: float | None = None,
        accept: Collection[int] = (200,),
        tries: int = 2,
        follow_redirects: bool = True,
    ) -> Response:
        """GET, or POST if there is a `form`. `timeout_s` covers every try and the whole body.

        `silence_s` gives up sooner on a server that has stopped sending.
        """
        deadline = self.deadline.within(timeout_s)

        def attempt() -> Response:
            wait_s = min(silence_s or timeout_s, deadline.remaining_s)
            response = self._once(source, url, parameters, form, follow_redirects, deadline, wait_s)
            self.overhear(url, parameters or form or {}, response)
            if response.status in accept:
                return response
            reason = f"HTTP {response.status}"
            raise (
                _Passing(reason)
                if response.status in PASSING_FAULTS
                else Unavailable(source, reason)
            )

        def pause_after(error: _Passing, usual_s: float) -> float:
            return 0 if isinstance(error, _HungUp) else min(usual_s, deadline.remaining_s)

        try:
            return retry(attempt, _Passing, [RETRY_PAUSE_S] * (tries - 1), pause_after=pause_after)
        except _Passing as error:
            raise Unavailable(source, str(error)) from None

    def download(
        self, source: str, url: str, parameters: Parameters | None = None, *, silence_s: float = 10
    ) -> bytes:
        """For a body of megabytes, which may take long so long as it keeps coming."""
        timeout_s = self.allowing(DOWNLOAD_TIMEOUT_S)
        return self.request(source, url, parameters, timeout_s=timeout_s, silence_s=silence_s).body

    def allowing(self, usual_s: float) -> float:
        return usual_s * PATIENCE if self.is_patient else usual_s

    def json(
        self, source: str, url: str, parameters: Parameters | None = None, *, timeout_s: float = 10
    ) -> Any:
        return parse_json(source, self.request(source, url, parameters, timeout_s=timeout_s).body)

    def _once(
        self,
        source: str,
        url: str,
        parameters: Parameters | None,
        form: Parameters | None,
        follow_redirects: bool,
        deadline: Deadline,
        wait_s: float,
    ) -> Response:
        if deadline.passed:
            raise Unavailable(source, "timed out")
        try:
            with self.client.stream(
                "GET" if form is None else "POST",
                url,
                params=parameters,
                data=form,
                timeout=httpx2.Timeout(wait_s, connect=min(wait_s, CONNECT_TIMEOUT_S)),
                follow_redirects=follow_redirects,
            ) as response:
                body = bytearray()
                for chunk in response.iter_bytes():  # the client's timeout restarts at each read
                    body += chunk
                    if deadline.passed:
                        raise Unavailable(source, "timed out")
                    if len(body) > MAX_BODY_BYTES:
                        raise Unavailable(source, "answer too large")
                return Response(response.status_code, response.headers, bytes(body))
        except (httpx2.ConnectError, httpx2.ConnectTimeout):
            raise Unavailable(source, "no connection") from None
        except httpx2.TimeoutException:
            raise Unavailable(source, "timed out") from None
        except (httpx2.ReadError, httpx2.WriteError, httpx2.RemoteProtocolError):
            raise _HungUp("connection lost") from None
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise Unavailable(source, type(error).__name__) from None


def parse_json(source: str, body: bytes) -> Any:
    try:
        return orjson.loads(body)
    except orjson.JSONDecodeError:
        raise Unavailable(source, "unreadable answer") from None
