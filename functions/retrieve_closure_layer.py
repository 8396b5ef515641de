"""Queues closures for the next map."""

from functions._hazard_layer import hazard_layer_function
from trailtext.hazards.layers import CLOSURES
from trailtext.tools.layers import RETRIEVE_CLOSURE_LAYER

handler = hazard_layer_function(RETRIEVE_CLOSURE_LAYER, CLOSURES)
