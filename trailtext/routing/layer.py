"""The ways out as a layer, with arrows that show which way to walk."""

import numpy as np

from layers_store.features import Features, Floats
from layers_store.store import LayerStore
from trailtext.domain.extent import Bounds
from trailtext.domain.units import MILES_PER_DEGREE
from trailtext.geo.shapes import miles_along
from trailtext.locate.area import Area
from trailtext.maps.layer_types import WAY_OUT, DrawnWay, queue_layer
from trailtext.routing.report import Routed
from trailtext.routing.tiles import CREDIT
from trailtext.tools.call import Context
from trailtext.tools.layers import Queued
from trailtext.tools.ways_out import Exit

ARROW_ZOOMS = range(6, 16)  # there is a set for each, and the style draws the one that fits
ARROW_PX = 15  # at that zoom, and twice as many just below the next
EQUATOR_PX = 512  # at zoom 0
ARROWS_APART = 4  # in their own lengths
MAX_ARROWS = 100  # in a set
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
    arrows = [(zoom, arrow) for zoom in ARROW_ZOOMS for arrow in _arrows(lonlat, zoom)]
    miles = round(row.walk_miles, 1)  # as the reply rounds it
    line = DrawnWay(role="way", first=is_first, name=row.name, walkMiles=miles)
    return Features.concatenate(
        Features.lines([lonlat], [line]),
        Features.lines(
            [arrow for _, arrow in arrows],
            [DrawnWay(role="arrow", first=is_first, zoom=zoom) for zoom, _ in arrows],
        ),
        Features.points(lonlat[-1], [line | {"role": "exit"}]),
    )


def _arrows(lonlat: Floats, zoom: int) -> list[Floats]:
    per_degree = MILES_PER_DEGREE * np.array([np.cos(np.radians(lonlat[0, 1])), 1])
    size_miles = ARROW_PX * 360 * per_degree[0] / (EQUATOR_PX * 2**zoom)
    along = miles_along(lonlat)
    tips = np.arange(
        size_miles * ARROWS_APART / 2, along[-1] - size_miles, size_miles * ARROWS_APART
    )
    if len(tips) > MAX_ARROWS:
        return []

    def at(miles: Floats) -> Floats:
        return np.stack([np.interp(miles, along, axis) for axis in lonlat.T], 1)

    ahead = (at(tips + size_miles / 2) - at(tips - size_miles)) * per_degree
    ahead *= size_miles / 2 / np.maximum(np.hypot(*ahead.T), 1e-9)[:, None]
    aside = ahead[:, ::-1] * (1, -1)
    wings = np.stack([aside - ahead, np.zeros_like(ahead), -aside - ahead], 1)
    return list(at(tips)[:, None] + wings / per_degree)
