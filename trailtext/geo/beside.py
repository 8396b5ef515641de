"""Which of many points lie in or beside each of many polygons."""

from collections.abc import Iterator

import numpy as np

from layers_store.features import WORLD_UNITS, Features, Floats, Indices, unproject
from trailtext.geo.densify import densified
from trailtext.geo.earth import EQUATOR_RADIUS_MILES
from trailtext.geo.inside import covered
from trailtext.geo.segments import Segments, measure


def points_beside(polygons: Features, points: Features, miles: Floats) -> Iterator[Indices]:
    """For each polygon, the points that are inside it or within their own `miles` of it.

    One polygon is on the globe at a time, since a nation's would not fit in memory.
    """
    lonlat = unproject(points.xy)
    for index, boxed in enumerate(_points_near_boxes(polygons, points, miles.max(initial=0))):
        if not len(boxed):
            yield boxed
            continue
        polygon = densified(polygons.take([index]))
        is_inside = covered(polygon, 0, lonlat[boxed])
        outside = boxed[~is_inside]
        each = np.arange(len(outside) + 1)
        edges = Segments.of(unproject(polygon.xy), polygon.ring_offsets)
        near, _ = measure(Segments.of(lonlat[outside], each), each, edges, miles[outside])
        yield np.concatenate([boxed[is_inside], outside[near.shapes]])


def _points_near_boxes(polygons: Features, points: Features, miles: float) -> Iterator[Indices]:
    north_to_south = np.argsort(points.xy[:, 1])
    x, y = points.xy[north_to_south].astype(np.int64).T.copy()
    latitudes = np.abs(unproject(polygons.boxes.reshape(-1, 2))[:, 1]).reshape(-1, 2).max(1)
    world_miles = 2 * np.pi * EQUATOR_RADIUS_MILES * np.cos(np.radians(latitudes))
    margins = (1.1 * miles * WORLD_UNITS / world_miles).astype(np.int64)
    for (west, north, east, south), margin in zip(polygons.boxes.tolist(), margins, strict=True):
        level = slice(*np.searchsorted(y, (north - margin, south + margin + 1)))
        # Differences wrap as the globe does, and a box across the antimeridian spans all of it.
        width = WORLD_UNITS if east - west > WORLD_UNITS // 2 else east - west + 2 * margin
        yield north_to_south[level][(x[level] - west + margin) % WORLD_UNITS <= width]
