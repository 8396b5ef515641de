"""A way as directions: one leg for each trail or road that it follows."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

import numpy as np

from layers_store.features import Floats
from trailtext.domain.compass import compass_point, same_way
from trailtext.domain.direction import Direction
from trailtext.domain.extent import Point
from trailtext.geo.earth import bearing_degrees
from trailtext.geo.shapes import miles_along
from trailtext.geo.trail import Trail
from trailtext.routing.graph import Graph, Piece, Way
from trailtext.routing.network import EdgeTag
from trailtext.tools.ways_out import Leg
from trailtext.trails.catalogue import MENTION, trail_named_in
from trailtext.trails.directions import direction_of, miles_between_markers

SHORTEST_LEG_MILES = 0.08  # a bridge, or the link between two junctions
SETS_OUT_MILES = 0.25  # a bearing is taken over this much, which evens out a bend
ON_THE_TRAIL_MILES = 0.25


class _Run(NamedTuple):
    name: str
    kind: Literal["trail", "track", "road"]
    pieces: list[Piece]

    @property
    def miles(self) -> float:
        return sum(piece.miles for piece in self.pieces)

    @property
    def lonlat(self) -> Floats:
        return np.vstack([piece.lonlat for piece in self.pieces])

    @property
    def bearing(self) -> str:
        """Of its far end, unless that would send someone the wrong way at its start."""
        lonlat = self.lonlat
        along = miles_along(lonlat)
        ahead = [np.interp(SETS_OUT_MILES, along, axis) for axis in lonlat.T]
        first, whole = (compass_point(bearing_degrees(lonlat[0], to)) for to in (ahead, lonlat[-1]))
        return whole if same_way(first, whole) else first


def legs_of(way: Way, graph: Graph, trail: Trail | None) -> list[Leg]:
    """`trail` is the one with miles that the hiker is on, if any."""
    runs = _joined([run for run in _runs(way.pieces, graph) if run.miles])
    return [
        Leg(
            name=run.name or None,
            kind=run.kind,
            miles=round(run.miles, 2),
            bearing=run.bearing,
            direction=_direction(run, trail) if trail and trail.name == run.name else None,
        )
        for run in runs
    ]


def _runs(pieces: Sequence[Piece], graph: Graph) -> Iterator[_Run]:
    """A way with no name is told by its bearing alone, so it is split at each junction."""
    for (name, kind), group in groupby(pieces, lambda piece: _named(graph, piece.edge)):
        run: list[Piece] = []
        for piece in group:
            run.append(piece)
            if not name and len(graph.steps_from(piece.end)) > 2:
                yield _Run(name, kind, run)
                run = []
        yield _Run(name, kind, run)


def _joined(runs: Sequence[_Run]) -> list[_Run]:
    joined: list[_Run] = []
    for run in runs:
        last = joined[-1] if joined else None
        if last and (run.miles < SHORTEST_LEG_MILES or _goes_on(last, run)):
            last.pieces.extend(run.pieces)
        elif last and last.miles < SHORTEST_LEG_MILES / 4:  # they stand at the junction
            joined[-1] = run._replace(pieces=[*last.pieces, *run.pieces])
        else:
            joined.append(run)
    return joined


def _goes_on(last: _Run, run: _Run) -> bool:
    is_alike = (last.name, last.kind) == (run.name, run.kind)
    return is_alike and bool(run.name or last.bearing == run.bearing)


def _named(graph: Graph, edge: int) -> tuple[str, Literal["trail", "track", "road"]]:
    name, tags = graph.network.name_of(edge), EdgeTag(graph.tags[edge])
    if MENTION.fullmatch(name) and (trail := trail_named_in(name)):  # but not "PCT Alternate"
        name = trail.name
    return name, "road" if tags & EdgeTag.ROAD else "track" if tags & EdgeTag.BACK_ROAD else "trail"


def _direction(run: _Run, trail: Trail) -> Direction | None:
    ends = (Point(longitude=x, latitude=y) for x, y in run.lonlat[[0, -1]])
    start, end = map(trail.nearest, ends)
    if max(start.off_trail_miles, end.off_trail_miles) > ON_THE_TRAIL_MILES:
        return None
    return direction_of(
        trail.name, miles_between_markers(trail.name, start.mile, end.mile, trail.last_mile)
    )
