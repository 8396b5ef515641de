"""Finds the mapped ways from a spot to a trailhead or a road."""

from functions import _sources
from functions._locator import locator
from functions._tool import tool_function
from trailtext.clock import Deadline
from trailtext.errors import TrailTextError
from trailtext.routing.ways_out import ways_out
from trailtext.tools.call import Context, Outcome
from trailtext.tools.contract import Failure
from trailtext.tools.places import At
from trailtext.tools.ways_out import WAYS_OUT


@tool_function(WAYS_OUT)
def handler(arguments: At, context: Context, deadline: Deadline) -> Outcome:
    sources = _sources.sources(deadline)
    area = locator(sources, context).resolve(arguments.location)
    try:
        return Outcome.of(ways_out(sources, area).result, area.place)
    except TrailTextError as error:  # with its place, which is then searched for hazards
        return Outcome.of(Failure.of(error), area.place)
