"""Puts a file's lines in walking order, and leaves out those that only repeat the others.

An export lists its legs in any order, and often holds the whole course as well as its parts.
A leg that retraces another is still walked, so lying on the route does not make a line a repeat:
it must also fail to carry the route on.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from numpy.typing import NDArray

from layers_store.features import Floats
from trailtext.geo.earth import to_space
from trailtext.geo.shapes import miles_along
from trailtext.trails.route_files.ground import Ground
from trailtext.trails.route_files.tracks import Track

TOUCHING_MILES = 0.05
MOST_BRANCHES = 8  # tried at one junction

_NUMBERED = re.compile(r"(?P<series>\D*)(?P<number>\d{1,4})(?!\d)")


@dataclass(frozen=True, eq=False)
class Leg:
    segments: list[Floats]

    @cached_property
    def miles(self) -> float:
        return sum(float(miles_along(segment)[-1]) for segment in self.segments)

    @cached_property
    def ends(self) -> Floats:
        return to_space([self.segments[0][0], self.segments[-1][-1]])

    @cached_property
    def ground(self) -> Ground:
        return Ground.along(self.segments)

    def reversed(self) -> "Leg":
        return Leg([segment[::-1] for segment in reversed(self.segments)])


class _Chain:
    """Legs that follow one another with no gap to speak of."""

    def __init__(self, first: Leg) -> None:
        self.legs = [first]
        self.ground = Ground()
        self.ground.add(first.ground)
        self.miles = first.miles

    def tip(self, forward: bool) -> Floats:
        tip: Floats = self.legs[-1].ends[1] if forward else self.legs[0].ends[0]
        return tip

    def extend(self, leg: Leg, forward: bool, turned: bool) -> bool:
        """False if the leg would only go over the same ground again."""
        closed = _is_loop(self.tip(False), self.tip(True), self.miles)
        doubtful = turned or closed or _is_loop(leg.ends[0], leg.ends[1], leg.miles)
        if doubtful and (leg.ground.lies_on(self.ground) or self.ground.lies_on(leg.ground)):
            return False
        self.legs.insert(len(self.legs) if forward else 0, leg.reversed() if turned else leg)
        self.ground.add(leg.ground)
        self.miles += leg.miles
        return True


def arrange(tracks: Sequence[Track]) -> list[Floats]:
    """The segments to walk, in order."""
    if len(tracks) == 1:
        return tracks[0].segments
    tracks = _without_sketches(tracks)
    series = _numbered_series(tracks)
    legs = [Leg(track.segments) for at, track in enumerate(tracks) if at not in series]
    if series:
        legs.insert(0, _joined([Leg(tracks[at].segments) for at in series]))
    chains = _chains(legs)

    # Numbered legs are believed before a single line of the same course, then longer lines first.
    kept: set[int] = set()
    walked = Ground()
    for at in sorted(range(len(chains)), key=lambda at: -chains[at].miles * _trust(at, series)):
        if not chains[at].ground.lies_on(walked):
            kept.add(at)
            walked.add(chains[at].ground)
    return [segment for at in sorted(kept) for leg in chains[at].legs for segment in leg.segments]


def _trust(chain: int, series: list[int]) -> float:
    """Two drawings of one course differ in length by a little."""
    return 1.1 if series and chain == 0 else 1


def _without_sketches(tracks: Sequence[Track]) -> list[Track]:
    """A GPX route whose every point is on the file's tracks is the plan of those tracks."""
    if len({track.is_plan for track in tracks}) == 1:
        return list(tracks)
    drawn = Ground.along([one for track in tracks if not track.is_plan for one in track.segments])
    return [
        track
        for track in tracks
        if not (track.is_plan and Ground.at(np.vstack(track.segments)).lies_on(drawn))
    ]


def _numbered_series(tracks: Sequence[Track]) -> list[int]:
    """The indices of "Day 1", "Day 2" and so on, in that order. Not of "Trail 1060"."""
    groups: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for at, track in enumerate(tracks):
        if name := _NUMBERED.match(track.name.strip().casefold()):
            groups[name["series"].strip()].append((int(name["number"]), at))
    runs = [
        [at for _, at in sorted(group)]
        for group in groups.values()
        if len(group) > 1 and (np.diff(sorted(number for number, _ in group)) == 1).all()
    ]
    return max(runs, key=len, default=[])


def _joined(legs: list[Leg]) -> Leg:
    """In the order given. A leg that was drawn backwards is turned round."""
    turned: list[Leg] = []
    for at, leg in enumerate(legs):
        if turned:
            start, end = (_touch(one, turned[-1].ends[1]).any() for one in leg.ends)
        else:
            end, start = (_touch(one, legs[at + 1].ends).any() for one in leg.ends)
        turned.append(leg.reversed() if end and not start else leg)
    return Leg([segment for leg in turned for segment in leg.segments])


def _chains(legs: list[Leg]) -> list[_Chain]:
    """Each starts from the first leg left, and grows at both ends, by legs as drawn if it can."""
    ends = np.array([leg.ends for leg in legs])
    left = np.ones(len(legs), bool)

    def grow(chain: _Chain) -> bool:
        for turned, forward in product((False, True), (True, False)):
            touching = left & _touch(ends[:, int(turned == forward)], chain.tip(forward))
            for at in np.flatnonzero(touching)[:MOST_BRANCHES]:
                if chain.extend(legs[at], forward, turned):
                    left[at] = False
                    return True
        return False

    chains = []
    while left.any():
        first = int(left.argmax())
        left[first] = False
        chains.append(_Chain(legs[first]))
        while grow(chains[-1]):
            pass
    return chains


def _touch(one: Floats, other: Floats) -> NDArray[np.bool_]:
    return np.asarray(np.linalg.norm(one - other, axis=-1) < TOUCHING_MILES)


def _is_loop(start: Floats, end: Floats, miles: float) -> bool:
    return miles > 4 * TOUCHING_MILES and bool(_touch(start, end))
