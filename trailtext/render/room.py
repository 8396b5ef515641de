"""Where on a map there is room for something more. A box is left, top, right and bottom."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from layers_store.features import Floats
from trailtext.render.canvas import Canvas
from trailtext.render.shapes import on_picture
from trailtext.render.view import SIZE_PX

CELL_PX = 4
CELLS = SIZE_PX // CELL_PX
EDGE_PX = 6
MARK_PX = 5
CROWDED_PX = 20

Cells = NDArray[np.uint8]
Sums = NDArray[np.int32]


def glance(canvas: Canvas) -> Cells:
    """The red, green and blue of one pixel in each cell."""
    cells = canvas.pixels[CELL_PX // 2 :: CELL_PX, CELL_PX // 2 :: CELL_PX]
    return np.stack([cells[..., channel] for channel in range(3)])


class Room:
    def __init__(self, base: Cells, drawn: Cells, marks: Floats) -> None:
        """Glances before and after show what any renderer drew. Nothing may cover `marks`."""
        change = (np.maximum(base, drawn) - np.minimum(base, drawn)).max(0).astype(np.uint16)
        self._ink = _summed(np.maximum(change * change >> 8, _lettering(base[1])))
        x, y = (marks[on_picture(marks)] // CELL_PX).clip(0, CELLS - 1).astype(int).T
        marked = np.zeros((CELLS, CELLS), np.uint16)
        marked[y, x] = 1
        self._marks = _summed(marked)
        self._taken: list[Sequence[float]] = []

    def costs(self, boxes: Floats) -> Floats:
        """How much each box would hide: 0 for bare ground, infinity if it cannot go there."""
        left, top, right, bottom = boxes.T
        ink = _total(self._ink, boxes, 0) * CELL_PX**2 / (255 * (right - left) * (bottom - top))
        rivals = np.maximum(_total(self._marks, boxes, CROWDED_PX) - 1, 0)  # whose name is it?
        barred = (np.minimum(left, top) < EDGE_PX) | (np.maximum(right, bottom) > SIZE_PX - EDGE_PX)
        barred |= _total(self._marks, boxes, MARK_PX) > 0
        return np.where(barred, np.inf, ink + 0.015 * rivals)

    def take_cheapest(self, boxes: Floats, costs: Floats) -> Floats | None:
        """Of those that touch nothing already taken."""
        for index in costs.argsort(kind="stable").tolist():
            if costs[index] == np.inf:
                break
            left, top, right, bottom = box = boxes[index].tolist()
            if not any(
                left < c and right > a and top < d and bottom > b for a, b, c, d in self._taken
            ):
                self.take(box)
                return np.array(box)
        return None

    def take(self, box: Sequence[float]) -> None:
        self._taken.append(box)


def _lettering(light: Cells) -> NDArray[np.uint16]:
    """A base map's own names are the specks that are much darker than what is above and below."""
    around = np.minimum(np.roll(light, 3, 0), np.roll(light, -3, 0)).astype(np.int16)
    return (around - light > 55) * np.uint16(120)


def _summed(values: NDArray[np.uint16]) -> Sums:
    sums = np.zeros((CELLS + 1, CELLS + 1), np.int32)
    values.cumsum(1, np.int32).cumsum(0, out=sums[1:, 1:])
    return sums


def _total(sums: Sums, boxes: Floats, margin_px: float) -> Sums:
    grown = boxes + margin_px * np.array([-1, -1, 1, 1])
    left, top, right, bottom = (grown / CELL_PX + 0.5).clip(0, CELLS).astype(int).T
    total: Sums = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
    return total
