"""The `locate` tool."""

from functions import _sources
from functions._locator import locator
from functions._tool import tool_function
from trailtext.clock import Deadline
from trailtext.locate.nearest import locate
from trailtext.tools.call import Context, Outcome
from trailtext.tools.places import LOCATE, Locating


@tool_function(LOCATE)
def handler(arguments: Locating, context: Context, deadline: Deadline) -> Outcome:
    sources = _sources.sources(deadline)
    area = locator(sources, context).resolve(arguments.location)
    if not arguments.add:
        return Outcome.of(locate(area), area.place)
    # Nearly every text waits for this function, and few need the libraries that these import.
    from trailtext.conditions.sun_and_ground import with_elevation, with_sun

    add = with_sun if arguments.add == "sun" else with_elevation
    return Outcome.of(add(locate(area), sources.upstream), area.place)
