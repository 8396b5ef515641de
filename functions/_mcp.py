"""Builds the MCP server from the function's environment."""

import logging
import uuid
from datetime import timedelta
from typing import Any

from mcp.server import Server

from functions import _aws
from trailtext.clock import Deadline
from trailtext.sandbox.mcp_server import tool_server
from trailtext.settings import ReplaySettings, StackSettings
from trailtext.tools.call import Context, Picture, Step
from trailtext.tools.registry import WITHOUT_WATCHES
from trailtext.tools.toolbox import Toolbox

CONVERSATION_ID = "mcp"


def server(call_timeout_s: float, client: str = "") -> Server[Any]:
    """Requests have no session, so a client's name is what its queue and variables go by."""
    logging.getLogger("mcp").setLevel(logging.CRITICAL)  # its errors quote requests
    keep_for = timedelta(days=StackSettings.from_environment().keep_days)

    def call(name: str, arguments: dict[str, Any]) -> Step:
        context = Context(
            conversation_id=CONVERSATION_ID,
            attempt_id=f"mcp-{client}",
            variables_scope=f"mcp-{client}",
            keep_for_s=int(keep_for.total_seconds()),
            call_id=uuid.uuid4().hex,
        )
        take_numbers = _aws.layer_store(context).take_numbers
        deadline = Deadline.after(call_timeout_s)
        return Toolbox(WITHOUT_WATCHES, _aws.invoker(), take_numbers, context, deadline).call(
            name, arguments
        )

    return tool_server(call, _read_picture, ReplaySettings.from_environment().label)


def _read_picture(picture: Picture) -> bytes:
    blob = _aws.bucket().get(picture.key)
    if blob is None:
        raise LookupError("The picture has expired")
    return blob.body
