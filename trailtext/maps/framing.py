"""Choosing a view that shows what was asked about, large, with the hazards nearest to it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from layers_store.features import Features, Floats
from layers_store.layer import Layer
from trailtext.domain.extent import Bounds, Point
from trailtext.maps.layer_types import SATELLITE, SMOKE, TRAIL, WAY_OUT
from trailtext.maps.plane import (
    Plane,
    bounds_of,
    box_of,
    gaps_to,
    middle,
    overlap,
    span,
    touching,
    union,
    view_box,
)
from trailtext.render.view import View, zoom_spanning

PADDING = 1.2  # room for labels
REGION_MILES = 70  # anything wider is too large to be shown for its own sake
SMALLEST_MILES = 4
AROUND_A_SPOT_MILES = 12
IN_A_REGION_MILES = 25
REACH_MILES = 30  # a view may always grow to this, to take in hazards
REACH_TIMES = 1.7  # or to this many times its subject
NEAR_MILES = 50
BESIDE_A_WAY_MILES = 5  # a way out is drawn large, so farther hazards are only counted
SAMPLES = 400


class Loaded(NamedTuple):
    layer: Layer
    features: Features


class Focus(NamedTuple):
    bounds: Bounds
    title: str
    heart: Point | None = None  # where to center on it, if not the middle of its bounds


def fitted_view(layers: Sequence[Loaded], hiker: Point | None) -> View | None:
    """None if the layers are not of any place."""
    subjects = main_subjects(layers)
    if not subjects:
        return None
    plane = Plane(subjects[0].bounds.center)
    box = union([plane.box(subject.bounds) for subject in subjects])
    smallest = SMALLEST_MILES if span(box) else AROUND_A_SPOT_MILES
    if span(box) > plane.units(REGION_MILES) and (found := _found_in(box, subjects, layers, plane)):
        box, smallest = union(found), IN_A_REGION_MILES
    else:
        extras = [plane.box(Bounds.of(hiker)).reshape(2, 2)] if hiker else []
        hazards = [plane.place(one.xy) for one in nearest_hazards(subjects, layers, plane)]
        if way_out_of(layers):
            near = span(box) + plane.units(BESIDE_A_WAY_MILES)
            hazards = [one for one in hazards if span(touching(box, one)) <= near]
        box = _reaching(box, hazards, extras, plane.units(REACH_MILES))
    center = plane.point(middle(box))
    return View.at(center, zoom_spanning(max(span(box) * PADDING, plane.units(smallest))))


def view_of(bounds: Bounds, center: Point | None = None) -> View:
    plane = Plane(center or bounds.center)
    width = 2 * np.abs(plane.box(bounds)).max() * PADDING
    width = plane.units(AROUND_A_SPOT_MILES) if bounds.is_point else width
    return View.at(plane.origin, zoom_spanning(width))


def spot_asked_about(layers: Sequence[Loaded]) -> Focus | None:
    """If the map is of the hazards around one spot. A trail is then only context."""
    asked = [layer for layer, _ in layers if layer.type not in (TRAIL.name, SATELLITE.name)]
    places = {
        layer.subject if layer.frames_nearest or layer.type == SMOKE.name else None
        for layer in asked
    }
    spot = places.pop() if len(places) == 1 else None
    return Focus(spot, asked[0].title) if spot and spot.is_point else None


def namesakes(layers: Sequence[Loaded]) -> list[Focus]:
    """What a map is named for, unless it was centered on something else."""
    spot = spot_asked_about(layers)
    return [spot] if spot else main_subjects(layers)


def place_out_of_view(layers: Sequence[Loaded], view: View) -> Point | None:
    """The nearest point of the spot or trail that the map is named for, if none of it shows."""
    named, plane = namesakes(layers), Plane(view.center)
    seen = view_box(view, plane)
    if len(named) != 1 or (union([seen, plane.box(named[0].bounds)]) == seen).all():
        return None
    if (ground := ground_of(named, layers, plane)) is None:
        return None
    between_samples = np.hypot(*np.diff(ground, axis=0).T).max(initial=0) / 2
    if gaps_to(seen, ground).min() <= between_samples:
        return None
    return plane.point(ground[np.hypot(*ground.T).argmin()])


def way_out_of(layers: Sequence[Loaded]) -> Features | None:
    ways = (features for layer, features in layers if layer.type == WAY_OUT.name)
    return next(filter(len, ways), None)


def main_subjects(layers: Sequence[Loaded]) -> list[Focus]:
    """A region or a whole trail gives way to a smaller subject that lies within it."""
    titles: dict[Bounds, str] = {}
    for layer, features in layers:
        if bounds := layer.subject or bounds_of(features):
            titles[bounds] = titles.get(bounds) or layer.title
    return [
        Focus(bounds, title)
        for bounds, title in titles.items()
        if not any(_gives_way(bounds, other) for other in titles)
    ]


def _gives_way(large: Bounds, small: Bounds) -> bool:
    plane = Plane(large.center)
    outer, inner = plane.box(large), plane.box(small)
    margin = 0.1 * span(outer) * np.array([-1, -1, 1, 1])
    is_larger = span(outer) > max(plane.units(REGION_MILES), 1.3 * span(inner))
    return is_larger and overlap(outer + margin, inner)


def hazard_layers(layers: Sequence[Loaded]) -> list[Loaded]:
    """Those of few, weighty features come first: a fire outranks a hotspot."""
    found = [one for one in layers if one.layer.frames_nearest and len(one.features)]
    return sorted(found, key=lambda one: not np.any(one.features.kinds))


def nearest_hazards(
    subjects: list[Focus], layers: Sequence[Loaded], plane: Plane
) -> list[Features]:
    """The few nearest of each layer, each by itself."""
    hazards: list[Features] = []
    for layer, features in hazard_layers(layers):
        nearest = np.arange(len(features))
        if layer.subject not in [subject.bounds for subject in subjects]:
            # Its own subject gave way, so its order says nothing of what is near this one.
            box = union([plane.box(subject.bounds) for subject in subjects])
            low, high = plane.place(features.boxes[:, :2]), plane.place(features.boxes[:, 2:])
            gaps = np.hypot(*np.maximum(np.maximum(low - box[2:], box[:2] - high), 0).T)
            nearest = gaps.argsort(kind="stable")[: np.sum(gaps <= plane.units(NEAR_MILES))]
        hazards += (features.take([index]) for index in nearest[: layer.frames_nearest])
    return hazards


def _reaching(box: Floats, hazards: list[Floats], extras: list[Floats], reach: float) -> Floats:
    """Grow `box` for the first and the nearest hazard, however far, and for others while near."""
    limit = max(reach, REACH_TIMES * span(box))
    if hazards:
        nearest = min(hazards, key=lambda points: gaps_to(box, points).min())
        box = union([touching(box, hazards[0]), touching(box, nearest)])
        limit = max(limit, 1.3 * span(box))
    for points in [*hazards[:1], *extras, *hazards[1:]]:
        choices = (union([box, box_of(points)]), touching(box, points))
        box = next((choice for choice in choices if span(choice) <= limit), box)
    return box


def _found_in(
    box: Floats, subjects: list[Focus], layers: Sequence[Loaded], plane: Plane
) -> list[Floats]:
    """The boxes of the hazards in a region. A subject that is itself drawn is not a region."""
    if _drawn_subjects(subjects, layers):
        return []
    found = []
    for _, features in hazard_layers(layers):
        low, high = plane.place(features.boxes[:, :2]), plane.place(features.boxes[:, 2:])
        inside = (high >= box[:2]).all(1) & (low <= box[2:]).all(1)
        if inside.any():
            found.append(box_of(np.vstack([low[inside], high[inside]])))
    return found


def _drawn_subjects(subjects: list[Focus], layers: Sequence[Loaded]) -> list[Features]:
    places = [None, *(subject.bounds for subject in subjects)]
    return [
        features
        for layer, features in layers
        if len(features)
        and layer.subject in places
        and not (layer.frames_nearest or layer.radius_miles)
    ]


def ground_of(subjects: list[Focus], layers: Sequence[Loaded], plane: Plane) -> Floats | None:
    """Points that stand for the subjects, or None for a region."""
    boxes = [plane.box(subject.bounds) for subject in subjects]
    if spots := [box[None, :2] for box in boxes if not span(box)]:
        return spots[-1]
    drawn = [plane.place(features.xy) for features in _drawn_subjects(subjects, layers)]
    points, box = np.vstack([np.empty((0, 2)), *drawn]), union(boxes)
    points = points[((points >= box[:2]) & (points <= box[2:])).all(1)]
    return sampled(points) if len(points) else None


def sampled(points: Floats) -> Floats:
    return points[:: len(points) // SAMPLES + 1]
