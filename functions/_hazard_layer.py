"""The handler that the hazard layers' functions share."""

from functions import _aws, _sources
from functions._locator import locator
from functions._telemetry import Handler
from functions._tool import tool_function
from trailtext.clock import Deadline
from trailtext.hazards.layers import HazardLayer, retrieve_hazard_layer
from trailtext.hazards.surroundings import Surroundings
from trailtext.tools.call import Context, Outcome
from trailtext.tools.contract import Tool
from trailtext.tools.layers import Around, Queued


def hazard_layer_function(tool: Tool[Around, Queued], kind: HazardLayer) -> Handler:
    @tool_function(tool)
    def handler(arguments: Around, context: Context, deadline: Deadline) -> Outcome:
        sources = _sources.sources(deadline)
        area = locator(sources, context).resolve(arguments.location)
        around = Surroundings(area, arguments.radius_miles)
        result = retrieve_hazard_layer(sources, _aws.layer_store(context), context, kind, around)
        return Outcome.of(result, area.place)

    return handler
