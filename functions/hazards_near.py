"""Says what is burning or closed around a location."""

from functions import _sources
from functions._locator import locator
from functions._tool import tool_function
from trailtext.clock import Deadline
from trailtext.hazards.search import find_hazards
from trailtext.hazards.surroundings import Surroundings
from trailtext.tools.call import Context, Outcome
from trailtext.tools.hazards import HAZARDS_NEAR
from trailtext.tools.layers import Around


@tool_function(HAZARDS_NEAR)
def handler(arguments: Around, context: Context, deadline: Deadline) -> Outcome:
    sources = _sources.sources(deadline)
    area = locator(sources, context).resolve(arguments.location)
    around = Surroundings(area, arguments.radius_miles)
    return Outcome.of(find_hazards(sources, around, context.max_rows), area.place)
