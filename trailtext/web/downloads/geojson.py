"""A map's layers as one FeatureCollection."""

from collections.abc import Mapping, Sequence

import orjson

from layers_store.layer import SavedMap
from trailtext.web.downloads.geometry import Feature


def geojson_file(
    saved: SavedMap, by_layer: Mapping[str, Sequence[Feature]], tolerance_m: int
) -> bytes:
    about = {
        "version": 1,
        "title": saved.title,
        "label": saved.label,
        "madeAt": saved.made_at.isoformat(),
        "credits": saved.credits,
        "simplifiedMetres": tolerance_m,
        "layers": [
            {
                "id": one.id,
                "asOf": one.as_of and one.as_of.isoformat(),
                "agesFrom": one.ages_from and one.ages_from.isoformat(),
                "note": one.note,
            }
            for one in saved.layers
        ],
    }
    features = [
        feature | {"properties": feature["properties"] | {"layer": layer_id}}
        for layer_id, own in by_layer.items()
        for feature in own
    ]
    return orjson.dumps({"type": "FeatureCollection", "trailtext": about, "features": features})
