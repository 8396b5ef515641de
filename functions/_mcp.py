"""Builds the MCP server from the function's environment."""

import logging
import uuid
from typing import Any

from mcp.server import Server

from functions import _aws
from functions._toolbox import toolbox_of
from trailtext.clock import Deadline
from trailtext.mcp.server import tool_server
from trailtext.settings import ReplaySettings, StackSettings
from trailtext.tools.call import Context, Picture, Step
from trailtext.tools.registry import WITHOUT_WATCHES

CONVERSATION_ID = "mcp"


def server(call_timeout_s: float, client: str = "") -> Server[Any]:
    """Requests have no session, so a client's name is what its queue and variables go by."""
    logging.getLogger("mcp").setLevel(logging.CRITICAL)  # its errors quote requests
    keep_for = StackSettings.from_environment().keep_for

    def call(name: str, arguments: dict[str, Any]) -> Step:
        context = Context(
            conversation_id=CONVERSATION_ID,
            attempt_id=f"mcp-{client}",
            variables_scope=f"mcp-{client}",
            keep_for_s=int(keep_for.total_seconds()),
            call_id=uuid.uuid4().hex,
        )
        deadline = Deadline.after(call_timeout_s)
        return toolbox_of(WITHOUT_WATCHES, context, deadline).call(name, arguments)

    return tool_server(call, _read_picture, ReplaySettings.from_environment().label)


def _read_picture(picture: Picture) -> bytes:
    blob = _aws.bucket().get(picture.key)
    if blob is None:
        raise LookupError("The picture has expired")
    return blob.body
