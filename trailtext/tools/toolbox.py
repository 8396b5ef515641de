"""Runs one attempt's tool calls: side by side where it can, and always stacked in call order."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from itertools import count
from threading import Semaphore
from typing import Any

from pydantic import PositiveInt, ValidationError

from layers_store.store import LAYER_ID
from trailtext.clock import Deadline
from trailtext.errors import Unavailable
from trailtext.retries import retry
from trailtext.settings import Settings
from trailtext.tools.call import Call, Context, Hiker, Outcome, Resolved, Step, ToolRequest
from trailtext.tools.contract import Failure, Role, Tool
from trailtext.tools.invoker import Invoker
from trailtext.tools.winds import winds_in

MAX_SIDE_BY_SIDE = 10
MOST_TOOLS_AT_ONCE = 1 + MAX_SIDE_BY_SIDE  # `run_code`, and those that it calls
LONGEST_WAIT = 1 / 4  # of the time left, for a neighbour that is resolving the same place
RETRY_PAUSES_S = (0,)  # every tool is safe to repeat with the same context


class FanOutSettings(Settings):
    """A turn holds this many functions beside its own, so `deploy` sets it from Lambda's quota."""

    tools_at_once: PositiveInt = MOST_TOOLS_AT_ONCE

    @property
    def tools_at_once_from_code(self) -> int:
        """`run_code` runs alone, and is itself one of its turn's."""
        return max(1, self.tools_at_once - 1)


