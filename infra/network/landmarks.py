"""Landmarks, and where they touch the ways."""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray

from infra.network.parts import Site, Stream
from infra.network.vertices import Vertices
from layers_store.features import Floats, Indices
from trailtext.domain.units import METRES_PER_MILE, MILES_PER_DEGREE
from trailtext.routing.network import EdgeTag, Landmark

TRAILHEAD_REACH_METRES = 30
_METRES_PER_DEGREE = MILES_PER_DEGREE * METRES_PER_MILE


def landmark_of(site: Site) -> Landmark:
    longitude, latitude = (
        round((min(axis) + max(axis)) / 2, 7) for axis in zip(*site.lonlat, strict=True)
    )
    return Landmark(site.kind, site.name, longitude, latitude, site.is_intermittent)


def trailhead_ids(sites: Sequence[Site], vertices: Vertices, tags: NDArray[np.uint16]) -> list[int]:
    """Each trailhead's own node if that is on a way, or else the nearest vertex within reach."""
    on_foot = vertices.node_ids[tags & EdgeTag.NOT_WALKED == 0]
    is_public = tags & (EdgeTag.NOT_WALKED | EdgeTag.PRIVATE) == 0
    node_ids, lonlat = vertices.node_ids[is_public], vertices.lonlat[is_public]
    found = []
    for site in (site for site in sites if site.kind == "trailhead"):
        if len(site.node_ids) == 1 and site.node_ids[0] in on_foot:
            found.append(site.node_ids[0])
        elif (nearest := _nearest(np.array(site.lonlat), lonlat)) is not None:
            found.append(int(node_ids[nearest]))
    return found


def _nearest(outline: Floats, lonlat: Floats) -> int | None:
    """Of several vertices on or inside an outline, the one nearest its middle."""
    scale = np.array([np.cos(np.radians(outline[0, 1])), 1]) * _METRES_PER_DEGREE
    middle = outline.mean(axis=0)
    outline, metres = (outline - middle) * scale, (lonlat - middle) * scale
    from_middle = np.hypot(*metres.T)
    near = np.flatnonzero(from_middle <= np.hypot(*outline.T).max() + TRAILHEAD_REACH_METRES)
    away = shapely.distance(shapely.MultiPoint(outline).convex_hull, shapely.points(metres[near]))
    if not (away <= TRAILHEAD_REACH_METRES).any():
        return None
    return int(near[np.lexsort((from_middle[near], away.round(1)))[0]])


def crossings(
    streams: Sequence[Stream], lonlat: Floats, vertex_offsets: Indices, is_walked: NDArray[np.bool_]
) -> list[Landmark]:
    if not streams or not is_walked.any():
        return []
    edge = np.repeat(np.arange(len(is_walked)), np.diff(vertex_offsets))
    edges = np.asarray(shapely.linestrings(lonlat, indices=edge))[is_walked]
    lines = np.array([shapely.LineString(stream.lonlat) for stream in streams])
    of_stream, of_edge = shapely.STRtree(edges).query(lines, "intersects")
    met = shapely.intersection(lines[of_stream], edges[of_edge])
    points, pairs = shapely.get_coordinates(met, return_index=True)
    # Where edges or streams meet in the water, each of them finds the same crossing.
    crossed = dict(zip(map(tuple, points.round(7).tolist()), of_stream[pairs], strict=True))
    return [
        Landmark("stream", streams[stream].name, x, y, streams[stream].is_intermittent)
        for (x, y), stream in sorted(crossed.items())
    ]
