"""Which tiles cover a view, and the base picture that they make."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from typing import Self

from PIL import Image

from layers_store.features import WORLD_UNITS
from trailtext.render.view import SIZE_PX, TILE_PX, View

PLAIN = (238, 236, 228)

Tile = tuple[int, int, int]  # z, x, y


def plain_base() -> Image.Image:
    return Image.new("RGB", (SIZE_PX, SIZE_PX), PLAIN)


@dataclass(frozen=True)
class Mosaic:
    zoom: int
    left: float  # the view's edges, in tiles
    top: float
    span: float

    @classmethod
    def covering(cls, view: View, max_zoom: int) -> Self:
        """Tiles are enlarged and never shrunk, so their lettering can be read on a phone."""
        zoom = min(math.floor(view.zoom), max_zoom)
        tile_units = WORLD_UNITS / 2**zoom
        span = SIZE_PX * view.units_per_px / tile_units
        x, y = view.center_units
        return cls(zoom, x / tile_units - span / 2, y / tile_units - span / 2, span)

    @property
    def tiles(self) -> list[Tile]:
        return list(dict.fromkeys(self._slots().values()))

    def tiles_under(self, mask: Image.Image) -> list[Tile]:
        """Those that show where the mask, which is the size of the view, is not black."""
        tile_px, under = SIZE_PX / self.span, []
        for (across, down), tile in self._slots().items():
            x, y = across / TILE_PX - self.left % 1, down / TILE_PX - self.top % 1
            edges = (x * tile_px, y * tile_px, (x + 1) * tile_px, (y + 1) * tile_px)
            if mask.crop(edges).getbbox():
                under.append(tile)
        return under

    def assemble(self, *layers: Mapping[Tile, Image.Image]) -> Image.Image:
        """The lowest layer comes first. A missing tile leaves plain ground."""
        columns, rows = self._range(self.left), self._range(self.top)
        whole = Image.new("RGB", (len(columns) * TILE_PX, len(rows) * TILE_PX), PLAIN)
        for images, (corner, tile) in product(layers, self._slots().items()):
            if image := images.get(tile):
                image = image if image.width == TILE_PX else image.resize((TILE_PX, TILE_PX))
                whole.paste(image, corner, image if image.mode == "RGBA" else None)
        left, top = (self.left - columns[0]) * TILE_PX, (self.top - rows[0]) * TILE_PX
        right = min(left + self.span * TILE_PX, whole.width)
        bottom = min(top + self.span * TILE_PX, whole.height)
        return whole.resize(
            (SIZE_PX, SIZE_PX), Image.Resampling.BICUBIC, (left, top, right, bottom)
        )

    def _slots(self) -> dict[tuple[int, int], Tile]:
        """Columns wrap round the world. Rows end at its edge."""
        count = 2**self.zoom
        columns, rows = enumerate(self._range(self.left)), enumerate(self._range(self.top))
        return {
            (across * TILE_PX, down * TILE_PX): (self.zoom, x % count, y)
            for (across, x), (down, y) in product(columns, rows)
            if 0 <= y < count
        }

    def _range(self, start: float) -> range:
        return range(math.floor(start), math.ceil(start + self.span))
