"""Dijkstra's search from a hiker to the exits, and the choice among the ways that it finds."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from functools import partial
from heapq import heappop, heappush
from math import inf
from typing import NamedTuple

import numpy as np

from trailtext.domain.thresholds import CLOSE_MILES, MILES_A_DAY, URGENT_MILES
from trailtext.geo.earth import miles_between
from trailtext.routing.graph import Graph, Piece, Way
from trailtext.routing.ground import Ground
from trailtext.routing.network import EdgeTag, NodeTag
from trailtext.routing.roads import Leads, Roads

MAX_EXITS = 3
DIFFERENT_FROM_MILES = 1.0  # between two exits, in a straight line
NO_NEARER_SLACK_MILES = 0.1
EXPOSED_COST = 50  # for each mile in a margin or a closure, so that leaving it comes first
DOUBTFUL_COST = 1.25  # for each mile of a faint or informal trail

_DOUBTFUL = (EdgeTag.FAINT | EdgeTag.INFORMAL).value


class Reached(NamedTuple):
    way: Way
    leads: Leads
    is_trailhead: bool

    @property
    def is_trap(self) -> bool:
        return self.leads is Leads.ONLY_PAST_THE_FIRE

    @property
    def is_sound(self) -> bool:
        """A road that the map does not show to lead out must not displace a trailhead."""
        return not self.is_trap and (self.is_trailhead or self.leads > Leads.BEHIND_A_GATE)

    def is_apart_from(self, other: "Reached") -> bool:
        apart_miles = float(miles_between(self.way.lonlat[-1], other.way.lonlat[-1]))
        return apart_miles > DIFFERENT_FROM_MILES


@dataclass(frozen=True)
class Choice:
    exits: list[Reached] = field(default_factory=list)  # the one to take comes first
    trap: Reached | None = None  # the nearest, if it is nearer than that


class Wish(NamedTuple):
    keep_miles: float = 0  # from every danger
    doubtful_cost: float = 1
    shunned: int = (EdgeTag.NOT_WALKED | EdgeTag.PRIVATE).value


SHORTEST = Wish()
TRESPASSING = Wish(shunned=EdgeTag.NOT_WALKED.value)


def choose(roads: Roads, within_miles: float) -> Choice:
    """A way that gets no nearer the fire leads, and the shortest is always among them."""
    found, trap = _nearest_few(exits(roads, within_miles, SHORTEST))
    if found and (better := _better_than(found[0], roads, within_miles)):
        others = [one for one in found[1:] if one.is_apart_from(better)]
        is_as_short = better.way.miles - found[0].way.miles < NO_NEARER_SLACK_MILES
        shortest = [] if is_as_short and not better.is_apart_from(found[0]) else found[:1]
        found = [better, *shortest, *others]
    is_tempting = trap and (not found or trap.way.miles < found[0].way.miles)
    return Choice(_listed(found), trap if is_tempting else None)


def first_exit(roads: Roads, within_miles: float, wish: Wish = SHORTEST) -> Reached | None:
    return next((one for one in exits(roads, within_miles, wish) if not one.is_trap), None)


def kept_miles(ground: Ground) -> float:
    """How far from every danger a way stays if it gets no nearer. A far fire is no reason."""
    nearest = min((one.start_miles for one in ground.dangers), default=inf)
    return min(nearest, CLOSE_MILES) - NO_NEARER_SLACK_MILES


def gets_nearer(ground: Ground, way: Way) -> bool:
    return ground.is_near_fire(ground.plane.line(way.lonlat), kept_miles(ground))


def exits(roads: Roads, within_miles: float, wish: Wish) -> Iterator[Reached]:
    """Cheapest first. A way stops at the first sound exit, and goes on through any other."""
    trailhead = NodeTag.TRAILHEAD.value
    graph, stops, passed = roads.ground.graph, set[int](), dict[int, Leads]()
    for node, way_there in walk(roads.ground, within_miles, wish, stops, graph.possible_exits):
        is_trailhead = bool(graph.node_tags[node] & trailhead)
        if not (leads := roads.from_trailhead(node) if is_trailhead else roads.from_road(node)):
            continue
        reached = Reached(way_there, leads, is_trailhead)
        if here := _on_the_road(roads.ground, node, leads):
            yield here
            if here.is_sound:
                return
        if reached.is_sound:
            stops.add(node)
            yield reached
            continue
        passed[node] = leads
        # Farther along the same doubtful road is not another exit.
        if not (here or any(passed.get(graph.arrives[s]) is leads for s in graph.steps_from(node))):
            yield reached


def walk(
    ground: Ground,
    within_miles: float,
    wish: Wish,
    stops: set[int],
    wanted: Container[int] | None = None,
) -> Iterator[tuple[int, Way]]:
    """Each wanted node that can be walked to, cheapest first. None in `stops` is walked past."""
    graph, exposure = ground.graph, ground.exposure_keeping(wish.keep_miles)
    arrives, lengths, costs = graph.arrives, graph.miles, _costs(graph, wish)
    firsts: list[Piece] = []
    waiting: list[tuple[float, float, int, int]] = []  # cost, miles, node, and the step to it
    for piece, exposed in ground.first_pieces(wish.keep_miles):
        cost = piece.miles and costs[piece.edge] * piece.miles / lengths[piece.edge]
        if cost < inf and piece.miles <= within_miles:
            firsts.append(piece)
            heappush(waiting, (cost + exposed * EXPOSED_COST, piece.miles, piece.end, -len(firsts)))
    came_by: dict[int, int] = {}
    least = [inf] * len(graph.node_tags)
    while waiting:
        cost, miles, node, step = heappop(waiting)
        if node in came_by:
            continue
        came_by[node], least[node] = step, cost
        if wanted is None or node in wanted:
            yield node, Way(miles, partial(_pieces_to, node, graph, came_by, firsts))
        for step in () if node in stops else graph.steps_from(node):
            dearer, onward = cost + costs[step >> 1], arrives[step]
            if step in exposure:
                dearer += exposure[step] * EXPOSED_COST
            if dearer < least[onward] and (farther := miles + lengths[step >> 1]) <= within_miles:
                least[onward] = dearer
                heappush(waiting, (dearer, farther, onward, step))


def _costs(graph: Graph, wish: Wish) -> list[float]:
    """By edge."""
    miles, tags = graph.network.miles, graph.network.edge_tags
    by_edge = np.where(tags & _DOUBTFUL, miles * wish.doubtful_cost, miles)
    costs: list[float] = np.where(tags & wish.shunned, inf, by_edge).tolist()
    return costs


def _pieces_to(
    node: int, graph: Graph, came_by: dict[int, int], firsts: list[Piece]
) -> list[Piece]:
    pieces = []
    while (step := came_by[node]) >= 0:
        pieces.append(graph.piece(step))
        node = graph.arrives[step ^ 1]
    return [firsts[-step - 1], *reversed(pieces)]


def _on_the_road(ground: Ground, node: int, leads: Leads) -> Reached | None:
    """Someone who stands on the road that leads to this node has no need to walk there."""
    edge = ground.start.edge
    piece = next((one for one in ground.start.pieces if one.end == node), None)
    is_clear = ground.exposure.keys().isdisjoint((2 * edge, 2 * edge + 1))
    if not (piece and is_clear and ground.graph.tags[edge] & EdgeTag.ROAD):
        return None
    standing = piece._replace(lonlat=piece.lonlat[[0, 0]], miles=0, climb_feet=0)
    return Reached(Way(0, lambda: [standing]), leads, is_trailhead=False)


def _nearest_few(each: Iterator[Reached]) -> tuple[list[Reached], Reached | None]:
    """Different exits, the sound ones first, and the first trap on the way to them."""
    sound: list[Reached] = []
    unsure: list[Reached] = []
    trap = None
    for one in each:
        if len(sound) == MAX_EXITS or (sound and one.way.miles > _worth_miles(sound[0])):
            break
        kept = sound if one.is_sound else unsure
        if one.is_trap:
            trap = trap or one
        elif len(kept) < MAX_EXITS and all(map(one.is_apart_from, kept)):
            kept.append(one)
    unsure = [one for one in unsure if all(map(one.is_apart_from, sound))]
    return [*sound, *unsure], trap


def _listed(found: list[Reached]) -> list[Reached]:
    """The last place is kept for the shortest, if the map shows that its road leads out."""
    real = [one for one in found if one.is_sound or one.leads is Leads.BEHIND_A_GATE]
    shortest = min(real, key=lambda one: one.way.miles, default=None)
    if shortest and shortest not in found[:MAX_EXITS]:
        return [*found[: MAX_EXITS - 1], shortest]
    return found[:MAX_EXITS]


def _better_than(shortest: Reached, roads: Roads, within_miles: float) -> Reached | None:
    ground = roads.ground
    is_nearer = gets_nearer(ground, shortest.way)
    is_doubtful = any(ground.graph.tags[one.edge] & _DOUBTFUL for one in shortest.way.pieces)
    if not (is_nearer or is_doubtful):
        return None
    each = exits(
        roads, min(within_miles, _worth_miles(shortest)), Wish(kept_miles(ground), DOUBTFUL_COST)
    )
    as_sound = (one for one in each if not one.is_trap and one.is_sound >= shortest.is_sound)
    if not (better := next(as_sound, None)):
        return None
    line = ground.plane.line(shortest.way.lonlat)
    if better.way.miles > 2 * shortest.way.miles and not ground.is_near_fire(line, URGENT_MILES):
        return None  # a car a mile off is better than a day's walk from a far fire
    return better if is_nearer or better.is_apart_from(shortest) else None


def _worth_miles(shortest: Reached) -> float:
    """A way that takes a day longer than the shortest is no alternative to it."""
    return shortest.way.miles + MILES_A_DAY
