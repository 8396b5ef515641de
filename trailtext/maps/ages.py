"""How old each thing on a map is. Ages count from when it is drawn, which may be days later."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

import numpy as np

from layers_store.features import GeometryKind
from trailtext.maps import descriptors
from trailtext.maps.framing import Loaded
from trailtext.maps.layer_types import HOTSPOTS, WILDFIRES
from trailtext.render.drawing import Drawing
from trailtext.wording.ages import age_in_words

OLD_OUTLINE = timedelta(days=7)


def aged(one: Loaded, now: datetime) -> Loaded:
    """Each fire gets `outline`, the last line of its label. Hotspots grow older."""
    layer, features = one
    rows = features.properties
    if layer.type == WILDFIRES.name:
        are_outlines = (features.kinds == GeometryKind.POLYGON).tolist()
        rows = [
            row | (_dated(row, now) if is_outline else {"outline": "no outline yet"})
            for row, is_outline in zip(rows, are_outlines, strict=True)
        ]
        if any("isOld" in row for row in rows):
            look = descriptors.old_outlines(f"Outline over {OLD_OUTLINE.days} days old")
            layer = layer.model_copy(update={"descriptor": [*layer.descriptor, *look]})
    elif layer.type == HOTSPOTS.name:
        hours = (now - (layer.ages_from or now)) / timedelta(hours=1)
        rows = [row | {"ageHours": row.get("ageHours", 0) + hours} for row in rows]
    return Loaded(layer, replace(features, properties=rows))


def outline_ages(fires: Sequence[Drawing], now: datetime) -> str:
    """For the small print, since a crowded map has no room for every label."""
    ages = [
        _outline_age(one.features.properties[at], now)
        for one in fires
        for at in np.flatnonzero(one.shapes.visible & (one.features.kinds == GeometryKind.POLYGON))
    ]
    known = sorted(age for age in ages if age is not None)
    if len(known) < len(ages):
        return "Fire outlines may be much older."
    span = dict.fromkeys(str(age_in_words(age)) for age in known[:1] + known[-1:])
    return f"Fire outlines mapped {' to '.join(span)} ago." if ages else ""


def _dated(fire: dict[str, Any], now: datetime) -> dict[str, Any]:
    is_estimate = "estimatedOutline" in fire
    if (age := _outline_age(fire, now)) is None:
        return {"outline": "estimate, undated" if is_estimate else "outline undated"}
    words = f"{'estimated' if is_estimate else 'mapped'} {age_in_words(age)} ago"
    return {"outline": words, "isOld": True} if age > OLD_OUTLINE else {"outline": words}


def _outline_age(fire: dict[str, Any], now: datetime) -> timedelta | None:
    return now - datetime.fromisoformat(fire["mappedAt"]) if "mappedAt" in fire else None
