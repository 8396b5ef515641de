"""An invented issue tracker behind a real MCP server on loopback."""

import random
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Thread

import uvicorn
from mcp.server import MCPServer
from pydantic import BaseModel

WORDS = ("trail", "bridge", "washout", "crew", "log", "sign", "creek", "ford", "tread", "brush")


class Issue(BaseModel):
    number: int
    title: str
    reactions: int
    thread: str


class Issues(BaseModel):
    issues: list[Issue]


def invented_issues(count: int, thread_bytes: int) -> list[Issue]:
    seeded = random.Random(6)
    return [
        Issue(
            number=number,
            title=" ".join(seeded.choices(WORDS, k=4)),
            reactions=reactions,
            thread=" ".join(seeded.choices(WORDS, k=thread_bytes // 4))[:thread_bytes],
        )
        for number, reactions in enumerate(seeded.sample(range(10 * count), count), 1)
    ]


def tracker(issues: list[Issue]) -> MCPServer:
    server = MCPServer("tracker", subscriptions=False, log_level="CRITICAL")

    @server.tool()
    def list_issues(state: str = "open") -> Issues:
        """Every issue, with its whole thread."""
        return Issues(issues=issues if state == "open" else [])

    return server


@contextmanager
def serving_mcp(server: MCPServer) -> Iterator[str]:
    """Yields its address."""
    app = server.streamable_http_app(stateless_http=True)
    web = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = Thread(target=web.run, args=([listener],), daemon=True)
        thread.start()
        while thread.is_alive() and not web.started:
            time.sleep(0.01)
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        finally:
            web.should_exit = True
            thread.join()
