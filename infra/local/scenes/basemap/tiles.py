"""The USGS tile services, painted on demand and kept on disk."""

import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from threading import Lock

from infra.local.scenes.basemap.frame import Frame
from infra.local.scenes.basemap.painter import Painter
from infra.local.scenes.basemap.shading import IMAGERY, TOPO, Palette
from infra.local.scenes.files import cache_folder, digest, write_whole
from infra.local.scenes.scene import Scene
from infra.local.server import HttpRequest, HttpResponse

DEEPEST_ZOOM = 16


class Tiles:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._painter = Painter(scene)
        self._painting = Lock()  # its files are read once, and its fonts are not thread-safe

    def topo(self, path: str, _: HttpRequest) -> HttpResponse:
        return self._serve(path, TOPO)

    def imagery(self, path: str, _: HttpRequest) -> HttpResponse:
        return self._serve(path, IMAGERY)

    def _serve(self, path: str, style: Palette) -> HttpResponse:
        numbers = re.fullmatch(r"/(\d+)/(\d+)/(\d+)", path)
        frame = Frame(*map(int, numbers.groups())) if numbers else None
        if not frame or frame.zoom > DEEPEST_ZOOM or max(frame.row, frame.column) >> frame.zoom:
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
