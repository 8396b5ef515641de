"""Points and boxes on the globe, with named fields so that no two numbers can be swapped."""

from math import cos, hypot, radians
from typing import Self

from pydantic import BaseModel, ConfigDict, Field

from trailtext.domain.units import MILES_PER_DEGREE


class Point(BaseModel):
    model_config = ConfigDict(frozen=True)

    latitude: float = Field(ge=-90, le=90)
    longitude: float = Field(ge=-180, le=180)

    @property
    def lonlat(self) -> tuple[float, float]:
        """In the order that geometry takes them."""
        return self.longitude, self.latitude

    def __str__(self) -> str:
        return f"{self.latitude:.4f}, {self.longitude:.4f}"


class Bounds(BaseModel):
    """Degrees. `west <= east` always: a box across the antimeridian has `east` over 180."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    west: float
    south: float
    east: float
    north: float

    @classmethod
    def of(cls, point: Point) -> Self:
        return cls(
            west=point.longitude, south=point.latitude, east=point.longitude, north=point.latitude
        )

    @property
    def is_point(self) -> bool:
        return (self.west, self.south) == (self.east, self.north)

    @property
    def center(self) -> Point:
        longitude = ((self.west + self.east) / 2 + 180) % 360 - 180
        return Point(latitude=(self.south + self.north) / 2, longitude=longitude)

    def rough_miles_to(self, other: "Bounds") -> float:
        """Between their nearest edges, closely enough to tell near from far."""
        north = max(self.south - other.north, other.south - self.north, 0)
        east = max(self.west - other.east, other.west - self.east, 0)
        narrowing = cos(radians((self.center.latitude + other.center.latitude) / 2))
        return MILES_PER_DEGREE * hypot(north, min(east, abs(360 - east)) * narrowing)
