"""Drops the fixes that a receiver got wrong: a spike, or a first fix from where it was last on.

A wrong point that is kept only adds trail, while a right one that is dropped hides what is near
it. So a stray must be far off, both in miles and by the measure of the line's own steps.
"""

from itertools import pairwise

import numpy as np

from layers_store.features import Floats
from trailtext.geo.earth import miles_between

LEAST_JUMP_MILES = 1
LEAST_JUMP_STEPS = 10  # times the line's median step
LEAST_END_JUMP_MILES = 5  # a planned route may begin or end with one straight leg
MOST_STRAYS_IN_A_ROW = 3
RETURNS_WITHIN_SHARE = 0.2  # of a spike's length


def without_strays(lonlat: Floats) -> Floats:
    if len(lonlat) <= MOST_STRAYS_IN_A_ROW:
        return lonlat
    usual_step_miles = float(np.median(miles_between(lonlat[:-1], lonlat[1:])))
    jump_miles = max(LEAST_JUMP_MILES, LEAST_JUMP_STEPS * usual_step_miles)
    runs = _runs(lonlat, jump_miles)
    if len(runs) == 1 or all(map(_is_brief, runs)):
        return lonlat
    runs = _runs(np.vstack(_without_spikes(runs)), max(jump_miles, LEAST_END_JUMP_MILES))
    for end, neighbour in ((0, 1), (-1, -2)):
        if len(runs) > 1 and _is_brief(runs[end]) and not _is_brief(runs[neighbour]):
            del runs[end]
    return np.vstack(runs)


def without_stray_ends(segments: list[Floats]) -> list[Floats]:
    """A receiver may start a new segment once it has a true fix."""
    kept = list(segments)
    for end, neighbour in ((0, 1), (-1, -2)):
        if len(kept) > 1 and _is_brief(kept[end]) and not _is_brief(kept[neighbour]):
            length_miles = miles_between(kept[end][0], kept[end][-1])
            gap_miles = miles_between(kept[end][0], np.vstack(kept[1:] if end == 0 else kept[:-1]))
            if length_miles < LEAST_JUMP_MILES and gap_miles.min() > LEAST_END_JUMP_MILES:
                del kept[end]
    return kept


def _without_spikes(runs: list[Floats]) -> list[Floats]:
    """Outward from the longest run: between two strays, good points look like a spike too."""
    longest = max(range(len(runs)), key=lambda at: len(runs[at]))
    before = _onward([run[::-1] for run in runs[longest::-1]])
    return [*(run[::-1] for run in before[:0:-1]), *_onward(runs[longest:])]


def _onward(runs: list[Floats]) -> list[Floats]:
    kept = runs[:1]
    for run, following in pairwise(runs[1:]):
        out_miles, past_miles = miles_between(kept[-1][-1], [run[0], following[0]])
        if not (_is_brief(run) and past_miles < out_miles * RETURNS_WITHIN_SHARE):
            kept.append(run)
    return kept + runs[1:][-1:]


def _runs(lonlat: Floats, jump_miles: float) -> list[Floats]:
    return np.split(lonlat, np.flatnonzero(miles_between(lonlat[:-1], lonlat[1:]) > jump_miles) + 1)


def _is_brief(run: Floats) -> bool:
    return len(run) <= MOST_STRAYS_IN_A_ROW
