"""The height of the ground, from elevation tiles in the Terrarium encoding."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from io import BytesIO

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from layers_store.features import WORLD_UNITS, Floats, Indices, project
from trailtext.domain.gaps import DataKind
from trailtext.domain.units import METRES_PER_FOOT
from trailtext.errors import Unavailable
from trailtext.sources.http import Http
from trailtext.sources.tiles import tile_url
from trailtext.sources.upstream import Upstream

SOURCE = DataKind.TERRAIN
CREDIT = "Terrain: Mapzen, USGS, NOAA"
ZOOM = 12  # a pixel is 38 m at the equator
SIDE_PX = 256
TIMEOUT_S = 8  # for all the tiles of one call
SIDE_BY_SIDE = 16
MAX_HELD = 128  # of 256 KB each
ZERO_METRES = 32768  # the encoded value of sea level
LOWEST_METRES = -500  # of dry land: anything lower is the sea floor, or marks a void

_WORLD_PX = SIDE_PX << ZOOM
_CORNERS = np.array([(0, 0), (1, 0), (0, 1), (1, 1)])
_UNKNOWN = np.full((SIDE_PX, SIDE_PX), np.nan, np.float32)

_held: dict[str, NDArray[np.float32]] = {}


def heights_feet(upstream: Upstream, lonlat: ArrayLike, timeout_s: float = TIMEOUT_S) -> Floats:
    """One for each row of `lonlat`, or NaN where the service has no ground."""
    http = replace(upstream.http, deadline=upstream.http.deadline.within(timeout_s))
    pixels = project(np.asarray(lonlat, float).reshape(-1, 2)) * (_WORLD_PX / WORLD_UNITS) - 0.5
    around = np.floor(pixels).astype(np.int64)[:, None] + _CORNERS
    weights = (1 - abs(around - pixels[:, None])).prod(axis=2)
    metres = _metres_at(http, upstream.addresses.terrain_url, around.reshape(-1, 2) % _WORLD_PX)
    return np.asarray((metres.reshape(-1, 4) * weights).sum(axis=1) / METRES_PER_FOOT)


def _metres_at(http: Http, template: str, pixels: Indices) -> Floats:
    tiles, within = np.divmod(pixels, SIDE_PX)
    numbers = tiles[:, 0] << ZOOM | tiles[:, 1]
    metres = np.empty(len(pixels))

    def fill(number: int) -> None:
        tile = _tile(http, tile_url(template, (ZOOM, *divmod(number, 1 << ZOOM))))
        rows = np.flatnonzero(numbers == number)
        metres[rows] = tile[within[rows, 1], within[rows, 0]]

    with ThreadPoolExecutor(SIDE_BY_SIDE) as pool:
        list(pool.map(fill, np.unique(numbers).tolist()))
    return metres


def _tile(http: Http, url: str) -> NDArray[np.float32]:
    if (tile := _held.get(url)) is None:
        response = http.request(SOURCE, url, accept=(200, 404))
        tile = _decode(response.body) if response.status == 200 else _UNKNOWN
        if len(_held) >= MAX_HELD:
            _held.clear()
        _held[url] = tile
    return tile


def _decode(body: bytes) -> NDArray[np.float32]:
    try:
        image = Image.open(BytesIO(body), formats=("PNG",))
        if image.size != (SIDE_PX, SIDE_PX):
            raise Unavailable(SOURCE, "wrong size")
        red, green, blue, alpha = np.moveaxis(np.asarray(image.convert("RGBA"), np.float32), 2, 0)
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        raise Unavailable(SOURCE, "unreadable answer") from None
    metres = red * 256 + green + blue / 256 - ZERO_METRES
    return np.where((metres >= LOWEST_METRES) & (alpha == 255), metres, _UNKNOWN)
