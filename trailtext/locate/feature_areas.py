"""A fire by its name, or a layer by its id, as a place."""

import re
from dataclasses import replace

import shapely
from shapely.geometry.base import BaseGeometry

from layers_store.features import Features
from layers_store.packing import unpack
from layers_store.store import GeometryGone, LayerStore
from trailtext.domain.extent import Point
from trailtext.domain.gaps import FIRE_LISTS
from trailtext.errors import Ambiguous, Empty, NotFound, Unavailable
from trailtext.geo.shapes import as_point, as_shapes, box, rough_miles, spot
from trailtext.geo.states import state_at
from trailtext.locate.area import Area
from trailtext.locate.whereabouts import Whereabouts
from trailtext.sources.catalogue import providing
from trailtext.sources.served import served
from trailtext.sources.snapshots import Snapshot
from trailtext.sources.sources import Sources
from trailtext.text.names import bare_fire_name, fold
from trailtext.wording import notes

MAX_CHOICES = 8
_FIRE = re.compile(r"(?:the )?(?P<name>.+?)(?: (?:wild)?fire|(?<= complex))")


def is_fire_name(text: str) -> bool:
    return _FIRE.fullmatch(fold(text)) is not None


def fire_area(
    sources: Sources, whereabouts: Whereabouts, text: str, state: str | None, at: Point | None
) -> Area:
    """`at` picks among namesakes: it is how a choice comes back."""
    fires = _fires_named(sources, text)
    middles = [middle_of(fire.shape) for fire in fires]
    rows = [(fire, point, state_at(point)) for fire, point in zip(fires, middles, strict=True)]
    rows = [row for row in rows if state in (None, row[2])]
    if at:
        rows = [row for row in rows if rough_miles(spot(at), row[0].shape) < 0.5]
    if not rows:
        raise NotFound(notes.NO_SUCH_FIRE)
    if len(rows) == 1:
        return rows[0][0]
    if settled := whereabouts.settle([fire.shape for fire, _, _ in rows]):
        fire, point, where = rows[settled.choice]
        if where:
            note = notes.ASSUMING_FIRE(fire=fire.name, state=where, reason=settled.reason)
        else:
            place = f"{fire.name} ({_roughly(point)})"
            note = notes.ASSUMING_BECAUSE(place=place, reason=settled.reason)
        return fire.assuming(note)
    rows = rows[:MAX_CHOICES]
    options = [
        f"{where} ({_roughly(point)})" if where else _roughly(point) for _, point, where in rows
    ]
    choices = [f"{fire.name} ({point})" for fire, point, _ in rows]
    raise Ambiguous(notes.WHICH(name=rows[0][0].name, options=notes.either(options[:5])), choices)


def layer_area(store: LayerStore, layer_id: str) -> Area:
    """What the layer draws or, if that is nothing, the place that it was asked about."""
    gone = NotFound(f"There is no layer {layer_id}. Retrieve it again, or name the place.")
    layer = store.layer(layer_id)
    if layer is None:
        raise gone
    try:
        features = unpack(store.packed_geometry(layer))
    except GeometryGone:
        raise gone from None
    roles = [row.get("role") for row in features.properties]
    drawn = [at for at, role in enumerate(roles) if role not in ("mile", "context")]
    if drawn:
        is_trail = layer.type == "trail" and layer.title
        return _area(layer.title if is_trail else layer_id, _shape(features.take(drawn)))
    if not layer.subject:
        raise Empty(f"Layer {layer_id} holds no place. Name the place.")
    note = notes.EMPTY_LAYER(layer=layer_id)
    return _area(layer.title or layer_id, box(layer.subject)).assuming(note)


def middle_of(shape: BaseGeometry) -> Point:
    """A point that is on the shape, as its centroid need not be."""
    middle = shape.centroid if shape.intersects(shape.centroid) else shape.representative_point()
    return as_point(middle)


def _roughly(point: Point) -> str:
    """Abroad there is no state, and this alone tells namesakes apart."""
    return f"{point.latitude:.1f} {point.longitude:.1f}"


def _fires_named(sources: Sources, text: str) -> list[Area]:
    """Each by its outline, although only its report may give that name."""
    read = sources.snapshots.read_each(providing(*FIRE_LISTS))
    lists = [one.features for one in read.values() if isinstance(one, Snapshot)]
    rows = [(features, *each) for features in lists for each in enumerate(features.properties)]
    wanted, fires, seen = bare_fire_name(text), list[Area](), set[str]()
    for features, at, row in rows:
        if bare_fire_name(row["name"]) != wanted or not seen.isdisjoint(row["ids"]):
            continue
        seen.update(ids := set(row["ids"]))
        same = (each for each in rows if not ids.isdisjoint(each[2]["ids"]))
        best, index, _ = next(same, (features, at, row))
        name = row["name"] if is_fire_name(row["name"]) else f"{row['name']} Fire"
        shape = shapely.make_valid(_shape(best.take([index])), method="structure")
        is_one_side = "number" in row or not ids  # of a fire that is listed already
        if not (is_one_side and any(rough_miles(shape, fire.shape) < 1 for fire in fires)):
            fires.append(replace(_area(name, shape), given_by="fire"))
    down = {feed: why for feed, why in read.items() if isinstance(why, Unavailable)}
    if down and not fires:
        if "us" in served().regions and all(feed.region == "canada" for feed in down):
            raise NotFound(notes.NO_SUCH_FIRE_IN_THE_US)
        raise next(iter(down.values()))
    return fires


def _shape(features: Features) -> BaseGeometry:
    """Features may overlap, so they stay apart in a collection."""
    each = as_shapes(features)
    return each[0] if len(each) == 1 else shapely.GeometryCollection(each)


def _area(name: str, shape: BaseGeometry) -> Area:
    if isinstance(shape, shapely.Point):
        return Area.at(name, as_point(shape))
    return Area.over(name, shape)
