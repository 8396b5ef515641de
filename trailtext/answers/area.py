"""What a `location` turns out to mean."""

from dataclasses import dataclass

from shapely.geometry.base import BaseGeometry

from layers_store.extent import Bounds, Point
from trailtext.geo.trail import Trail


@dataclass(frozen=True)
class Area:
    """A spot, a stretch of trail or a region. Only a spot has a `point`."""

    name: str  # short enough for a text: "PCT WA Section J", "47.4280, -121.4135"
    shape: BaseGeometry  # in degrees of longitude and latitude
    bounds: Bounds
    point: Point | None = None
    trail: Trail | None = None  # the stretch itself, or the whole trail that the spot is on
    mile: float | None = None  # where on `trail` the spot is
    assumption: str | None = None  # anything guessed, in words for the hiker
