"""The `get_weather` tool."""

from functions import _sources
from functions._locator import locator
from functions._tool import tool_function
from trailtext.clock import Deadline
from trailtext.conditions.forecast_spot import forecast_spot
from trailtext.conditions.weather import weather
from trailtext.tools.call import Context, Outcome
from trailtext.tools.conditions import GET_WEATHER
from trailtext.tools.places import At


@tool_function(GET_WEATHER)
def handler(arguments: At, context: Context, deadline: Deadline) -> Outcome:
    sources = _sources.sources(deadline)
    area = forecast_spot(locator(sources, context).resolve(arguments.location))
    return Outcome.of(weather(sources, area), area.place)
