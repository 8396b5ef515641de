"""Where the place asked about and its nearest hazard come closest, and the views that show it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from layers_store.features import Features, Floats
from trailtext.domain.extent import Bounds, Point
from trailtext.domain.thresholds import CLOSURE_YIELDS_MILES, URGENT_MILES
from trailtext.maps.framing import (
    PADDING,
    Loaded,
    ground_of,
    hazard_layers,
    main_subjects,
    nearest_hazards,
    sampled,
    spot_asked_about,
    way_out_of,
)
from trailtext.maps.layer_types import CLOSURES, HEATMAP, SMOKE
from trailtext.maps.plane import Plane, box_of, heart_of, middle, span, touching, union
from trailtext.render.view import SIZE_PX, View, zoom_spanning

FOLLOWED_MILES = 25  # zooming in goes to a hazard this near, and otherwise stays on the place
MEASURED = 5  # of each layer's features, those whose boxes are nearest
CLOSE_MILES = (2, 4)  # the least that a close view is across, by how near the hazard is
CLOSE_TIMES = 3  # a close view grows to this many times the gap, to take in more
OFF_CENTER = 0.38  # of a view's width: anything farther out has no room for its label
EDGE_OFF_CENTER = 0.2  # for the near edge of a hazard that is shown alone


class Approach(NamedTuple):
    """On a plane."""

    here: Floats
    there: Floats  # the nearest point of the hazard
    box: Floats  # of the whole hazard
    miles: float
    is_closure: bool


def approaches(ground: Floats, layers: Sequence[Loaded], plane: Plane) -> list[Approach]:
    """From `ground` to its few nearest hazards, the most pressing first."""
    found = [
        _measured(ground, hazard, plane, layer.type == CLOSURES.name)
        for layer, features in hazard_layers(layers)
        for hazard in _nearest_by_box(ground, features, plane)
    ]
    return sorted(found, key=lambda one: one.miles + CLOSURE_YIELDS_MILES * one.is_closure)


def threats_to(spot: Point, layers: Sequence[Loaded]) -> list[Approach]:
    """The fires and heat that are urgent there, on the spot's own plane."""
    burning = [one for one in layers if one.layer.type != CLOSURES.name]
    found = approaches(np.zeros((1, 2)), burning, Plane(spot))
    return [one for one in found if one.miles <= URGENT_MILES]


def leading(layers: Sequence[Loaded], hiker: Point | None, plane: Plane) -> Approach | None:
    """What the map is chiefly about: a threat to a hiker who is at the place, or else to it."""
    subjects = main_subjects(layers)
    if not subjects:
        return None
    ground = ground_of(subjects, layers, plane)
    if hiker and (ground is None or len(ground) > 1):
        at = Bounds.of(hiker)
        is_there = any(at.rough_miles_to(one.bounds) <= URGENT_MILES for one in subjects)
        if is_there and threats_to(hiker, layers):
            ground = plane.box(at)[None, :2]
    return None if ground is None else next(iter(approaches(ground, layers, plane)), None)


def close_view(layers: Sequence[Loaded]) -> View | None:
    """For a map of the hazards around one spot, when some are urgent."""
    is_of_an_area = any(layer.type in (HEATMAP.name, SMOKE.name) for layer, _ in layers)
    spot = None if is_of_an_area else spot_asked_about(layers)
    if not (spot and (threats := threats_to(spot.bounds.center, layers))):
        return None
    plane, nearest = Plane(spot.bounds.center), threats[0]
    smallest = plane.units(float(np.clip(10 * nearest.miles, *CLOSE_MILES)))
    limit = max(smallest, plane.units(CLOSE_TIMES * nearest.miles))
    box = np.zeros(4)
    for one in threats:
        choices = (union([box, one.box]), touching(box, one.there[None]))
        box = next((choice for choice in choices if span(choice) <= limit), box)
    width = max(span(box) / (2 * OFF_CENTER) * PADDING, smallest)
    return View.at(plane.point(middle(box)), zoom_spanning(width))


def zoomed(
    view: View, zoom: float, layers: Sequence[Loaded], hiker: Point | None, *, follows_hazard: bool
) -> View:
    """Zooming in keeps both the place and its hazard while they fit, and then one of them."""
    closer = View.at(view.center, zoom)
    subjects = main_subjects(layers)
    if closer.zoom <= view.zoom or not subjects:
        return closer
    plane, width = Plane(view.center), SIZE_PX * closer.units_per_px
    if way := way_out_of(layers):
        lines = [at for at, row in enumerate(way.properties) if row.get("role") == "way"]
        line = plane.place(way.take(lines[-1:] or [0]).xy)  # the first way is drawn last
        return View.at(plane.point(_holding(line[:1], box_of(line), OFF_CENTER * width)), zoom)
    if lead := leading(layers, hiker, plane):
        return View.at(plane.point(_toward(lead, width, follows_hazard)), zoom)
    if (ground := ground_of(subjects, layers, plane)) is not None:
        at = plane.box(Bounds.of(hiker))[:2] if hiker else np.zeros(2)
        at = at if np.hypot(*(ground - at).T).min() <= plane.units(URGENT_MILES) else np.zeros(2)
        return View.at(plane.point(ground[np.hypot(*(ground - at).T).argmin()]), zoom)
    hazards = nearest_hazards(subjects, layers, plane)
    return View.at(heart_of(hazards[0]), zoom) if hazards else closer


def _toward(lead: Approach, width: float, follows_hazard: bool) -> Floats:
    pair = np.array([lead.here, lead.there])
    if span(box_of(pair)) <= 2 * OFF_CENTER * width:
        whole = union([box_of(pair), lead.box])
        return _holding(pair, whole if span(whole) <= width else box_of(pair), OFF_CENTER * width)
    if follows_hazard and lead.miles <= FOLLOWED_MILES:
        return _holding(pair[1:], lead.box, EDGE_OFF_CENTER * width)
    return lead.here


def _holding(points: Floats, wanted: Floats, reach: float) -> Floats:
    """The center nearest to the middle of `wanted` from which `points` are within `reach`."""
    center: Floats = middle(wanted).clip(points.max(0) - reach, points.min(0) + reach)
    return center


def _nearest_by_box(ground: Floats, features: Features, plane: Plane) -> Iterator[Features]:
    low, high = plane.place(features.boxes[:, :2]), plane.place(features.boxes[:, 2:])
    gaps = np.full(len(features), np.inf)
    for point in ground:  # one at a time, as there may be 100,000 hotspots
        np.minimum(gaps, np.hypot(*(point.clip(low, high) - point).T), out=gaps)
    return (features.take([index]) for index in gaps.argsort(kind="stable")[:MEASURED])


def _measured(ground: Floats, hazard: Features, plane: Plane, is_closure: bool) -> Approach:
    outline = plane.place(hazard.xy)
    points = outline if len(ground) == 1 else sampled(outline)
    gaps = np.hypot(*(ground[:, None, axis] - points[:, axis] for axis in (0, 1)))
    start, end = np.unravel_index(gaps.argmin(), gaps.shape)
    miles = float(gaps[start, end]) / plane.units(1)
    return Approach(ground[start], points[end], box_of(outline), miles, is_closure)
