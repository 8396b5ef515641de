"""The ground that a satellite's pixel covered. In a close view, a dot would claim too much."""

import numpy as np
import shapely

from layers_store.layer import Layer
from trailtext.geo.shapes import as_features
from trailtext.maps import descriptors
from trailtext.maps.layer_types import HOTSPOTS
from trailtext.render.drawing import Drawing
from trailtext.render.style import parse_descriptor

SMALLEST_RADIUS_PX = 28  # a smaller one would be lost beside the hotspot's own ring
_TURNS = np.linspace(0, 2 * np.pi, 49)
_CIRCLE = np.stack([np.cos(_TURNS), np.sin(_TURNS)], 1).round(9)


def footprint_drawings(layer: Layer, hotspots: Drawing) -> list[Drawing]:
    """One, to go under the hotspots, or none. Only heat that no outline explains has a size."""
    if layer.type != HOTSPOTS.name:
        return []
    view, rows, shapes = hotspots.view, hotspots.features.properties, hotspots.shapes
    circles = [
        shapely.Polygon(view.lonlat_at(center + radius_px * _CIRCLE))
        for center, at in zip(shapes.centers, shapes.feature.tolist(), strict=True)
        if (radius_px := rows[at].get("pixelMiles", 0) / 2 / view.miles_per_px)
        >= SMALLEST_RADIUS_PX
    ]
    if not circles:
        return []
    ground = as_features(shapely.union_all(circles))  # piled up, they would hide the map
    return [Drawing(parse_descriptor(descriptors.FOOTPRINTS), ground, view)]
