"""Every tool, by name. Each has a function of the same name."""

from typing import Any

from trailtext.tools import conditions, hazards, layers, maps, places
from trailtext.tools.contract import Tool

TOOLS: dict[str, Tool[Any, Any]] = {
    tool.name: tool
    for module in (layers, maps, hazards, places, conditions)
    for tool in module.TOOLS
}
