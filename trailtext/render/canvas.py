"""Pixels that the rasteriser (shapes) and Pillow (pictures and text) both draw on, with no copy."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Self

import celiagg as agg
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from layers_store.features import Floats
from trailtext.render import brush
from trailtext.render.style import CLEAR, Color, rgb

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
_NON_ZERO = agg.GraphicsState(drawing_mode=agg.DrawingMode.DrawFill)
_FILL_SPREAD_PX = 0.5  # the rasteriser widens what it fills, and a dot matches that
_BRUSHED_FROM_VERTICES = 1000  # with fewer, the rasteriser is quicker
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
        picture = picture if picture.mode == "RGB" else picture.convert("RGB")
        picture.load()
        # RGB is held as RGBX already. Given the picture itself, Pillow would convert it.
        self.image.im.paste(picture.im, (0, 0, *picture.size))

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
        self._agg.draw_shape(agg.Path(), _IDENTITY, _NON_ZERO, fill=agg.SolidPaint(*CLEAR))

    def stroke(
        self,
        lines: Sequence[Floats],
        color: Color,
        width: float,
        *,
        closed: bool = False,
        cap: str = "round",
        join: str = "round",
        dashes: Sequence[float] = (),  # in widths
    ) -> None:
        if not (width and lines):
            return
        is_round = join == "round" and (closed or cap == "round") and not dashes
        if (
            is_round
            and width <= brush.MAX_WIDTH_PX
            and sum(map(len, lines)) >= _BRUSHED_FROM_VERTICES
        ):
            self._tint(brush.brushed(lines, width, color[3], self.pixels.shape[:2]), color)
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
        for path in _paths(lines, closed):
            self._agg.draw_shape(path, _IDENTITY, state, stroke=paint)

    def dots(self, centers: Floats, radius: float, color: Color) -> None:
        if radius:
            self._stamp(centers, 0, radius + _FILL_SPREAD_PX, color)

    def circles(self, centers: Floats, radius: float, color: Color, width: float) -> None:
        self._stamp(centers, radius - width / 2, radius + width / 2, color)

    def _tint(self, mask: brush.Mask, color: Color) -> None:
        """Pillow blends every pixel that it is given, so it is given only those that change."""
        pixels, changed = self.pixels.view(np.uint32).ravel(), np.flatnonzero(mask > 0)
        if len(changed):
            row = Canvas(pixels.take(changed).view(np.uint8).reshape(1, -1, 4))
            row.image.paste(rgb(color), mask=Image.fromarray(mask.take(changed)[None]))
            pixels[changed] = row.pixels.view(np.uint32).ravel()

    def _stamp(self, centers: Floats, inner_px: float, outer_px: float, color: Color) -> None:
        """Copying a mark is quicker than rasterising it. It lands on the nearest half pixel."""
        if not len(centers):
            return
        marks = _marks(round(inner_px * 4) / 4, round(outer_px * 4) / 4, round(255 * color[3]))
        halves = np.rint(2 * centers).astype(int) - marks[0][0].width
        pen, ink = ImageDraw.Draw(self.image), rgb(color)
        for x, y in halves.tolist():
            pen.bitmap((x >> 1, y >> 1), marks[x & 1][y & 1], ink)


def _paths(lines: Iterable[Floats], closed: bool) -> Iterator[agg.Path]:
    """Short lines share a path, and a long one is cut into several."""
    path, vertices = agg.Path(), 0
    for line in lines:
        for start in range(0, len(line) - 1, _VERTICES_AT_ONCE):
            piece = line[start : start + _VERTICES_AT_ONCE + 1]
            if vertices + len(piece) > _VERTICES_AT_ONCE:
                yield path
                path, vertices = agg.Path(), 0
            path.lines(piece)
            vertices += len(piece)
            if closed and len(line) <= _VERTICES_AT_ONCE:
                path.close()
    yield path


@lru_cache(maxsize=256)
def _marks(inner_px: float, outer_px: float, opacity: int) -> list[list[Image.Image]]:
    """Masks of a disc or a ring: centered, and moved half a pixel right, down or both."""
    reach = math.ceil(outer_px + 0.5)
    steps = np.arange(-reach, reach) + 0.5

    def mask(right: float, down: float) -> Image.Image:
        apart = np.hypot(steps - right, steps[:, None] - down)
        covered = (outer_px + 0.5 - apart).clip(0, 1)
        if inner_px:
            covered -= (inner_px + 0.5 - apart).clip(0, 1)
        return Image.fromarray(np.rint(covered * opacity).astype(np.uint8))

    return [[mask(right, down) for down in (0, 0.5)] for right in (0, 0.5)]
