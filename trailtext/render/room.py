"""Where on a map there is room for something more."""

import numpy as np
from numpy.typing import NDArray

from layers_store.features import Floats
from trailtext.render.canvas import Canvas
from trailtext.render.shapes import on_picture
from trailtext.render.view import SIZE_PX

CELL_PX = 4
EDGE_PX = 6
MARK_PX = 6
CROWDED_PX = 20


def glance(canvas: Canvas) -> NDArray[np.uint8]:
    """One pixel from each cell."""
    cells = canvas.pixels.view(np.uint32)[CELL_PX // 2 :: CELL_PX, CELL_PX // 2 :: CELL_PX]
    return np.ascontiguousarray(cells).view(np.uint8)


class Room:
    """Boxes are rows of left, top, right and bottom."""

    def __init__(self, base: NDArray[np.uint8], drawn: NDArray[np.uint8]) -> None:
        """Comparing a glance before and after shows what any renderer drew, and how boldly."""
        change = np.abs(drawn.astype(np.int16) - base)
        ink = np.maximum(np.maximum(change[..., 0], change[..., 1]), change[..., 2])
        self._ink = _summed(np.maximum(ink.astype(np.int32) ** 2 // 255, _lettering(base)))
        self._marks = np.empty((0, 2))
        self.taken = np.empty((0, 4))

    def take(self, box: Floats) -> None:
        self.taken = np.vstack([self.taken, box])

    def protect(self, marks: Floats) -> None:
        """Points that nothing may cover."""
        self._marks = np.vstack([self._marks, marks[on_picture(marks)]])

    def ink_under(self, boxes: Floats) -> Floats:
        """How much each box would hide, from 0 for bare base map to 1."""
        left, top, right, bottom = (
            (boxes / CELL_PX).round().astype(int).clip(0, SIZE_PX // CELL_PX).T
        )
        ink = self._ink
        total = ink[bottom, right] - ink[top, right] - ink[bottom, left] + ink[top, left]
        share: Floats = total / (255 * np.maximum((right - left) * (bottom - top), 1))
        return share

    def best(self, boxes: Floats, costs: Floats) -> Floats | None:
        """The cheapest box that is on the picture and covers nothing taken or protected."""
        left, top, right, bottom = boxes.T[:, :, None]
        low, high = boxes[:, :2].min(0) - CROWDED_PX, boxes[:, 2:].max(0) + CROWDED_PX
        x, y = self._marks[((self._marks > low) & (self._marks < high)).all(1)].T
        apart_px = np.maximum(np.maximum(left - x, x - right), np.maximum(top - y, y - bottom))
        # A name beside two marks could be either's.
        costs = costs + 0.05 * np.maximum((apart_px < CROWDED_PX).sum(1) - 1, 0)
        taken = self.taken.T
        overlaps = (left < taken[2]) & (right > taken[0]) & (top < taken[3]) & (bottom > taken[1])
        barred = overlaps.any(1) | (apart_px < MARK_PX).any(1)
        barred |= ((boxes < EDGE_PX) | (boxes > SIZE_PX - EDGE_PX)).any(1)
        box: Floats = boxes[np.where(barred, np.inf, costs).argmin()]
        return None if barred.all() else box


def _lettering(base: NDArray[np.uint8]) -> NDArray[np.int32]:
    """A base map's own names are the specks that are much darker than what is above and below."""
    light = base[..., 1].astype(np.int32)
    darker = np.minimum(np.roll(light, 3, 0), np.roll(light, -3, 0)) - light
    return np.where(darker > 55, np.int32(120), np.int32(0))


def _summed(values: NDArray[np.int32]) -> NDArray[np.int32]:
    table = np.zeros((len(values) + 1, len(values) + 1), np.int32)
    values.cumsum(0, np.int32).cumsum(1, out=table[1:, 1:])
    return table
