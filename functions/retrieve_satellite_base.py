"""Queues aerial imagery as the next map's base. Its tiles are fetched once the view is known."""

from functions import _aws
from functions._tool import tool_function
from layers_store.features import Features
from trailtext.clock import Deadline
from trailtext.maps.layer_types import SATELLITE, queue_layer
from trailtext.tools.call import Context, Outcome
from trailtext.tools.contract import Arguments
from trailtext.tools.layers import RETRIEVE_SATELLITE_BASE, Queued


@tool_function(RETRIEVE_SATELLITE_BASE)
def handler(arguments: Arguments, context: Context, deadline: Deadline) -> Outcome:
    store, nothing = _aws.layer_store(context), Features.points([], [])
    layer = queue_layer(store, context, SATELLITE, nothing, subject=None, as_of=None, credit="")
    return Outcome.of(Queued(status="queued", layer_id=layer.id, feature_count=0))
