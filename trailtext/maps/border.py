"""Which part of a view is in the US, and which countries the rest is in."""

from functools import cache

import numpy as np
from PIL import Image, ImageDraw

from layers_store.features import WORLD_UNITS, Floats, project, unproject
from trailtext.domain.extent import Point
from trailtext.geo.countries import country_at
from trailtext.geo.states import outlines
from trailtext.render.view import SIZE_PX, View

SAMPLES = 9  # along each side, corners included
_FAR_PX = 1 << 24  # Pillow draws in 32 bits


def us_mask(view: View) -> Image.Image:
    """White in the US and its waters, and black elsewhere."""
    mask = Image.new("L", (SIZE_PX, SIZE_PX))
    for ring in _rings():
        pixels = (ring - view.center_units + WORLD_UNITS / 2) % WORLD_UNITS - WORLD_UNITS / 2
        pixels = pixels / view.units_per_px + SIZE_PX / 2
        is_torn = np.ptp(pixels[:, 0]) * view.units_per_px > WORLD_UNITS / 2  # round the back
        if not is_torn and (pixels.max(0) >= 0).all() and (pixels.min(0) <= SIZE_PX).all():
            ImageDraw.Draw(mask).polygon(pixels.clip(-_FAR_PX, _FAR_PX).ravel().tolist(), 255)
    return mask


def countries_outside(mask: Image.Image, view: View) -> set[str | None]:
    steps = np.linspace(0, SIZE_PX - 1, SAMPLES).astype(int).tolist()
    pixels = np.array([(x, y) for x in steps for y in steps if not mask.getpixel((x, y))])
    if not len(pixels):
        return set()
    units = (pixels - SIZE_PX / 2) * view.units_per_px + view.center_units
    return {
        country_at(Point(latitude=latitude, longitude=(longitude + 180) % 360 - 180))
        for longitude, latitude in unproject(units).tolist()
    }


@cache
def _rings() -> list[Floats]:
    rings = (np.array(ring.vertices) for ring in outlines().nation)
    turned = (np.column_stack([(ring[:, 0] + 180) % 360 - 180, ring[:, 1]]) for ring in rings)
    return [project(ring).astype(float) for ring in turned]
