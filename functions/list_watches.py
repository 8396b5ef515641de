"""The `list_watches` tool."""

from functions import _watches
from functions._tool import tool_function
from trailtext.clock import Deadline
from trailtext.tools.call import Context, Outcome
from trailtext.tools.watches import LIST_WATCHES, Nothing
from trailtext.watches.listing import list_watches


@tool_function(LIST_WATCHES)
def handler(arguments: Nothing, context: Context, deadline: Deadline) -> Outcome:
    return Outcome.of(list_watches(_watches.store(), context))
