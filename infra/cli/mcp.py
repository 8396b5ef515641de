"""`trailtext mcp`: the tools as an MCP server on standard input and output."""

import asyncio

from mcp.server.stdio import stdio_server

from functions import _mcp
from infra.local.stack import LocalStack

CALL_TIMEOUT_S = 120


def serve_stdio(stack: LocalStack) -> None:
    """Until the client hangs up. `stack` must be running: its environment leads to the tools."""

    async def serve() -> None:
        server = _mcp.server(CALL_TIMEOUT_S)
        async with stdio_server() as (requests, responses):
            await server.run(requests, responses, server.create_initialization_options())

    asyncio.run(serve())
