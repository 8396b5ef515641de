"""Terrain Tiles, in the Terrarium encoding, from a scene's `.hgt` files."""

import re
from collections.abc import Iterable
from functools import cache
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image

from infra.local.scenes.basemap.elevation import read_posts, square_of
from infra.local.scenes.basemap.frame import SIZE, Frame
from infra.local.server import HttpRequest, HttpResponse
from layers_store.features import Floats

DEEPEST_ZOOM = 15
_NO_SUCH_KEY = HttpResponse(404, b"<Error><Code>NoSuchKey</Code></Error>")


class Terrarium:
    """Where the files have a void, or end, a pixel is black: the lowest value that there is."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._squares = {square_of(path): path for path in paths}
        self._posts = cache(read_posts)

    def load(self) -> None:
        for path in self._squares.values():
            self._posts(path)

    def tile(self, path: str, _: HttpRequest) -> HttpResponse:
        numbers = re.fullmatch(r"/(\d+)/(\d+)/(\d+)\.png", path)
        if not numbers:
            return _NO_SUCH_KEY
        zoom, column, row = map(int, numbers.groups())
        if zoom > DEEPEST_ZOOM or max(row, column) >> zoom:
            return _NO_SUCH_KEY
        longitudes, latitudes = (axis[1:-1] for axis in Frame(zoom, row, column).axes())
        value = np.nan_to_num((self._metres(longitudes, latitudes) + 32768) * 256).astype(">u4")
        png = BytesIO()
        Image.fromarray(value.view(np.uint8).reshape(SIZE, SIZE, 4)[..., 1:]).save(
            png, "PNG", compress_level=0
        )
        return HttpResponse(200, png.getvalue(), {"Content-Type": "image/png"})

    def _metres(self, longitudes: Floats, latitudes: Floats) -> Floats:
        metres = np.full((SIZE, SIZE), np.nan)
        for (west, north), path in self._squares.items():
            columns = np.flatnonzero(np.floor(longitudes) == west)
            rows = np.flatnonzero(np.floor(latitudes) + 1 == north)
            if len(columns) and len(rows):
                along = _between_rows(self._posts(path), north - latitudes[rows])
                metres[np.ix_(rows, columns)] = _between_rows(along.T, longitudes[columns] - west).T
        return metres


def _between_rows(grid: np.ndarray, shares: Floats) -> Floats:
    """A share of 0 is the first row, and 1 the last."""
    at = shares * (len(grid) - 1)
    above = np.minimum(at.astype(int), len(grid) - 2)
    weight = (at - above)[:, None]
    return np.asarray(grid[above] * (1 - weight) + grid[above + 1] * weight)
