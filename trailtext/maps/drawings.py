"""What is drawn in one view, from the bottom up: the layers, what they imply, and the marks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

import numpy as np

from layers_store.features import Features, Floats
from layers_store.layer import Layer, StyleLayer
from trailtext.maps import descriptors
from trailtext.maps.arrows import arrow_drawings
from trailtext.maps.footprints import footprint_drawings
from trailtext.maps.framing import Loaded
from trailtext.maps.growth import growth_drawings
from trailtext.maps.layer_types import HEATMAP, HOTSPOTS, TRAIL, WAY_OUT, WILDFIRES
from trailtext.maps.plane import Plane
from trailtext.render.drawing import Drawing
from trailtext.render.inset import INSET_PX
from trailtext.render.style import Style, parse_descriptor
from trailtext.render.view import SIZE_PX, View

SMALLEST_FRAME_PX = 30  # so that it shows around the hiker's mark
_INSET_LOOKS = {TRAIL.name: descriptors.INSET_TRAIL, HOTSPOTS.name: descriptors.INSET_HOTSPOTS}
_INSET_NAMES = {WILDFIRES.name: descriptors.INSET_FIRES, WAY_OUT.name: descriptors.INSET_EXITS}

Drawn = tuple[Layer, Drawing]


def stacked(drawn: Sequence[Drawn], now: datetime, on_imagery: bool = False) -> Iterator[Drawing]:
    """Heat that lies over fires has their edges drawn again, so that it cannot hide them."""
    fires: list[Drawing] = []
    for layer, drawing in drawn:
        yield from footprint_drawings(layer, drawing)
        if on_imagery and layer.type == WILDFIRES.name:
            yield drawing.restyled(parse_descriptor(descriptors.FIRE_CASING))
        yield drawing
        yield from growth_drawings(layer, drawing, now)
        yield from arrow_drawings(layer, drawing)
        if layer.type == WILDFIRES.name:
            fires.append(drawing)
        elif layer.type in (HOTSPOTS.name, HEATMAP.name) and drawing.shapes.visible.any():
            yield from (one.restyled(_edges(one.styles)) for one in fires)


def in_an_inset(layers: Sequence[Loaded], view: View) -> list[Drawn]:
    """Only what reaches the inset, with finer marks and shorter labels."""
    plane, half = Plane(view.center), INSET_PX / 2 * view.units_per_px
    drawn = []
    for layer, features in layers:
        low, high = plane.place(features.boxes[:, :2]), plane.place(features.boxes[:, 2:])
        near = features.take(np.flatnonzero(((high >= -half) & (low <= half)).all(1)))
        look = [one for one in layer.descriptor if one["type"] not in ("symbol", "raster")]
        look = _INSET_LOOKS.get(layer.type, look) + _INSET_NAMES.get(layer.type, [])
        if len(near):
            drawn.append((layer, Drawing(parse_descriptor(look), near, view)))
    return drawn


def frame_of(framed: View, view: View) -> Drawing:
    """The edge of one view, as another sees it."""
    half_px = max(SIZE_PX * framed.units_per_px / view.units_per_px, SMALLEST_FRAME_PX) / 2
    square: Floats = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]) * half_px
    edge: Features = Features.polygons(
        [view.lonlat_at(view.pixel_of(framed.center) + square)], [{}]
    )
    return drawing_of(descriptors.FRAME, edge, view)


def drawing_of(descriptor: Sequence[StyleLayer], features: Features, view: View) -> Drawing:
    return Drawing(parse_descriptor(descriptor), features, view)


def _edges(styles: Sequence[Style]) -> list[Style]:
    """With the markers of the fires that are too small to have any."""
    return [replace(one, legend=()) for one in styles if one.type in ("line", "circle")]
