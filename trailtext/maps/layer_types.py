"""The kinds of layer, and the one way to queue one."""

from dataclasses import dataclass
from datetime import datetime
from typing import Generic, Literal, NotRequired

import numpy as np
from typing_extensions import TypedDict

from layers_store.features import Features, P
from layers_store.layer import Layer, StyleLayer
from layers_store.packing import pack, unpack
from layers_store.store import LayerStore
from trailtext.domain.extent import Bounds
from trailtext.domain.hazards import EvacuationLevel, Stage
from trailtext.errors import Invalid
from trailtext.geo.trail import Trail
from trailtext.maps import descriptors
from trailtext.sources.properties import Confidence, Density, FireKind
from trailtext.tools.call import Context

MAX_VERTICES = 5_000_000  # on one map
_TICK_SPACINGS_MILES = (500, 100, 50, 10, 5, 1)


class DrawnGrowth(TypedDict):
    since: int
    newGround: str  # packed


class DrawnFire(TypedDict):
    name: str
    acres: float | None
    percentContained: float | None
    kind: FireKind
    distanceMiles: float
    mappedAt: NotRequired[str]  # of its outline, in ISO 8601
    stage: NotRequired[Stage]
    estimatedOutline: NotRequired[bool]
    hectares: NotRequired[float | None]  # for the label, if the hiker reads metric units
    growth: NotRequired[DrawnGrowth]  # see `maps.growth`


class DrawnHotspot(TypedDict):
    ageHours: float
    frpMw: float | None
    confidence: Confidence
    name: NotRequired[str]  # a label, on one of each cluster that no outline explains
    pixelMiles: NotRequired[float]  # on all such heat: how long the ground under its pixel was


class DrawnClosure(TypedDict):
    name: str
    evacuation: NotRequired[EvacuationLevel]


class DrawnSmoke(TypedDict):
    density: Density


TrailRole = Literal["trail", "context", "closed", "burning", "mile"]


class DrawnTrail(TypedDict):
    role: TrailRole
    name: NotRequired[str]  # of a line
    mile: NotRequired[float]  # these two of a tick
    every: NotRequired[int]


class DrawnWay(TypedDict):
    role: Literal["way", "exit"]
    first: bool  # of the ways out
    name: NotRequired[str]  # these two are the exit's
    walkMiles: NotRequired[float]


@dataclass(frozen=True)
class LayerType(Generic[P]):
    """`P` is the schema of its features' properties, which descriptors and code read by key."""

    name: str  # lower-case letters; its layers' ids start with it
    noun: str  # what a hiker calls its features
    descriptor: list[StyleLayer]
    frames_nearest: int = 0  # how many of the nearest features a fitted view reaches for


WILDFIRES = LayerType[DrawnFire]("wildfires", "fires", descriptors.WILDFIRES, frames_nearest=5)
TRAIL = LayerType[DrawnTrail]("trail", "trail", descriptors.TRAIL)
HOTSPOTS = LayerType[DrawnHotspot]("hotspots", "hotspots", descriptors.HOTSPOTS, frames_nearest=25)
HEATMAP = LayerType[DrawnHotspot]("heatmap", "hotspots", descriptors.HEATMAP, frames_nearest=25)
CLOSURES = LayerType[DrawnClosure]("closures", "closures", descriptors.CLOSURES, frames_nearest=2)
SMOKE = LayerType[DrawnSmoke]("smoke", "smoke", descriptors.SMOKE)
WAY_OUT = LayerType[DrawnWay]("wayout", "way out", descriptors.WAY_OUT)
SATELLITE = LayerType("satellite", "imagery", descriptors.SATELLITE)
COMPUTED = LayerType("computed", "results", descriptors.COMPUTED)


def queue_layer(
    store: LayerStore,
    context: Context,
    layer_type: LayerType[P],
    features: Features[P],
    *,
    subject: Bounds | None,
    as_of: datetime | None,
    credit: str,
    title: str = "",
    note: str = "",
    radius_miles: float | None = None,
) -> Layer:
    """`features` come nearest first. `title` names the `subject`; `note` is printed on the map.

    Give the `radius_miles` that was searched, so that a wider view can say where knowledge ends.
    """
    refuse_if_too_large(len(features.xy))
    layer = Layer(
        type=layer_type.name,
        number=context.layer_number,
        descriptor=layer_type.descriptor,
        feature_count=len(features),
        vertex_count=len(features.xy),
        noun=layer_type.noun,
        frames_nearest=layer_type.frames_nearest,
        subject=subject,
        title=title,
        radius_miles=radius_miles,
        note=note,
        as_of=as_of,
        queued_at=store.table.clock(),
        credit=credit,
    )
    return store.enqueue(context.attempt_id, layer, pack(features))


def plain_features(layer: Layer | None, packed: bytes) -> Features:
    """For a reader of a layer's rows, to whom a fire's packed growth is noise."""
    features = unpack(packed)
    for row in features.properties if layer and layer.type == WILDFIRES.name else ():
        row.pop("growth", None)
    return features


def refuse_if_too_large(vertex_count: int) -> None:
    if vertex_count > MAX_VERTICES:
        raise Invalid(
            f"Too much to draw: {vertex_count:,} vertices, and a map holds {MAX_VERTICES:,}. "
            "Use a smaller radius or fewer layers."
        )


def mile_ticks(trail: Trail) -> Features[DrawnTrail]:
    """Both ends, then each whole mile. `every` lets a wide view keep only the round ones."""
    first, last = trail.first_mile, trail.last_mile
    ticks = dict.fromkeys((first, last), _TICK_SPACINGS_MILES[0])
    for mile in range(int(first + 1.5), int(last + 0.5)):
        ticks[mile] = next(every for every in _TICK_SPACINGS_MILES if mile % every == 0)
    rows = [DrawnTrail(role="mile", mile=round(mile, 1), every=ticks[mile]) for mile in ticks]
    return Features.points(trail.lonlat_at(np.array(list(ticks), float)), rows)
