"""Builds a long trail's line from its pieces, and refuses one that is not the catalogue's trail."""

from collections.abc import Sequence

from numpy.typing import ArrayLike

from layers_store.features import Floats
from trailtext.errors import Unavailable
from trailtext.geo.calibration import LONGEST_HOLE_MILES, Calibrated, calibrate
from trailtext.geo.earth import miles_between
from trailtext.geo.measuring import gaps_in, measure_from, measure_round
from trailtext.geo.stitching import Node
from trailtext.trails.catalogue import LENGTH_TOLERANCE, Landmark, LongTrail

END_TOLERANCE_MILES = 3
END_TOLERANCE_SHARE = 0.005  # of a very long trail, which may have a choice of ends
MARKERS_TOLERANCE = 0.02  # a new year's reroutes move the last marker by less
DOCK_MILES = 1


def measured_line(trail: LongTrail, ways: Sequence[Sequence[Node]]) -> Calibrated:
    """It must be whole, since a missing piece would move every mile after it."""
    start = trail.landmarks[0].point.lonlat
    ways = [way for way in ways if len(way) > 1 and not _is_a_ferry(trail, [way[0], way[-1]])]
    if trail.is_loop:
        line = measure_round(ways, start, clockwise=trail.rising[0] == "clockwise")
    else:
        line = measure_from(ways, start)
    _check_length(trail, line, 1 - LENGTH_TOLERANCE, 1 + LENGTH_TOLERANCE)
    _check_end(trail, line.lonlat[0], trail.landmarks[0])
    _check_end(trail, line.lonlat[-1], trail.landmarks[-1])
    for gap in gaps_in(line):
        if (miles := miles_between(*gap)) > LONGEST_HOLE_MILES and not _is_a_ferry(trail, gap):
            raise Unavailable(trail.provides, f"its line has a gap of {miles:.0f} miles")
    return line


def official_line(trail: LongTrail, pieces: Sequence[Floats], markers: Calibrated) -> Calibrated:
    """It may be a part, since markers keep its miles true. Answers say which miles are held."""
    line = calibrate(pieces, markers)
    _check_length(trail, line, 0, 1 + MARKERS_TOLERANCE)
    for at in (0, -1):
        if abs(line.miles[at] - trail.landmarks[at].mile) < END_TOLERANCE_MILES:
            _check_end(trail, line.lonlat[at], trail.landmarks[at])
    return line


def _check_length(trail: LongTrail, line: Calibrated, least: float, most: float) -> None:
    if not least <= line.miles[-1] / trail.last_mile <= most:
        reason = f"its line is {line.miles[-1]:.0f} miles long, not about {trail.last_mile:.0f}"
        raise Unavailable(trail.provides, reason)


def _check_end(trail: LongTrail, lonlat: Floats, end: Landmark) -> None:
    miles = miles_between(lonlat, end.point.lonlat)
    if miles > max(END_TOLERANCE_MILES, END_TOLERANCE_SHARE * trail.last_mile):
        raise Unavailable(trail.provides, f"its line ends {miles:.0f} miles from {end.name}")


def _is_a_ferry(trail: LongTrail, ends: ArrayLike) -> bool:
    return any(
        (miles_between(ends, docks) <= DOCK_MILES).all()
        for one, other in trail.ferries
        for docks in ([one.lonlat, other.lonlat], [other.lonlat, one.lonlat])
    )
