"""The tile services of the USGS and of Canada, painted on demand and kept on disk."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from io import BytesIO
from pathlib import Path
from threading import Lock

from PIL import Image

from infra.local.scenes.basemap.frame import SIZE, Frame
from infra.local.scenes.basemap.painter import Painter
from infra.local.scenes.basemap.shading import IMAGERY, TOPO, Palette
from infra.local.scenes.files import cache_folder, digest, write_whole
from infra.local.scenes.scene import Scene
from infra.local.server import HttpRequest, HttpResponse
from trailtext.domain.extent import Point
from trailtext.geo.countries import US, country_at
from trailtext.maps.base_maps import CANADA_MAX_ZOOM, USGS_WORLD_ZOOM

DEEPEST_ZOOM = 16


def _usgs_has(frame: Frame) -> bool:
    """Close in, it has no tile that is all on foreign ground."""
    longitudes, latitudes = (axis[1 : -1 : SIZE // 5].tolist() for axis in frame.axes())
    points = (Point(latitude=y, longitude=x) for y in reversed(latitudes) for x in longitudes)
    return frame.zoom <= USGS_WORLD_ZOOM or any(country_at(one) in (US, None) for one in points)


class Tiles:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._painter = Painter(scene)
        self._painting = Lock()  # its files are read once, and its fonts are not thread-safe

    def topo(self, path: str, _: HttpRequest) -> HttpResponse:
        return self._serve(path, TOPO, _usgs_has)

    def imagery(self, path: str, _: HttpRequest) -> HttpResponse:
        return self._serve(path, IMAGERY, _usgs_has)

    def canada(self, path: str, _: HttpRequest) -> HttpResponse:
        return self._serve(path, TOPO, lambda frame: frame.zoom <= CANADA_MAX_ZOOM)

    def canada_labels(self, path: str, _: HttpRequest) -> HttpResponse:
        """Clear all over, since the painter has put the names on the ground."""
        png = BytesIO()
        Image.new("RGBA", (SIZE, SIZE)).save(png, "PNG")
        return HttpResponse(200, png.getvalue(), {"Content-Type": "image/png"})

    def _serve(self, path: str, style: Palette, has: Callable[[Frame], bool]) -> HttpResponse:
        numbers = re.fullmatch(r"/(\d+)/(\d+)/(\d+)", path)
        frame = Frame(*map(int, numbers.groups())) if numbers else None
        if not frame or frame.zoom > DEEPEST_ZOOM or max(frame.row, frame.column) >> frame.zoom:
            return HttpResponse(404, b"Not Found")
        if not has(frame):
            return HttpResponse(404, b"Not Found")
        with self._painting:
            return HttpResponse(200, self._jpeg(frame, style), {"Content-Type": "image/jpeg"})

    def _jpeg(self, frame: Frame, style: Palette) -> bytes:
        if not self._scene.terrain:
            return self._painter.jpeg(frame, style)
        file = self._folder / f"{style.name}-{frame.zoom}-{frame.row}-{frame.column}.jpg"
        with suppress(OSError):
            return file.read_bytes()
        jpeg = self._painter.jpeg(frame, style)
        with suppress(OSError):  # the cache only saves time
            write_whole(file, jpeg)
        return jpeg

    @cached_property
    def _folder(self) -> Path:
        """Named for all that a tile is made from, this code included."""
        scene = self._scene
        extras = (scene.water, scene.places, scene.trail.markers if scene.trail else None)
        code = sorted(Path(__file__).parent.glob("*.py"))
        return cache_folder() / f"tiles-{digest([*scene.terrain, *filter(None, extras), *code])}"
