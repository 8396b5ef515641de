"""Shapes as RFC 7946 and KML want them: cut at the antimeridian, and wound by the right hand."""

from typing import Any

import numpy as np
import shapely

from layers_store.features import WORLD_UNITS, Features
from layers_store.geojson import Ring, to_geojson
from trailtext.geo.shapes import on_the_globe

DECIMALS = 5  # about a metre
Feature = dict[str, Any]  # as GeoJSON has it
Geometry = dict[str, Any]


def portable_features(features: Features) -> list[Feature]:
    each: list[Feature] = to_geojson(features, DECIMALS)["features"]
    widths = features.boxes[:, 2] - features.boxes[:, 0]
    for feature, is_wide in zip(each, widths > WORLD_UNITS / 2, strict=True):
        geometry = _cut(feature["geometry"]) if is_wide else feature["geometry"]
        feature["geometry"] = _wound(geometry)
    return each


def parts_of(geometry: Geometry) -> tuple[str, list[Any]]:
    """Its type without "Multi", and the coordinates of each part."""
    kind, coordinates = geometry["type"], geometry["coordinates"]
    return kind.removeprefix("Multi"), coordinates if kind.startswith("Multi") else [coordinates]


def _wound(geometry: Geometry) -> Geometry:
    """Outlines run counterclockwise, and holes clockwise."""
    kind, parts = parts_of(geometry)
    if kind != "Polygon":
        return geometry
    wound = [
        [ring if (_area(ring) > 0) == (at == 0) else ring[::-1] for at, ring in enumerate(rings)]
        for rings in parts
    ]
    return geometry | {"coordinates": wound[0] if geometry["type"] == kind else wound}


def _area(ring: Ring) -> float:
    """Signed, so it holds for an outline that touches or crosses itself."""
    x, y = (np.array(ring) - ring[0]).T
    return float(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2


def _cut(geometry: Geometry) -> Geometry:
    """A line between two points takes the shorter way round, as it does on the map."""
    if (kind := parts_of(geometry)[0]) == "Point":
        return geometry
    pieces = []
    for part in shapely.get_parts(shapely.geometry.shape(geometry)):
        if np.abs(np.diff(shapely.get_coordinates(part)[:, 0])).max() <= 180:
            pieces.append(part)
            continue
        whole = shapely.transform(part, lambda xy: np.column_stack([xy[:, 0] % 360, xy[:, 1]]))
        cut = shapely.get_parts(on_the_globe(shapely.make_valid(whole, method="structure")))
        rounded = shapely.transform(cut, lambda xy: xy.round(DECIMALS))
        pieces += [one for one in rounded if one.geom_type == kind] or [part]
    coordinates = [one.__geo_interface__["coordinates"] for one in pieces]
    return {"type": f"Multi{kind}", "coordinates": coordinates}
