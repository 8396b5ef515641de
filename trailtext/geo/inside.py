"""Which points lie in which polygons."""

import numpy as np
import shapely
from numpy.typing import NDArray

from layers_store.features import WORLD_UNITS, Features, Floats, GeometryKind, Indices, project

_INDEX_FROM_POINTS = 30  # fewer are tested faster than an index of the edges is built


def covered(features: Features, index: int, lonlat: Floats) -> NDArray[np.bool_]:
    """Which points one feature covers. It need not be valid, and its parts may overlap."""
    inside = np.zeros(len(lonlat), bool)
    if features.kinds[index] != GeometryKind.POLYGON:
        return inside
    one = features.take([index])
    # Differences wrap as the globe does, so a shape across the antimeridian stays whole.
    xy, points = ((each - one.xy[0]).view(np.int32) for each in (one.xy, project(lonlat)))
    parts = shapely.from_ragged_array(
        shapely.GeometryType.POLYGON, xy.astype(float), (one.ring_offsets, one.part_offsets)
    )
    places = shapely.points(points.astype(float))
    part, point = shapely.STRtree(places).query(parts)
    shapely.prepare(parts[np.bincount(part, minlength=len(parts)) >= _INDEX_FROM_POINTS])
    inside[point[shapely.intersects(parts[part], places[point])]] = True
    return inside


def covering(features: Features, lonlat: Floats) -> dict[int, Indices]:
    """For each feature that covers any of the points, the points that it covers."""
    if not len(lonlat):
        return {}
    points, boxes = project(lonlat), features.boxes.astype(np.int64)
    wraps = boxes[:, 2] - boxes[:, 0] > WORLD_UNITS // 2
    boxes[wraps, 0], boxes[wraps, 2] = 0, WORLD_UNITS
    near = (boxes[:, :2] <= points.max(0)).all(1) & (boxes[:, 2:] >= points.min(0)).all(1)
    found = {}
    for index in np.flatnonzero(near & (features.kinds == GeometryKind.POLYGON)).tolist():
        boxed = np.flatnonzero(((points >= boxes[index, :2]) & (points <= boxes[index, 2:])).all(1))
        if len(boxed) and len(inside := boxed[covered(features, index, lonlat[boxed])]):
            found[index] = inside
    return found
