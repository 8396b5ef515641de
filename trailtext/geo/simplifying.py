"""The same features with fewer vertices."""

from dataclasses import replace

import numpy as np
import shapely

from layers_store.features import WORLD_UNITS, Features, GeometryKind, children, offsets

_UNITS_PER_METRE = WORLD_UNITS / 40_075_017  # at the equator; elsewhere the error is smaller


def simplified(features: Features, tolerance_m: int) -> Features:
    """A ring smaller than the tolerance keeps a triangle, so it still marks a place."""
    if not tolerance_m or (features.kinds == GeometryKind.POINT).all():
        return features
    lengths = np.diff(features.ring_offsets)
    long = np.flatnonzero(lengths > 4)
    vertices, _ = children(features.ring_offsets, long)
    numbered = np.column_stack([features.xy[vertices], vertices]).astype(float)  # as a height
    lines = shapely.linestrings(numbered, indices=np.repeat(np.arange(len(long)), lengths[long]))
    lines = shapely.simplify(lines, tolerance_m * _UNITS_PER_METRE, preserve_topology=False)

    keep = np.repeat(lengths <= 4, lengths)
    keep[shapely.get_coordinates(lines, include_z=True)[:, 2].astype(np.int64)] = True
    starts = features.ring_offsets[:-1]
    keep[starts] = keep[starts + lengths - 1] = True
    collapsed = np.add.reduceat(keep, starts, dtype=np.int64) < 4
    for thirds in (1, 2):
        keep[(starts + (lengths - 1) * thirds // 3)[collapsed]] = True
    kept_lengths = np.add.reduceat(keep, starts, dtype=np.int64)
    return replace(features, xy=features.xy[keep], ring_offsets=offsets(kept_lengths))
