"""The `locate` tool."""

from functions import _sources
from functions._locator import locator
from functions._tool import tool_function
from trailtext.clock import Deadline
from trailtext.locate.nearest import locate
from trailtext.tools.call import Context, Outcome
from trailtext.tools.places import LOCATE, At


@tool_function(LOCATE)
def handler(arguments: At, context: Context, deadline: Deadline) -> Outcome:
    area = locator(_sources.sources(deadline), context).resolve(arguments.location)
    return Outcome.of(locate(area), area.place)
