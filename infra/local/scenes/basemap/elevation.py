"""Heights from SRTM `.hgt` files, sampled smoothly at any scale and across their seams."""

from collections.abc import Iterable
from functools import cache
from itertools import product
from math import ceil, floor, isqrt, log2
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from infra.local.scenes.files import BadScene, read_bytes
from infra.local.scenes.scene import HGT_NAME
from layers_store.features import Floats

Grid = NDArray[np.float32]
Square = tuple[int, int]  # a file's west and north edges, in whole degrees

VOID = -32768
FINEST_CELLS_PER_DEGREE = 1200
FADE_DEGREES = 0.045


class Elevation:
    def __init__(self, paths: Iterable[Path]) -> None:
        self.squares = {square_of(path): path for path in paths}
        self._whole = cache(lambda square: _read(self.squares[square]))
        self._resized = cache(self._resize)

    def presence(self, longitudes: Floats, latitudes: Floats) -> Grid:
        """1 where there is terrain, easing to 0 at its edge so that it does not end in a cut."""
        gap = np.ones((len(latitudes), len(longitudes)), np.float32)
        around = _squares_over(longitudes, latitudes, FADE_DEGREES)
        if self.squares.keys().isdisjoint(around):
            return gap * 0
        for west, north in set(around) - self.squares.keys():
            across = np.maximum(abs(longitudes - west - 0.5) - 0.5, 0) * 0.7
            along = np.maximum(abs(latitudes - north + 0.5) - 0.5, 0)
            if across.min() < FADE_DEGREES > along.min():
                np.minimum(gap, np.hypot(across, along[:, None]) / FADE_DEGREES, out=gap)
        return np.asarray(gap * gap * (3 - 2 * gap))

    def metres(self, longitudes: Floats, latitudes: Floats) -> Grid:
        """A row for each latitude, north first. Detail finer than the spacing is averaged out."""
        step = float(longitudes[1] - longitudes[0])
        halvings = max(0, floor(log2(step * FINEST_CELLS_PER_DEGREE)))
        cells = max(1, FINEST_CELLS_PER_DEGREE >> halvings)
        columns, rows = longitudes * cells - 0.5, -latitudes * cells - 0.5
        left, top = floor(columns[0]) - 1, floor(rows[0]) - 1
        window = np.zeros((floor(rows[-1]) + 3 - top, floor(columns[-1]) + 3 - left), np.float32)
        for west, north in self.squares:
            x, y = west * cells - left, -north * cells - top
            part = window[max(y, 0) : max(y + cells, 0), max(x, 0) : max(x + cells, 0)]
            if part.size:
                heights = self._resized((west, north), cells)[max(-y, 0) :, max(-x, 0) :]
                part[:] = heights[: part.shape[0], : part.shape[1]]
        return _spline(_spline(window.T, columns - left).T, rows - top)

    def metres_at(self, longitude: float, latitude: float) -> float | None:
        west, north = square = floor(longitude), ceil(latitude)
        if square not in self.squares:
            return None
        heights = self._whole(square)
        cells = len(heights) - 1
        return float(heights[round((north - latitude) * cells), round((longitude - west) * cells)])

    def _resize(self, square: Square, cells: int) -> Grid:
        posts = self._whole(square)  # on the square's edges; cells lie between them
        box = (0.5, 0.5, len(posts) - 0.5, len(posts) - 0.5)
        image = Image.fromarray(posts).resize((cells, cells), Image.Resampling.BICUBIC, box)
        return np.asarray(image)


def square_of(path: Path) -> Square:
    if not (name := HGT_NAME.match(path.name.upper())):
        raise BadScene(f"{path}: not named for its corner")
    south = int(name[2]) * (1 if name[1] == "N" else -1)
    return int(name[4]) * (1 if name[3] == "E" else -1), south + 1


def _squares_over(longitudes: Floats, latitudes: Floats, margin: float) -> list[Square]:
    wests = range(floor(longitudes[0] - 2 * margin), floor(longitudes[-1] + 2 * margin) + 1)
    norths = range(ceil(latitudes[-1] - margin), ceil(latitudes[0] + margin) + 1)
    return list(product(wests, norths))


def read_posts(path: Path) -> Grid:
    """Metres, north first. A void is NaN."""
    content = read_bytes(path)
    side = isqrt(len(content) // 2)
    if side < 2 or side * side * 2 != len(content):
        raise BadScene(f"{path}: not a square of 16-bit heights")
    heights = np.frombuffer(content, ">i2").reshape(side, side).astype(np.float32)
    heights[heights == VOID] = np.nan
    return heights


def _read(path: Path) -> Grid:
    posts = read_posts(path)
    return _filled(np.nan_to_num(posts), ~np.isnan(posts))


def _filled(heights: Grid, known: NDArray[np.bool_]) -> Grid:
    """Radar misses steep faces. Each void takes the heights around it, from a coarser copy."""
    if known.all() or not known.any():
        return np.asarray(heights * known)
    total, share = (
        np.asarray(Image.fromarray(grid.astype(np.float32)).reduce(2))
        for grid in (heights * known, known)
    )
    coarse = _filled(total / np.maximum(share, 0.01), share > 0)
    guess = Image.fromarray(coarse).resize(heights.shape, Image.Resampling.BILINEAR)
    return np.where(known, heights, np.asarray(guess))


def _spline(grid: Grid, rows: Floats) -> Grid:
    """A cubic B-spline, whose slope is smooth too, so the shading shows no grid."""
    below = rows.astype(int)
    t = (rows - below).astype(np.float32)[:, None]
    s = 1 - t
    weights = (s**3, 3 * t**3 - 6 * t**2 + 4, 3 * s**3 - 6 * s**2 + 4, t**3)
    return np.asarray(sum(grid[below + at] * (weight / 6) for at, weight in enumerate(weights, -1)))
