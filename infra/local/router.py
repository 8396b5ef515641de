"""Lambda's part: turns an invoke into a call of the function's handler, with JSON in and out."""

import json
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
from threading import Lock
from typing import Any

from infra.aws.template import Function, functions
from infra.local.cloud import ACCOUNT, REGION
from infra.local.server import HttpRequest, HttpResponse
from trailtext.clock import Deadline

MAX_PAYLOAD_BYTES = 6 * 1024 * 1024

Runner = Callable[[Function, bytes], bytes]  # raises if the function does


class InvocationFailed(Exception):
    """The function raised, or broke one of Lambda's limits."""


@dataclass(frozen=True)
class LambdaContext:
    function_name: str
    deadline: Deadline
    memory_limit_in_mb: int
    aws_request_id: str = field(default_factory=lambda: str(uuid.uuid4()))

    @property
    def invoked_function_arn(self) -> str:
        return f"arn:aws:lambda:{REGION}:{ACCOUNT}:function:{self.function_name}"

    def get_remaining_time_in_millis(self) -> int:
        return int(self.deadline.remaining_s * 1000)


_importing = Lock()  # two threads importing the same packages can each see half of one


def run_in_process(function: Function, payload: bytes) -> bytes:
    module, _, attribute = function.handler.rpartition(".")
    with _importing:
        handler = getattr(import_module(module), attribute)
    memory_mb = function.properties["MemorySize"]
    context = LambdaContext(function.name, Deadline.after(function.timeout_s), memory_mb)
    return json.dumps(handler(json.loads(payload), context), allow_nan=False).encode()


@dataclass
class Router:
    function_prefix: str
    run: Runner = run_in_process
    crashes: list[Exception] = field(default_factory=list)
    at_work: list[str] = field(default_factory=list)

    def invoke(self, name: str, event: Any) -> Any:
        return json.loads(self._invoke(functions()[name], json.dumps(event).encode()))

    def respond(self, request: HttpRequest) -> HttpResponse:
        """The Invoke API: POST /2015-03-31/functions/NAME/invocations."""
        deployed = {self.function_prefix + name: one for name, one in functions().items()}
        name = request.path.removeprefix("/2015-03-31/functions/").removesuffix("/invocations")
        if name not in deployed:
            return _refusal(404, "ResourceNotFoundException", f"Function not found: {name}")
        if len(request.body) > MAX_PAYLOAD_BYTES:
            return _refusal(413, "RequestTooLargeException", "The payload is over 6 MB")
        try:
            return HttpResponse(200, self._invoke(deployed[name], request.body))
        except InvocationFailed as error:
            body = json.dumps({"errorMessage": str(error)}).encode()
            return HttpResponse(200, body, {"X-Amz-Function-Error": "Unhandled"})

    def _invoke(self, function: Function, payload: bytes) -> bytes:
        self.at_work.append(function.name)
        try:
            reply = self.run(function, payload)
        except Exception as error:
            error.__suppress_context__ = False  # here, unlike in a log, the cause may be shown
            self.crashes.append(error)
            raise InvocationFailed(f"{function.name} failed: {error}") from error
        finally:
            self.at_work.remove(function.name)
        if len(reply) > MAX_PAYLOAD_BYTES:
            raise InvocationFailed(f"{function.name} returned over 6 MB")
        return reply


def _refusal(status: int, kind: str, message: str) -> HttpResponse:
    return HttpResponse(
        status, json.dumps({"Message": message}).encode(), {"x-amzn-ErrorType": kind}
    )
