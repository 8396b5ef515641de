"""The `end_watch` tool."""

from functions import _watches
from functions._tool import tool_function
from trailtext.clock import Deadline
from trailtext.tools.call import Context, Outcome
from trailtext.tools.watches import END_WATCH, WhichWatch
from trailtext.watches.listing import end_watches


@tool_function(END_WATCH)
def handler(arguments: WhichWatch, context: Context, deadline: Deadline) -> Outcome:
    return Outcome.of(end_watches(_watches.store(), context, arguments))
