"""Names on the base map. They are laid out once for a whole zoom level, so none is cut in two."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import floor
from typing import NamedTuple

import numpy as np
import shapely
from font_source_sans_pro import font_files_ttf
from PIL import Image, ImageDraw, ImageFont

from infra.local.scenes.basemap.elevation import Elevation
from infra.local.scenes.basemap.frame import SIZE, Frame, to_world
from infra.local.scenes.basemap.shading import Color
from layers_store.features import Floats

_HALO = (244, 245, 236)
_ON_TRAIL_DEGREES = 0.008
_LAKE_PIXELS = 110  # the least area that is worth a name


@dataclass(frozen=True)
class _Look:
    font: str
    size: int
    ink: Color
    corners: int  # of its symbol
    from_zoom: int
    room_pixels: int  # kept clear around it


_TOWN = _Look("SourceSansProSemibold", 13, (58, 62, 66), 12, from_zoom=7, room_pixels=16)
_TRAIL_PASS = _Look("SourceSansProIt", 12, (78, 70, 60), 4, from_zoom=10, room_pixels=42)
_LAKE = _Look("SourceSansProIt", 11, (48, 104, 152), 0, from_zoom=9, room_pixels=14)
_SUMMIT = _Look("SourceSansPro", 11, (98, 80, 58), 3, from_zoom=9, room_pixels=58)


class _Name(NamedTuple):
    text: str
    look: _Look
    world: Floats
    area: float = 1  # in world units; only a lake can be too small


class Names:
    def __init__(
        self,
        places: Sequence[Mapping[str, str]],
        lakes: Iterable[tuple[str, shapely.Polygon]],
        trail_lonlat: Floats,
        elevation: Elevation,
    ) -> None:
        ranked: list[tuple[tuple[int, float], _Name]] = []
        near = {
            (w + x, n + y) for w, n in elevation.squares for x in (-1, 0, 1) for y in (-1, 0, 1)
        }
        for place in places:
            if place["kind"] not in ("town", "pass", "summit"):
                continue
            name, at = place["name"], (float(place["longitude"]), float(place["latitude"]))
            metres = elevation.metres_at(*at)
            # The file has no populations or prominences. Short names, low passes and high peaks
            # tend to be the well-known ones.
            if place["kind"] == "town" and (floor(at[0]), floor(at[1]) + 1) in near:
                ranked.append(((0, len(name)), _Name(name, _TOWN, to_world(at))))
            elif metres and place["kind"] == "summit":
                ranked.append(((3, -metres), _Name(name, _SUMMIT, to_world(at))))
            elif metres and (abs(trail_lonlat - at).max(1) < _ON_TRAIL_DEGREES).any():
                ranked.append(((1, metres), _Name(name, _TRAIL_PASS, to_world(at))))
        for name, lake in lakes:
            ranked.append(((2, -lake.area), _Name(name, _LAKE, _east_shore(lake), lake.area)))
        self._names = [name for _, name in sorted(ranked, key=lambda entry: entry[0])]
        self._trail = to_world(trail_lonlat)
        self._layout = cache(self._lay_out)

    def draw(self, tile: Image.Image, frame: Frame) -> None:
        names, boxes = self._layout(frame.world_pixels, frame.zoom)
        seen = (boxes[:, :2] < frame.corner + SIZE) & (boxes[:, 2:] > frame.corner)
        pen = ImageDraw.Draw(tile)
        for index in np.flatnonzero(seen.all(1)):
            text, look, world, _ = names[index]
            x, y = (np.rint(world * frame.world_pixels) - frame.corner).astype(int).tolist()
            if look.corners:
                tile.paste(look.ink, (x - 4, y - 4), _symbol(look.corners))
            font = _font(look)
            pen.text((x + 6, y), text, look.ink, font, "lm", stroke_width=1.4, stroke_fill=_HALO)

    def _lay_out(self, world_pixels: int, zoom: int) -> tuple[list[_Name], Floats]:
        placed: list[_Name] = []
        boxes, trail = np.empty((len(self._names), 4)), self._trail * world_pixels
        for name in self._names:
            if zoom < name.look.from_zoom or name.area * world_pixels**2 < _LAKE_PIXELS:
                continue
            x, y = name.world * world_pixels
            box = np.array([x - 6, y - 11, x + 14 + len(name.text) * name.look.size * 0.6, y + 11])
            taken, room = boxes[: len(placed)], name.look.room_pixels
            if ((taken[:, :2] < box[2:] + room) & (taken[:, 2:] > box[:2] - room)).all(1).any():
                continue
            # The trail will be drawn on top, and would strike a peak's name through.
            if name.look is not _SUMMIT or not ((trail > box[:2]) & (trail < box[2:])).all(1).any():
                boxes[len(placed)] = box
                placed.append(name)
        return placed, boxes[: len(placed)]


def _east_shore(lake: shapely.Polygon) -> Floats:
    _, north, _, south = lake.bounds
    points = shapely.get_coordinates(lake.exterior.segmentize((south - north) / 8 or 1))
    level = points[abs(points[:, 1] - (north + south) / 2) <= (south - north) / 8]
    return np.asarray(level[level[:, 0].argmax()])


@cache
def _font(look: _Look) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_files_ttf[look.font], look.size)


@cache
def _symbol(corners: int) -> Image.Image:
    mask = Image.new("L", (32, 32))
    radius = {3: 15, 4: 11}.get(corners, 10)
    ImageDraw.Draw(mask).regular_polygon((16, 17, radius), corners, 45 * (corners == 4), fill=255)
    return mask.reduce(4)
