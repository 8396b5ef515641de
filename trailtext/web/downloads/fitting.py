"""A map's layers as one file, no larger than a Lambda may return."""

import gzip
from typing import Literal

from layers_store.layer import SavedMap
from layers_store.store import LayerStore
from trailtext.geo.simplifying import simplified
from trailtext.maps.layer_types import plain_features
from trailtext.web.downloads.geojson import geojson_file
from trailtext.web.downloads.geometry import portable_features
from trailtext.web.downloads.kml import kml_file

MAX_BYTES = 4_400_000  # base64 makes it 5.9 MB, and a Lambda returns at most 6
MAX_VERTICES = 400_000  # more would not fit, so they are not worth encoding
TOLERANCES_M = (0, 5, 20, 80, 320, 1280)
_WRITERS = {"geojson": geojson_file, "kml": kml_file}


def file_of(
    store: LayerStore, saved: SavedMap, ending: Literal["geojson", "kml"], zipped: bool
) -> bytes | None:
    """Outlines are simplified as little as will fit. No feature is dropped: it is all or None."""
    layers = [
        (one, plain_features(one, store.packed_geometry(one)))
        for one in saved.layers
        if one.feature_count
    ]
    for tolerance_m in TOLERANCES_M:
        simpler = {layer.id: simplified(features, tolerance_m) for layer, features in layers}
        if sum(len(features.xy) for features in simpler.values()) > MAX_VERTICES:
            continue
        by_layer = {layer_id: portable_features(one) for layer_id, one in simpler.items()}
        body = _WRITERS[ending](saved, by_layer, tolerance_m)
        body = gzip.compress(body, 5, mtime=0) if zipped else body
        if len(body) <= MAX_BYTES:
            return body
    return None
