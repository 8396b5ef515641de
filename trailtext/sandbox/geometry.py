"""Measuring and cutting many shapes at once, for code that only holds their id."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import shapely
from shapely.geometry import mapping
from shapely.geometry.base import BaseGeometry

from layers_store.features import Features, Floats, unproject
from layers_store.geojson import from_geojson
from trailtext.clock import Deadline
from trailtext.domain.units import ACRES_PER_SQUARE_MILE
from trailtext.errors import Invalid
from trailtext.geo.earth import MEAN_RADIUS_MILES, to_lonlat, to_space
from trailtext.geo.nearest import Contact, Target
from trailtext.geo.shapes import as_features, as_shapes
from trailtext.sandbox.tables import Row, Shapes

ANYWHERE_MILES = 13_000
MAX_SPAN_MILES = 1200  # from a shape's middle, where a plane is 5% out
_LONGEST_EDGE_DEGREES = 0.05  # a border that follows a parallel is not straight
_PAIRS_AT_ONCE = 5_000_000
_FEATURES_AT_ONCE = 20_000


def features_of(outline: BaseGeometry) -> Features:
    return as_features(shapely.segmentize(outline, _LONGEST_EDGE_DEGREES))


def contacts(
    features: Features, target: Target, within_miles: float, deadline: Deadline
) -> list[Contact]:
    """Nearest first. In batches, since a scattered target may be compared pair by pair."""
    size = int(np.clip(_PAIRS_AT_ONCE // len(target.line_starts), 1, _FEATURES_AT_ONCE))
    found: list[Contact] = []
    for start in range(0, len(features), size):
        _check(deadline)
        batch = features.take(np.arange(start, min(start + size, len(features))))
        found += (
            one._replace(feature=one.feature + start)
            for one in target.contacts(batch, within_miles)
        )
    return sorted(found, key=lambda one: one.distance_miles)


def buffered(shapes: Shapes, miles: float, deadline: Deadline) -> Features:
    widened = []
    for row, outline in zip(shapes.rows(), _outlines(shapes.features, deadline), strict=True):
        plane = _Plane.touching(outline)
        # Without this, a perimeter's thousands of vertices each grow an arc of their own.
        simple = plane.flatten(outline).simplify(miles / 200)
        widened.append((row, plane.lift(simple.buffer(miles))))
    return _features(widened)


def intersected(shapes: Shapes, other: Features, deadline: Deadline) -> Features:
    """Rows that lie wholly outside `other` are dropped."""
    _refuse_antimeridian(other)
    touching = [
        one.feature for one in contacts(shapes.features, Target.of_features(other), 0.01, deadline)
    ]
    candidates = shapes.features.take(touching)
    _refuse_antimeridian(candidates)
    cutters = shapely.STRtree(list(_outlines(other, deadline)))
    pieces = []
    for row, outline in zip(shapes.rows(touching), _outlines(candidates, deadline), strict=True):
        cutter = shapely.union_all(cutters.geometries[cutters.query(outline)])
        if piece := _main_parts(outline.intersection(cutter)):
            flat = _Plane.touching(piece).flatten(piece)
            row["overlapAcres"] = round(flat.area * ACRES_PER_SQUARE_MILE, 1)
            row["overlapMiles"] = 0 if flat.area else round(flat.length, 2)
            pieces.append((row, piece))
    return _features(pieces)


@dataclass(frozen=True)
class _Plane:
    """Miles east and north on a plane that touches the earth, true to 0.1% within 170 miles."""

    origin: Floats
    axes: Floats  # east, north and up

    @classmethod
    def touching(cls, outline: BaseGeometry) -> Self:
        space = to_space(shapely.get_coordinates(outline))
        origin = to_space(to_lonlat((space.min(0) + space.max(0)) / 2))
        if np.linalg.norm(space - origin, axis=1).max() > MAX_SPAN_MILES:
            raise Invalid("A shape is too wide to be measured in one piece. Use a smaller one.")
        longitude, latitude = np.radians(to_lonlat(origin))
        east = np.array([-np.sin(longitude), np.cos(longitude), 0])
        up = np.array([east[1] * np.cos(latitude), -east[0] * np.cos(latitude), np.sin(latitude)])
        return cls(origin, np.stack([east, np.cross(up, east), up]))

    def flatten(self, outline: BaseGeometry) -> BaseGeometry:
        return shapely.transform(outline, lambda at: (to_space(at) - self.origin) @ self.axes[:2].T)

    def lift(self, flat: BaseGeometry) -> BaseGeometry:
        def to_degrees(xy: Floats) -> Floats:
            drop = np.sqrt(MEAN_RADIUS_MILES**2 - (xy**2).sum(1)) - MEAN_RADIUS_MILES
            return to_lonlat(self.origin + np.column_stack([xy, drop]) @ self.axes)

        return shapely.transform(flat, to_degrees)


def _outlines(features: Features, deadline: Deadline) -> Iterator[BaseGeometry]:
    """Repaired, because a fifth of real perimeters cross themselves."""
    for index in range(len(features)):
        _check(deadline)
        [outline] = as_shapes(features.take([index]), decimals=7)
        yield outline if outline.is_valid else shapely.make_valid(outline, method="structure")


def _main_parts(piece: BaseGeometry) -> BaseGeometry:
    """An overlap of two areas may also hold the lines and points where they only touch."""
    if piece.geom_type != "GeometryCollection" or piece.is_empty:
        return piece
    parts = shapely.get_parts(piece)
    return shapely.union_all(parts[shapely.get_dimensions(parts) == shapely.get_dimensions(piece)])


def _features(pieces: list[tuple[Row, BaseGeometry]]) -> Features:
    return from_geojson({"properties": row, "geometry": mapping(piece)} for row, piece in pieces)


def _refuse_antimeridian(features: Features) -> None:
    steps = np.abs(np.diff(unproject(features.xy)[:, 0]))
    steps[features.ring_offsets[1:-1] - 1] = 0
    if (steps > 180).any():
        raise Invalid("A shape that crosses 180 degrees of longitude cannot be intersected.")


def _check(deadline: Deadline) -> None:
    if deadline.passed:
        raise Invalid("The geometry ran past its time limit. Select fewer rows first.")
