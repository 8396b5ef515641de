"""Heatmap layers, with MapLibre's kernel: a Gaussian whose radius is three deviations."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from trailtext.render.canvas import Canvas
from trailtext.render.drawing import Drawing
from trailtext.render.expressions import Inputs
from trailtext.render.shapes import REACH_PX
from trailtext.render.style import Style
from trailtext.render.view import SIZE_PX

CELL_PX = 4


def draw_heatmap(canvas: Canvas, drawing: Drawing, style: Style) -> None:
    rings = drawing.rings(style)
    if not len(rings):
        return
    shapes, anywhere = drawing.shapes, Inputs({}, "Point", drawing.style_zoom)
    weights = [style.value("heatmap-weight", drawing.subjects[i]) for i in shapes.feature[rings]]
    edges = np.arange(-REACH_PX, SIZE_PX + REACH_PX + 1, CELL_PX)
    x, y = shapes.centers[rings].T
    grid = np.histogram2d(y, x, (edges, edges), weights=weights)[0]

    apart_px = np.arange(0, SIZE_PX, CELL_PX)[:, None] - edges[:-1]
    deviations = np.minimum(np.abs(3 * apart_px / style.value("heatmap-radius", anywhere)), 8)
    kernel = np.exp(-(deviations**2) / 2)
    peak = style.value("heatmap-intensity", anywhere) / np.sqrt(2 * np.pi)
    density = (peak * kernel @ grid @ kernel.T).clip(0, 1)

    levels = Image.fromarray((density * 255 + 0.5).astype(np.uint8))
    levels = levels.resize((SIZE_PX, SIZE_PX), Image.Resampling.BILINEAR)
    levels.putpalette(color_ramp(style, drawing.style_zoom).tobytes(), "RGBA")
    colored = levels.convert("RGBA")
    canvas.image.paste(colored.convert("RGB"), mask=colored)


def color_ramp(style: Style, zoom: float) -> NDArray[np.uint8]:
    """RGBA for each of 256 densities."""
    subjects = [Inputs({}, "Point", zoom, level / 255) for level in range(256)]
    ramp = np.array([style.value("heatmap-color", subject) for subject in subjects], float)
    ramp[:, 3] *= style.value("heatmap-opacity", subjects[0])
    return np.asarray(ramp * 255 + 0.5, np.uint8)
