"""A key to what shows on the map. Its swatches are drawn by the descriptors themselves."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from trailtext.render.canvas import Canvas
from trailtext.render.compositor import draw_circles, fill_polygons, stroke_lines
from trailtext.render.drawing import Drawing
from trailtext.render.expressions import Inputs
from trailtext.render.heatmap import color_ramp
from trailtext.render.style import Style
from trailtext.render.text import Font, Pen, text_width, wrap

PEN = Pen(Font(25, "Semibold"))
ROW_PX = 38
MAX_LABEL_PX = 400
_GEOMETRY_TYPES = {"fill": "Polygon", "line": "LineString"}
_SWATCH_PX = {"fill": 36, "line": 46, "circle": 22, "heatmap": 72}
_DRAWS = {"Polygon": ("fill", "line"), "LineString": ("line",), "Point": ("circle", "heatmap")}
_SWATCH_GAP_PX, _KEY_GAP_PX = 9, 26
_SWATCH_ZOOM = 11  # marks that grow with zoom are shown at a size that can be seen


class LegendKey(NamedTuple):
    label: str
    sample: Inputs
    styles: Sequence[Style]
    swatch_px: int

    @property
    def width_px(self) -> int:
        return self.swatch_px + _SWATCH_GAP_PX + text_width(self.label, PEN.font) + _KEY_GAP_PX


def legend_rows(drawings: Sequence[Drawing], width_px: int) -> list[list[LegendKey]]:
    """The keys of one style layer stay on one row if they can."""
    rows: list[list[LegendKey]] = []
    groups = {tuple(key.label for key in keys): keys for keys in _key_groups(drawings)}
    for keys in groups.values():
        together = sum(key.width_px for key in keys) <= width_px
        for run in [keys] if together else [[key] for key in keys]:
            if not rows or sum(key.width_px for key in rows[-1] + run) > width_px + _KEY_GAP_PX:
                rows.append([])
            rows[-1] += run
    return rows


def draw_legend(canvas: Canvas, rows: list[list[LegendKey]], left: int, top: int) -> None:
    for number, row in enumerate(rows):
        x, y = left, top + number * ROW_PX + ROW_PX // 2
        for key in row:
            _draw_swatch(canvas, key, x, y)
            PEN.write(canvas.image, x + key.swatch_px + _SWATCH_GAP_PX, y, key.label)
            x += key.width_px


def _key_groups(drawings: Sequence[Drawing]) -> Iterator[list[LegendKey]]:
    for drawing in drawings:
        shapes = drawing.shapes
        for style in drawing.styles:
            if style.legend and shapes.visible[shapes.feature[drawing.rings(style)]].any():
                geometry_type = _GEOMETRY_TYPES.get(style.type, "Point")
                yield [
                    LegendKey(
                        "".join(wrap(label, PEN.font, MAX_LABEL_PX, max_lines=1)),
                        Inputs(sample, geometry_type, _SWATCH_ZOOM),
                        drawing.styles,
                        _SWATCH_PX.get(style.type, 0),
                    )
                    for label, sample in style.legend
                ]


def _draw_swatch(canvas: Canvas, key: LegendKey, left: int, y: int) -> None:
    right = left + key.swatch_px
    is_area = key.sample.geometry_type == "Polygon"
    box = [(left, y - 11), (right, y - 11), (right, y + 11), (left, y + 11), (left, y - 11)]
    outline = np.array(box if is_area else [(left + 4, y), (right - 4, y)], float)
    for style in key.styles:
        if style.type not in _DRAWS[key.sample.geometry_type] or not style.accepts(key.sample):
            continue
        paint = style.values(key.sample)
        if style.type == "fill":
            fill_polygons(canvas, [[outline]], paint)
        elif style.type == "line":
            stroke_lines(canvas, [outline], paint, closed=is_area)
        elif style.type == "circle":
            draw_circles(canvas, outline.mean(0, keepdims=True), paint)
        else:
            ramp = Image.fromarray(color_ramp(style, _SWATCH_ZOOM)[None]).resize((right - left, 22))
            canvas.image.paste(ramp.convert("RGB"), (left, y - 11), ramp)
