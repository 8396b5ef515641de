"""Runs the built artefacts under Lambda's own runtime client, one process per concurrent call."""

import os
import subprocess
import time
import uuid
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Lock

from infra.aws.build import ROOT, TASK_ROOT
from infra.aws.template import Function, resolve
from infra.local.server import HttpRequest, HttpResponse, serving
from infra.local.stack import LocalStack
from trailtext.clock import Deadline

BUILD = ROOT / ".aws-sam" / "build"
PYTHON = ROOT / ".tools" / "python" / "bin" / "python"
RUNTIME_CLIENT = ROOT / ".tools" / "runtime"

# What a local stack sets in its own way, and these processes take as they would when deployed.
_AS_DEPLOYED = ("POWERTOOLS_", "TRAILTEXT_HASH_KEY", "TRAILTEXT_SECRETS_PATH")


class RuntimeFailed(Exception):
    """The function did not start, raised, or ran out of time."""


def artefact(function: Function) -> Path:
    return BUILD / function.logical_id


class Worker:
    """One execution environment: a process, and the Runtime API that it polls."""

    def __init__(
        self, function: Function, variables: Mapping[str, str], log: Path, running: ExitStack
    ) -> None:
        self._function, self._log = function, log
        self._events: SimpleQueue[HttpResponse] = SimpleQueue()
        self._replies: SimpleQueue[HttpRequest] = SimpleQueue()
        address = running.enter_context(serving(self._api)).removeprefix("http://")
        folder = artefact(function)
        self._process = subprocess.Popen(
            [PYTHON, "-S", "-B", "-m", "awslambdaric", function.handler],  # -S: no site-packages
            cwd=folder,
            env={
                **variables,
                "AWS_LAMBDA_RUNTIME_API": address,
                "LAMBDA_TASK_ROOT": str(folder),
                "PYTHONPATH": os.pathsep.join(map(str, (folder, RUNTIME_CLIENT))),
            },
            stdout=running.enter_context(log.open("ab")),
            stderr=subprocess.STDOUT,
        )
        running.callback(self.stop)

    @property
    def cpu_s(self) -> float:
        """Of all its threads, finished ones too. Linux numbers a process's CPU clock like this."""
        return time.clock_gettime(~self._process.pid << 3 | 2)

    def run(self, payload: bytes, arn: str) -> bytes:
        deadline = Deadline.after(self._function.timeout_s)
        headers = {
            "Lambda-Runtime-Aws-Request-Id": str(uuid.uuid4()),
            "Lambda-Runtime-Deadline-Ms": str(int((time.time() + deadline.remaining_s) * 1000)),
            "Lambda-Runtime-Invoked-Function-Arn": arn,
            "Content-Type": "application/json",
        }
        self._events.put(HttpResponse(200, payload, headers))
        while not deadline.passed and self._process.poll() is None:
            try:
                reply = self._replies.get(timeout=0.1)
            except Empty:
                continue
            if reply.path.endswith("/response"):
                return reply.body
            break
        ending = self._log.read_text(encoding="utf-8", errors="replace")[-2000:]
        raise RuntimeFailed(f"{self._function.name} gave no response. Its log ends:\n{ending}")

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self._events.put(HttpResponse(410))  # lets go of the thread that holds its last poll

    def _api(self, request: HttpRequest) -> HttpResponse:
        if request.path.endswith("/invocation/next"):
            return self._events.get()
        self._replies.put(request)
        return HttpResponse(202)


@dataclass
class Runtimes:
    """A `Runner`. Each function signs with its own name as its access key."""

    stack: LocalStack
    logs: Path
    running: ExitStack
    _idle: dict[str, list[Worker]] = field(default_factory=lambda: defaultdict(list))
    _lock: Lock = field(default_factory=Lock)

    def __call__(self, function: Function, payload: bytes) -> bytes:
        with self._lock:
            idle = self._idle[function.name]
            worker = idle.pop() if idle else self._start(function)
        reply = worker.run(payload, self.stack.known[f"{function.logical_id}.Arn"])
        idle.append(worker)
        return reply

    def cpu_s(self) -> Counter[str]:
        """What the processes that are still running have used, by function."""
        return Counter({name: sum(one.cpu_s for one in idle) for name, idle in self._idle.items()})

    def set_secret(self, name: str, value: str) -> None:
        path = f"/{self.stack.known['AWS::StackName']}/{name}"
        self.stack.aws.own_client("ssm").put_parameter(Name=path, Value=value, Type="SecureString")

    def go_cold(self) -> None:
        """The next calls get new processes, which see the time and the secrets as they are then."""
        for idle in self._idle.values():
            while idle:
                idle.pop().stop()

    def _start(self, function: Function) -> Worker:
        deployed = {
            name: str(value).replace(TASK_ROOT, str(artefact(function)))
            for name, value in resolve(function.variables, self.stack.known).items()
        }
        local = {
            name: value
            for name, value in self.stack.overrides.items()
            if value is not None and not name.startswith(_AS_DEPLOYED)
        }
        variables = deployed | local | {"AWS_ACCESS_KEY_ID": function.name}
        return Worker(function, variables, self.logs / f"{function.name}.log", self.running)


@contextmanager
def built_functions(stack: LocalStack, logs: Path) -> Iterator[Runtimes]:
    """Has `stack` run the artefacts in place of the source, with its secrets in Parameter Store."""
    in_process = stack.router.run
    with ExitStack() as running:
        stack.router.run = runtimes = Runtimes(stack, logs, running)
        try:
            runtimes.set_secret("TRAILTEXT_HASH_KEY", os.environ["TRAILTEXT_HASH_KEY"])
            yield runtimes
        finally:
            stack.router.run = in_process
