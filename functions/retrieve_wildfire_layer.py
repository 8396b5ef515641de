"""Queues fires for the next map."""

from functions._hazard_layer import hazard_layer_function
from trailtext.hazards.layers import WILDFIRES
from trailtext.tools.layers import RETRIEVE_WILDFIRE_LAYER

handler = hazard_layer_function(RETRIEVE_WILDFIRE_LAYER, WILDFIRES)
