"""The ground that fires have lately gained.

It travels packed in a property of its fire, so that a layer has one feature for each fire, to
count, rank and frame. Only a map opens it.
"""

from datetime import UTC, datetime

import numpy as np

from layers_store.features import Features
from layers_store.layer import Layer
from layers_store.packing import unpack_text
from trailtext.maps import descriptors
from trailtext.maps.layer_types import WILDFIRES
from trailtext.render.drawing import Drawing
from trailtext.render.style import parse_descriptor
from trailtext.wording.ages import age_in_words


def growth_drawings(layer: Layer, fires: Drawing, now: datetime) -> list[Drawing]:
    """One, to go straight over the fires, or none. A fire that is only a marker shows no growth."""
    if layer.type != WILDFIRES.name:
        return []
    rows, shapes = fires.features.properties, fires.shapes
    outlined = np.flatnonzero(shapes.visible & (shapes.sizes_px >= descriptors.SMALLEST_OUTLINE_PX))
    grown = [rows[at]["growth"] for at in outlined.tolist() if "growth" in rows[at]]
    if not grown:
        return []
    since = datetime.fromtimestamp(min(one["since"] for one in grown), UTC)
    styles = parse_descriptor(
        descriptors.growth(f"Mapped growth, last {age_in_words(now - since)}")
    )
    ground = Features.concatenate(*(unpack_text(one["newGround"]) for one in grown))
    return [Drawing(styles, ground, fires.view)]
