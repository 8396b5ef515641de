"""A map's layers as one GeoJSON file, no larger than a Lambda may return."""

import gzip
from typing import Any

import orjson

from layers_store.features import Features
from layers_store.geojson import to_geojson
from layers_store.layer import Layer, SavedMap
from layers_store.store import LayerStore
from trailtext.geo.simplifying import simplified
from trailtext.maps.layer_types import plain_features

MAX_BYTES = 4_400_000  # base64 makes it 5.9 MB, and a Lambda returns at most 6
MAX_VERTICES = 400_000  # more would not fit, so they are not worth encoding
TOLERANCES_M = (0, 5, 20, 80, 320, 1280)


def geojson_of(store: LayerStore, saved: SavedMap, zipped: bool) -> bytes | None:
    """Outlines are simplified as little as will fit. No feature is dropped: it is all or None."""
    layers = [
        (one, plain_features(one, store.packed_geometry(one)))
        for one in saved.layers
        if one.feature_count
    ]
    for tolerance_m in TOLERANCES_M:
        simpler = [(layer, simplified(features, tolerance_m)) for layer, features in layers]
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
