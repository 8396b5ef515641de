"""The `nearest_places` tool."""

from functions import _sources
from functions._locator import locator
from functions._tool import tool_function
from trailtext.clock import Deadline
from trailtext.locate.nearest import nearest_places
from trailtext.tools.call import Context, Outcome
from trailtext.tools.places import NEAREST_PLACES, PlaceSearch


@tool_function(NEAREST_PLACES)
def handler(arguments: PlaceSearch, context: Context, deadline: Deadline) -> Outcome:
    sources = _sources.sources(deadline)
    area = locator(sources, context).resolve(arguments.location)
    return Outcome.of(nearest_places(sources, area, arguments.kind, context.max_rows), area.place)
