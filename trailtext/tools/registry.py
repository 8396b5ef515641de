"""Every tool that the model may call, by name. Each has a function of the same name."""

from typing import Any

from trailtext.tools.code import CALLABLE_FROM_CODE, RUN_CODE
from trailtext.tools.contract import Tool

TOOLS: dict[str, Tool[Any, Any]] = {**CALLABLE_FROM_CODE, RUN_CODE.name: RUN_CODE}
