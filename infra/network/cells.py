"""One cell's network, from the parts in and around it. An edge belongs where it starts."""

from collections.abc import Sequence
from datetime import date

import numpy as np
from numpy.typing import NDArray

from infra.network.climb import Heights, profiles
from infra.network.landmarks import crossings, landmark_of, trailhead_ids
from infra.network.parts import Part, Site, Stream, TaggedNode, Way
from infra.network.spool import CELL_DEGREES, Cell
from infra.network.vertices import Vertices, vertices_of
from layers_store.features import Floats, Indices, spans
from trailtext.geo.earth import miles_between
from trailtext.routing.network import EdgeTag, Network, NodeTag

EDGE_MILES = 1.0  # a longer edge is cut into even pieces, each at its next vertex


def network_in(cell: Cell, parts: Sequence[Part], heights: Heights, mapped_on: date) -> Network:
    ways = [part for part in parts if isinstance(part, Way)]
    sites = [part for part in parts if isinstance(part, Site)]
    way_tags = np.array([way.tags for way in ways], np.uint16)
    vertices = vertices_of(ways)
    vertex_tags = _vertex_tags(parts, sites, vertices, way_tags)
    along = np.zeros(len(vertices.way))
    steps = miles_between(vertices.lonlat[:-1], vertices.lonlat[1:])
    along[1:] = np.cumsum(steps * (np.diff(vertices.way) == 0))

    firsts, lasts = _edges(cell, vertices, vertex_tags, along)
    kept, vertex_offsets = spans(firsts, lasts + 1)
    way_of = vertices.way[firsts]
    at_ends = np.stack([firsts, lasts], 1).ravel()
    node_ids, examples, ends = np.unique(
        vertices.node_ids[at_ends], return_index=True, return_inverse=True
    )
    names = {"": 0}
    edge_names = [names.setdefault(ways[way].name, len(names)) for way in way_of.tolist()]
    is_aloft = np.array([way.leaves_the_ground for way in ways], bool)[way_of]
    lonlat, edge_tags = vertices.lonlat[kept], way_tags[way_of]
    height_feet, climb_feet = profiles(lonlat, along[kept], vertex_offsets, is_aloft, heights)

    streams = [part for part in parts if isinstance(part, Stream)]
    landmarks = [one for one in map(landmark_of, sites) if _holds(cell, np.array(one[2:4]))]
    landmarks += crossings(streams, lonlat, vertex_offsets, edge_tags & EdgeTag.NOT_WALKED == 0)
    return Network(
        node_ids=node_ids,
        node_tags=vertex_tags[at_ends[examples]],
        ends=ends.reshape(-1, 2),
        miles=along[lasts] - along[firsts],
        edge_tags=edge_tags,
        edge_names=np.array(edge_names, np.int64),
        vertex_offsets=vertex_offsets,
        lonlat=lonlat,
        height_feet=height_feet,
        climb_feet=climb_feet,
        names=list(names),
        landmarks=landmarks,
        mapped_on=mapped_on,
    )


def _vertex_tags(
    parts: Sequence[Part], sites: Sequence[Site], vertices: Vertices, way_tags: NDArray[np.uint16]
) -> NDArray[np.uint8]:
    nodes = [part for part in parts if isinstance(part, TaggedNode)]
    ids_by_tag = {tag: [node.id for node in nodes if node.tags & tag] for tag in NodeTag}
    ids_by_tag[NodeTag.TRAILHEAD] = trailhead_ids(sites, vertices, way_tags[vertices.way])
    tags = np.zeros(len(vertices.way), np.uint8)
    for tag, node_ids in ids_by_tag.items():
        tags[np.isin(vertices.node_ids, np.array(node_ids, np.int64))] |= tag.value
    return tags


def _edges(
    cell: Cell, vertices: Vertices, tags: NDArray[np.uint8], along: Floats
) -> tuple[Indices, Indices]:
    """The first and last vertex of each edge that starts in the cell."""
    _, which, uses = np.unique(vertices.node_ids, return_inverse=True, return_counts=True)
    is_first = np.diff(vertices.way, prepend=-1) != 0
    is_last = np.diff(vertices.way, append=-1) != 0
    is_new_cell = np.diff(vertices.lonlat // CELL_DEGREES, axis=0, prepend=0).any(axis=1)
    is_node = is_first | is_last | is_new_cell | (uses[which] > 1) | (tags != 0)
    nodes = np.flatnonzero(is_node | _cuts(is_node, along))
    firsts, lasts = nodes[:-1], nodes[1:]
    is_ours = ~is_last[firsts] & _holds(cell, vertices.lonlat[firsts])
    return firsts[is_ours], lasts[is_ours]


def _cuts(is_node: NDArray[np.bool_], along: Floats) -> NDArray[np.bool_]:
    edge, starts = np.cumsum(is_node) - 1, along[is_node]
    miles = np.diff(starts, append=starts[-1:])[edge].clip(EDGE_MILES)
    piece = (along - starts[edge]) * np.ceil(miles / EDGE_MILES) // miles
    return np.asarray(np.diff(piece, prepend=0) > 0)


def _holds(cell: Cell, lonlat: Floats) -> NDArray[np.bool_]:
    return np.asarray((lonlat // CELL_DEGREES == cell).all(axis=-1))
