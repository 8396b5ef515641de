"""Queues satellite hotspots for the next map."""

from functions._hazard_layer import hazard_layer_function
from trailtext.hazards.layers import HOTSPOTS
from trailtext.tools.layers import RETRIEVE_HOTSPOT_LAYER

handler = hazard_layer_function(RETRIEVE_HOTSPOT_LAYER, HOTSPOTS)
