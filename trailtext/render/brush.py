"""Thin lines as dabs of a round brush. For ragged outlines that beats working out every corner."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from layers_store.features import Floats, offsets

MAX_WIDTH_PX = 2  # so that a dab reaches only the eight pixels round its own
SPACING_PX = 0.7
_STEPS = 8  # a dab is placed to this fraction of a pixel
_AROUND = list(product(range(3), repeat=2))
_BORDER_PX = 3  # dabs beyond the picture land here
_DABS_AT_ONCE = 30_000

Mask = NDArray[np.uint8]


def brushed(
    lines: Sequence[Floats], width_px: float, opacity: float, shape: tuple[int, ...]
) -> Mask:
    """How much of each pixel the lines cover, from 0 to 255."""
    rows, columns = (side + 2 * _BORDER_PX for side in shape)
    covered = np.zeros(rows * columns, np.uint8)
    for dabs in _dabs(lines):
        x = ((dabs.real + _BORDER_PX - 1).clip(0, columns - 3) * _STEPS).astype(np.intp)
        y = ((dabs.imag + _BORDER_PX - 1).clip(0, rows - 3) * _STEPS).astype(np.intp)
        corners = y // _STEPS * columns + x // _STEPS
        places = (y & _STEPS - 1) * _STEPS + (x & _STEPS - 1)
        for (down, right), shares in zip(_AROUND, _tip(width_px, opacity), strict=True):
            np.maximum.at(covered[down * columns + right :], corners, shares.take(places))
    inner = slice(_BORDER_PX, -_BORDER_PX)
    return np.ascontiguousarray(covered.reshape(rows, columns)[inner, inner])


def _dabs(lines: Sequence[Floats]) -> Iterator[NDArray[np.complex128]]:
    """At every vertex, and evenly between them."""
    vertices = np.concatenate(lines, dtype=float).view(np.complex128).ravel()
    yield vertices
    lengths = np.abs(np.diff(vertices, prepend=vertices[0])) / SPACING_PX
    lengths[offsets(list(map(len, lines)))[:-1]] = 0  # from one line to the next is not an edge
    along = lengths.cumsum()
    for start in np.arange(0.5, along[-1], _DABS_AT_ONCE):
        yield np.interp(np.arange(start, min(start + _DABS_AT_ONCE, along[-1])), along, vertices)


@lru_cache(maxsize=16)
def _tip(width_px: float, opacity: float) -> Mask:
    """How much a dab covers of each pixel around it, by its place in its own."""
    y, x = (np.mgrid[:_STEPS, :_STEPS].reshape(2, -1) + 0.5) / _STEPS
    apart = np.array([np.hypot(down - 0.5 - y, right - 0.5 - x) for down, right in _AROUND])
    # A pixel is nearer to the line than to the nearest dab on it, by this much on average.
    apart = np.sqrt(np.maximum(apart**2 - SPACING_PX**2 / 12, 0))
    shares = (width_px / 2 + 0.5 - apart).clip(0, min(width_px, 1))
    return np.asarray(255 * opacity * shares + 0.5, np.uint8)
