"""Says what is burning or closed along a trail, and at which miles."""

from functions import _sources
from functions._locator import locator
from functions._tool import tool_function
from trailtext.clock import Deadline
from trailtext.hazards.search import find_hazards
from trailtext.hazards.surroundings import Surroundings
from trailtext.tools.call import Context, Outcome
from trailtext.tools.hazards import HAZARDS_ALONG_TRAIL, AlongTrail


@tool_function(HAZARDS_ALONG_TRAIL)
def handler(arguments: AlongTrail, context: Context, deadline: Deadline) -> Outcome:
    sources = _sources.sources(deadline)
    area = locator(sources, context).trail(
        arguments.trail_name, arguments.from_mile, arguments.to_mile
    )
    around = Surroundings(area, arguments.within_miles)
    result = find_hazards(sources, around, context.max_rows, with_bearings=False)
    return Outcome.of(result, area.place)
