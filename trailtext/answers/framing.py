"""Choosing a view that shows what was asked about, large, with the hazards nearest to it.

Boxes are left, top, right and bottom in Web Mercator units from a `Plane`'s origin.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from layers_store.extent import Bounds, Point
from layers_store.features import WORLD_UNITS, Features, Floats, project, unproject
from layers_store.layer import Layer
from trailtext.render.view import SIZE_PX, View, point_of, units_of, units_per_mile, zoom_spanning

PADDING = 1.2  # room for labels
REGION_MILES = 70  # anything wider is too large to be shown for its own sake
SMALLEST_MILES = 4
AROUND_A_SPOT_MILES = 12
IN_A_REGION_MILES = 25
REACH_MILES = 30  # a view may always grow to this, to take in hazards
REACH_TIMES = 1.7  # or to this many times its subject
SAMPLES = 400


class Loaded(NamedTuple):
    layer: Layer
    features: Features


@dataclass(frozen=True)
class Plane:
    """Flat around `origin`, with no seam at the antimeridian."""

    origin: Point

    def place(self, xy: NDArray[np.uint32]) -> Floats:
        x, y = units_of(self.origin)
        return np.stack([(xy[:, 0] - np.uint32(x)).view(np.int32), xy[:, 1] - float(y)], 1)

    def box(self, bounds: Bounds) -> Floats:
        middle = bounds.center.longitude
        north, south = self.place(
            project(np.array([[middle, bounds.north], [middle, bounds.south]]))
        )
        half = (bounds.east - bounds.west) / 720 * WORLD_UNITS
        return np.array([north[0] - half, north[1], south[0] + half, south[1]])

    def point(self, xy: Floats) -> Point:
        return point_of(xy + units_of(self.origin))

    def units(self, miles: float) -> float:
        return miles * units_per_mile(self.origin)


def fitted_view(layers: Sequence[Loaded], hiker: Point | None) -> View | None:
    """None if the layers are not of any place."""
    subjects = main_subjects(layers)
    if not subjects:
        return None
    plane = Plane(subjects[0].bounds.center)
    box = _union([plane.box(subject.bounds) for subject in subjects])
    smallest = SMALLEST_MILES if _span(box) else AROUND_A_SPOT_MILES
    if _span(box) > plane.units(REGION_MILES) and (
        found := _found_in(box, subjects, layers, plane)
    ):
        box, smallest = _union(found), IN_A_REGION_MILES
    else:
        extras = [plane.box(Bounds.of(hiker)).reshape(2, 2)] if hiker else []
        box = _reaching(box, _hazards(layers, plane), extras, plane.units(REACH_MILES))
    center = plane.point((box[:2] + box[2:]) / 2)
    return View.at(center, zoom_spanning(max(_span(box) * PADDING, plane.units(smallest))))


def view_of(bounds: Bounds) -> View:
    plane = Plane(bounds.center)
    box = plane.box(bounds)
    span = _span(box) * PADDING or plane.units(AROUND_A_SPOT_MILES)
    return View.at(plane.point((box[:2] + box[2:]) / 2), zoom_spanning(span))


def zoomed(view: View, zoom: float, layers: Sequence[Loaded]) -> View:
    """Zooming in moves to where the subject and its nearest hazard come closest."""
    subjects = main_subjects(layers)
    closer = View.at(view.center, zoom)
    if closer.zoom <= view.zoom or not subjects:
        return closer
    plane = Plane(view.center)
    ground = _ground(subjects, layers, plane)
    hazards = [plane.place(one.features.take([0]).xy) for one in _hazard_layers(layers)]
    target = _sampled(hazards[0]) if hazards else np.zeros((1, 2))
    if ground is None:
        box = _box_of(target)
        return View.at(plane.point((box[:2] + box[2:]) / 2), zoom)
    gaps = np.linalg.norm(ground[:, None] - target, axis=2)
    start, end = np.unravel_index(gaps.argmin(), gaps.shape)
    if len(ground) == 1 or not hazards:
        return View.at(plane.point(ground[start]), zoom)
    share = min(0.5, 0.3 * SIZE_PX * closer.units_per_px / max(gaps.min(), 1))
    return View.at(plane.point(ground[start] + (target[end] - ground[start]) * share), zoom)


class Subject(NamedTuple):
    bounds: Bounds
    title: str


def main_subjects(layers: Sequence[Loaded]) -> list[Subject]:
    """A region or a whole trail gives way to a smaller subject that lies within it."""
    titles: dict[Bounds, str] = {}
    for layer, features in layers:
        if bounds := layer.subject or bounds_of(features):
            titles[bounds] = titles.get(bounds) or layer.title
    return [
        Subject(bounds, title)
        for bounds, title in titles.items()
        if not any(_gives_way(bounds, other) for other in titles)
    ]


def bounds_of(features: Features) -> Bounds | None:
    if not len(features):
        return None
    plane = Plane(point_of(features.xy[0].astype(float)))
    corners = _box_of(plane.place(features.xy)).reshape(2, 2) + units_of(plane.origin)
    (west, north), (east, south) = unproject(corners)
    turn = 360 if west < -180 else 0
    return Bounds(west=west + turn, south=south, east=east + turn, north=north)


def miles_beyond(view: View, bounds: Bounds) -> float:
    """How far past `bounds` the view reaches, at its farthest side."""
    plane = Plane(view.center)
    box, half = plane.box(bounds), SIZE_PX / 2 * view.units_per_px
    return float(max(*(box[:2] + half), *(half - box[2:]))) / plane.units(1)


def shows_any_of(view: View, bounds: Bounds) -> bool:
    half = SIZE_PX / 2 * view.units_per_px
    return _overlap(Plane(view.center).box(bounds), np.array([-half, -half, half, half]))


def _gives_way(large: Bounds, small: Bounds) -> bool:
    plane = Plane(large.center)
    outer, inner = plane.box(large), plane.box(small)
    margin = 0.1 * _span(outer) * np.array([-1, -1, 1, 1])
    is_larger = _span(outer) > max(plane.units(REGION_MILES), 1.3 * _span(inner))
    return is_larger and _overlap(outer + margin, inner)


def _hazard_layers(layers: Sequence[Loaded]) -> list[Loaded]:
    """Those of few, weighty features come first: a fire outranks a hotspot."""
    found = [one for one in layers if one.layer.frames_nearest and len(one.features)]
    return sorted(found, key=lambda one: not np.any(one.features.kinds))


def _hazards(layers: Sequence[Loaded], plane: Plane) -> list[Floats]:
    """The vertices of the few nearest of each layer."""
    return [
        plane.place(features.xy[start:end])
        for layer, features in _hazard_layers(layers)
        for start, end in zip(
            features.vertex_offsets[: layer.frames_nearest],
            features.vertex_offsets[1:],
            strict=False,
        )
    ]


def _reaching(box: Floats, hazards: list[Floats], extras: list[Floats], reach: float) -> Floats:
    """Grow `box` for the nearest hazard however far it is, and for others while they are near."""
    limit = max(reach, REACH_TIMES * _span(box))
    if hazards:
        limit = max(limit, 1.3 * _span(_touching(box, hazards[0])))
    for points in [*hazards[:1], *extras, *hazards[1:]]:
        choices = (_union([box, _box_of(points)]), _touching(box, points))
        box = next((choice for choice in choices if _span(choice) <= limit), box)
    return box


def _found_in(
    box: Floats, subjects: list[Subject], layers: Sequence[Loaded], plane: Plane
) -> list[Floats]:
    """The boxes of the hazards in a region. A subject that is itself drawn is not a region."""
    if _drawn_subjects(subjects, layers):
        return []
    found = []
    for _, features in _hazard_layers(layers):
        low, high = plane.place(features.boxes[:, :2]), plane.place(features.boxes[:, 2:])
        inside = (high >= box[:2]).all(1) & (low <= box[2:]).all(1)
        if inside.any():
            found.append(_box_of(np.vstack([low[inside], high[inside]])))
    return found


def _drawn_subjects(subjects: list[Subject], layers: Sequence[Loaded]) -> list[Features]:
    places = [None, *(subject.bounds for subject in subjects)]
    return [
        features
        for layer, features in layers
        if len(features)
        and layer.subject in places
        and not (layer.frames_nearest or layer.radius_miles)
    ]


def _ground(subjects: list[Subject], layers: Sequence[Loaded], plane: Plane) -> Floats | None:
    """Points that stand for the subjects, or None for a region."""
    boxes = [plane.box(subject.bounds) for subject in subjects]
    if spots := [box[None, :2] for box in boxes if not _span(box)]:
        return spots[-1]
    drawn = [plane.place(features.xy) for features in _drawn_subjects(subjects, layers)]
    return _sampled(np.vstack(drawn)) if drawn else None


def _touching(box: Floats, points: Floats) -> Floats:
    """`box`, grown to the nearest of `points`."""
    nearest = np.linalg.norm(points - points.clip(box[:2], box[2:]), axis=1).argmin()
    return _union([box, np.tile(points[nearest], 2)])


def _sampled(points: Floats) -> Floats:
    return points[:: len(points) // SAMPLES + 1]


def _box_of(points: Floats) -> Floats:
    x, y = points.T
    return np.array([x.min(), y.min(), x.max(), y.max()])


def _union(boxes: Sequence[Floats]) -> Floats:
    return _box_of(np.reshape(boxes, (-1, 2)))


def _span(box: Floats) -> float:
    return float((box[2:] - box[:2]).max())


def _overlap(one: Floats, other: Floats) -> bool:
    return bool((one[2:] >= other[:2]).all() and (one[:2] <= other[2:]).all())
