"""Runs one Function URL event through an ASGI app."""

import asyncio
import logging
from typing import Any, Literal

from mangum import Mangum
from starlette.types import ASGIApp, Receive, Scope, Send

# Mangum would log a failure with its text, which may quote a hiker. It is raised instead.
for name in ("mangum", "mangum.http", "mangum.lifespan"):
    logging.getLogger(name).disabled = True


def serve(
    app: ASGIApp, event: dict[str, Any], lambda_context: Any, lifespan: Literal["on", "off"] = "off"
) -> dict[str, Any]:
    failures: list[Exception] = []

    async def watched(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await app(scope, receive, send)
        except Exception as error:
            failures.append(error)
            raise

    with asyncio.Runner():  # Mangum uses the thread's event loop, and would never close its own
        response = Mangum(watched, lifespan=lifespan)(event, lambda_context)
    if failures:
        raise failures[0]
    return response
