"""Typed calls to the tools."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError
from pydantic.alias_generators import to_camel

from trailtext.tools.call import Call, Step
from trailtext.tools.contract import Failure, R, Tool
from trailtext.tools.registry import TOOLS
from trailtext.tools.toolbox import Toolbox

OUT_OF_RANGE = "I can't use that place. Send coordinates, a PCT mile or a place name."


def call_of(tool: Tool[Any, Any], **arguments: object) -> Call:
    """Not checked here: the toolbox turns a value that is out of range into a result."""
    given = {to_camel(name): value for name, value in arguments.items() if value not in (None, [])}
    return Call(name=tool.name, arguments=given)


def result_of(tool: Tool[Any, R], step: Step) -> R | Failure:
    try:
        return tool.result.model_validate(step.outcome.result)
    except ValidationError:
        failure = Failure.model_validate(step.outcome.result)
    if failure.status == "invalid":
        try:
            TOOLS[step.name].arguments.model_validate(step.arguments)
        except ValidationError:  # the toolbox's own message is for a model
            return failure.model_copy(update={"message": OUT_OF_RANGE})
    return failure


@dataclass(frozen=True)
class Lookups:
    """Facts are fetched once in a turn, however many parts of the reply need them."""

    toolbox: Toolbox

    def fetch(self, calls: Sequence[Call]) -> None:
        """Side by side, for `get` to find."""
        self.toolbox.run([call for call in calls if self._done(call) is None])

    def get(self, tool: Tool[Any, R], **arguments: object) -> R | Failure:
        return self.result(tool, call_of(tool, **arguments))

    def result(self, tool: Tool[Any, R], call: Call) -> R | Failure:
        return result_of(tool, self._done(call) or self.toolbox.run([call])[0])

    def _done(self, call: Call) -> Step | None:
        same = (
            step
            for step in self.toolbox.steps
            if (step.name, step.arguments) == (call.name, call.arguments)
        )
        return next(same, None)
