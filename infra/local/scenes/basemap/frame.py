"""Where a tile is, in Web Mercator pixels and in degrees."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from layers_store.features import Floats

SIZE = 256
EQUATOR_METRES = 40_075_017


def to_world(lonlat: ArrayLike) -> Floats:
    """East and south from the map's corner, where the whole world is 1 across."""
    degrees = np.asarray(lonlat, float)
    mercator = np.arcsinh(np.tan(np.radians(degrees[..., 1])))
    return np.stack([degrees[..., 0] / 360 + 0.5, 0.5 - mercator / (2 * np.pi)], -1)


@dataclass(frozen=True)
class Frame:
    zoom: int
    row: int
    column: int

    @property
    def world_pixels(self) -> int:
        return SIZE << self.zoom

    @property
    def corner(self) -> Floats:
        return np.array([self.column * SIZE, self.row * SIZE], float)

    def axes(self) -> tuple[Floats, Floats]:
        """The longitudes and latitudes of pixel centres, with a pixel to spare on every side."""
        x, y = (self.corner[:, None] + np.arange(-1, SIZE + 1) + 0.5) / self.world_pixels
        return (x - 0.5) * 360, np.degrees(np.arctan(np.sinh((0.5 - y) * 2 * np.pi)))

    def metres_per_pixel(self, latitudes: Floats) -> Floats:
        return np.asarray(EQUATOR_METRES * np.cos(np.radians(latitudes)) / self.world_pixels)
