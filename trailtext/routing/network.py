"""Trails and roads as a graph in flat arrays, with the landmarks beside them."""

from dataclasses import dataclass
from datetime import date
from enum import IntFlag, auto
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from layers_store.features import Floats, Indices


class EdgeTag(IntFlag):
    """Tiles store these bits, so add new ones at the end. An edge with none is a plain trail."""

    ROAD = auto()  # that the public may drive
    MAIN_ROAD = auto()  # as well, if it is secondary or better
    BACK_ROAD = auto()  # a track, a service road, or a road that is closed to the public's cars
    NOT_WALKED = auto()  # a motorway or a road tunnel, kept to show where other roads lead
    PRIVATE = auto()  # walked only as a last resort
    ROUGH = auto()  # T3, ladders or ropes
    FAINT = auto()
    INFORMAL = auto()
    FORD = auto()
    SEASONAL = auto()
    ROADSIDE = auto()  # with NOT_WALKED: an ordinary road, so one can wait where a way meets it


class NodeTag(IntFlag):
    """Stored likewise."""

    TRAILHEAD = auto()
    GATE = auto()  # which a walker can pass, and a car may not
    FORD = auto()


LandmarkKind = Literal[
    "spring", "tap", "stream", "camp", "shelter", "trailhead", "parking", "settlement"
]


class Landmark(NamedTuple):
    """A stream is one wherever it crosses a way. A car park or a settlement only names an exit."""

    kind: LandmarkKind
    name: str  # or empty
    longitude: float
    latitude: float
    is_intermittent: bool = False


@dataclass(frozen=True, eq=False)
class Network:
    """Ways that may never be walked or driven are not in it. Edges meet only at their ends."""

    node_ids: Indices  # OpenStreetMap's
    node_tags: NDArray[np.uint8]
    ends: Indices  # (edges, 2): the nodes at each edge's first and last vertex
    miles: Floats  # of each edge, on the flat
    edge_tags: NDArray[np.uint16]
    edge_names: Indices  # into names
    vertex_offsets: Indices  # where each edge starts in the next three, and one more
    lonlat: Floats
    height_feet: NDArray[np.float32]  # NaN where there is no terrain
    climb_feet: NDArray[np.float32]  # from the edge's first vertex; NaN likewise
    names: list[str]  # the first is empty
    landmarks: list[Landmark]
    mapped_on: date  # of the oldest extract

    @cached_property
    def node_lonlat(self) -> Floats:
        lonlat = np.empty((len(self.node_ids), 2))
        lonlat[self.ends[:, 0]] = self.lonlat[self.vertex_offsets[:-1]]
        lonlat[self.ends[:, 1]] = self.lonlat[self.vertex_offsets[1:] - 1]
        return lonlat

    @cached_property
    def boxes(self) -> Floats:
        """Each edge's west, south, east and north."""
        starts = self.vertex_offsets[:-1]
        return np.hstack([f.reduceat(self.lonlat, starts) for f in (np.minimum, np.maximum)])

    def vertices(self, edge: int) -> slice:
        return slice(self.vertex_offsets[edge], self.vertex_offsets[edge + 1])

    def name_of(self, edge: int) -> str:
        return self.names[int(self.edge_names[edge])]
