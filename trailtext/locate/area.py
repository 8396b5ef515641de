"""What a `location` turns out to mean."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import shapely
from shapely.geometry.base import BaseGeometry

from trailtext.domain.extent import Bounds, Point
from trailtext.domain.phrase import Phrase, in_english
from trailtext.domain.place import Place, Region, Spot, Stretch
from trailtext.geo.nearest import Target
from trailtext.geo.shapes import as_features, bounds_of, spot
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
    guesses: tuple[Phrase, ...] = ()
    given_by: Literal["name", "mile", "fire"] = "name"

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

    def assuming(self, *guesses: Phrase | None) -> Self:
        return replace(self, guesses=tuple(dict.fromkeys(filter(None, (*guesses, *self.guesses)))))

    @property
    def stretch(self) -> Trail | None:
        return None if self.point else self.trail

    def target(self) -> Target:
        """For measuring distances from it."""
        if self.stretch:
            return Target.of_trail(self.stretch)
        return Target.of_features(as_features(self.shape))

    @property
    def assumption(self) -> str | None:
        return in_english(self.guesses)

    @property
    def place(self) -> Place:
        """Without its geometry, to travel between functions."""
        named = {"name": self.name, "bounds": self.bounds, "guesses": self.guesses}
        named["given_by"] = "position" if self.name == str(self.point) else self.given_by
        if self.point:
            if self.trail:
                named |= {"trail": self.trail.name, "last_mile": self.trail.last_mile}
            return Spot.model_validate(named | {"mile": self.mile})
        if self.trail:
            ends = {"from_mile": self.trail.first_mile, "to_mile": self.trail.last_mile}
            return Stretch.model_validate(named | ends | {"trail": self.trail.name})
        return Region.model_validate(named)
