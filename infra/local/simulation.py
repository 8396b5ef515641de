"""The local stack as it behaves when deployed: functions side by side, at the number's pace.

It runs on simulated time, in which each AWS call takes a moment and computing takes none.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from copy import copy
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, partial
from threading import local
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

from botocore.awsrequest import AWSPreparedRequest, AWSResponse, HTTPHeaders
from botocore.exceptions import ReadTimeoutError
from moto.core.botocore_stubber import MockRawResponse
from moto.dynamodb.models.table import Table as MotoTable

from functions import _aws
from infra.aws.template import Function
from infra.local.clocks import SimulatedTime, Task
from infra.local.router import run_in_process
from infra.local.scenes.scene import Scene
from infra.local.server import HttpRequest
from infra.local.stack import LOCAL_DEFAULTS, LocalStack
from infra.local.triggers import Invocation, Reader

POLL_S = 0.2  # the longest that a topic or a queue takes to reach a function that is free
CALL_S = {"dynamodb": 0.01, "sqs": 0.02, "kms": 0.02, "s3": 0.03, "lambda": 1.0}
CALL_S["pinpoint-sms-voice-v2"] = 0.1
_query = MotoTable.query


class NoAnswer(Exception):
    """Raised by an `intercept`: the caller waits until its own timeout."""


class Abandoned(BaseException):
    """Unwinds a function that has been stopped. Nothing that it does on the way reaches AWS."""


@dataclass
class Run:
    """One invocation of a function."""

    function: str
    payload: bytes
    is_abandoned: bool = False


@dataclass
class Simulation:
    stack: LocalStack
    time: SimulatedTime
    _busy: Counter[str] = field(default_factory=Counter)  # by queue
    _outermost: dict[Task | None, Run] = field(default_factory=dict)
    _thread: local = field(default_factory=local)

    @property
    def outermost(self) -> Run | None:
        """The function that a topic, a queue or a schedule started, of those at work now."""
        return self._outermost.get(self.time.running)

    def abandon(self) -> None:
        """Stop the function that is making the present call, as a crash or a timeout would."""
        if run := self._innermost:
            run.is_abandoned = True

    def run(self, is_over: Callable[[], bool] = lambda: True) -> None:
        """Until `is_over`, and then until the topics and queues have nothing left."""
        self.time.start(partial(self._dispatch, is_over))
        self.time.run()

    def _dispatch(self, is_over: Callable[[], bool]) -> None:
        triggers = self.stack.aws.triggers
        readers = triggers.readers()
        while self._busy.total() or not is_over() or triggers.idle_for_s() is not None:
            while invoke := triggers.next_notification():
                self._start(invoke, "")
            for reader in readers:
                while self._has_room(reader) and (invoke := triggers.next_batch(reader)):
                    self._start(invoke, reader.queue)
            self.time.sleep(POLL_S)

    def _has_room(self, reader: Reader) -> bool:
        return self._busy[reader.queue] < reader.concurrency

    def _start(self, invoke: Invocation, queue: str) -> None:
        def work() -> None:
            invoke()
            self._busy[queue] -= 1

        self._busy[queue] += 1
        self.time.start(work)

    def run_function(self, function: Function, payload: bytes) -> bytes:
        run, caller = Run(function.name, payload), getattr(self._thread, "run", None)
        self._thread.run, task = run, self.time.running
        self._outermost.setdefault(task, run)
        try:
            reply = run_in_process(function, payload)
        except Abandoned:
            reply = b""
        finally:
            self._thread.run = caller
            if self._outermost.get(task) is run:
                del self._outermost[task]
        if run.is_abandoned:
            raise TimeoutError(f"{function.name} was abandoned")
        return reply

    @property
    def _innermost(self) -> Run | None:
        """A thread that a function starts is taken to be the outermost function's."""
        return getattr(self._thread, "run", None) or self.outermost

    def send(self, service: str, client: Any, request: AWSPreparedRequest, **_: Any) -> AWSResponse:
        """In place of the SDK's socket, so that a call takes its time on the caller's thread."""
        self._stop_if_abandoned()
        self.time.sleep(CALL_S[service])
        try:
            response = self.stack.aws(_as_served(request))
        except NoAnswer:
            self.time.sleep(client.meta.config.read_timeout)
            raise ReadTimeoutError(endpoint_url=request.url) from None
        self._stop_if_abandoned()
        headers = HTTPHeaders.from_dict({**response.headers})
        return AWSResponse(request.url, response.status, headers, MockRawResponse(response.body))

    def _stop_if_abandoned(self) -> None:
        if (run := self._innermost) and run.is_abandoned:
            raise Abandoned


@contextmanager
def simulated(
    scene: Scene, start: datetime, settings: Mapping[str, str] | None = None
) -> Iterator[Simulation]:
    """With the stack's default limits and pace, and a scene whose clock runs."""
    unset = {name: "" for name in [*LOCAL_DEFAULTS, "TRAILTEXT_NOW"] if name.startswith("TRAIL")}
    time = SimulatedTime(start.timestamp())
    with ExitStack() as running:
        stack = running.enter_context(LocalStack(scene, {**unset, **(settings or {})}, time=time))
        running.enter_context(patch.object(cached_property, "__get__", _without_a_lock))
        running.enter_context(patch.object(MotoTable, "query", _query_one_partition))
        simulation = Simulation(stack, time)
        stack.router.run = simulation.run_function
        clients = [(service, _aws.client(service)) for service in CALL_S]
        for service, client in [*clients, ("dynamodb", _aws.hasty_dynamodb())]:
            send = partial(simulation.send, service, client)
            client.meta.events.register("before-send", send)
            running.callback(client.meta.events.unregister, "before-send", send)
        yield simulation


def _without_a_lock(self: Any, instance: Any, owner: Any = None) -> Any:
    """Python 3.11 holds one lock for all instances, so a task that slept in it would stop all."""
    if instance is None:
        return self
    return vars(instance).setdefault(self.attrname, self.func(instance))


def _query_one_partition(table: Any, hash_key: Any, *given: Any, **named: Any) -> Any:
    """moto would compare the key of every item in the table."""
    partition = copy(table)
    partition.items = {hash_key: table.items.get(hash_key, {})}
    return _query(partition, hash_key, *given, **named)


def _as_served(request: AWSPreparedRequest) -> HttpRequest:
    address, body = urlsplit(request.url), request.body or b""
    headers = {
        name.lower(): value.decode() if isinstance(value, bytes) else value
        for name, value in request.headers.items()
    }
    target = f"{address.path}?{address.query}" if address.query else address.path
    content: Any = body.read() if hasattr(body, "read") else body
    return HttpRequest(request.method, target, headers, content)
