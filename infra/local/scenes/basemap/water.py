"""Lakes and streams. A stream's `catchment_km2`, if it has one, sets its width."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import orjson
import shapely
from PIL import Image, ImageDraw

from infra.local.scenes.basemap.elevation import Grid
from infra.local.scenes.basemap.frame import SIZE, Frame, to_world
from infra.local.scenes.basemap.shading import Palette, blend
from layers_store.features import Floats

_OVERSAMPLE = 3
_USUAL_CATCHMENT_KM2 = 30
_SMALLEST_AT_ZOOM_10_KM2 = 14


class Water:
    def __init__(self, features: Sequence[dict[str, Any]]) -> None:
        shaped = [feature for feature in features if feature["geometry"]]
        texts = [orjson.dumps(feature["geometry"]) for feature in shaped]
        parts, owners = shapely.get_parts(shapely.from_geojson(texts), return_index=True)
        self._shapes = shapely.transform(parts, to_world)
        self._properties = [shaped[owner].get("properties") or {} for owner in owners]
        self._tree = shapely.STRtree(self._shapes)

    def named_lakes(self) -> Iterator[tuple[str, shapely.Polygon]]:
        for shape, properties in zip(self._shapes, self._properties, strict=True):
            if isinstance(shape, shapely.Polygon) and properties.get("name"):
                yield str(properties["name"]), shape

    def draw(self, bands: Grid, frame: Frame, style: Palette) -> None:
        west, north = (frame.corner - 4) / frame.world_pixels
        east, south = (frame.corner + SIZE + 4) / frame.world_pixels
        found = sorted(self._tree.query(shapely.box(west, north, east, south)))
        if not found:
            return
        lines, lakes = (Image.new("L", (SIZE * _OVERSAMPLE,) * 2) for _ in range(2))
        pen, brush = ImageDraw.Draw(lines), ImageDraw.Draw(lakes)
        for index in found:
            shape = self._shapes[index]
            if isinstance(shape, shapely.Polygon):
                for number, ring in enumerate((shape.exterior, *shape.interiors)):
                    shore = _pixels(ring, frame)
                    brush.polygon(shore, fill=0 if number else 255)
                    pen.line(shore, 230, width=4 if frame.zoom >= 11 else 2)
            elif isinstance(shape, shapely.LineString):
                km2 = self._properties[index].get("catchment_km2") or _USUAL_CATCHMENT_KM2
                size = km2 / _SMALLEST_AT_ZOOM_10_KM2 * 2.5 ** (frame.zoom - 10)
                if size >= 1:
                    width = round(min(1.6 * size**0.22, 7))
                    pen.line(
                        _pixels(shape, frame), 215, width, joint="curve" if width > 4 else None
                    )
        for mask, color in ((lines, style.shore), (lakes, style.water)):
            blend(bands, color, np.asarray(mask.reduce(_OVERSAMPLE)) / np.float32(255))


def _pixels(line: shapely.LineString, frame: Frame) -> list[float]:
    points = (shapely.get_coordinates(line) * frame.world_pixels - frame.corner) * _OVERSAMPLE
    for _ in range(min(max(frame.zoom - 9, 0), 3)):
        points = _cut_corners(points, line.is_closed)
    return list(np.floor(points).ravel().tolist())


def _cut_corners(points: Floats, closed: bool) -> Floats:
    """Chaikin's smoothing, because water traced from a grid is all corners."""
    starts, steps = points[:-1], np.diff(points, axis=0)
    cut = np.stack([starts + steps / 4, starts + steps * 3 / 4], 1).reshape(-1, 2)
    return np.vstack([cut, cut[0]] if closed else [points[0], cut, points[-1]])
