"""A network with what is burning and closed laid over it, for one hiker."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from math import inf

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from layers_store.features import Floats
from trailtext.domain.extent import Bounds
from trailtext.geo.nearest import SAME_LINE_MILES
from trailtext.geo.plane import ORIGIN, Plane, Shapes
from trailtext.geo.shapes import grown
from trailtext.routing.graph import Graph, Piece, Start, Way
from trailtext.routing.obstacles import KEPT_OFF_MILES, Danger, Order

# From lines and their tags to the miles of each that are exposed, forward and back.
Rule = Callable[[Shapes, np.ndarray], Floats]


@dataclass(frozen=True, eq=False)
class Ground:
    """A step is exposed for the miles that it spends in a margin or a closure that the hiker is
    already in. Near any other, its exposure is infinite: it is barred."""

    graph: Graph
    plane: Plane
    start: Start
    dangers: Sequence[Danger] = ()
    orders: Sequence[Order] = ()

    @cached_property
    def exposure(self) -> dict[int, float]:
        """By step, for those that have any."""
        return self._by_step(self._rules())

    @cached_property
    def own_orders(self) -> list[Order]:
        """Those that the hiker is in."""
        back, onward = self.start.pieces
        way = self.plane.line(np.vstack([back.lonlat[::-1], onward.lonlat]))
        spot = self.spot(self.start.lonlat)
        return [one for one in self.orders if one.holds(spot, way) or one.area.intersects(ORIGIN)]

    def first_pieces(self, keep_miles: float = 0) -> Iterator[tuple[Piece, float]]:
        """Each way along the hiker's own edge that is not barred, with its exposure."""
        rules = [rule for _, rule in (*self._rules(), *self._keeping(keep_miles))]
        tags = np.array([self.graph.tags[self.start.edge]])
        for piece in self.start.pieces:
            line = self.plane.line(np.vstack([self.plane.origin.lonlat, piece.lonlat]))
            exposed = sum(float(rule(np.array([line]), tags)[0, 0]) for rule in rules)
            if exposed < inf:
                yield piece, exposed

    def exposure_keeping(self, keep_miles: float) -> dict[int, float]:
        """With every step barred that comes nearer than this to a danger."""
        return self.exposure | self._by_step(self._keeping(keep_miles))

    def closed_miles(self, way: Way) -> float:
        lines = np.array([self.plane.line(piece.lonlat) for piece in way.pieces])
        tags = np.array([self.graph.tags[piece.edge] for piece in way.pieces])
        return max(
            (float(one.closed_miles(lines, tags).sum()) for one in self.own_orders), default=0
        )

    def is_clear(self, lonlat: Floats) -> bool:
        """Whether one could wait there."""
        spot = self.spot(lonlat)
        is_closed = any(one.closes_the_site(spot) for one in self.orders)
        return not (is_closed or self.is_near_fire(spot, KEPT_OFF_MILES))

    def is_near_fire(self, shape: BaseGeometry, miles: float) -> bool:
        return any(one.is_within(shape, miles) for one in self.dangers)

    def spot(self, lonlat: Floats) -> shapely.Point:
        return shapely.Point(self.plane.xy(lonlat[None])[0])

    def _rules(self) -> Iterator[tuple[Bounds, Rule]]:
        for danger in self.dangers:
            yield danger.reach(KEPT_OFF_MILES), partial(_near_fire, danger)
        for order in self.orders:
            rule = _leaving_closure if order in self.own_orders else _closed
            yield grown(order.box, SAME_LINE_MILES), partial(rule, order)

    def _keeping(self, miles: float) -> Iterator[tuple[Bounds, Rule]]:
        for danger in self.dangers if miles > KEPT_OFF_MILES else ():
            yield danger.reach(miles), partial(_nearer_than, miles, danger)

    def _by_step(self, rules: Iterator[tuple[Bounds, Rule]]) -> dict[int, float]:
        miles = np.zeros((len(self.graph.miles), 2))
        for box, rule in rules:
            edges = self.graph.edges_in(box)
            if len(edges := edges[np.isfinite(miles[edges]).any(1)]):
                lines = self.graph.lines(edges, self.plane)
                miles[edges] += rule(lines, self.graph.network.edge_tags[edges])
        steps = np.flatnonzero(miles)
        return dict(zip(steps.tolist(), miles.ravel()[steps].tolist(), strict=True))


def _near_fire(danger: Danger, lines: Shapes, tags: np.ndarray) -> Floats:
    return danger.exposure(lines)


def _nearer_than(miles: float, danger: Danger, lines: Shapes, tags: np.ndarray) -> Floats:
    return np.where(danger.is_within(lines, miles), inf, 0)[:, None]


def _leaving_closure(order: Order, lines: Shapes, tags: np.ndarray) -> Floats:
    return order.closed_miles(lines, tags)[:, None]


def _closed(order: Order, lines: Shapes, tags: np.ndarray) -> Floats:
    return np.where(order.closed_miles(lines, tags) > 0, inf, 0)[:, None]
