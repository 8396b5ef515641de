"""Flat geometry for choosing a view. A box is left, top, right and bottom on a `Plane`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from layers_store.features import WORLD_UNITS, Features, Floats, GeometryKind, project, unproject
from layers_store.rings import contains
from trailtext.domain.extent import Bounds, Point
from trailtext.render.view import SIZE_PX, View, point_of, units_of, units_per_mile

PROBES = 21  # each way; an odd number puts one in the middle


@dataclass(frozen=True)
class Plane:
    """Web Mercator units from `origin`, with no seam at the antimeridian."""

    origin: Point

    def place(self, xy: NDArray[np.uint32]) -> Floats:
        x, y = units_of(self.origin)
        return np.stack([(xy[:, 0] - np.uint32(x)).view(np.int32), xy[:, 1] - float(y)], 1)

    def box(self, bounds: Bounds) -> Floats:
        meridian = bounds.center.longitude
        north, south = self.place(
            project(np.array([[meridian, bounds.north], [meridian, bounds.south]]))
        )
        half = (bounds.east - bounds.west) / 720 * WORLD_UNITS
        return np.array([north[0] - half, north[1], south[0] + half, south[1]])

    def point(self, xy: Floats) -> Point:
        return point_of(xy + units_of(self.origin))

    def units(self, miles: float) -> float:
        return miles * units_per_mile(self.origin)


def bounds_of(features: Features) -> Bounds | None:
    if not len(features):
        return None
    plane = Plane(point_of(features.xy[0].astype(float)))
    corners = box_of(plane.place(features.xy)).reshape(2, 2) + units_of(plane.origin)
    (west, north), (east, south) = unproject(corners)
    turn = 360 if west < -180 else 0
    return Bounds(west=west + turn, south=south, east=east + turn, north=north)


def heart_of(features: Features) -> Point:
    """A point on the features, near their middle. A crescent's own middle is outside it."""
    plane = Plane(point_of(features.xy[0].astype(float)))
    points = plane.place(features.xy)
    box = box_of(points)
    if (features.kinds == GeometryKind.POLYGON).all():
        x, y = np.meshgrid(*np.linspace(box[:2], box[2:], PROBES).T)
        inside = np.zeros(x.shape, bool)
        for ring in np.split(points, features.ring_offsets[1:-1]):
            inside ^= contains(ring[:, 0], ring[:, 1], x.ravel(), y.ravel()).reshape(x.shape)
        deep = np.all([np.roll(inside, step, axis) for step in (-1, 0, 1) for axis in (0, 1)], 0)
        if (chosen := deep if deep.any() else inside).any():
            points = np.stack([x[chosen], y[chosen]], 1)
    return plane.point(points[np.hypot(*(points - middle(box)).T).argmin()])


def miles_beyond(view: View, bounds: Bounds) -> float:
    """How far past `bounds` the view reaches, at its farthest side."""
    plane = Plane(view.center)
    box, half = plane.box(bounds), SIZE_PX / 2 * view.units_per_px
    return float(max(*(box[:2] + half), *(half - box[2:]))) / plane.units(1)


def shows_any_of(view: View, bounds: Bounds) -> bool:
    plane = Plane(view.center)
    return overlap(plane.box(bounds), view_box(view, plane))


def view_box(view: View, plane: Plane) -> Floats:
    half = SIZE_PX / 2 * view.units_per_px
    box: Floats = plane.box(Bounds.of(view.center)) + half * np.array([-1, -1, 1, 1])
    return box


def touching(box: Floats, points: Floats) -> Floats:
    """`box`, grown to the nearest of `points`."""
    return union([box, np.tile(points[gaps_to(box, points).argmin()], 2)])


def gaps_to(box: Floats, points: Floats) -> Floats:
    gaps: Floats = np.hypot(*(points - points.clip(box[:2], box[2:])).T)
    return gaps


def box_of(points: Floats) -> Floats:
    x, y = points.T
    return np.array([x.min(), y.min(), x.max(), y.max()])


def union(boxes: Sequence[Floats]) -> Floats:
    return box_of(np.reshape(boxes, (-1, 2)))


def middle(box: Floats) -> Floats:
    center: Floats = (box[:2] + box[2:]) / 2
    return center


def span(box: Floats) -> float:
    return float((box[2:] - box[:2]).max())


def overlap(one: Floats, other: Floats) -> bool:
    return bool((one[2:] >= other[:2]).all() and (one[:2] <= other[2:]).all())
