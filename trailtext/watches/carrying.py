"""What still counts as told once a watch has moved, so that it repeats nothing and hides nothing.

Pure. Distances that were told were from the old place. One that the hiker has walked away from is
raised, or the fire could come back to them unannounced.
"""

from collections.abc import Collection

from trailtext.domain.extent import Bounds
from trailtext.domain.hazards import Closure, Hazard
from trailtext.domain.must_tell import MustTell
from trailtext.domain.thresholds import REACH_MILES
from trailtext.state.watches import Box, Known, Told
from trailtext.watches.changes import CELL_DEGREES
from trailtext.wording.hazards import crossed, name_key, near
from trailtext.wording.viewpoint import Viewpoint


def carried(told: Told, afresh: Told, place: Bounds, *, is_same_trail: bool) -> Told:
    """`afresh` is all that a new watch would find at the new place. What is far behind goes."""

    def known(earlier: list[Known], found: list[Known]) -> list[Known]:
        miles_by_id = {key: one.miles for one in found for key in one.ids}
        kept = []
        for one in earlier:
            measured = (miles_by_id[key] for key in one.ids if key in miles_by_id)
            miles = min(measured, default=_miles(one.box, place))
            crossings = one.crossings if is_same_trail else []
            if miles <= REACH_MILES:
                update = {"miles": max(one.miles, miles), "crossings": crossings}
                kept.append(one.model_copy(update=update))
        return kept

    heat = {
        cell: max(was_miles, miles)
        for cell, was_miles in told.heat.items()
        if (miles := afresh.heat.get(cell, _miles(_box_of(cell), place))) <= REACH_MILES
    }
    return told.model_copy(
        update={
            "fires": known(told.fires, afresh.fires),
            "closures": known(told.closures, afresh.closures),
            "heat": heat,
            "hot_miles": told.hot_miles if is_same_trail else [],
        }
    )


def was_in_a_reply(
    hazard: Hazard, view: Viewpoint, trail: str | None, known: Collection[MustTell]
) -> bool:
    """The reply to the text that moved the watch has often told of it already."""
    if MustTell(about=name_key(hazard)) in known:
        return True
    tells = crossed(hazard, trail)
    needs_no_distance = not view.is_reader or (
        isinstance(hazard, Closure) and hazard.distance_miles > 0
    )
    if not (tells and needs_no_distance):
        tells += (near(hazard, view),)
    return all(any(one.covers(each) for one in known) for each in tells)


def _box_of(cell: str) -> Box:
    west, south = (int(part) * CELL_DEGREES for part in cell.split(","))
    return west, south, west, south


def _miles(box: Box, place: Bounds) -> float:
    west, south, east, north = box
    return round(Bounds(west=west, south=south, east=east, north=north).rough_miles_to(place), 2)
