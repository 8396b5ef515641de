"""Which square of the Web Mercator world a picture shows."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from layers_store.features import WORLD_UNITS, Floats, project, unproject
from trailtext.domain.extent import Point
from trailtext.geo.earth import EQUATOR_RADIUS_MILES

SIZE_PX = 1024
TILE_PX = 256  # zooms count in tiles of this size; the style specification's are one lower
MIN_ZOOM = 3  # half the world, so that nothing is in view twice
MAX_ZOOM = 18


@dataclass(frozen=True)
class View:
    center: Point
    zoom: float

    @classmethod
    def at(cls, center: Point, zoom: float) -> Self:
        """The nearest view that a base map can match: Mapbox rounds zooms to two decimals."""
        latitude = min(max(center.latitude, -85), 85)
        rounded = Point(latitude=round(latitude, 7), longitude=round(center.longitude, 7))
        return cls(rounded, round(min(max(zoom, MIN_ZOOM), MAX_ZOOM), 2))

    @cached_property
    def center_units(self) -> tuple[int, int]:
        return units_of(self.center)

    @property
    def units_per_px(self) -> float:
        return float(WORLD_UNITS / (TILE_PX * 2**self.zoom))

    @property
    def miles_per_px(self) -> float:
        """At the center."""
        return self.units_per_px / units_per_mile(self.center)

    @property
    def width_miles(self) -> float:
        return SIZE_PX * self.miles_per_px

    def pixel_of(self, point: Point) -> Floats:
        offset = np.subtract(units_of(point), self.center_units, dtype=float)
        offset[0] = (offset[0] + WORLD_UNITS / 2) % WORLD_UNITS - WORLD_UNITS / 2
        pixel: Floats = offset / self.units_per_px + SIZE_PX / 2
        return pixel

    def shows(self, point: Point) -> bool:
        return all(0 <= pixel <= SIZE_PX for pixel in self.pixel_of(point))

    def lonlat_at(self, pixels: Floats) -> Floats:
        units = (pixels - SIZE_PX / 2) * self.units_per_px + self.center_units
        units[:, 0] %= WORLD_UNITS
        return unproject(units)


def units_of(point: Point) -> tuple[int, int]:
    x, y = project(np.array([point.lonlat]))[0].tolist()
    return x, y


def point_of(units: Floats) -> Point:
    longitude, latitude = unproject(np.array([[units[0] % WORLD_UNITS, units[1]]]))[0]
    return Point(latitude=latitude, longitude=longitude)


def units_per_mile(at: Point) -> float:
    parallel_miles = math.tau * EQUATOR_RADIUS_MILES * math.cos(math.radians(at.latitude))
    return WORLD_UNITS / max(parallel_miles, 1)


def zoom_spanning(units: float) -> float:
    """The zoom at which a picture is `units` wide."""
    return math.log2(WORLD_UNITS / max(units, 1) * SIZE_PX / TILE_PX)
