"""Typed calls to the tools."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from trailtext.tools.call import Call, Step, call_of
from trailtext.tools.contract import Failure, R, Tool
from trailtext.tools.toolbox import Toolbox


@dataclass(frozen=True)
class Lookups:
    """A call is made once in a turn, however many parts of the reply need it."""

    toolbox: Toolbox

    def steps(self, calls: Sequence[Call]) -> list[Step]:
        """Those that are new run side by side."""
        calls = [call for at, call in enumerate(calls) if call not in calls[:at]]
        self.toolbox.run([call for call in calls if self._done(call) is None])
        return list(filter(None, map(self._done, calls)))

    def step(self, tool: Tool[Any, Any], **arguments: object) -> Step:
        return self.steps([call_of(tool, **arguments)])[0]

    def get(self, tool: Tool[Any, R], **arguments: object) -> R | Failure:
        return self.step(tool, **arguments).result_of(tool)

    def _done(self, call: Call) -> Step | None:
        same = (
            step
            for step in self.toolbox.steps
            if (step.name, step.arguments) == (call.name, call.arguments)
        )
        return next(same, None)
