"""Queues a heatmap of hotspots for the next map."""

from functions._hazard_layer import hazard_layer_function
from trailtext.hazards.layers import HEATMAP
from trailtext.tools.layers import RETRIEVE_HEATMAP_LAYER

handler = hazard_layer_function(RETRIEVE_HEATMAP_LAYER, HEATMAP)
