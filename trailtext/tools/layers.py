"""Tools that queue a layer for the next map."""

from typing import Literal

from trailtext.domain.shape import Moment
from trailtext.domain.thresholds import DEFAULT_RADIUS_MILES
from trailtext.tools.contract import (
    Arguments,
    Location,
    Mile,
    RadiusMiles,
    Role,
    Tool,
    TrailName,
    WithGaps,
)
from trailtext.tools.places import At


class Around(Arguments):
    location: Location
    radius_miles: RadiusMiles = DEFAULT_RADIUS_MILES


class TrailMiles(Arguments):
    trail_name: TrailName
    from_mile: Mile | None = None
    to_mile: Mile | None = None


class Queued(WithGaps):
    status: Literal["queued", "empty"]
    layer_id: str
    feature_count: int
    as_of: Moment | None = None
    message: str | None = None


def _hazard_layer(name: str, what: str) -> Tool[Around, Queued]:
    description = f"Map layer: {what}."
    return Tool(name, description, Around, Queued, Role.QUEUES_LAYER)


RETRIEVE_WILDFIRE_LAYER = _hazard_layer("retrieve_wildfire_layer", "fires and their perimeters")
RETRIEVE_HOTSPOT_LAYER = _hazard_layer("retrieve_hotspot_layer", "48 hours of satellite hotspots")
RETRIEVE_HEATMAP_LAYER = _hazard_layer("retrieve_heatmap_layer", "a heatmap of fire intensity")
RETRIEVE_CLOSURE_LAYER = _hazard_layer("retrieve_closure_layer", "Forest Service fire closures")
RETRIEVE_SMOKE_LAYER = _hazard_layer("retrieve_smoke_layer", "smoke plumes seen from above")
RETRIEVE_TRAIL_LAYER = Tool(
    "retrieve_trail_layer",
    "Map layer: a trail or a stretch. Call it after the hazards, to be on top.",
    TrailMiles,
    Queued,
    Role.QUEUES_LAYER,
)
RETRIEVE_WAY_OUT_LAYER = Tool(
    "retrieve_way_out_layer",
    "Map layer: the ways out. Call it last.",
    At,
    Queued,
    Role.QUEUES_LAYER,
)
RETRIEVE_SATELLITE_BASE = Tool(
    "retrieve_satellite_base",
    "Draw the next map on aerial imagery, which is years old and shows no current fire.",
    Arguments,
    Queued,
    Role.QUEUES_LAYER,
)

# What each queues. A layer's id starts with its type.
LAYER_TYPES = {
    RETRIEVE_WILDFIRE_LAYER.name: "wildfires",
    RETRIEVE_HOTSPOT_LAYER.name: "hotspots",
    RETRIEVE_HEATMAP_LAYER.name: "heatmap",
    RETRIEVE_CLOSURE_LAYER.name: "closures",
    RETRIEVE_SMOKE_LAYER.name: "smoke",
    RETRIEVE_TRAIL_LAYER.name: "trail",
    RETRIEVE_WAY_OUT_LAYER.name: "wayout",
    RETRIEVE_SATELLITE_BASE.name: "satellite",
}
FIRE_LAYERS = {
    name
    for name, one in LAYER_TYPES.items()
    if one in ("wildfires", "hotspots", "heatmap", "closures")
}

TOOLS = (
    RETRIEVE_WILDFIRE_LAYER,
    RETRIEVE_TRAIL_LAYER,
    RETRIEVE_HOTSPOT_LAYER,
    RETRIEVE_HEATMAP_LAYER,
    RETRIEVE_CLOSURE_LAYER,
    RETRIEVE_SMOKE_LAYER,
    RETRIEVE_WAY_OUT_LAYER,
    RETRIEVE_SATELLITE_BASE,
)
