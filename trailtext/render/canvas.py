"""Pixels that the rasteriser (shapes) and Pillow (pictures and text) both draw on, with no copy."""

from collections.abc import Iterable, Sequence
from typing import Self

import celiagg as agg
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from layers_store.features import Floats
from trailtext.render.style import CLEAR, Color

_CAPS = {
    "butt": agg.LineCap.CapButt,
    "round": agg.LineCap.CapRound,
    "square": agg.LineCap.CapSquare,
}
_JOINS = {
    "miter": agg.LineJoin.JoinMiter,
    "round": agg.LineJoin.JoinRound,
    "bevel": agg.LineJoin.JoinBevel,
}
_IDENTITY = agg.Transform()
_VERTICES_AT_ONCE = 2000  # the rasteriser holds only so many pixels of one path


class Canvas:
    def __init__(self, pixels: NDArray[np.uint8]) -> None:
        height, width, _ = pixels.shape
        self.pixels = pixels
        self.image = Image.frombuffer("RGBX", (width, height), pixels, "raw", "RGBX", 0, 1)
        self.image.readonly = False  # or Pillow would draw on a copy
        self._agg = agg.CanvasRGBA32(pixels)

    @classmethod
    def blank(cls, width: int, height: int) -> Self:
        return cls(np.full((height, width, 4), 255, np.uint8))

    def band(self, top: int, height: int) -> Self:
        """Some of these same rows, as a canvas of their own."""
        return type(self)(self.pixels[top : top + height])

    def cover(self, picture: Image.Image) -> None:
        self.image.paste(picture)

    def fill(self, polygons: Iterable[Sequence[Floats]], color: Color) -> None:
        """Each polygon is its rings, filled even-odd so that winding does not matter."""
        state = agg.GraphicsState(drawing_mode=agg.DrawingMode.DrawEofFill)
        paint = agg.SolidPaint(*color)
        for rings in polygons:
            path = agg.Path()
            for ring in rings:
                path.lines(ring)
            self._agg.draw_shape(path, _IDENTITY, state, fill=paint)
        # The even-odd rule outlives the call, and would cut gaps where a line crosses itself.
        self.dots(np.zeros((1, 2)), 1, CLEAR)

    def stroke(
        self,
        lines: Iterable[Floats],
        color: Color,
        width: float,
        *,
        closed: bool = False,
        cap: str = "round",
        join: str = "round",
        dashes: Sequence[float] = (),  # in widths
    ) -> None:
        if width == 0:
            return
        lengths = [max(length * width, 1) for length in dashes]
        state = agg.GraphicsState(
            drawing_mode=agg.DrawingMode.DrawStroke,
            line_width=width,
            line_cap=_CAPS[cap],
            line_join=_JOINS[join],
            miter_limit=2,
            line_dash_pattern=list(zip(lengths[::2], lengths[1::2], strict=True)),
        )
        paint = agg.SolidPaint(*color)
        for line in lines:
            for start in range(0, len(line) - 1, _VERTICES_AT_ONCE):
                path = agg.Path()
                path.lines(line[start : start + _VERTICES_AT_ONCE + 1])
                if closed and len(line) <= _VERTICES_AT_ONCE:
                    path.close()
                self._agg.draw_shape(path, _IDENTITY, state, stroke=paint)

    def dots(self, centers: Floats, radius: float, color: Color) -> None:
        state = agg.GraphicsState(drawing_mode=agg.DrawingMode.DrawFill)
        self._circles(centers, radius, state, color)

    def circles(self, centers: Floats, radius: float, color: Color, width: float) -> None:
        state = agg.GraphicsState(drawing_mode=agg.DrawingMode.DrawStroke, line_width=width)
        self._circles(centers, radius, state, color)

    def _circles(self, centers: Floats, radius: float, state: object, color: Color) -> None:
        if radius == 0:
            return
        turns = np.linspace(0, 2 * np.pi, 8 + 2 * int(radius), endpoint=False)
        path, paint = agg.Path(), agg.SolidPaint(*color)
        path.lines(radius * np.stack([np.cos(turns), np.sin(turns)], 1))
        path.close()
        for start in range(0, len(centers), _VERTICES_AT_ONCE):
            batch = centers[start : start + _VERTICES_AT_ONCE]
            self._agg.draw_shape_at_points(path, batch, _IDENTITY, state, stroke=paint, fill=paint)
