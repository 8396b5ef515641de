"""Paints one tile from a scene's terrain, water and places."""

import io
from functools import cached_property

import numpy as np
from PIL import Image

from infra.local.scenes.basemap.elevation import Elevation
from infra.local.scenes.basemap.frame import SIZE, Frame
from infra.local.scenes.basemap.names import Names
from infra.local.scenes.basemap.shading import Palette, blend, shade
from infra.local.scenes.basemap.water import Water
from infra.local.scenes.files import read_features, read_rows
from infra.local.scenes.scene import Scene

SHADED_FROM_ZOOM = 4


class Painter:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._elevation = Elevation(scene.terrain)

    def jpeg(self, frame: Frame, style: Palette) -> bytes:
        longitudes, latitudes = frame.axes()
        bands = np.tile(np.array(style.plain, np.float32)[:, None, None], (1, SIZE, SIZE))
        if frame.zoom >= SHADED_FROM_ZOOM:
            presence = self._elevation.presence(longitudes[1:-1], latitudes[1:-1])
            if presence.any():
                bands = shade(self._elevation.metres(longitudes, latitudes), frame, style)
                blend(bands, style.plain, 1 - presence)
        self._water.draw(bands, frame, style)
        tile = Image.merge(
            "RGB", [Image.fromarray(band) for band in (bands + 0.5).astype(np.uint8)]
        )
        if style.drawn_on and self._scene.terrain:
            self._names.draw(tile, frame)
        encoded = io.BytesIO()
        tile.save(encoded, "JPEG", quality=95, subsampling=0)
        return encoded.getvalue()

    @cached_property
    def _water(self) -> Water:
        return Water(read_features(self._scene.water) if self._scene.water else [])

    @cached_property
    def _names(self) -> Names:
        places, trail = self._scene.places, self._scene.trail
        markers = read_rows(trail.markers) if trail else []
        lonlat = np.array([(at["lon"], at["lat"]) for at in markers if at["lon"]], float)
        return Names(
            read_rows(places) if places else [],
            self._water.named_lakes(),
            lonlat.reshape(-1, 2),
            self._elevation,
        )
