"""Lets code call MCP servers, without their tokens coming near the code."""

import logging

from functions import _secrets
from functions._tool import tool_function
from trailtext.clock import Deadline
from trailtext.mcp.client import McpServers
from trailtext.state.mcp_catalogue import McpSettings
from trailtext.tools.call import Context, Outcome
from trailtext.tools.code import MCP_CLIENT, DataResult, McpCall

logging.getLogger("mcp").setLevel(logging.CRITICAL)  # its errors quote addresses and messages


@tool_function(MCP_CLIENT)
def handler(call: McpCall, context: Context, deadline: Deadline) -> Outcome:
    servers = McpServers(McpSettings.from_environment().mcp_servers, _token, deadline)
    if call.function is None:
        return Outcome.of(DataResult(status="ok", data=servers.catalogue().model_dump()))
    return Outcome.of(DataResult(status="ok", data=servers.call(call.function, call.arguments)))


def _token(server: str) -> str | None:
    return _secrets.secret(f"TRAILTEXT_MCP_TOKEN_{server.upper()}")
