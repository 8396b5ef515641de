"""A map's layers as one GeoJSON file, no larger than a Lambda may return."""

import gzip
from dataclasses import replace
from typing import Any

import numpy as np
import orjson
import shapely

from layers_store.features import WORLD_UNITS, Features, GeometryKind, children, offsets
from layers_store.geojson import to_geojson
from layers_store.layer import Layer, SavedMap
from layers_store.packing import unpack
from layers_store.store import LayerStore

MAX_BYTES = 4_400_000  # base64 makes it 5.9 MB, and a Lambda returns at most 6
MAX_VERTICES = 400_000  # more would not fit, so they are not worth encoding
TOLERANCES_M = (0, 5, 20, 80, 320, 1280)
_UNITS_PER_METRE = WORLD_UNITS / 40_075_017  # at the equator; elsewhere the error is smaller


def geojson_of(store: LayerStore, saved: SavedMap, zipped: bool) -> bytes | None:
    """Outlines are simplified as little as will fit. No feature is dropped: it is all or None."""
    layers = [
        (one, unpack(store.packed_geometry(one))) for one in saved.layers if one.feature_count
    ]
    for tolerance_m in TOLERANCES_M:
        simpler = [(layer, _simplified(features, tolerance_m)) for layer, features in layers]
        if sum(len(features.xy) for _, features in simpler) > MAX_VERTICES:
            continue
        body = orjson.dumps(_collection(saved, simpler, tolerance_m))
        body = gzip.compress(body, 5, mtime=0) if zipped else body
        if len(body) <= MAX_BYTES:
            return body
    return None


def _collection(
    saved: SavedMap, layers: list[tuple[Layer, Features]], tolerance_m: int
) -> dict[str, Any]:
    features = [
        feature | {"properties": feature["properties"] | {"layer": layer.id}}
        for layer, own in layers
        for feature in to_geojson(own, decimals=5)["features"]
    ]
    return {
        "type": "FeatureCollection",
        "trailtext": {
            "version": 1,
            "title": saved.title,
            "label": saved.label,
            "madeAt": saved.made_at.isoformat(),
            "credits": saved.credits,
            "simplifiedMetres": tolerance_m,
            "layers": [
                {"id": one.id, "asOf": one.as_of and one.as_of.isoformat(), "note": one.note}
                for one in saved.layers
            ],
        },
        "features": features,
    }


def _simplified(features: Features, tolerance_m: int) -> Features:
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
