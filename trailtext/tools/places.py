"""Tools that say where something is."""

from datetime import date
from typing import Literal

from pydantic import Field

from trailtext.domain.shape import LocalMoment, Shape
from trailtext.tools.contract import Arguments, Location, Tool


class At(Arguments):
    location: Location


class Locating(At):
    add: Literal["sun", "elevation"] | None = None


class SunDay(Shape):
    day: date
    dawn: LocalMoment | None = None  # with dusk, when the sun is 6 degrees down
    sunrise: LocalMoment | None = None
    sunset: LocalMoment | None = None
    dusk: LocalMoment | None = None
    stays: Literal["up", "down"] | None = None  # all day


class Located(Shape):
    status: Literal["ok"]
    name: str
    latitude: float
    longitude: float
    extent: bool = False  # a trail or a region: the coordinates are only its middle
    assumption: str | None = None
    trail: str | None = None
    mile: float | None = None
    from_mile: float | None = None  # these two for a stretch of trail
    to_mile: float | None = None
    sun: list[SunDay] = Field(default=[])  # these two if they were asked for
    elevation_feet: int | None = None


class PlaceSearch(At):
    kind: Literal["town", "lake", "summit", "pass", "spring"] = "town"


class NearPlace(Shape):
    name: str
    distance_miles: float
    bearing: str | None  # null for a place that is inside the location, or is the location
    nearest_mile: float | None = None  # when the location is a trail


class NearPlaces(Shape):
    status: Literal["ok", "empty"]
    place: str
    places: list[NearPlace]
    radius_miles: float | None = None  # how far the search went
    more_places: int = 0
    assumption: str | None = None
    message: str | None = None


LOCATE = Tool(
    "locate",
    "A location's coordinates and trail mile. Other tools find these themselves.",
    Locating,
    Located,
)
NEAREST_PLACES = Tool(
    "nearest_places",
    "The nearest named places of a kind, by straight line.",
    PlaceSearch,
    NearPlaces,
)

TOOLS = (LOCATE, NEAREST_PLACES)
