"""Tools that say what is burning or closed, and how far away."""

from typing import Literal

from pydantic import Field

from trailtext.tools.contract import DEFAULT_RADIUS_MILES, Moment, RadiusMiles, Shape, Tool
from trailtext.tools.layers import Around, Stretch


class AlongTrail(Stretch):
    within_miles: RadiusMiles = DEFAULT_RADIUS_MILES


class Crossing(Shape):
    from_mile: float
    to_mile: float
    may_continue: bool = False  # it reaches an end of the stretch that was searched


class Hazard(Shape):
    distance_miles: float  # to its edge; 0 means inside it, or that the trail enters it
    bearing: str | None = None  # "NE", from the nearest point of the place
    nearest_mile: float | None = None  # these two when the place is a trail, or on one
    crossings: list[Crossing] | None = None
    position: str | None = None  # roughly where it is, when it is inside a region


class Fire(Hazard):
    name: str
    acres: float | None  # the reported size, else the mapped one
    percent_contained: float | None  # null is unknown, not zero
    as_of: Moment | None  # when the outline was mapped, or else the report last changed
    mapped_acres: float | None = None  # absent when the fire has no outline yet
    no_outline: bool = False  # the distance is to where it started; it may be nearer, or cross
    kind: Literal["wildfire", "prescribed", "complex"] = "wildfire"
    part_of: str | None = None  # the complex that it belongs to
    discovered: Moment | None = None


class HotspotCluster(Hazard):
    """Heat seen by satellite that no perimeter explains."""

    count: int
    as_of: Moment  # the latest detection
    low_confidence: bool = False
    from_mile: float | None = None  # the trail miles that it lies beside
    to_mile: float | None = None


class Closure(Hazard):
    name: str
    until: Moment | None = None
    description: str | None = None


class Hazards(Shape):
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
    unavailable: list[str] = Field(default=[])  # feeds missing from this answer
    stale: dict[str, Moment] = Field(default={})  # feeds that are down, and their last good time
    not_covered: list[str] = Field(default=[])  # feeds that say nothing about this place
    caveats: list[str] = Field(default=[])  # sentences on what else the data lacks
    message: str | None = None


HAZARDS_NEAR = Tool(
    "hazards_near",
    "Fires, satellite hotspots with no perimeter, and closures around a location, nearest first, "
    "with distances to their edges, or with noOutline to where the fire started. "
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
