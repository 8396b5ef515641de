"""Queues smoke plumes for the next map."""

from functions._hazard_layer import hazard_layer_function
from trailtext.hazards.layers import SMOKE
from trailtext.tools.layers import RETRIEVE_SMOKE_LAYER

handler = hazard_layer_function(RETRIEVE_SMOKE_LAYER, SMOKE)
