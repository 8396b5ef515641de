"""Calls the allowed tools of the operator's MCP servers. Their tokens go no further than here."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

import httpx2
import orjson
from mcp import Client, types
from mcp.client.streamable_http import streamable_http_client

from trailtext.clock import Deadline
from trailtext.errors import Invalid, NotFound, Unavailable
from trailtext.sandbox.stubs import function_stub, parameter_names
from trailtext.state.mcp_catalogue import Catalogue, McpFunction, McpServer, function_name

CALL_TIMEOUT_S = 20
LIST_TIMEOUT_S = 5
MAX_RESULT_BYTES = 16 << 20
MAX_PAGES = 20

T = TypeVar("T")


@dataclass(frozen=True)
class McpServers:
    servers: Mapping[str, McpServer]
    token_of: Callable[[str], str | None]
    deadline: Deadline

    def catalogue(self) -> Catalogue:
        async def list_all() -> list[list[McpFunction] | None]:
            return await asyncio.gather(*map(self._functions, self.servers))

        lists = dict(zip(self.servers, asyncio.run(list_all()), strict=True))
        return Catalogue(
            functions=[function for found in lists.values() for function in found or ()],
            unavailable=[name for name, found in lists.items() if found is None],
        )

    def call(self, function: str, arguments: dict[str, Any]) -> Any:
        allowed = {
            function_name(name, tool): (name, tool)
            for name, server in self.servers.items()
            for tool in server.tools
        }
        if function not in allowed:
            raise NotFound("No such MCP function is allowed.")
        name, tool = allowed[function]
        result = asyncio.run(
            self._ask(name, CALL_TIMEOUT_S, lambda client: client.call_tool(tool, arguments))
        )
        texts = [block.text for block in result.content if isinstance(block, types.TextContent)]
        if result.is_error:
            raise Invalid(f"The server said: {self._redacted(name, ' '.join(texts))[:300]}")
        if result.structured_content is not None:
            return self._redacted(name, result.structured_content)
        parsed = [_parsed(text) for text in texts]
        return self._redacted(name, parsed[0] if len(parsed) == 1 else parsed)

    async def _functions(self, name: str) -> list[McpFunction] | None:
        try:
            tools = await self._ask(name, LIST_TIMEOUT_S, _list_tools)
        except Unavailable:
            return None
        return [
            McpFunction.model_validate(self._redacted(name, _function(name, tool).model_dump()))
            for tool in tools
            if tool.name in self.servers[name].tools
        ]

    async def _ask(self, name: str, timeout_s: float, ask: Callable[[Client], Awaitable[T]]) -> T:
        token = self.token_of(name)
        try:
            async with (
                asyncio.timeout(self.deadline.within(timeout_s).remaining_s),
                _connected(str(self.servers[name].url), token) as client,
            ):
                return await ask(client)
        except Exception as error:  # noqa: BLE001 - many kinds, and any may quote the address
            cause: BaseException = error
            while isinstance(cause, BaseExceptionGroup):
                cause = cause.exceptions[0]
            raise Unavailable(f"MCP server {name}", type(cause).__name__) from None

    def _redacted(self, name: str, value: Any) -> Any:
        """A server may quote the request's headers, in an error above all."""
        text = json.dumps(value)
        if len(text) > MAX_RESULT_BYTES:
            raise Invalid(f"The answer is over {MAX_RESULT_BYTES >> 20} MB. Ask for less.")
        if token := self.token_of(name):
            text = text.replace(json.dumps(token)[1:-1], "[token]")
        try:
            return orjson.loads(text)
        except orjson.JSONDecodeError:
            raise Unavailable(f"MCP server {name}", "unreadable answer") from None


@asynccontextmanager
async def _connected(url: str, token: str | None) -> AsyncIterator[Client]:
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    async with httpx2.AsyncClient(headers=headers, timeout=CALL_TIMEOUT_S) as http:
        # A result comes twice, as text and as structure.
        transport = streamable_http_client(
            url, http_client=http, max_sse_event_size=3 * MAX_RESULT_BYTES
        )
        async with Client(transport) as client:
            yield client


async def _list_tools(client: Client) -> list[types.Tool]:
    tools: list[types.Tool] = []
    cursor = None
    for _ in range(MAX_PAGES):
        page = await client.list_tools(cursor=cursor)
        tools += page.tools
        if not (cursor := page.next_cursor):
            break
    return tools


def _function(server: str, tool: types.Tool) -> McpFunction:
    name = function_name(server, tool.name)
    summary = " ".join((tool.description or "").split())[:200]
    try:
        stub = function_stub(name, tool.input_schema, tool.output_schema, summary)
        return McpFunction(name=name, stub=stub, parameters=parameter_names(tool.input_schema))
    except TypeError:  # a malformed schema need not take the server's other tools with it
        stub = function_stub(name, {"additionalProperties": True}, None, summary)
        return McpFunction(name=name, stub=stub, parameters=[])


def _parsed(text: str) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        return text
