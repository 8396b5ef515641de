"""From a network and its obstacles to the ways out, or to the reason that there are none. Pure."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from trailtext.domain.extent import Bounds
from trailtext.geo.plane import Plane
from trailtext.geo.shapes import grown
from trailtext.routing.graph import Graph, Start
from trailtext.routing.ground import Ground
from trailtext.routing.network import EdgeTag, Network
from trailtext.routing.obstacles import Danger, Order
from trailtext.routing.roads import Roads
from trailtext.routing.search import (
    SHORTEST,
    TRESPASSING,
    Choice,
    Reached,
    Wish,
    choose,
    first_exit,
    walk,
)
from trailtext.tools.ways_out import Reason
from trailtext.trails.catalogue import RoadCrossing

OFF_WAY_MILES = 1.0  # nobody is sent farther than this across country
STRAY_MILES = 0.25  # how much farther than a scrap of path a way that leads somewhere may be
ALONGSIDE_MILES = 0.05  # and than any longer way: no more than a position may err by
SCRAP_MILES = 1.0
JOINED_WITHIN_MILES = 3.0
MAX_SCRAPS = 4


class Escape(NamedTuple):
    ground: Ground
    choice: Choice
    reason: Reason | None = None
    last_resort: Reached | None = None


@dataclass(frozen=True)
class TrailMap:
    network: Network
    plane: Plane  # round the hiker
    reach_miles: float  # it holds every edge so near to them, and no longer walk is looked for
    crossings: Sequence[RoadCrossing] = ()  # if the network was made from these

    def escape(self, dangers: Sequence[Danger], orders: Sequence[Order]) -> Escape | None:
        """None if no way is near enough to start from."""
        failures: list[Escape] = []
        for bare in islice(self._starts(), MAX_SCRAPS):
            found = self._from(replace(bare, dangers=dangers, orders=orders))
            if not found.reason:
                return found
            failures.append(found)
            if found.reason != "no_connection" and not self._is_private(bare.start):
                break
        return max(failures, key=_telling, default=None)

    def has_edges_within(self, miles: float) -> bool:
        return bool(
            len(Graph.of(self.network).edges_in(grown(Bounds.of(self.plane.origin), miles)))
        )

    def _starts(self) -> Iterator[Ground]:
        """On the nearest way, and then on the nearest that no short walk joins to any so far."""
        graph, tried, stray_miles = Graph.of(self.network), dict[int, float](), STRAY_MILES
        nearest: Start | None = None
        for start in graph.starts(self.plane, OFF_WAY_MILES):
            nearest = nearest or start
            if start.off_miles > nearest.off_miles + stray_miles:
                return
            if self._is_private(start) and start is not nearest:
                continue
            if start.pieces[0].end not in tried:
                yield (ground := Ground(graph, self.plane, start))
                walked = walk(ground, JOINED_WITHIN_MILES, SHORTEST, set())
                tried |= {node: way.miles for node, way in walked}
                if self._is_private(start) or max(tried.values(), default=0) > SCRAP_MILES:
                    stray_miles = ALONGSIDE_MILES

    def _is_private(self, start: Start) -> bool:
        return bool(self.network.edge_tags[start.edge] & EdgeTag.PRIVATE)

    def _from(self, ground: Ground) -> Escape:
        if not ground.graph.is_joined_to_an_exit(ground.start.pieces[0].end):
            return Escape(ground, Choice(), "no_connection")
        roads = self._roads(ground)
        choice = choose(roads, self.reach_miles)
        if choice.exits:
            return Escape(ground, choice)
        bare = replace(ground, dangers=(), orders=())
        if not self._has_way(bare, TRESPASSING):
            return Escape(ground, choice, "no_connection")
        private = first_exit(roads, self.reach_miles, TRESPASSING)
        if private and not self._has_way(bare, SHORTEST):
            return Escape(ground, choice, "no_connection", private)
        wish = SHORTEST if private else TRESPASSING
        is_closed = ground.orders and self._has_way(replace(ground, orders=()), wish)
        return Escape(ground, choice, "closed" if is_closed else "near_fire", private)

    def _has_way(self, ground: Ground, wish: Wish) -> bool:
        return first_exit(self._roads(ground), self.reach_miles, wish) is not None

    def _roads(self, ground: Ground) -> Roads:
        return Roads(ground, grown(Bounds.of(self.plane.origin), self.reach_miles))


def _telling(failure: Escape) -> tuple[bool, bool]:
    """A way, even a private one, says most, and being cut off says more than a gap in the map."""
    return failure.last_resort is not None, failure.reason != "no_connection"
