"""Monty, a Python interpreter with no files, network or environment, in a process of its own."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from importlib import resources
from typing import Any, NamedTuple, Protocol

import pydantic_monty as monty

from trailtext.clock import Deadline
from trailtext.sandbox.checking import TypeFault
from trailtext.sandbox.limits import Limits, Stopped
from trailtext.sandbox.values import Converter, TooLarge

GUEST_MODULES = ("operator.py", "heapq.py", "_inventory.py")
MAX_SUSPENSIONS = 5000  # well above what the limits on calls allow
OUT_OF_TIME = "The run was stopped because the time for this answer is nearly over. Do less."


class HostCall(NamedTuple):
    name: str
    args: list[Any]
    kwargs: dict[str, Any]


class Host(Protocol):
    @property
    def names(self) -> Collection[str]: ...

    def answer(self, calls: Sequence[HostCall]) -> list[Any]:
        """A value or an exception for each of the calls that the code is waiting on."""


class Raised(Stopped):
    """The code itself failed."""

    def __init__(self, text: str, line: int | None) -> None:
        super().__init__(text)
        self.line = line


class DumpRefused(Exception):
    """It was made by a release of the interpreter that this one cannot read."""


class Variable(NamedTuple):
    shape: str
    json: str | None


@dataclass
class Output:
    """What the code printed, up to a limit."""

    max_characters: int
    text: str = ""
    cut: bool = False

    def __call__(self, stream: str, printed: str) -> None:
        room = self.max_characters - len(self.text)
        self.text += printed[:room]
        self.cut |= len(printed) > room


@contextmanager
def interpreter(limits: Limits, deadline: Deadline, now: datetime) -> Iterator["Interpreter"]:
    """The process serves one run and then ends, so nothing passes between two senders."""
    if deadline.passed:
        raise Stopped(OUT_OF_TIME)
    timeout_s = deadline.within(limits.compute_s + 5).remaining_s
    try:
        with monty.Monty(max_processes=1, request_timeout=timeout_s) as pool:
            yield Interpreter(pool, limits, deadline, now)
    except monty.MontyCrashedError as error:
        if error.timed_out:
            raise Stopped(OUT_OF_TIME if deadline.passed else _too_slow(limits)) from None
        raise Stopped(f"The interpreter crashed, perhaps for memory. {_too_big(limits)}") from None


@dataclass(frozen=True)
class Interpreter:
    pool: monty.Monty
    limits: Limits
    deadline: Deadline
    now: datetime

    def check(self, code: str, stubs: str) -> list[TypeFault]:
        """In a session of its own, because a restored one would bring its old stubs back."""
        with self.pool.checkout(
            type_check=True, type_check_stubs=stubs, type_check_format="json"
        ) as session:
            try:
                # There is no way to check without running, but for code that fails the check.
                session.feed_run(f"_never_defined\n{code}")
            except monty.MontyTypingError as error:
                return [
                    TypeFault(found["location"]["row"] - 1, found["code"], found["message"])
                    for found in json.loads(error.display())
                    if found["location"] and found["location"]["row"] > 1
                ]
            except (monty.MontySyntaxError, monty.MontyRuntimeError):
                pass  # the run will say so, with the line
        return []

    @contextmanager
    def session(self, dump: bytes | None = None) -> Iterator["Session"]:
        # These must not follow the deadline: a dump keeps the lowest limits that it has had.
        limits: monty.ResourceLimits = {
            "max_feed_duration_secs": self.limits.compute_s,
            "max_memory": self.limits.memory_mb << 20,
            "max_recursion_depth": self.limits.recursion_depth,
            "max_suspensions": MAX_SUSPENSIONS,
        }
        policy: monty.OSPolicy = {"sleep": "zero", "datetime": self.now}
        with self.pool.checkout(limits=limits, os_policy=policy) as session:
            if dump:
                try:
                    session.load_session(dump)
                except monty.MontyError as error:
                    raise DumpRefused from error
            yield Session(session, self.limits, self.deadline)


@dataclass
class _Waiting:
    """Calls that are yet to be answered. They are held outside the sandbox's memory limit."""

    converter: Converter
    calls: dict[int, HostCall] = field(default_factory=dict)

    def add(self, step: monty.FunctionSnapshot) -> None:
        try:
            args, kwargs = self.converter.convert((step.args, step.kwargs))
        except TooLarge:
            raise Stopped("The arguments are over the size limit. Pass ids, not rows.") from None
        self.calls[step.call_id] = HostCall(step.function_name, args, kwargs)


