"""What a `location` turns out to mean."""

from dataclasses import dataclass, replace
from typing import Self

import shapely
from shapely.geometry.base import BaseGeometry

from trailtext.domain.extent import Bounds, Point
from trailtext.geo.shapes import bounds_of, spot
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

    @classmethod
    def at(cls, name: str, point: Point) -> Self:
        return cls(name, spot(point), Bounds.of(point), point)

    @classmethod
    def over(cls, name: str, shape: BaseGeometry) -> Self:
        return cls(name, shape, bounds_of(shape))

    @classmethod
    def along(cls, name: str, trail: Trail) -> Self:
        lines = [shapely.LineString(piece) for piece in trail.pieces()]
        shape = lines[0] if len(lines) == 1 else shapely.MultiLineString(lines)
        return cls(name, shape, bounds_of(shape), trail=trail)

    def assuming(self, *sentences: str | None) -> Self:
        every = dict.fromkeys(filter(None, (*sentences, self.assumption)))
        return replace(self, assumption=" ".join(every) or None)
