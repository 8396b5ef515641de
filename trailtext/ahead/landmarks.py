"""The mapped water, camps, junctions and roads that a walk passes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from layers_store.features import Floats, Indices
from trailtext.ahead.walks import Walk
from trailtext.domain.extent import Bounds
from trailtext.domain.units import MILES_PER_DEGREE
from trailtext.geo.nearest import SAME_LINE_MILES
from trailtext.geo.shapes import bounds_of, grown
from trailtext.routing.network import EdgeTag, Network, NodeTag
from trailtext.tools.ahead import LandmarkKind

SAMPLE_MILES = 0.01
DETOUR_MILES = 0.5
SAME_PASS_MILES = 0.1  # a later pass must come this much nearer to count instead
SAME_PLACE_MILES = 0.25  # along the trail
SAME_ROAD_MILES = 1  # a trail may run beside a road, or cross both halves of it
MAPPED_WITHIN_MILES = 1  # of any way

# What each of the network's landmarks is to a hiker, and how far off the trail it may be.
_KINDS: dict[str, tuple[LandmarkKind, float]] = {
    "stream": ("water", SAME_LINE_MILES),  # any other is where it crosses some other trail
    "spring": ("water", DETOUR_MILES / 2),
    "tap": ("water", DETOUR_MILES / 2),
    "camp": ("camp", DETOUR_MILES),
    "shelter": ("shelter", DETOUR_MILES),
    "trailhead": ("trailhead", DETOUR_MILES),
}


class Passed(NamedTuple):
    miles: float  # along the walk
    kind: LandmarkKind
    name: str  # or else what it is
    off_trail_miles: float = 0
    is_seasonal: bool = False
    near: str | None = None


class _Candidate(NamedTuple):
    lonlat: Sequence[float]
    within_miles: float
    kind: LandmarkKind
    name: str
    is_seasonal: bool = False


class Corridor:
    """Part of a walk, on a plane in miles. It runs on at both ends, to tell beside from beyond."""

    def __init__(self, walk: Walk, from_miles: float, to_miles: float) -> None:
        self._walk, self._ends = walk, (from_miles, to_miles)
        miles = np.arange(from_miles - DETOUR_MILES, to_miles + DETOUR_MILES, SAMPLE_MILES)
        low, high = sorted(map(walk.miles_to, (walk.trail.first_mile, walk.trail.last_mile)))
        self._miles = np.unique(miles.clip(low, high))
        self._lonlat = walk.lonlat_at(self._miles)
        self._scale = MILES_PER_DEGREE * np.array([np.cos(np.radians(self._lonlat[0, 1])), 1])
        self._xy = self._lonlat * self._scale
        self._line = shapely.LineString(self._xy)
        shapely.prepare(self._line)

    @property
    def bounds(self) -> Bounds:
        return grown(bounds_of(shapely.LineString(self._lonlat)), MAPPED_WITHIN_MILES)

    def on_and_off(self, network: Network | None) -> tuple[list[float], list[float]]:
        """Some miles along the walk at which it is on the map, and those at which it is not."""
        miles = np.append(np.arange(*self._ends, DETOUR_MILES), self._ends[1])
        spots = shapely.points(self._walk.lonlat_at(miles) * self._scale)
        ways = shapely.STRtree(self._lines(network)[1] if network else [])
        mapped, _ = ways.query(spots, "dwithin", MAPPED_WITHIN_MILES)
        return miles[mapped].tolist(), np.delete(miles, mapped).tolist()

    def passed(self, network: Network | None) -> list[Passed]:
        if network is None:
            return []
        candidates = [*_landmarks(network), *self._at_nodes(network), *self._crossings(network)]
        lonlat = np.array([one.lonlat for one in candidates]).reshape(-1, 2)
        near = self._within(lonlat, DETOUR_MILES)
        return [passed for at in near if (passed := self._first_pass(candidates[at]))]

    def _first_pass(self, one: _Candidate) -> Passed | None:
        """Switchbacks and a route that doubles back come near the same place more than once."""
        off = np.linalg.norm(self._xy - one.lonlat * self._scale, axis=1)
        beside = np.pad(off, 1, constant_values=np.inf)
        is_a_pass = (
            (off <= beside[:-2]) & (off <= beside[2:]) & (off <= off.min() + SAME_PASS_MILES)
        )
        is_a_pass &= off <= one.within_miles
        is_inside = abs(self._miles - self._miles.clip(*self._ends)) <= SAMPLE_MILES
        for at in np.flatnonzero(is_a_pass & is_inside)[:1]:
            return Passed(max(0, self._miles[at]), one.kind, one.name, off[at], one.is_seasonal)
        return None

    def _at_nodes(self, network: Network) -> Iterator[_Candidate]:
        lonlat = network.node_lonlat
        for node in np.flatnonzero(network.node_tags & NodeTag.TRAILHEAD):
            yield _Candidate(lonlat[node], DETOUR_MILES, "trailhead", "trailhead")
        for node in self._within(lonlat, SAME_LINE_MILES):
            edges, _ = np.nonzero(network.ends == node)
            is_road = network.edge_tags[edges] & EdgeTag.ROAD > 0
            roads, trails = edges[is_road], edges[~is_road]
            if len(roads) and len(trails):
                name = max(map(network.name_of, roads), key=bool)
                yield _Candidate(lonlat[node], SAME_LINE_MILES, "road", name or "road")
            elif len(trails) > 2:
                name = network.name_of(max(trails, key=lambda one: self._strays(network, one)))
                yield _Candidate(lonlat[node], SAME_LINE_MILES, "junction", name or "junction")

    def _crossings(self, network: Network) -> Iterator[_Candidate]:
        """A hiker's own route may cross a road where no trail is mapped."""
        edges, lines = self._lines(network)
        is_road = network.edge_tags[edges] & (EdgeTag.ROAD | EdgeTag.NOT_WALKED) == EdgeTag.ROAD
        for at in np.flatnonzero(is_road & shapely.intersects(self._line, lines)):
            name = network.name_of(edges[at]) or "road"
            for xy in shapely.get_coordinates(shapely.intersection(self._line, lines[at])):
                yield _Candidate(xy / self._scale, SAME_LINE_MILES, "road", name)

    def _strays(self, network: Network, edge: int) -> float:
        """Of the ways at a junction, the side trail is the one that gets farthest from the walk."""
        lonlat = network.lonlat[network.vertices(edge)]
        away = shapely.distance(self._line, shapely.points(lonlat * self._scale))
        return float(np.median(away))

    def _lines(self, network: Network) -> tuple[Indices, np.ndarray]:
        edges = np.flatnonzero(self._may_hold(network.boxes[:, :2], network.boxes[:, 2:]))
        each = [network.lonlat[network.vertices(one)] * self._scale for one in edges.tolist()]
        return edges, np.array([shapely.LineString(one) for one in each], object)

    def _within(self, lonlat: Floats, miles: float) -> Indices:
        boxed = np.flatnonzero(self._may_hold(lonlat, lonlat))
        spots = np.asarray(shapely.points(lonlat[boxed] * self._scale))
        return boxed[shapely.dwithin(self._line, spots, miles)]

    def _may_hold(self, south_west: Floats, north_east: Floats) -> np.ndarray:
        box = self.bounds
        is_over = (north_east >= (box.west, box.south)) & (south_west <= (box.east, box.north))
        return np.asarray(is_over.all(axis=1))


def distinct(passed: Sequence[Passed]) -> list[Passed]:
    """Nearest first. A place that is mapped twice counts once, under its name if it has one."""
    kept: list[Passed] = []
    for one in sorted(passed, key=lambda one: (_is_unnamed(one), one.miles)):
        if not any(_is_the_same(one, other) for other in kept):
            kept.append(one)
    return sorted(kept)


def _landmarks(network: Network) -> Iterator[_Candidate]:
    for one in network.landmarks:
        if one.kind in _KINDS:
            kind, within_miles = _KINDS[one.kind]
            lonlat = one.longitude, one.latitude
            yield _Candidate(lonlat, within_miles, kind, one.name or one.kind, one.is_intermittent)


def _is_the_same(one: Passed, kept: Passed) -> bool:
    is_alike = one.kind == kept.kind and (one.name == kept.name or _is_unnamed(one))
    within_miles = SAME_ROAD_MILES if one.kind == "road" else SAME_PLACE_MILES
    return is_alike and abs(one.miles - kept.miles) <= within_miles


def _is_unnamed(one: Passed) -> bool:
    return one.name == one.kind or one.name in _KINDS
