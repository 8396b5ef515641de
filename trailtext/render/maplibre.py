"""The second renderer: the same drawings as one MapLibre style, drawn by headless MapLibre GL."""

import os
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import orjson
from PIL import Image

from layers_store.features import WORLD_UNITS, Features, unproject
from layers_store.geojson import to_geojson
from trailtext.errors import Unavailable
from trailtext.render.canvas import Canvas
from trailtext.render.drawing import Drawing
from trailtext.render.view import SIZE_PX, View

_DRAWS_ONLY = {"fill": ["==", ["geometry-type"], "Polygon"]}  # MapLibre would fill lines too


def draw_with_maplibre(canvas: Canvas, drawings: Sequence[Drawing]) -> None:
    """Text is left to our own labels: MapLibre would need a server for its glyphs."""
    os.environ.setdefault("EGL_PLATFORM", "surfaceless")
    try:
        from pymgl import Map
    except ImportError as error:
        raise Unavailable(
            "MapLibre renderer", "pymgl or its libraries are not installed"
        ) from error
    if not drawings:
        return
    view = drawings[0].view
    with TemporaryDirectory() as folder:
        style = export_style(drawings, Path(folder))
        style["layers"] = [layer for layer in style["layers"] if layer["type"] != "symbol"]
        text, center = orjson.dumps(style).decode(), view.center
        with Map(text, SIZE_PX, SIZE_PX, 1, center.longitude, center.latitude, view.zoom - 1) as gl:
            drawn = Image.frombytes("RGBA", (SIZE_PX, SIZE_PX), gl.renderBuffer())
    canvas.image.paste(drawn.convert("RGB"), mask=drawn)


def export_style(drawings: Sequence[Drawing], folder: Path) -> dict[str, Any]:
    """A whole style document, with its geometry inline and its rasters saved in `folder`."""
    sources: dict[str, Any] = {}
    layers = []
    for number, drawing in enumerate(drawings):
        sources[f"{number}/shapes"], sources[f"{number}/marks"] = _geojson_sources(drawing)
        for index, (name, image) in enumerate(drawing.rasters.items()):
            image.save(path := folder / f"{number}-{index}.png", compress_level=1)
            sources[f"{number}/raster/{name}"] = _image_source(path, drawing.view)
        for style in drawing.styles:
            source = "shapes" if style.type in ("fill", "line") else "marks"
            source = f"raster/{style.source['source']}" if style.type == "raster" else source
            layer = style.source | {"id": f"{number}/{style.source['id']}"}
            layer["source"] = f"{number}/{source}"
            if only := _DRAWS_ONLY.get(style.type):
                layer["filter"] = ["all", only, layer.get("filter", True)]
            if layer["source"] in sources:
                layers.append(layer)
    return {"version": 8, "glyphs": "{fontstack}/{range}.pbf", "sources": sources, "layers": layers}


def _geojson_sources(drawing: Drawing) -> list[dict[str, Any]]:
    """The features near the view at full detail, and the points where their marks go."""
    shapes, subjects, view = drawing.shapes, drawing.subjects, drawing.view
    near = drawing.features.take(list(subjects), [dict(s.properties) for s in subjects.values()])
    rings = shapes.marked_rings
    units = (shapes.centers[rings] - SIZE_PX / 2) * view.units_per_px + view.center_units
    rows = [dict(subjects[feature].properties) for feature in shapes.feature[rings].tolist()]
    marks = Features.points(unproject(np.mod(units, (WORLD_UNITS, np.inf))), rows)
    return [
        {"type": "geojson", "maxzoom": 18, "data": to_geojson(one, 7, view.center.longitude)}
        for one in (near, marks)
    ]


def _image_source(path: Path, view: View) -> dict[str, Any]:
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * SIZE_PX / 2 * view.units_per_px
    lonlat = unproject(corners + view.center_units)
    return {"type": "image", "url": path.as_uri(), "coordinates": lonlat.tolist()}