@dataclass
class Session:
    session: monty.MontySession
    limits: Limits
    deadline: Deadline

    def __post_init__(self) -> None:
        self._waiting = self._none_waiting()

    def run(self, code: str, host: Host, output: Output, inputs: Mapping[str, Any]) -> Any:
        """The value of the last expression. A host function wins over a variable of its name."""
        functions = {name: _named(name) for name in host.names}
        with self._explaining():
            step = self.session.feed_start(
                code, inputs={**inputs, **functions}, print_callback=output, os=_guest_modules
            )
            while not isinstance(step, monty.MontyComplete):
                if self.deadline.passed:
                    raise Stopped(OUT_OF_TIME)
                step = self._resume(step, host)
            if self._waiting.calls:
                name = next(iter(self._waiting.calls.values())).name
                raise Stopped(f"{name}() was never awaited, so it did not run. Add `await`.")
            return step.output

    def dump(self) -> bytes:
        with self._explaining():
            return self.session.dump()

    def variables(self, skip: Collection[str]) -> dict[str, Variable]:
        """Call it after `dump`, since it leaves a name behind."""
        code = f"import _inventory\n_inventory.take(locals(), {[*skip, '_inventory']!r})"
        with self._explaining():
            taken = self.session.feed_run(code, os=_guest_modules, print_callback=Output(0))
        try:
            return {str(name): Variable(str(one[0]), one[1]) for name, one in taken.items()}
        except (AttributeError, LookupError, TypeError):
            raise Stopped("The variables could not be listed. Do not redefine locals.") from None

    def _resume(
        self,
        step: monty.FunctionSnapshot | monty.NameLookupSnapshot | monty.FutureSnapshot,
        host: Host,
    ) -> monty.SyncSnapshot:
        """Calls gather until the code can go no further, and are then answered side by side."""
        if isinstance(step, monty.FutureSnapshot):
            calls, self._waiting = self._waiting.calls, self._none_waiting()
            if not calls:
                raise Stopped("The code awaits a call from an earlier run. Make the call again.")
            answers = host.answer(list(calls.values()))
            return step.resume(dict(zip(calls, map(_settled, answers), strict=True)))
        if isinstance(step, monty.NameLookupSnapshot) or step.is_os_function:
            return step.resume_auto()
        if step.function_name not in host.names:
            return step.resume({"exception": NameError(f"{step.function_name} is not defined")})
        self._waiting.add(step)
        return step.resume({"future": ...})

    def _none_waiting(self) -> _Waiting:
        return _Waiting(Converter(self.limits.argument_characters))

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (monty.MontySyntaxError, monty.MontyRuntimeError) as error:
            frames = error.traceback()
            # The outermost frame is in this run's code. Others may be in an earlier run's.
            lines = [frame.line for frame in frames if frame.filename == frames[0].filename]
            raise Raised(self._reason(error), lines[-1] if lines else None) from None
        except monty.MontyConversionError:
            raise Stopped("A value could not leave the sandbox. Use plain data.") from None

    def _reason(self, error: monty.MontySyntaxError | monty.MontyRuntimeError) -> str:
        text = error.display("type-msg")[:400]
        match error.exception():
            case TimeoutError():
                return _too_slow(self.limits)
            case MemoryError():
                return _too_big(self.limits)
            case OSError():
                return f"{text}. There are no files here."
        return text


def _settled(answer: Any) -> monty.ExternalSettledResult:
    if isinstance(answer, Exception):
        return {"exception": answer}
    return {"return_value": answer}


def _named(name: str) -> Callable[[], None]:
    """Only the name crosses into the sandbox. A call comes back to `Session._resume`."""

    def function() -> None: ...

    function.__name__ = function.__qualname__ = name
    return function


def _guest_modules(*, name: str, args: tuple[Any, ...], **_: Any) -> Any:
    """An import reads `/NAME.py`. Every other request of the operating system is refused."""
    if name == "Path.read_text" and (module := str(args[0]).removeprefix("/")) in GUEST_MODULES:
        return resources.files("trailtext.sandbox.guest").joinpath(module).read_text()
    return monty.NOT_HANDLED


def _too_slow(limits: Limits) -> str:
    return f"The code ran past the time limit of {limits.compute_s:g} s. Use sql() for large data."


def _too_big(limits: Limits) -> str:
    return f"The memory limit is {limits.memory_mb} MB. Keep large data in tables, and use sql()."
