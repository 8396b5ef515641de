"""The `get_air_quality` tool."""

from functions import _sources
from functions._locator import locator
from functions._tool import tool_function
from trailtext.clock import Deadline
from trailtext.conditions.air import air_quality
from trailtext.conditions.forecast_spot import forecast_spot
from trailtext.tools.call import Context, Outcome
from trailtext.tools.conditions import GET_AIR_QUALITY
from trailtext.tools.places import At


@tool_function(GET_AIR_QUALITY)
def handler(arguments: At, context: Context, deadline: Deadline) -> Outcome:
    sources = _sources.sources(deadline)
    area = forecast_spot(locator(sources, context).resolve(arguments.location))
    return Outcome.of(air_quality(sources, area), area.place)
