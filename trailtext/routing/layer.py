"""The ways out as a layer. Each line runs the way that it is walked."""

import numpy as np

from layers_store.features import Features, Floats
from layers_store.store import LayerStore
from trailtext.domain.extent import Bounds
from trailtext.locate.area import Area
from trailtext.maps.layer_types import WAY_OUT, DrawnWay, queue_layer
from trailtext.routing.report import Routed
from trailtext.routing.tiles import CREDIT
from trailtext.tools.call import Context
from trailtext.tools.layers import Queued
from trailtext.tools.ways_out import Exit

FRAMED_TIMES = 2  # the view holds the other ways too, if they are no longer than this


def queue_ways_out(store: LayerStore, context: Context, area: Area, routed: Routed) -> Queued:
    found = routed.result
    ways = [one.way for one in routed.escape.choice.exits] if routed.escape else []
    drawn = [
        _drawn(row, way.lonlat, is_first=way is ways[0])
        for row, way in zip(found.exits, ways, strict=True)
    ]
    framed = [way.lonlat for way in ways if way.miles <= FRAMED_TIMES * ways[0].miles]
    (west, south), (east, north) = (
        f(np.vstack([area.bounds.center.lonlat, *framed]), 0) for f in (np.min, np.max)
    )
    layer = queue_layer(
        store,
        context,
        WAY_OUT,
        Features.concatenate(Features.points([], []), *reversed(drawn)),
        subject=Bounds(west=west, south=south, east=east, north=north),
        as_of=None,
        credit=CREDIT if found.mapped_on or not area.trail else area.trail.credit,
        title=area.name,
        note=_note(routed),
    )
    return Queued(
        status="queued" if ways else "empty",
        layer_id=layer.id,
        feature_count=len(ways),
        message=found.message,
        gaps=found.gaps,
    )


def _note(routed: Routed) -> str:
    found = routed.result
    if not found.exits:
        return "No mapped way out"
    source = (
        f"trails of {found.mapped_on:%b} {found.mapped_on.day}, {found.mapped_on.year}"
        if found.mapped_on
        else "no side trails"
    )
    return f"Way out not checked on the ground ({source})"


def _drawn(row: Exit, lonlat: Floats, *, is_first: bool) -> Features[DrawnWay]:
    miles = round(row.walk_miles, 1)  # as the reply rounds it
    line = DrawnWay(role="way", first=is_first, name=row.name, walkMiles=miles)
    return Features.concatenate(
        Features.lines([lonlat], [line]),
        Features.points(lonlat[-1], [line | {"role": "exit"}]),
    )
