"""Reading a feed's geometry one record at a time, so that a bad record costs only itself."""

from collections.abc import Sequence
from typing import Any

from layers_store.features import Features, P
from layers_store.geojson import InvalidGeometry, from_geojson


def shape_of(geometry: Any, properties: P) -> Features[P] | None:
    """None if the GeoJSON geometry is missing or unreadable."""
    try:
        return from_geojson([{"geometry": geometry, "properties": properties}]) or None
    except InvalidGeometry:
        return None


def gathered(shapes: Sequence[Features[P]]) -> Features[P]:
    if len(shapes) == 1:  # as one feed's snapshot is, which is too large to copy
        return shapes[0]
    return Features.concatenate(Features.points([], []), *shapes)
