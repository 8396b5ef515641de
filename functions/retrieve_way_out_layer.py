"""Queues the ways out from a spot for the next map."""

from functions import _aws, _sources
from functions._locator import locator
from functions._tool import tool_function
from trailtext.clock import Deadline
from trailtext.routing.layer import queue_ways_out
from trailtext.routing.ways_out import ways_out
from trailtext.tools.call import Context, Outcome
from trailtext.tools.layers import RETRIEVE_WAY_OUT_LAYER
from trailtext.tools.places import At


@tool_function(RETRIEVE_WAY_OUT_LAYER)
def handler(arguments: At, context: Context, deadline: Deadline) -> Outcome:
    sources = _sources.sources(deadline)
    area = locator(sources, context).resolve(arguments.location)
    queued = queue_ways_out(_aws.layer_store(context), context, area, ways_out(sources, area))
    return Outcome.of(queued, area.place)
