"""The names of towns and passes, which imagery lacks."""

from collections.abc import Collection, Sequence
from functools import partial

import numpy as np

from layers_store.features import Features, Floats
from trailtext.domain.extent import Bounds
from trailtext.errors import Unavailable
from trailtext.render.view import SIZE_PX, View
from trailtext.sources import gnis
from trailtext.sources.gnis import NamedPlace
from trailtext.sources.sources import Sources
from trailtext.sources.upstream import side_by_side

CREDIT = "USGS GNIS"
WAIT_S = 3
WIDEST_MILES = {"town": 150, "pass": 90}  # of a view that names them
MOST_OF_A_KIND = 7
APART_PX = 90
FROM_A_MARK_PX = 130


def place_names(
    sources: Sources, view: View, near: Floats, marks: Floats, named: Collection[str]
) -> Features:
    """A few of each kind, or none if the feed is down. `near` and `marks` are pixels.

    Those closest to `near` come first. None takes the room that the label of a mark needs.
    """
    (west, north), (east, south) = view.lonlat_at(np.array([(0, 0), (SIZE_PX, SIZE_PX)])).tolist()
    box = Bounds(west=west, south=south, east=west + (east - west) % 360, north=north)
    sources = sources.within(min(WAIT_S, sources.upstream.http.deadline.remaining_s / 2))
    kinds = [kind for kind, miles in WIDEST_MILES.items() if view.width_miles <= miles]
    chosen: list[NamedPlace] = []
    for found in side_by_side(
        [partial(gnis.within, sources, kind, gnis.on_the_grid(box)) for kind in kinds]
    ):
        if not isinstance(found, Unavailable):
            seen = [one for one in found if view.shows(one.point) and one.name not in named]
            clear = [one for one in seen if _gap_px(view, one, marks) > FROM_A_MARK_PX]
            chosen += _spread(sorted(clear, key=lambda one: _gap_px(view, one, near)), chosen, view)
    rows = [{"name": one.name, "kind": one.kind} for one in chosen]
    return Features.points([one.point.lonlat for one in chosen], rows)


def _spread(
    places: Sequence[NamedPlace], earlier: Sequence[NamedPlace], view: View
) -> list[NamedPlace]:
    taken, chosen = [view.pixel_of(one.point) for one in earlier], list[NamedPlace]()
    for place in places:
        if len(chosen) < MOST_OF_A_KIND and _gap_px(view, place, np.array(taken)) > APART_PX:
            chosen.append(place)
            taken.append(view.pixel_of(place.point))
    return chosen


def _gap_px(view: View, place: NamedPlace, pixels: Floats) -> float:
    gaps = np.hypot(*(pixels.reshape(-1, 2) - view.pixel_of(place.point)).T)
    return float(gaps.min(initial=np.inf))
