"""Where no network is built, a long trail and its highway crossings make a small one."""

from collections.abc import Sequence
from datetime import date
from itertools import pairwise

import numpy as np

from layers_store.features import offsets
from trailtext.geo.trail import Trail
from trailtext.routing.network import Network, NodeTag
from trailtext.trails.catalogue import RoadCrossing

EDGE_MILES = 5


def crossings_network(stretch: Trail, crossings: list[RoadCrossing]) -> Network:
    """A node's id is its mile in hundredths, and a crossing stands for a trailhead."""
    first, last, on_it = stretch.first_mile, stretch.last_mile, [one.mile for one in crossings]
    miles = np.unique([*np.arange(first, last, EDGE_MILES), last, *on_it])
    lines = [stretch.stretch(start, end).lonlat for start, end in pairwise(miles)]
    lonlat, edges = np.concatenate(lines), np.arange(len(lines))
    unknown = np.full(len(lonlat), np.nan, np.float32)
    return Network(
        node_ids=np.round(miles * 100).astype(np.int64),
        node_tags=(np.isin(miles, on_it) * NodeTag.TRAILHEAD).astype(np.uint8),
        ends=np.stack([edges, edges + 1], 1),
        miles=np.diff(miles),
        edge_tags=np.zeros(len(edges), np.uint16),
        edge_names=np.ones(len(edges), np.int64),
        vertex_offsets=offsets([len(line) for line in lines]),
        lonlat=lonlat,
        height_feet=unknown,
        climb_feet=unknown,
        names=["", stretch.name],
        landmarks=[],
        mapped_on=date.min,
    )


def crossing_at(network: Network, node: int, crossings: Sequence[RoadCrossing]) -> RoadCrossing:
    return min(crossings, key=lambda one: abs(one.mile * 100 - network.node_ids[node]))
