"""Answers the calls that code makes. Only text that we wrote goes back in an exception."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import groupby
from typing import Any, get_args, get_origin

import orjson
from pydantic import ValidationError

from trailtext.domain.shape import Shape
from trailtext.errors import TrailTextError, Unavailable
from trailtext.sandbox import helpers
from trailtext.sandbox.interpreter import OUT_OF_TIME, HostCall
from trailtext.sandbox.limits import Limits, Stopped
from trailtext.sandbox.provenance import Provenance
from trailtext.state import large_results
from trailtext.state.mcp_catalogue import McpFunction
from trailtext.tools.call import Call, Outcome, Picture, Step, ToolRequest
from trailtext.tools.code import ASK_MODEL, MCP_CLIENT
from trailtext.tools.contract import Failure
from trailtext.tools.toolbox import MAX_SIDE_BY_SIDE, Toolbox

MAX_TOOL_ARGUMENT_CHARACTERS = 4000
MAX_REMOTE_ARGUMENT_CHARACTERS = 200_000


@dataclass
class ToolHost:
    toolbox: Toolbox
    helpers: helpers.Helpers
    mcp_functions: Mapping[str, McpFunction]
    provenance: Provenance
    limits: Limits
    picture: Picture | None = None
    _made: Counter[str] = field(default_factory=Counter)

    @cached_property
    def names(self) -> Collection[str]:
        return {*self.toolbox.tools, *helpers.NAMES, ASK_MODEL.name, *self.mcp_functions}

    def answer(self, calls: Sequence[HostCall]) -> list[Any]:
        """Tools and helpers keep their order, since either may queue a layer or draw the queue."""
        self._count(calls)
        pool = ThreadPoolExecutor(MAX_SIDE_BY_SIDE)
        try:
            remote = {
                index: pool.submit(self._in_a_slot, call)
                for index, call in enumerate(calls)
                if call.name not in self.toolbox.tools and call.name not in helpers.NAMES
            }
            own = [call for index, call in enumerate(calls) if index not in remote]
            answers: list[Any] = []
            for are_tools, group in groupby(own, lambda call: call.name in self.toolbox.tools):
                run = list(group)
                answers += self._call_tools(run) if are_tools else map(self._guarded, run)
            for index, future in remote.items():
                answers.insert(index, self._awaited(future))
            return answers
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _count(self, calls: Sequence[HostCall]) -> None:
        self._made.update(call.name for call in calls)
        to_helpers = sum(self._made[name] for name in helpers.NAMES)
        for made, limit, what in (
            (self._made.total() - to_helpers, self.limits.calls, "tool calls"),
            (self._made[ASK_MODEL.name], self.limits.model_calls, "calls of ask_model"),
            (to_helpers, self.limits.helper_calls, "calls of sql and the table functions"),
        ):
            if made > limit:
                raise Stopped(f"The limit is {limit} {what} in one run. Make fewer, wider calls.")

    def _call_tools(self, calls: list[HostCall]) -> list[Any]:
        bound: list[Call | Exception] = []
        for call in calls:
            names = list(self.toolbox.tools[call.name].arguments.json_fields())
            try:
                arguments = _bind(call, names, MAX_TOOL_ARGUMENT_CHARACTERS)
                bound.append(Call(name=call.name, arguments=arguments))
            except _BadCall as error:
                bound.append(TypeError(str(error)))
        steps = iter(self.toolbox.run([one for one in bound if isinstance(one, Call)]))
        return [self._result(next(steps)) if isinstance(one, Call) else one for one in bound]

    def _result(self, step: Step) -> dict[str, Any]:
        result = self._unwrapped(step.outcome)
        outcome = step.outcome.model_copy(update={"result": result})
        self.provenance.add_step(replace(step, outcome=outcome))
        self.picture = outcome.picture or self.picture
        if not outcome.is_failure:
            result = _with_defaults(result, self.toolbox.tools[step.name].result)
        shown: dict[str, Any] = self.helpers.tables.with_ids(result)
        return shown

    def _in_a_slot(self, call: HostCall) -> Any:
        with self.toolbox.slots:
            return self._guarded(call)

    def _guarded(self, call: HostCall) -> Any:
        if self.toolbox.deadline.passed:
            raise Stopped(OUT_OF_TIME)
        try:
            return self._help(call) if call.name in helpers.NAMES else self._call_remote(call)
        except _BadCall as error:
            return TypeError(str(error))
        except ValidationError as error:
            return TypeError(f"{call.name}(): {Failure.of_arguments(error).message}")
        except TrailTextError as error:
            return RuntimeError(f"{call.name}(): {error}")

    def _help(self, call: HostCall) -> Any:
        if "self" in call.kwargs:
            raise _BadCall(f"{call.name}() takes no `self`")
        answer = getattr(self.helpers, call.name)(*call.args, **call.kwargs)
        if call.name == "chart":
            self.picture = self.helpers.picture
        return answer

    def _call_remote(self, call: HostCall) -> Any:
        """Tried once: the small model costs money, and an MCP tool may not be safe to repeat."""
        if call.name == ASK_MODEL.name:
            given = _bind(call, ["prompt", "schema"], MAX_REMOTE_ARGUMENT_CHARACTERS)
            function = ASK_MODEL.name
            arguments = {"answerSchema": given.pop("schema", None), **given}
        else:
            names = self.mcp_functions[call.name].parameters
            function = MCP_CLIENT.name
            given = _bind(call, names, MAX_REMOTE_ARGUMENT_CHARACTERS)
            arguments = {"function": call.name, "arguments": given}
        result = self._invoke(function, arguments)
        data = result.pop("data", None)
        self.provenance.add_step(Step(function, {}, Outcome(result=result)))
        if function == MCP_CLIENT.name:  # what a model wrote is no source
            self.provenance.add_data(data)
        if result["status"] != "ok":
            return RuntimeError(f"{call.name}(): {result['message']}")
        return self.helpers.tables.with_ids(data)

    def _invoke(self, function: str, arguments: dict[str, Any]) -> dict[str, Any]:
        left = {"time_left_s": self.toolbox.deadline.remaining_s}
        request = ToolRequest(
            context=self.toolbox.context.model_copy(update=left), arguments=arguments
        )
        try:
            reply = self.toolbox.invoker.invoke(function, request.model_dump_json())
        except Unavailable as error:
            return Failure.of(error).to_json()
        return self._unwrapped(Outcome.model_validate_json(reply))

    def _awaited(self, future: Future[Any]) -> Any:
        try:
            return future.result(self.toolbox.deadline.remaining_s)
        except TimeoutError:
            raise Stopped(OUT_OF_TIME) from None

    def _unwrapped(self, outcome: Outcome) -> dict[str, Any]:
        store = self.helpers.store
        try:
            return large_results.unwrap(outcome.result, store.bucket, store.conversation_id)
        except Unavailable as error:
            return Failure.of(error).to_json()


class _BadCall(Exception):
    """Unlike any other TypeError, its text is ours, and so may be shown to the code."""


def _bind(call: HostCall, names: Sequence[str], max_characters: int) -> dict[str, Any]:
    if len(call.args) > len(names) or call.kwargs.keys() & names[: len(call.args)]:
        raise _BadCall(f"{call.name}() takes each of these once: {', '.join(names)}")
    arguments = dict(zip(names, call.args, strict=False)) | call.kwargs
    if len(orjson.dumps(arguments)) > max_characters:
        raise _BadCall(f"{call.name}() takes {max_characters:,} characters at most")
    return arguments


def _with_defaults(result: dict[str, Any], kind: type[Shape]) -> dict[str, Any]:
    """Results omit defaults, and `fire.get("kind") == "wildfire"` would then find no fires."""
    defaults, lists = _outline(kind)
    filled = result | {key: copy(one) for key, one in defaults.items() if key not in result}
    for key in lists.keys() & result.keys():
        filled[key] = [_with_defaults(row, lists[key]) for row in result[key]]
    return filled


@cache
def _outline(kind: type[Shape]) -> tuple[dict[str, Any], dict[str, type[Shape]]]:
    """A shape's defaults, and the shape of the rows in each of its lists."""
    fields = kind.json_fields()
    defaults = {
        key: one.default
        for key, one in fields.items()
        if not one.is_required() and one.default is not None
    }
    lists = {
        key: member
        for key, one in fields.items()
        for member in get_args(one.annotation)[:1]
        if get_origin(one.annotation) is list
        and isinstance(member, type)
        and issubclass(member, Shape)
    }
    return defaults, lists
