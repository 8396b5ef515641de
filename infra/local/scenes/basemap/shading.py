"""Heights into colours. The topo style is kept pale, for fires and a trail to stand out on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from infra.local.scenes.basemap.elevation import Grid
from infra.local.scenes.basemap.frame import Frame

Color = tuple[int, int, int]

FEET_PER_METRE = 3.28084
HIGHEST_METRES = 4500
# By zoom: feet between contours, and how many of those make an index line.
_CONTOURS = {10: (1000, 5), 11: (500, 5), 12: (200, 5), 13: (200, 5), 14: (100, 5)}
_CONTOUR_INK = (140, 108, 66)
_LIGHTS = ((315, 0.55), (265, 0.22), (10, 0.23))  # azimuth and share; one alone loses some ridges


@dataclass(frozen=True)
class Palette:
    name: str
    plain: Color
    water: Color
    shore: Color
    tints: tuple[tuple[int, Color], ...]  # by metres
    shadow: Color
    sunlight: float
    drawn_on: bool  # with contours and names

    @cached_property
    def tint_by_metre(self) -> Grid:
        metres, colors = zip(*self.tints, strict=True)
        bands = [np.interp(np.arange(HIGHEST_METRES), metres, band) for band in np.array(colors).T]
        return np.array(bands, np.float32)


TOPO = Palette(
    "topo",
    plain=(229, 233, 220),
    water=(170, 205, 228),
    shore=(104, 160, 200),
    tints=(
        (0, (222, 233, 208)),
        (500, (211, 227, 196)),
        (1100, (220, 230, 200)),
        (1500, (236, 235, 211)),
        (1900, (243, 238, 224)),
        (2300, (252, 251, 249)),
    ),
    shadow=(104, 119, 134),
    sunlight=0.62,
    drawn_on=True,
)
IMAGERY = Palette(
    "imagery",
    plain=(66, 82, 62),
    water=(30, 58, 78),
    shore=(44, 72, 84),
    tints=(
        (0, (88, 108, 70)),
        (500, (52, 80, 52)),
        (1300, (58, 82, 54)),
        (1650, (104, 114, 80)),
        (1950, (146, 140, 126)),
        (2400, (232, 235, 240)),
    ),
    shadow=(6, 14, 24),
    sunlight=0.12,
    drawn_on=False,
)


def blend(bands: Grid, color: Color, amount: Grid) -> None:
    """`bands` is red, green and blue planes, changed in place."""
    bands += (np.array(color, np.float32)[:, None, None] - bands) * amount


def shade(metres: Grid, frame: Frame, style: Palette) -> Grid:
    """`metres` has a pixel to spare on every side, so that slopes agree across tiles."""
    east = (metres[1:-1, 2:] - metres[1:-1, :-2]) / 2
    north = (metres[:-2, 1:-1] - metres[2:, 1:-1]) / 2
    metres = metres[1:-1, 1:-1]
    bands = style.tint_by_metre.take(metres.astype(np.int32), axis=1, mode="clip")

    # Averaging flattens slopes, so wider views exaggerate them.
    exaggeration = 1.2 ** min(max(12 - frame.zoom, 0), 6)
    scale = (exaggeration / frame.metres_per_pixel(frame.axes()[1][1:-1, None])).astype(np.float32)
    light = _light(east * scale, north * scale)
    blend(bands, style.shadow, np.clip(-light * 0.62, 0, 0.7))
    blend(bands, (255, 254, 244), np.clip(light * 1.7, 0, 1) * style.sunlight)

    if style.drawn_on and frame.zoom >= min(_CONTOURS):
        blend(bands, _CONTOUR_INK, _contours(metres, np.hypot(east, north), frame.zoom))
    blend(bands, style.water, np.clip(1.5 - metres, 0, 1) * (metres > -3))  # the sea
    return bands


def _light(east: Grid, north: Grid) -> Grid:
    """0 on level ground, below it in shade and above it in sun."""
    upright = 1 / np.sqrt(1 + east * east + north * north)
    toward = sum(share * np.exp(1j * np.radians(azimuth)) for azimuth, share in _LIGHTS)
    facing = -(east * float(toward.imag) + north * float(toward.real))
    return np.asarray((1 + 1.15 * facing) * upright - 1)


def _contours(metres: Grid, rise_per_pixel: Grid, zoom: int) -> Grid:
    """Ink by each pixel's distance from the nearest level, which gives smooth, even lines."""
    interval_feet, index_every = _CONTOURS[min(zoom, max(_CONTOURS))]
    levels = metres * (FEET_PER_METRE / interval_feet)
    nearest = np.rint(levels)
    apart_pixels = interval_feet / FEET_PER_METRE / np.maximum(rise_per_pixel, 1e-3)
    off_pixels = abs(levels - nearest) * apart_pixels
    ordinary = np.clip(0.95 - off_pixels, 0, 1) * np.clip(apart_pixels / 5 - 0.2, 0, 1) * 0.27
    index = np.clip(1.1 - off_pixels, 0, 1) * (0.42 if zoom >= 12 else 0.3)
    return np.asarray(np.where(nearest % index_every == 0, index, ordinary) * (nearest > 0))
