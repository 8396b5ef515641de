"""Which way to walk, and which way the hiker is walking. Laid out in pixels, to suit any view."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from layers_store.features import Features, Floats
from layers_store.layer import Layer
from trailtext.domain.direction import Direction
from trailtext.domain.place import OWN_ROUTE
from trailtext.maps import descriptors
from trailtext.maps.framing import Loaded, way_out_of
from trailtext.maps.layer_types import TRAIL, WAY_OUT
from trailtext.maps.plane import Plane
from trailtext.render.drawing import Drawing
from trailtext.render.shapes import on_picture
from trailtext.render.style import parse_descriptor
from trailtext.render.view import View
from trailtext.tools.call import Hiker
from trailtext.trails.catalogue import LONG_TRAILS
from trailtext.trails.directions import direction_on, sign_of

ARROW_PX = 22
APART_PX = 110
MAX_ARROWS = 60  # on one line
ON_THE_TRAIL_MILES = 0.5
HEADING_AHEAD_PX = 45  # it points at the trail this far on, and so ignores the switchbacks
_POINTER = np.array([(15, -17), (48, 0), (15, 17), (22, 0), (15, -17)])  # ahead and aside, in px


class Heading(NamedTuple):
    direction: Direction
    pointer: Drawing


def arrow_drawings(layer: Layer, drawing: Drawing) -> list[Drawing]:
    """One, along a way out or the hiker's own route, or none."""
    if layer.type not in (WAY_OUT.name, TRAIL.name):
        return []
    shapes, rows = drawing.shapes, drawing.features.properties
    arrows = [
        arrow
        for ring, row in enumerate(rows[at] for at in shapes.feature.tolist())
        if row.get("role") == "way" or (row.get("role"), row.get("name")) == ("trail", OWN_ROUTE)
        for arrow in _arrows_along(shapes.ring(ring))
    ]
    if not arrows:
        return []
    look = descriptors.WAY_ARROWS if layer.type == WAY_OUT.name else descriptors.ROUTE_ARROWS
    lines: Features = Features.lines([*map(drawing.view.lonlat_at, arrows)], [{} for _ in arrows])
    return [Drawing(parse_descriptor(look), lines, drawing.view)]


def heading_of(hiker: Hiker, layers: Sequence[Loaded], view: View) -> Heading | None:
    """Only if they have said which way they walk, and stand on that trail.

    A way out may lead back, and two arrows must not disagree.
    """
    if not (hiker.position and view.shows(hiker.position)) or way_out_of(layers):
        return None
    plane = Plane(hiker.position)
    for name, line in _long_trails(layers):
        direction = direction_on(name, hiker.direction)
        if not direction or hiker.trail not in (None, name):
            continue
        points = plane.place(line.xy)[:: sign_of(name, direction)]
        gaps = np.hypot(*points.T)
        ahead = points[gaps.argmin() :] - points[gaps.argmin()]
        beyond = np.flatnonzero(np.hypot(*ahead.T) >= HEADING_AHEAD_PX * view.units_per_px)
        toward = ahead[beyond[0] if len(beyond) else -1]
        if gaps.min() <= plane.units(ON_THE_TRAIL_MILES) and toward.any():
            x, y = toward / np.hypot(*toward)
            corners = view.pixel_of(hiker.position) + _POINTER @ np.array([(x, y), (-y, x)])
            shape: Features = Features.polygons([view.lonlat_at(corners)], [{}])
            return Heading(direction, Drawing(parse_descriptor(descriptors.HEADING), shape, view))
    return None


def _long_trails(layers: Sequence[Loaded]) -> Iterator[tuple[str, Features]]:
    """Their lines run toward higher miles. A trail without miles has no order, and no ticks."""
    for layer, features in layers:
        rows = features.properties if layer.type == TRAIL.name else []
        if any(row.get("role") == "mile" for row in rows):
            for at, row in enumerate(rows):
                if row.get("role") == "trail" and row.get("name") in LONG_TRAILS:
                    yield row["name"], features.take([at])


def _arrows_along(line: Floats) -> list[Floats]:
    along = np.append(0, np.hypot(*np.diff(line, axis=0).T).cumsum())
    if along[-1] < 2 * ARROW_PX:
        return []

    def at(px: Floats) -> Floats:
        return np.stack([np.interp(px, along, axis) for axis in line.T], 1)

    count = min(max(round(along[-1] / APART_PX), 1), MAX_ARROWS)
    marks = (np.arange(count) + 0.5) * along[-1] / count
    ahead = at(marks + ARROW_PX / 2) - at(marks - ARROW_PX)
    lengths = np.hypot(*ahead.T)
    kept = (lengths > ARROW_PX / 2) & on_picture(at(marks))  # a hairpin points nowhere
    ahead = ahead[kept] * (ARROW_PX / 2 / lengths[kept, None])
    aside = ahead[:, ::-1] * (1, -1)
    wings = np.stack([aside - ahead, np.zeros_like(ahead), -aside - ahead], 1)
    return list(at(marks[kept])[:, None] + wings)
