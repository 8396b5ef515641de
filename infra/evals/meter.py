"""Stands between the stack and the Messages API, and adds up what the API says was used."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import httpx2

from infra.local.server import HttpRequest, HttpResponse

TIMEOUT_S = 90
CACHE_WRITE, CACHE_READ = 1.25, 0.1  # times the price of input
# List prices in USD per million tokens of input and of output.
PRICES = {
    "claude-sonnet-5-6": (2.0, 10.0),
    "claude-sonnet-5-5": (2.0, 10.0),
    "claude-opus-5-5": (4.0, 20.0),
    "claude-haiku-5-5": (0.1, 0.5),
}
_NOT_PASSED_ON = {"host", "content-length", "accept-encoding", "connection"}


@dataclass(frozen=True)
class Usage:
    """Of one call."""

    model: str
    input: int
    cache_write: int
    cache_read: int
    output: int

    @property
    def tokens(self) -> int:
        return self.input + self.cache_write + self.cache_read + self.output


def cost_usd(calls: Sequence[Usage]) -> float | None:
    """None if any model's price is not known."""
    if any(call.model not in PRICES for call in calls):
        return None
    millionths = 0.0
    for call in calls:
        per_input, per_output = PRICES[call.model]
        weighted = call.input + CACHE_WRITE * call.cache_write + CACHE_READ * call.cache_read
        millionths += weighted * per_input + call.output * per_output
    return millionths / 1e6


@dataclass
class Meter:
    """An `App`."""

    client: httpx2.Client  # whose base URL is the API's
    down: bool = False
    calls: list[Usage] = field(default_factory=list)

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if self.down:
            return _error(529, "overloaded_error", "Down for this conversation")
        headers = {key: one for key, one in request.headers.items() if key not in _NOT_PASSED_ON}
        try:
            answer = self.client.request(
                request.method,
                request.target,
                headers=headers,
                content=request.body,
                timeout=TIMEOUT_S,
            )
            if answer.is_success:
                self.calls.append(_usage(answer.json()))
        except (httpx2.HTTPError, LookupError, TypeError, ValueError) as error:
            return _error(502, "api_error", type(error).__name__)
        kept = ("content-type", "retry-after")
        passed_back = {name: answer.headers[name] for name in kept if name in answer.headers}
        return HttpResponse(answer.status_code, answer.content, passed_back)


def _error(status: int, kind: str, message: str) -> HttpResponse:
    return HttpResponse.json({"type": "error", "error": {"type": kind, "message": message}}, status)


def _usage(message: Any) -> Usage:
    used = message["usage"]
    return Usage(
        model=message["model"],
        input=used["input_tokens"],
        cache_write=used.get("cache_creation_input_tokens") or 0,
        cache_read=used.get("cache_read_input_tokens") or 0,
        output=used["output_tokens"],
    )
