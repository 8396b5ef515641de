"""The tool that says what is next along a trail, and how far and how high it is to a place."""

from typing import Literal, get_args

from pydantic import Field

from trailtext.domain.direction import Direction
from trailtext.domain.shape import Moment, Shape
from trailtext.tools.contract import Detail, Location, RadiusMiles, Tool, WithGaps
from trailtext.tools.places import At

REACH_MILES = 100  # of the search for landmarks, and of the terrain that is read
USUAL_MILES = 20  # for a question that says neither how far to look nor for what

LandmarkKind = Literal["water", "camp", "shelter", "junction", "trailhead", "road"]
LANDMARK_KINDS: tuple[LandmarkKind, ...] = get_args(LandmarkKind)
# "onward" and "back" are toward higher and lower miles, off the long trails.
Heading = Literal[Direction, "onward", "back"]


class Looking(At):
    kind: Literal[LandmarkKind, "profile"] | None = None
    to: Location | None = None
    miles: RadiusMiles | None = None
    way: Literal["back", "both"] | None = None  # rather than the way that the hiker is going


class Obstacle(Shape):
    name: str  # empty for hotspots
    kind: Literal["wildfire", "prescribed", "complex", "hotspots", "closure", "evacuation order"]
    from_mile: float  # where the walk meets it
    to_mile: float


class PlaceAhead(Shape):
    name: str  # or else what it is: "spring", "camp"
    kind: Literal[LandmarkKind, "place", "mile"]  # the last two are where a walk ends
    trail_miles: float
    mile: float
    direction: Heading
    climb_feet: int | None = None  # these two where the terrain is known
    descent_feet: int | None = None
    off_trail_miles: float | None = None  # by straight line, and on top of trailMiles
    seasonal: bool = False
    near: Detail[str | None] = None  # of a highway crossing from the catalogue
    blocked_by: list[Obstacle] = Field(default=[])  # in the order in which they are met


class Heights(Shape):
    direction: Heading
    miles: list[float]  # from the start of the walk
    feet: list[int]


class Ahead(WithGaps):
    status: Literal["ok", "empty"]
    trail: str
    mile: float  # where the walk starts
    off_trail_miles: float | None = None  # of the location
    places: list[PlaceAhead]  # nearest first, in each direction
    searched_miles: dict[Heading, float] = Field(default={})  # for landmarks
    profile: list[Heights] = Field(default=[])
    assumption: str | None = None
    stale: dict[str, Moment] = Field(default={})
    message: str | None = None


TRAIL_AHEAD = Tool(
    "trail_ahead",
    "Along a trail: the next mapped places of a kind, or the climb `to` a place or over `miles`. "
    "A profile is a picture.",
    Looking,
    Ahead,
)

TOOLS = (TRAIL_AHEAD,)
