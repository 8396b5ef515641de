"""The `get_avalanche` tool."""

from functions import _sources
from functions._locator import locator
from functions._tool import tool_function
from trailtext.clock import Deadline
from trailtext.conditions.avalanche import avalanche, rated_part
from trailtext.tools.call import Context, Outcome
from trailtext.tools.conditions import GET_AVALANCHE
from trailtext.tools.places import At


@tool_function(GET_AVALANCHE)
def handler(arguments: At, context: Context, deadline: Deadline) -> Outcome:
    sources = _sources.sources(deadline)
    area = locator(sources, context).resolve(arguments.location)
    area = rated_part(area)
    return Outcome.of(avalanche(sources, area), area.place)
