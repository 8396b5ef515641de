"""The ground that one outline covers and another does not."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from layers_store.features import Features, Floats, GeometryKind, unproject
from trailtext.domain.units import ACRES_PER_SQUARE_MILE, METRES_PER_MILE
from trailtext.geo.earth import miles_between

ONE_WAY_SHARE = 0.5  # of all the outward movement, that must remain when opposite ways cancel
_STEP_UNITS = 1000
_SAMPLES_ACROSS = 40


@dataclass(frozen=True, eq=False)
class Comparison:
    """Of two outlines of one fire, on a plane in miles east and north of the later one's middle."""

    earlier: Features
    later: Features

    def is_same(self, within_m: float) -> bool:
        """Neither has ground that the other lacks, but for slivers and specks."""
        before, after = self._before, self._after
        return not any(
            len(_wide_parts(one.difference(other), within_m))
            for one, other in ((after, before), (before, after))
        )

    def growth(self, neighbours: Sequence[Features], within_m: float) -> "Growth":
        """A neighbour that is now mostly inside it was joined, so its ground is not new."""
        before, after = self._before, self._after
        for other in map(self._on_the_plane, neighbours):
            if (shared := _areas(other.intersection(after))).area > other.area / 2:
                before = before.union(shared)
        new_ground = shapely.MultiPolygon([*_wide_parts(after.difference(before), within_m)])
        return Growth(
            acres=max(after.area - before.area, 0) * ACRES_PER_SQUARE_MILE,
            new_ground=self._on_the_globe(new_ground) if new_ground else None,
            bearing_degrees=_bearing_degrees(before, new_ground),
        )

    @cached_property
    def _before(self) -> BaseGeometry:
        return self._on_the_plane(self.earlier)

    @cached_property
    def _after(self) -> BaseGeometry:
        return self._on_the_plane(self.later)

    @cached_property
    def _origin(self) -> np.ndarray:
        first = self.later.xy[0]
        steps = (self.later.xy - first).view(np.int32)  # which wrap as the globe does
        return np.asarray(first + ((steps.min(0) + steps.max(0)) // 2).view(np.uint32))

    @cached_property
    def _miles_per_unit(self) -> Floats:
        origin = self._origin.astype(float)
        stepped = unproject(origin + _STEP_UNITS * np.eye(2))
        east, south = miles_between(unproject(origin[None]), stepped) / _STEP_UNITS
        return np.array([east, -south])

    def _on_the_plane(self, outline: Features) -> BaseGeometry:
        miles = (outline.xy - self._origin).view(np.int32) * self._miles_per_unit
        levels = (outline.ring_offsets, outline.part_offsets, outline.feature_offsets)
        (shape,) = shapely.from_ragged_array(shapely.GeometryType.MULTIPOLYGON, miles, levels)
        return _areas(shapely.make_valid(shape, method="structure"))

    def _on_the_globe(self, shape: shapely.MultiPolygon) -> Features:
        _, miles, levels = shapely.to_ragged_array([shape])
        steps = (miles / self._miles_per_unit).round().astype(np.int32).view(np.uint32)
        rings, parts, features = (level.astype(np.int64) for level in levels)
        kinds = np.array([GeometryKind.POLYGON], np.uint8)
        return Features(steps + self._origin, rings, parts, features, kinds, [{}])


@dataclass(frozen=True)
class Growth:
    acres: float  # what was gained, less what was lost; never below zero
    new_ground: Features | None
    bearing_degrees: float | None  # the way that the edge has moved, if mostly one way


def _areas(shape: BaseGeometry) -> shapely.MultiPolygon:
    """Without the lines and points that a repair or an overlay leaves."""
    parts = shapely.get_parts(shapely.get_parts(shape))
    return shapely.MultiPolygon([part for part in parts if part.area])


def _wide_parts(shape: BaseGeometry, radius_m: float) -> np.ndarray:
    """Those that have room for a circle of that radius."""
    parts, radius_miles = shapely.get_parts(shape), radius_m / METRES_PER_MILE
    parts = parts[shapely.area(parts) > np.pi * radius_miles**2]
    return np.asarray(parts[~shapely.is_empty(shapely.buffer(parts, -radius_miles, quad_segs=2))])


def _bearing_degrees(before: BaseGeometry, new_ground: BaseGeometry) -> float | None:
    """From the earlier edge to points spread over the new ground. The farthest weigh most."""
    if not (before and new_ground):
        return None
    west, south, east, north = new_ground.bounds
    grid = np.meshgrid(*np.linspace((west, south), (east, north), _SAMPLES_ACROSS).T)
    spots = np.reshape(grid, (2, -1)).T
    spots = spots[shapely.contains_xy(new_ground, *spots.T)]
    shapely.prepare(before)
    lines = shapely.get_coordinates(shapely.shortest_line(before, shapely.points(spots)))
    moves = lines[1::2] - lines[::2]
    eastward, northward = moves.sum(0)
    if np.hypot(eastward, northward) <= ONE_WAY_SHARE * np.hypot(*moves.T).sum():
        return None
    return float(np.degrees(np.arctan2(eastward, northward)) % 360)
