"""Sorting a polygon's rings into outlines and holes by how they nest.

Upstreams list separate burn areas as one polygon's rings, in any order and either winding. Read
the standard way, a speck becomes the outline and the fire itself becomes a hole.
"""

import numpy as np
from numpy.typing import NDArray

from layers_store.features import Floats, Indices, offsets

_PROBES = 3  # a ring may touch its neighbour, so no single point decides


def regroup(points: Floats, ring_offsets: Indices) -> list[list[int]]:
    """Group closed rings into polygons, each an outline's index and then its holes'."""
    starts, x, y = ring_offsets[:-1], points[:, 0] - points[0, 0], points[:, 1] - points[0, 1]
    cross = np.append(x[:-1] * y[1:] - x[1:] * y[:-1], 0)
    cross[ring_offsets[1:] - 1] = 0
    areas = np.abs(np.add.reduceat(cross, starts))
    west, south = np.minimum.reduceat(x, starts), np.minimum.reduceat(y, starts)
    east, north = np.maximum.reduceat(x, starts), np.maximum.reduceat(y, starts)
    edges = starts[:, None] + (np.diff(ring_offsets)[:, None] - 1) * np.arange(_PROBES) // _PROBES
    probe_x, probe_y = (x[edges] + x[edges + 1]) / 2, (y[edges] + y[edges + 1]) / 2

    # To lie within a ring, another must be no larger by any of these.
    measures = np.array([areas, -west, east, -south, north])
    limits = measures.T.copy()[:, :, None]
    limits[:, 0, 0] = np.nextafter(areas * (1 - 1e-6), -1)  # a repeated ring is not its own hole

    parents = np.full(len(starts), -1)
    outline_of: dict[int, list[int]] = {}
    for ring in np.argsort(-areas, kind="stable").tolist():  # so the smallest container wins
        if (polygon := outline_of.get(int(parents[ring]))) is not None:
            polygon.append(ring)
        else:
            outline_of[ring] = [ring]
        (boxed,) = (measures <= limits[ring]).all(0).nonzero()
        if len(boxed):
            span = slice(ring_offsets[ring], ring_offsets[ring + 1])
            votes = contains(x[span], y[span], probe_x[boxed].ravel(), probe_y[boxed].ravel())
            parents[boxed[votes.reshape(-1, _PROBES).sum(1) * 2 > _PROBES]] = ring
    return list(outline_of.values())


def contains(ring_x: Floats, ring_y: Floats, x: Floats, y: Floats) -> NDArray[np.bool_]:
    """Ray casting, where each edge meets only the points level with it."""
    by_height = np.argsort(y)
    below = np.searchsorted(y[by_height], ring_y)
    edges = np.flatnonzero(below[1:] != below[:-1])
    first, counts = np.minimum(below[edges], below[edges + 1]), abs(below[edges + 1] - below[edges])
    ends = offsets(counts)
    point = by_height[np.arange(ends[-1]) + np.repeat(first - ends[:-1], counts)]
    edge = np.repeat(edges, counts)
    along = (y[point] - ring_y[edge]) / (ring_y[edge + 1] - ring_y[edge])
    crossed = x[point] < ring_x[edge] + along * (ring_x[edge + 1] - ring_x[edge])
    odd: NDArray[np.bool_] = np.bincount(point[crossed], minlength=len(x)) % 2 == 1
    return odd
