"""Whether a map needs a second, small view, because near and far both matter."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from layers_store.features import Floats
from trailtext.domain.extent import Point
from trailtext.maps.approach import leading, threats_to
from trailtext.maps.camera import Camera
from trailtext.maps.framing import Loaded, main_subjects, nearest_hazards
from trailtext.maps.plane import Plane, box_of, middle, span, union, view_box
from trailtext.render.inset import INSET_PX
from trailtext.render.shapes import Flags
from trailtext.render.view import SIZE_PX, View, zoom_spanning

TOO_NEAR_PX = 40  # to tell from the marker, or to judge the gap
CLOSE_UP_TIMES = 4  # the gap, across
SMALLEST_MILES = 1
CLOSER_TIMES = 1.5  # a close-up's scale is at least this many times the map's
WHOLE_TIMES = 1.5  # a wider view grows this much to show all of a hazard
PADDING = 1.3


class InsetView(NamedTuple):
    view: View  # of which the middle `INSET_PX` are shown
    is_close_up: bool

    @property
    def width_miles(self) -> float:
        return INSET_PX * self.view.miles_per_px


def inset_for(camera: Camera, layers: Sequence[Loaded], hiker: Point | None) -> InsetView | None:
    view, fitted = camera.view, camera.fitted
    spots = [one.bounds.center for one in main_subjects(layers) if one.bounds.is_point]
    for spot in filter(None, [hiker, *spots]):
        if view.shows(spot) and (close_up := _close_up(view, spot, layers)):
            return InsetView(close_up, is_close_up=True)
    wider = _wider(view, fitted, layers, hiker) if fitted and fitted != view else None
    return InsetView(wider, is_close_up=False) if wider else None


def _close_up(view: View, spot: Point, layers: Sequence[Loaded]) -> View | None:
    for nearest in threats_to(spot, layers)[:1]:
        miles = max(CLOSE_UP_TIMES * nearest.miles, SMALLEST_MILES)
        is_closer = CLOSER_TIMES * miles / INSET_PX <= view.miles_per_px
        if nearest.miles < TOO_NEAR_PX * view.miles_per_px and is_closer:
            plane = Plane(spot)
            return _spanning(plane.point(nearest.there / 2), plane.units(miles))
    return None


def _wider(view: View, fitted: View, layers: Sequence[Loaded], hiker: Point | None) -> View | None:
    """The place with its nearest hazard if the map lacks one, or else with the others around."""
    plane = Plane(view.center)
    seen, around = view_box(view, plane), view_box(fitted, plane)
    lead = leading(layers, hiker, plane)
    if lead and not _within(seen, pair := np.array([lead.here, lead.there])).all():
        least = union([seen, box_of(pair)])
        whole = union([least, lead.box])
        return _around(whole if span(whole) <= WHOLE_TIMES * span(least) else least, plane)
    hazards = (plane.place(one.xy) for one in nearest_hazards(main_subjects(layers), layers, plane))
    missed = [
        box_of(points[framed])
        for points in hazards
        if (framed := _within(around, points)).any() and not _within(seen, points).any()
    ]
    return _around(union([seen, *missed]), plane) if missed else None


def _within(box: Floats, points: Floats) -> Flags:
    return np.asarray(((points >= box[:2]) & (points <= box[2:])).all(1))


def _around(box: Floats, plane: Plane) -> View:
    return _spanning(plane.point(middle(box)), PADDING * span(box))


def _spanning(center: Point, units: float) -> View:
    return View.at(center, zoom_spanning(units * SIZE_PX / INSET_PX))
