"""A network as a search reads it, and the pieces of it that a way is made of.

A step is an edge in one direction: `2 * edge` from its first vertex, and one more from its last.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from layers_store.features import Floats, Indices, children
from trailtext.domain.extent import Bounds
from trailtext.geo.clusters import group_labels
from trailtext.geo.plane import ORIGIN, Plane, Shapes
from trailtext.geo.shapes import grown, miles_along
from trailtext.routing.network import EdgeTag, Network, NodeTag

RIM_DEGREES = 0.004  # about a quarter of a mile


class Piece(NamedTuple):
    """An edge, or a part of one, in the order in which it is walked."""

    edge: int
    end: int  # the node that it comes to
    lonlat: Floats
    miles: float
    climb_feet: float  # NaN where there is no terrain


class Start(NamedTuple):
    """The point of an edge that is nearest to someone, and the edge either way from there."""

    off_miles: float
    pieces: tuple[Piece, Piece]

    @property
    def edge(self) -> int:
        return self.pieces[0].edge

    @property
    def lonlat(self) -> Floats:
        lonlat: Floats = self.pieces[0].lonlat[0]
        return lonlat


class Graph:
    """Lists, which a loop in Python reads several times faster than arrays."""

    def __init__(self, network: Network) -> None:
        self.network = network
        leaves = network.ends.ravel()
        order = np.argsort(leaves, kind="stable")
        nodes = np.arange(len(network.node_ids) + 1)
        self._firsts: list[int] = np.searchsorted(leaves[order], nodes).tolist()
        self._steps: list[int] = order.tolist()
        self._boxes = network.boxes.T.copy()
        self.arrives: list[int] = network.ends[:, ::-1].ravel().tolist()  # by step
        self.miles: list[float] = network.miles.tolist()  # these two by edge
        self.tags: list[int] = network.edge_tags.tolist()
        self.node_tags: list[int] = network.node_tags.tolist()

    @staticmethod
    @lru_cache(maxsize=1)
    def of(network: Network) -> "Graph":
        return Graph(network)

    @cached_property
    def possible_exits(self) -> set[int]:
        """The trailheads, and the nodes of public roads."""
        network = self.network
        on_roads = network.ends[network.edge_tags & EdgeTag.ROAD != 0]
        trailheads = np.flatnonzero(network.node_tags & NodeTag.TRAILHEAD)
        return {*on_roads.ravel().tolist(), *trailheads.tolist()}

    def is_joined_to_an_exit(self, node: int) -> bool:
        """By any ways at all. If not, a search would cover all that it is joined to, in vain."""
        return bool(self._groups_with_exits[node])

    def steps_from(self, node: int) -> list[int]:
        return self._steps[self._firsts[node] : self._firsts[node + 1]]

    def edges_in(self, bounds: Bounds) -> Indices:
        """Those whose boxes overlap it."""
        west, south, east, north = self._boxes
        across = (east >= bounds.west) & (west <= bounds.east)
        return np.flatnonzero(across & (north >= bounds.south) & (south <= bounds.north))

    def lines(self, edges: Indices, plane: Plane) -> Shapes:
        vertices, offsets = children(self.network.vertex_offsets, edges)
        return plane.lines(self.network.lonlat[vertices], offsets)

    def is_cut_short(self, node: int) -> bool:
        """Whether a way ends here only because the map does."""
        if len(self.steps_from(node)) > 1:
            return False
        return bool(self._rim.dwithin(shapely.Point(self.network.node_lonlat[node]), RIM_DEGREES))

    def starts(self, plane: Plane, within_miles: float) -> Iterator[Start]:
        """On each walkable edge that is so near to the plane's origin, nearest first."""
        edges = self.edges_in(grown(Bounds.of(plane.origin), within_miles))
        edges = edges[(self.network.edge_tags[edges] & EdgeTag.NOT_WALKED) == 0]
        lines = self.lines(edges, plane)
        off_miles = shapely.distance(lines, ORIGIN)
        for at in np.argsort(off_miles, kind="stable")[: np.sum(off_miles <= within_miles)]:
            edge, share = int(edges[at]), lines[at].project(ORIGIN, normalized=True)
            share = share if np.isfinite(share) else 0  # of an edge with no length
            pieces = self.piece(2 * edge, share), self.piece(2 * edge + 1, 1 - share)
            yield Start(float(off_miles[at]), pieces)

    def piece(self, step: int, from_share: float = 0) -> Piece:
        network, edge = self.network, step >> 1
        vertices = network.vertices(edge)
        lonlat, climb = network.lonlat[vertices], network.climb_feet[vertices]
        if step & 1:  # what was descent is now climb
            lonlat, climb = lonlat[::-1], (network.height_feet[vertices] - climb)[::-1]
        climb_before = climb[0]
        if from_share:
            along = miles_along(lonlat)
            at = from_share * along[-1]
            first = [np.interp(at, along, axis) for axis in lonlat.T]
            lonlat = np.vstack([first, lonlat[:-1][along[:-1] > at], lonlat[-1]])
            climb_before = np.interp(at, along, climb)
        miles = self.miles[edge] * (1 - from_share)
        return Piece(edge, self.arrives[step], lonlat, miles, float(climb[-1] - climb_before))

    @cached_property
    def _groups_with_exits(self) -> NDArray[np.bool_]:
        groups = group_labels(len(self.node_tags), *self.network.ends.T)
        return np.isin(groups, groups[list(self.possible_exits)])

    @cached_property
    def _rim(self) -> BaseGeometry:
        hull = shapely.LineString(self.network.node_lonlat).convex_hull
        return hull.exterior if isinstance(hull, shapely.Polygon) else hull


@dataclass(frozen=True, eq=False)
class Way:
    """A walk from a start to a node."""

    miles: float
    retrace: Callable[[], list[Piece]]  # a search passes thousands of nodes, and keeps a few

    @cached_property
    def pieces(self) -> list[Piece]:
        return self.retrace()

    @property
    def climb_feet(self) -> float | None:
        feet = sum(piece.climb_feet for piece in self.pieces)
        return None if np.isnan(feet) else max(feet, 0)

    @cached_property
    def lonlat(self) -> Floats:
        return np.vstack([self.pieces[0].lonlat[0], *(piece.lonlat[1:] for piece in self.pieces)])
