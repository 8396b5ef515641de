"""Base tiles at the USGS paths."""

import io
import re

from PIL import Image

from infra.local.scenes.scene import Scene
from infra.local.server import HttpRequest, HttpResponse


class Tiles:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene

    def topo(self, path: str, _: HttpRequest) -> HttpResponse:
        if not re.fullmatch(r"/(\d+)/(\d+)/(\d+)", path):
            return HttpResponse(404, b"Not Found")
        encoded = io.BytesIO()
        Image.new("RGB", (256, 256), (233, 235, 224)).save(encoded, "JPEG")
        return HttpResponse(200, encoded.getvalue(), {"Content-Type": "image/jpeg"})

    imagery = topo
