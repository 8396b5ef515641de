"""Offers the tools to any MCP client."""

import asyncio
import json
from base64 import b64encode
from collections.abc import Callable
from typing import Any

from mcp import types
from mcp.server import Server, ServerRequestContext

from trailtext.tools.call import Picture, Step
from trailtext.tools.contract import Failure, Role, Tool
from trailtext.tools.registry import WITHOUT_WATCHES

INSTRUCTIONS = (
    "Wildfires, closures, weather and maps for the US backcountry. Each retrieve_* tool queues a "
    "layer, and generate_map draws the queue. `unavailable` means unknown, never all clear."
)


def tool_server(
    call: Callable[[str, dict[str, Any]], Step],
    read_picture: Callable[[Picture], bytes],
    label: str,
) -> Server[Any]:
    """`label` marks data that is not today's, and so goes with every result."""

    async def list_tools(
        _: ServerRequestContext[Any], __: types.PaginatedRequestParams | None
    ) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_described(tool) for tool in WITHOUT_WATCHES.values()])

    async def call_tool(
        _: ServerRequestContext[Any], request: types.CallToolRequestParams
    ) -> types.CallToolResult:
        step = await asyncio.to_thread(call, request.name, request.arguments or {})
        result = step.outcome.result
        content: list[types.ContentBlock] = [types.TextContent(text=json.dumps(result))]
        if picture := step.outcome.picture or step.outcome.shown:
            jpeg = await asyncio.to_thread(read_picture, picture)
            data = b64encode(jpeg).decode()
            content.append(types.ImageContent(data=data, mime_type="image/jpeg"))
        if label:
            content.append(types.TextContent(text=f"{label}: this is not live data."))
        failed = step.outcome.is_failure
        return types.CallToolResult(content=content, structured_content=result, is_error=failed)

    return Server(
        "trailtext", instructions=INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
    )


def _described(tool: Tool[Any, Any]) -> types.Tool:
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=tool.arguments.model_json_schema(),
        output_schema=_result_or_failure(tool),
        annotations=types.ToolAnnotations(read_only_hint=tool.role is Role.LOOKS_UP),
    )


def _result_or_failure(tool: Tool[Any, Any]) -> dict[str, Any]:
    """A client may hold a failure to the schema too. The fields stay at the top, to be listed."""
    failure, result = (
        one.model_json_schema(mode="serialization") for one in (Failure, tool.result)
    )
    return result | {
        "$defs": failure.get("$defs", {}) | result.get("$defs", {}),
        "properties": failure["properties"] | result["properties"] | {"status": {"type": "string"}},
        "required": ["status"],
        "anyOf": [
            {"properties": {"status": one["properties"]["status"]}, "required": one["required"]}
            for one in (result, failure)
        ],
    }
