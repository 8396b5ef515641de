"""Queues a trail for the next map, with the stretches that are closed or burning."""

from functions import _aws, _sources
from functions._locator import locator
from functions._tool import tool_function
from trailtext.clock import Deadline
from trailtext.hazards.layers import retrieve_trail_layer
from trailtext.tools.call import Context, Outcome
from trailtext.tools.layers import RETRIEVE_TRAIL_LAYER, TrailMiles


@tool_function(RETRIEVE_TRAIL_LAYER)
def handler(arguments: TrailMiles, context: Context, deadline: Deadline) -> Outcome:
    sources = _sources.sources(deadline)
    area = locator(sources, context).trail(
        arguments.trail_name, arguments.from_mile, arguments.to_mile
    )
    result = retrieve_trail_layer(sources, _aws.layer_store(context), context, area)
    return Outcome.of(result, area.place)
