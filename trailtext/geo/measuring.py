"""Miles along a trail that has no markers, counted from the place that its hikers count from."""

from collections.abc import Sequence

import numpy as np

from layers_store.features import Floats
from trailtext.geo.calibration import Calibrated
from trailtext.geo.earth import miles_between
from trailtext.geo.stitching import BRANCH_STEP_MILES, Node, stitch


def measure_from(ways: Sequence[Sequence[Node]], start: Node) -> Calibrated:
    """From whichever end is nearer to `start`."""
    line = stitch(ways)
    first, last = miles_between(line.lonlat[[0, -1]], start)
    return _reversed(line) if last < first else line


def measure_round(ways: Sequence[Sequence[Node]], start: Node, *, clockwise: bool) -> Calibrated:
    """From where the loop passes nearest to `start`, and back to there."""
    line = stitch(ways, is_loop=True)
    east, north = (line.lonlat - start).T
    turns_clockwise = np.dot(east, np.roll(north, -1)) < np.dot(north, np.roll(east, -1))
    lonlat, miles = line if turns_clockwise == clockwise else _reversed(line)
    walked = _walked(miles)
    at = walked[miles_between(lonlat[walked], start).argmin()]
    again = int((lonlat[0] == lonlat[-1]).all())  # or else the seam is a gap
    return Calibrated(
        np.vstack([lonlat[at:], lonlat[again : at + 1]]),
        np.append(miles[at:], miles[-1] + miles[again : at + 1]) - miles[at],
    )


def gaps_in(line: Calibrated) -> Floats:
    """The two ends of each break in it. A side branch makes none."""
    walked = _walked(line.miles)
    ends = np.stack([line.lonlat[walked[:-1] + 1], line.lonlat[walked[1:]]], 1)
    gaps: Floats = ends[(ends[:, 0] != ends[:, 1]).any(1)]
    return gaps


def _walked(miles: Floats) -> np.ndarray:
    """The vertices from which a step adds miles."""
    return np.flatnonzero(np.diff(miles) > 1.5 * BRANCH_STEP_MILES)


def _reversed(line: Calibrated) -> Calibrated:
    return Calibrated(line.lonlat[::-1], line.miles[-1] - line.miles[::-1])
