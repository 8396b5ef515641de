"""A stand-in for the Messages API that plays a script, behind the real SDK.

model = ScriptedClaude(reply(("hazards_near", {"location": "me"}), asked=["fires"]))
with serving(model) as url:
    os.environ.update(environment(url))
"""

import json
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from threading import Lock
from typing import Any

from infra.local.messages_rules import (
    Json,
    Rejected,
    blocks_of,
    check_request,
    is_for_bedrock,
    signature,
)
from infra.local.server import HttpRequest, HttpResponse

API_KEY = "scripted-key"
BYTES_PER_TOKEN = 4 / 1.3  # this family of models is said to use 30% more than its forerunners

_ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    529: "overloaded_error",
}


@dataclass(frozen=True)
class ScriptedReply:
    content: list[Json]  # a thinking block is put before it, and each tool call is given an id
    stop_reason: str


@dataclass(frozen=True)
class Stall:
    seconds: float
    then: "Turn"


Turn = (
    ScriptedReply | HttpResponse | Stall | Callable[[Json], "Turn"]
)  # a callable is given the request


def say(text: str, stop_reason: str = "end_turn") -> ScriptedReply:
    return ScriptedReply([{"type": "text", "text": text}] if text else [], stop_reason)


def use(*calls: tuple[str, Any], stop_reason: str = "tool_use") -> ScriptedReply:
    """Call these tools, each a (name, arguments), in one response."""
    blocks = [{"type": "tool_use", "name": name, "input": given} for name, given in calls]
    return ScriptedReply(blocks, stop_reason)


def reply(*calls: tuple[str, Any], **plan: Any) -> ScriptedReply:
    """Call these tools, and end the turn in the same response."""
    return use(*calls, ("reply", plan))


def fail(status: int, message: str = "Scripted", retry_after_s: int | None = None) -> HttpResponse:
    error = {"type": _ERROR_TYPES.get(status, "api_error"), "message": message}
    response = HttpResponse.json({"type": "error", "error": error}, status)
    wait = {} if retry_after_s is None else {"Retry-After": str(retry_after_s)}
    return HttpResponse(status, response.body, {**response.headers, **wait})


def tool_results(request: Json) -> list[Any]:
    """The parsed results that a request's last message carries."""
    return [
        json.loads(blocks_of(block)[0]["text"])
        for block in blocks_of(request["messages"][-1])
        if block["type"] == "tool_result"
    ]


def environment(url: str) -> dict[str, str]:
    return {"ANTHROPIC_API_KEY": API_KEY, "ANTHROPIC_BASE_URL": url}


def bedrock_environment(url: str) -> dict[str, str]:
    return {"TRAILTEXT_BEDROCK": "us", "ANTHROPIC_BEDROCK_BASE_URL": url}


class ScriptedClaude:
    """Answers each request with the next of `turns`, and with `otherwise` once they run out."""

    def __init__(self, *turns: Turn, otherwise: Turn | None = None) -> None:
        self.turns = deque(turns)
        self.otherwise = otherwise
        self.requests: list[Json] = []  # those that were accepted
        self.rejections: list[str] = []  # why the others were not
        self._lock = Lock()

    def __call__(self, request: HttpRequest) -> HttpResponse:
        try:
            body = check_request(request)
            with self._lock:
                turn = self.turns.popleft() if self.turns else self.otherwise
                if turn is None:
                    raise Rejected("The script has no more turns")
                self.requests.append(body)
                number = len(self.requests)
        except Rejected as rejection:
            self.rejections.append(str(rejection))
            if is_for_bedrock(request):
                return HttpResponse.json({"message": str(rejection)}, rejection.status)
            return fail(rejection.status, str(rejection))
        while not isinstance(turn, ScriptedReply | HttpResponse):
            if isinstance(turn, Stall):
                time.sleep(turn.seconds)
                turn = turn.then
            else:
                turn = turn(body)
        return (
            HttpResponse.json(_message(turn, body, number))
            if isinstance(turn, ScriptedReply)
            else turn
        )


def _message(reply: ScriptedReply, request: Json, number: int) -> Json:
    signed = signature(request, len(request["messages"]))
    content = [{"type": "thinking", "thinking": "", "signature": signed}] + [
        {"id": f"toolu_{number}_{index}", **block} if block["type"] == "tool_use" else block
        for index, block in enumerate(reply.content)
    ]
    return {
        "id": f"msg_{number}",
        "type": "message",
        "role": "assistant",
        "model": request["model"],
        "content": content,
        "stop_reason": reply.stop_reason,
        "stop_sequence": None,
        "usage": {"input_tokens": _tokens(request), "output_tokens": _tokens(content)},
    }


def _tokens(value: Any) -> int:
    return int(len(json.dumps(value)) / BYTES_PER_TOKEN)
