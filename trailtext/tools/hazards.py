"""Tools that say what is burning or closed, and how far away."""

from typing import Literal

from pydantic import Field

from trailtext.domain.hazards import Closure, Fire, HotspotCluster
from trailtext.domain.shape import Moment
from trailtext.domain.thresholds import DEFAULT_RADIUS_MILES
from trailtext.tools.contract import RadiusMiles, Tool, WithGaps
from trailtext.tools.layers import Around, TrailMiles


class AlongTrail(TrailMiles):
    within_miles: RadiusMiles = DEFAULT_RADIUS_MILES


class Hazards(WithGaps):
    status: Literal["ok", "empty"]
    place: str
    radius_miles: float
    as_of: Moment  # when the oldest fire feed behind this answer was fetched
    fires: list[Fire]  # each list is nearest first
    hotspots: list[HotspotCluster]
    closures: list[Closure]
    more_fires: int = 0
    more_hotspots: int = 0
    more_closures: int = 0
    trail: str | None = None  # whose miles these are
    mile: float | None = None  # where on it the place is
    assumption: str | None = None
    stale: dict[str, Moment] = Field(default={})  # feeds that are down, and their last good time
    not_covered: list[str] = Field(default=[])  # feeds that say nothing about this place
    caveats: list[str] = Field(default=[])  # sentences on what else the data lacks
    evacuations_only_in: list[str] = Field(default=[])  # for a place outside the US
    message: str | None = None


HAZARDS_NEAR = Tool(
    "hazards_near",
    "Fires, satellite hotspots with no perimeter, and closures around a location, nearest first, "
    "with distances to their edges, or with noOutline to where the fire started. "
    "Closures include British Columbia's evacuation zones. "
    "No closure listed means unknown, not open.",
    Around,
    Hazards,
)
HAZARDS_ALONG_TRAIL = Tool(
    "hazards_along_trail",
    "The same for a trail or a stretch of it, with the official mile nearest each hazard and "
    "the miles where it covers the trail.",
    AlongTrail,
    Hazards,
)

TOOLS = (HAZARDS_NEAR, HAZARDS_ALONG_TRAIL)
