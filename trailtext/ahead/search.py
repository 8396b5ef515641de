"""Finding a walk's next landmarks: on the network, or else among the trail's highway crossings."""

from collections.abc import Callable
from itertools import pairwise
from math import ceil, inf
from typing import NamedTuple

from trailtext.ahead.landmarks import SAME_ROAD_MILES, Corridor, Passed, distinct
from trailtext.ahead.walks import Walk
from trailtext.domain.extent import Bounds
from trailtext.routing.network import Network
from trailtext.tools.ahead import REACH_MILES, USUAL_MILES
from trailtext.trails.catalogue import LONG_TRAILS

Networks = Callable[[Bounds], Network | None]


class Search(NamedTuple):
    found: list[Passed]  # nearest first
    miles: float  # how far it went
    unmapped_from: float  # miles along the walk
    has_a_map: bool

    @property
    def may_miss_nearer(self) -> bool:
        return self.unmapped_from <= (self.found[-1].miles if self.found else self.miles)


def search(
    walk: Walk, kind: str | None, networks: Networks, most: int, *, is_whole: bool
) -> Search:
    """With no kind, the first of each. Unless `is_whole`, it stops soon after the first."""
    done = _on_the_network(walk.first(REACH_MILES), kind, networks, is_whole)
    found = done.found
    if kind == "road":
        found = sorted([*found, *_crossings(walk, done)])
    elif not kind:
        found = sorted({one.kind: one for one in reversed(found)}.values())
    if len(found) > most:
        return done._replace(found=found[:most], miles=found[most - 1].miles)
    return done._replace(found=found, miles=max([done.miles, *(one.miles for one in found)]))


def _on_the_network(walk: Walk, kind: str | None, networks: Networks, is_whole: bool) -> Search:
    """A part at a time, so that no more of the map is read than it takes to find one."""
    found: list[Passed] = []
    unmapped_from, has_a_map, searched_miles = inf, False, 0.0
    starts = range(0, max(1, ceil(walk.miles)), USUAL_MILES)
    for from_miles, searched_miles in pairwise([*starts, walk.miles]):
        corridor = Corridor(walk, from_miles, searched_miles)
        network = networks(corridor.bounds)
        mapped, unmapped = corridor.on_and_off(network)
        has_a_map, unmapped_from = has_a_map or bool(mapped), min([unmapped_from, *unmapped])
        found += [one for one in corridor.passed(network) if kind in (None, one.kind)]
        if found and not is_whole:
            break
    return Search(distinct(found), searched_miles, unmapped_from, has_a_map)


def _crossings(walk: Walk, done: Search) -> list[Passed]:
    """Those past where the map ends. The first road is given however far it is."""
    trail = LONG_TRAILS.get(walk.trail.name)
    listed = sorted(
        Passed(miles, "road", one.road, near=one.near)
        for one in (trail.crossings if trail else ())
        if done.unmapped_from <= (miles := walk.miles_to(one.mile)) <= walk.miles
        and all(abs(miles - mapped.miles) > SAME_ROAD_MILES for mapped in done.found)
    )
    in_reach = [one for one in listed if one.miles <= done.miles]
    return in_reach if in_reach or done.found else listed[:1]
