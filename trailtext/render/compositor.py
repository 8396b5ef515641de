"""The default renderer. It knows the types of style layer, and nothing of fires or trails."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from PIL import Image

from layers_store.features import Floats, GeometryKind, Indices
from trailtext.render.canvas import Canvas
from trailtext.render.drawing import Drawing
from trailtext.render.expressions import Inputs
from trailtext.render.heatmap import draw_heatmap
from trailtext.render.shapes import Rings
from trailtext.render.style import Color, Style

Renderer = Callable[[Canvas, Sequence[Drawing]], None]  # draws all but text, over the base
Paint = Mapping[str, Any]

SPECK_PX = 1  # a smaller ring has no inside to fill, and its outline is a dot


def composite(canvas: Canvas, drawings: Sequence[Drawing]) -> None:
    for drawing in drawings:
        for style in drawing.styles:
            if style.type == "heatmap":
                draw_heatmap(canvas, drawing, style)
            elif style.type == "raster":
                _raster(canvas, drawing, style)
            elif style.type != "symbol":
                for paint, rings in _batches(drawing, style):
                    _PAINTERS[style.type](canvas, drawing.shapes, rings, paint)


def fill_polygons(canvas: Canvas, polygons: Sequence[Sequence[Floats]], paint: Paint) -> None:
    canvas.fill(polygons, _faded(paint, "fill"))


def stroke_lines(canvas: Canvas, lines: Sequence[Floats], paint: Paint, closed: bool) -> None:
    canvas.stroke(
        lines,
        _faded(paint, "line"),
        paint["line-width"],
        closed=closed,
        cap=paint["line-cap"],
        join=paint["line-join"],
        dashes=paint["line-dasharray"],
    )


def draw_circles(canvas: Canvas, centers: Floats, paint: Paint) -> None:
    radius, width = paint["circle-radius"], paint["circle-stroke-width"]
    color, rim = _faded(paint, "circle"), _faded(paint, "circle-stroke")
    if width and color[3] == 1:  # the rim lies outside the radius; a disc is quicker than a ring
        canvas.dots(centers, radius + width, rim)
    elif width:
        canvas.circles(centers, radius + width / 2, rim, width)
    canvas.dots(centers, radius, color)


def _batches(drawing: Drawing, style: Style) -> Iterator[tuple[Paint, Indices]]:
    """Runs of rings that look the same, in the order of drawing."""
    rings = drawing.rings(style)
    if not len(rings):
        return
    if not style.varies_by_feature:
        yield style.values(Inputs({}, "", drawing.style_zoom)), rings
        return
    features = drawing.shapes.feature[rings].tolist()
    paints = {index: style.values(drawing.subjects[index]) for index in set(features)}
    rows = [(paints[index], ring) for index, ring in zip(features, rings.tolist(), strict=True)]
    rows.sort(key=lambda row: row[0].get("circle-sort-key", 0))
    for paint, run in groupby(rows, lambda row: row[0]):
        yield paint, np.array([ring for _, ring in run])


def _fill(canvas: Canvas, shapes: Rings, rings: Indices, paint: Paint) -> None:
    rings = rings[shapes.extents_px[rings] >= SPECK_PX]
    points = shapes.outlines(rings)
    starts = np.flatnonzero(np.diff(shapes.part[rings], prepend=-1, append=-1))
    order = shapes.boxes[rings[starts[:-1]], 1].argsort()  # from the top down, for the cache's sake
    spans = zip(starts[order].tolist(), starts[order + 1].tolist(), strict=True)
    fill_polygons(canvas, [points[start:end] for start, end in spans], paint)


def _line(canvas: Canvas, shapes: Rings, rings: Indices, paint: Paint) -> None:
    is_speck = shapes.extents_px[rings] < SPECK_PX
    canvas.dots(shapes.centers[rings[is_speck]], paint["line-width"] / 2, _faded(paint, "line"))
    rings = rings[~is_speck]
    for kind in (GeometryKind.POLYGON, GeometryKind.LINE):
        lines = shapes.outlines(rings[shapes.kind[rings] == kind])
        stroke_lines(canvas, lines, paint, closed=kind == GeometryKind.POLYGON)


def _circle(canvas: Canvas, shapes: Rings, rings: Indices, paint: Paint) -> None:
    draw_circles(canvas, shapes.centers[rings], paint)


def _raster(canvas: Canvas, drawing: Drawing, style: Style) -> None:
    if image := drawing.rasters.get(style.source["source"]):
        opacity = style.value("raster-opacity", Inputs({}, "", drawing.style_zoom))
        canvas.image.paste(image, mask=Image.new("L", image.size, round(255 * opacity)))


def _faded(paint: Paint, prefix: str) -> Color:
    red, green, blue, opacity = paint[f"{prefix}-color"]
    return red, green, blue, opacity * paint[f"{prefix}-opacity"]


_PAINTERS = {"fill": _fill, "line": _line, "circle": _circle}
