"""Base map pictures: XYZ tiles, and the Mapbox Static Images API."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime, timedelta
from io import BytesIO
from typing import NamedTuple

from PIL import Image

from trailtext.domain.extent import Point
from trailtext.domain.gaps import DataKind
from trailtext.errors import Unavailable
from trailtext.sources.sources import Sources
from trailtext.sources.upstream import Upstream

SOURCE = DataKind.BASE_MAP
FRESH_FOR = timedelta(days=30)
TIMEOUT_S = 6  # for all of them: a plain map now is better than a full one late
SIDE_BY_SIDE = 13  # a view takes at most 25
MAX_SIDE_PX = 2048
MAX_HELD = 300
MAX_HELD_TILE_PIXELS = 512 * 512  # which is 1 MB

Tile = tuple[int, int, int]  # z, x, y


class _Held(NamedTuple):
    image: Image.Image
    fetched_at: datetime


_held: dict[tuple[str, str], _Held] = {}  # in fire season, most maps are of the same few places


def fetch_tiles(sources: Sources, template: str, tiles: Sequence[Tile]) -> dict[Tile, Image.Image]:
    """Those that could be had."""
    if not all(name in template.replace("{-y}", "{y}") for name in ("{z}", "{x}", "{y}")):
        raise Unavailable(SOURCE, "its address lacks {z}, {x} or {y}")
    http = sources.upstream.http
    http = replace(
        http, deadline=http.deadline.within(min(TIMEOUT_S, http.deadline.remaining_s / 2))
    )

    def fetch(tile: Tile) -> Image.Image | None:
        url = tile_url(template, tile)

        def download() -> bytes:
            body = http.request(SOURCE, url).body
            _decode(body)  # an error page must not be cached
            return body

        key = (sources.cache.bucket.name, url)
        held = _held.get(key)
        if held and sources.cache.now - held.fetched_at <= FRESH_FOR:
            return held.image
        try:
            cached = sources.cache.get(f"tile {url}", FRESH_FOR, download)
            image = _decode(cached.body)
        except Unavailable:
            return None
        if image.width * image.height <= MAX_HELD_TILE_PIXELS:
            _held[key] = _Held(image, cached.fetched_at)
        return image

    if len(_held) > MAX_HELD:
        _held.clear()
    with ThreadPoolExecutor(SIDE_BY_SIDE) as pool:
        images = list(pool.map(fetch, tiles))
    return {tile: image for tile, image in zip(tiles, images, strict=True) if image}


def tile_url(template: str, tile: Tile) -> str:
    z, x, y = tile
    for name, value in {"z": z, "x": x, "y": y, "-y": 2**z - 1 - y, "s": "a", "r": ""}.items():
        template = template.replace(f"{{{name}}}", str(value))
    return template


def fetch_mapbox(
    upstream: Upstream, token: str, style: str, center: Point, zoom: float, size_px: int
) -> Image.Image:
    """Mapbox is told only the view. Its terms forbid caching the answer."""
    # Its tiles are 512 px and @2x doubles them again: two zoom levels, and large lettering.
    view = f"{center.longitude:.7f},{center.latitude:.7f},{zoom - 2:.2f}"
    size = f"{size_px // 2}x{size_px // 2}@2x"
    url = f"{upstream.addresses.mapbox_url}/styles/v1/{style}/static/{view}/{size}"
    timeout_s = min(TIMEOUT_S, upstream.http.deadline.remaining_s / 2)
    response = upstream.http.request(SOURCE, url, {"access_token": token}, timeout_s=timeout_s)
    image = _decode(response.body)
    if image.size != (size_px, size_px):
        raise Unavailable(SOURCE, "wrong size")
    return image.convert("RGB")


def _decode(body: bytes) -> Image.Image:
    try:
        image = Image.open(BytesIO(body), formats=("JPEG", "PNG", "WEBP"))
        if not 0 < image.width == image.height <= MAX_SIDE_PX:
            raise Unavailable(SOURCE, "wrong size")
        return image.convert("RGBA" if image.has_transparency_data else "RGB")
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        raise Unavailable(SOURCE, "unreadable answer") from None
