"""Every tool that the model may call, by name. Each has a function of the same name."""

from typing import Any

from trailtext.tools import watches
from trailtext.tools.check_ins import CHECK_IN
from trailtext.tools.code import CALLABLE_FROM_CODE, RUN_CODE
from trailtext.tools.contract import Tool

# For callers that are not a hiker's own turn: MCP clients, and watches themselves.
WITHOUT_WATCHES: dict[str, Tool[Any, Any]] = {**CALLABLE_FROM_CODE, RUN_CODE.name: RUN_CODE}
TOOLS = WITHOUT_WATCHES | {tool.name: tool for tool in (*watches.TOOLS, CHECK_IN)}