@dataclass
class Toolbox:
    tools: Mapping[str, Tool[Any, Any]]
    invoker: Invoker
    take_layer_numbers: Callable[[int], range]
    context: Context
    deadline: Deadline
    # One is held for each function that is running.
    slots: Semaphore = field(default_factory=lambda: Semaphore(MAX_SIDE_BY_SIDE))
    steps: list[Step] = field(default_factory=list)
    _call_numbers: Iterator[int] = field(default_factory=count)
    # By hiker, because "me" and which namesake is meant depend on where they are.
    _resolved: dict[tuple[Hiker, str], list[Resolved]] = field(default_factory=dict)

    def call(self, name: str, arguments: Any) -> Step:
        return self.run([Call(name=name, arguments=arguments)])[0]

    def run(self, calls: Sequence[Call]) -> list[Step]:
        """One step per call, in order. A failure is a result; it is never raised."""
        done: list[Step] = []
        for group in self._groups(calls):
            steps = self._run_group(group)
            self.steps += steps
            done += steps
        return done

    def _groups(self, calls: Sequence[Call]) -> Iterator[list[Call]]:
        group: list[Call] = []
        for call in calls:
            alone = self._role(call) is Role.READS_LAYERS
            if group and (alone or _names_a_layer(call)):
                yield group
                group = []
            group.append(call)
            if alone:
                yield group
                group = []
        if group:
            yield group

    def _run_group(self, calls: list[Call]) -> list[Step]:
        refusals = [self._refusal(call) for call in calls]
        contexts = self._contexts(calls, refusals)
        outcomes = {index: refusal for index, refusal in enumerate(refusals) if refusal}

        def invoke_all(indices: list[int]) -> None:
            known = [*(step.outcome for step in self.steps), *outcomes.values()]
            areas = {
                "earlier_areas": self.context.earlier_areas
                + [one.area for one in known if one.area]
            }
            pool = ThreadPoolExecutor(MAX_SIDE_BY_SIDE)
            futures = self._start(
                pool, {at: (calls[at], contexts[at].model_copy(update=areas)) for at in indices}
            )
            for index, future in futures.items():
                try:
                    outcomes[index] = future.result(self.deadline.remaining_s)
                except TimeoutError:
                    outcomes[index] = _unavailable(calls[index], "timed out")
            pool.shutdown(wait=False, cancel_futures=True)

        invoke_all([index for index in range(len(calls)) if index not in outcomes])
        if any(outcome.area for outcome in outcomes.values()):  # which may settle a neighbour
            invoke_all([index for index, one in outcomes.items() if one.status == "ambiguous"])
        return [
            Step(name=call.name, arguments=call.arguments, outcome=outcomes[index])
            for index, call in enumerate(calls)
        ]

    def _start(
        self, pool: ThreadPoolExecutor, calls: dict[int, tuple[Call, Context]]
    ) -> dict[int, Future[Outcome]]:
        """Of the calls that share a new place, one goes first and resolves it for the others."""
        futures: dict[int, Future[Outcome]] = {}
        firsts: dict[tuple[object, ...], Future[Outcome]] = {}
        # What a `location` means can serve a `trailName`, but seldom the other way round.
        for index in sorted(calls, key=lambda at: "location" not in calls[at][0].arguments):
            call, context = calls[index]
            words = _place_words(call)
            asked = (words, call.arguments.get("fromMile"), call.arguments.get("toMile"))
            futures[index] = pool.submit(self._invoke_after, firsts.get(asked), call, context)
            known = self._resolved.get((context.hiker, words), [])
            if words and all(one.as_trail for one in known):
                firsts.setdefault(asked, futures[index])
        return dict(sorted(futures.items()))

    def _invoke_after(self, first: Future[Outcome] | None, call: Call, context: Context) -> Outcome:
        if first:  # whose upstream may hang, and must not take this call's answer with it
            wait([first], self.deadline.remaining_s * LONGEST_WAIT)
        words = _place_words(call)
        known = self._resolved.setdefault((context.hiker, words), [])
        outcome = self._invoke(call, context.model_copy(update={"resolved": [*known]}))
        known += [one for one in outcome.resolved if one.words == words and one not in known]
        return outcome.model_copy(update={"resolved": []})

    def _contexts(self, calls: list[Call], refusals: list[Outcome | None]) -> list[Context]:
        """Numbers are taken before any call starts, so the order of finishing cannot matter."""
        queues = [
            not refusal and self._role(call) is Role.QUEUES_LAYER
            for call, refusal in zip(calls, refusals, strict=True)
        ]
        numbers = iter(self.take_layer_numbers(sum(queues)) if any(queues) else ())
        parent = self.context.call_id or self.context.attempt_id
        draws = self._role(calls[0]) is Role.READS_LAYERS  # and so is alone
        winds = [*self.context.winds, *winds_in(self.steps)] if draws else []
        return [
            self.context.model_copy(
                update={
                    "call_id": f"{parent}.{next(self._call_numbers)}",
                    "layer_number": next(numbers) if queuing else 0,
                    "winds": winds,
                }
            )
            for queuing in queues
        ]

    def _refusal(self, call: Call) -> Outcome | None:
        if call.name not in self.tools:
            message = f"There is no such tool. Use one of: {', '.join(self.tools)}."
            return Outcome.of(Failure(status="invalid", message=message))
        try:
            self.tools[call.name].arguments.model_validate(call.arguments)
        except ValidationError as error:
            return Outcome.of(Failure.of_arguments(error))
        return None

    def _invoke(self, call: Call, context: Context) -> Outcome:
        def attempt() -> Outcome:
            if self.deadline.passed:
                raise Unavailable(call.name, "timed out")
            timed = context.model_copy(update={"time_left_s": self.deadline.remaining_s})
            request = ToolRequest(context=timed, arguments=call.arguments).model_dump_json()
            return Outcome.model_validate_json(self.invoker.invoke(call.name, request))

        try:
            with self.slots:
                return retry(attempt, Unavailable, RETRY_PAUSES_S, deadline=self.deadline)
        except Unavailable as error:
            return _unavailable(call, error.reason)

    def _role(self, call: Call) -> Role | None:
        return self.tools[call.name].role if call.name in self.tools else None


def _place_words(call: Call) -> str:
    return str(call.arguments.get("location") or call.arguments.get("trailName") or "")


def _names_a_layer(call: Call) -> bool:
    location = call.arguments.get("location") if isinstance(call.arguments, dict) else None
    return isinstance(location, str) and LAYER_ID.fullmatch(location.strip()) is not None


def _unavailable(call: Call, reason: str) -> Outcome:
    message = f"{call.name} failed ({reason}), so nothing is known either way. Try again later."
    return Outcome.of(Failure(status="unavailable", message=message))
