"""The layers of hazards and of the trail.

A layer is queued even if it is empty, or its feed is down. The map then shows the place and says
what is missing, and cannot be taken for a map of a place with no fires.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, Generic

import shapely

from layers_store.features import Features, GeometryKind, P
from layers_store.store import LayerStore
from trailtext.domain.gaps import FIRE_LISTS, DataKind, Gap
from trailtext.domain.thresholds import GROWTH_IS_NEWS_FOR
from trailtext.domain.units import HECTARES_PER_ACRE
from trailtext.errors import Unavailable
from trailtext.geo.nearest import Contact, joined
from trailtext.geo.states import STATE_NAMES
from trailtext.geo.trail import Trail
from trailtext.hazards.fires import acres_of
from trailtext.hazards.readings import Readings
from trailtext.hazards.rows import one_of_each_cluster, rounded_miles
from trailtext.hazards.search import NOT_AN_ALL_CLEAR, outage
from trailtext.hazards.surroundings import Surroundings
from trailtext.locate.area import Area
from trailtext.maps import layer_types
from trailtext.maps.layer_types import (
    DrawnClosure,
    DrawnFire,
    DrawnHotspot,
    DrawnSmoke,
    DrawnTrail,
    LayerType,
    TrailRole,
    mile_ticks,
    queue_layer,
)
from trailtext.sources import osm_trails
from trailtext.sources.catalogue import providing
from trailtext.sources.long_trails import has_measured_miles, read_line_or_stand_in
from trailtext.sources.properties import ClosureProperties, FireProperties, HotspotProperties
from trailtext.sources.sources import Sources
from trailtext.tools.call import Context
from trailtext.tools.contract import Failure
from trailtext.tools.layers import Queued
from trailtext.trails.catalogue import LONG_TRAILS
from trailtext.wording.customs import is_metric

_ON_THE_TRAIL_MILES = 0.1
_CONTEXT_MILES = 150


@dataclass(frozen=True)
class HazardLayer(Generic[P]):
    type: LayerType[P]
    subject: str  # "fire", as in "No fire data"
    draws: Sequence[DataKind]  # the main one first
    features: Callable[[Readings], Features]
    properties: Callable[[Any, Contact, datetime], P]  # from those of one of the features
    if_none: str = ""
    if_unknown: str = NOT_AN_ALL_CLEAR
    labels_new_heat: bool = False
    also_draws: Sequence[DataKind] = ()  # which say nothing of where the others are covered


def _fire(row: FireProperties, contact: Contact, now: datetime) -> DrawnFire:
    drawn: DrawnFire = {
        "name": row["name"],
        "acres": acres_of(row),
        "percentContained": row.get("percentContained"),
        "kind": row["kind"],
        "distanceMiles": rounded_miles(contact.distance_miles),
    }
    if mapped_at := row.get("mappedAt"):
        drawn["mappedAt"] = f"{datetime.fromtimestamp(mapped_at, UTC):%Y-%m-%dT%H:%M:%SZ}"
    if stage := row.get("stage"):
        drawn["stage"] = stage
    if row.get("isEstimated"):
        drawn["estimatedOutline"] = True
    is_news = now.timestamp() - row.get("firstSeenAt", 0) <= GROWTH_IS_NEWS_FOR.total_seconds()
    if is_news and (change := row.get("change")) and change["newGround"]:
        drawn["growth"] = {"since": change["since"], "newGround": change["newGround"]}
    return drawn


def _hotspot(row: HotspotProperties, contact: Contact, now: datetime) -> DrawnHotspot:
    age_hours = max(now.timestamp() - row["seenAt"], 0) / 3600
    return {"ageHours": round(age_hours, 1), "frpMw": row["frpMw"], "confidence": row["confidence"]}


def _closure(row: ClosureProperties, contact: Contact, now: datetime) -> DrawnClosure:
    if level := row.get("evacuation"):
        return {"name": row["name"], "evacuation": level}
    return {"name": row["name"] + (" (operator's notice)" if "noticeSource" in row else "")}


WILDFIRES = HazardLayer(layer_types.WILDFIRES, "fire", FIRE_LISTS, Readings.fires, _fire)
HEATMAP = HazardLayer(
    layer_types.HEATMAP, "hotspot", [DataKind.HOTSPOTS], Readings.hotspots, _hotspot
)
HOTSPOTS = replace(HEATMAP, type=layer_types.HOTSPOTS, labels_new_heat=True)
CLOSURES = HazardLayer(
    layer_types.CLOSURES,
    "closure",
    [DataKind.CLOSURES],
    Readings.closures_and_alerts,
    _closure,
    if_none="That does not mean open.",
    if_unknown="That does not mean open.",
    also_draws=[DataKind.EVACUATIONS],
)
SMOKE = HazardLayer(
    layer_types.SMOKE,
    "smoke",
    [DataKind.SMOKE],
    Readings.smoke,
    lambda row, contact, now: DrawnSmoke(density=row["density"]),
    if_unknown="That does not mean clean air.",
)


def retrieve_hazard_layer(
    sources: Sources, store: LayerStore, context: Context, kind: HazardLayer, around: Surroundings
) -> Queued | Failure:
    feeds = around.feeds(*kind.draws, *kind.also_draws)
    outline_feeds = around.feeds(DataKind.PERIMETERS) if feeds and kind.labels_new_heat else []
    read = Readings.take(sources, [*feeds, *outline_feeds]).seen_from(around.states, around.reach)
    readings = read.only(feeds)
    every = kind.features(readings)
    contacts = around.contacts(every)
    found = every.take(
        [each.feature for each in contacts],
        [kind.properties(every.properties[each.feature], each, readings.now) for each in contacts],
    )
    if outline_feeds and DataKind.PERIMETERS not in read.unavailable:
        heat = every.take([each.feature for each in contacts])
        unexplained = read.match.beyond(heat, _outlines(around, read.fires()))
        for index in one_of_each_cluster(heat, unexplained):
            found.properties[index]["name"] = "Heat, no perimeter"
        for index in unexplained:
            found.properties[index]["pixelMiles"] = round(heat.properties[index]["pixelMiles"], 2)
    if kind is WILDFIRES and is_metric(context.hiker, [around.area.bounds.center]):
        for row in found.properties:
            row["hectares"] = row["acres"] and round(row["acres"] * HECTARES_PER_ACRE, 1)
    covered = around.covered(*kind.draws) if feeds else []
    blind = not found and (not covered or covered[0] in readings.unavailable)
    as_of = None if blind else _as_of(readings, [*kind.draws, *kind.also_draws])
    uncovered = around.not_covered(*kind.draws)
    note = _note(kind, around, readings, uncovered)
    layer = queue_layer(
        store,
        context,
        kind.type,
        found,
        subject=around.area.bounds,
        as_of=as_of,
        credit="" if blind else ", ".join(dict.fromkeys(feed.credit for feed in feeds)),
        title=around.area.name,
        note=f"No {kind.subject} data" if blind else note,
        radius_miles=around.radius_miles,
    )
    if blind:
        return _failure(kind, readings) if covered else _not_covered(kind, around)
    sentences = []
    if not found:
        sentences += [f"No {kind.type.noun} listed {around}.", note and f"{note}.", kind.if_none]
    elif not covered:
        sentences += [f"{note}.", kind.if_unknown]
    if any(gap.state == "stale" for gap in readings.gaps()):
        sentences.append("Feed is down; this is its last good copy.")
    sentences += [around.area.assumption or "", *readings.caveats(around.states_in_reach)]
    return Queued(
        status="queued" if found else "empty",
        layer_id=layer.id,
        feature_count=len(found),
        as_of=as_of,
        message=" ".join(filter(None, sentences)) or None,
        gaps=[*readings.gaps(), *uncovered],
    )


def retrieve_trail_layer(
    sources: Sources, store: LayerStore, context: Context, area: Area
) -> Queued:
    trail = area.trail
    if trail is None:
        return _trail_without_miles(store, context, area)
    around = Surroundings(area, _ON_THE_TRAIL_MILES)
    readings = Readings.take(
        sources, around.feeds(DataKind.PERIMETERS, DataKind.CLOSURES, DataKind.EVACUATIONS)
    )
    readings = readings.seen_from(around.states, around.reach)
    line = _lines([trail], "trail")
    is_measured = trail.name in LONG_TRAILS and has_measured_miles(LONG_TRAILS[trail.name])
    features = Features.concatenate(
        _lines(_continuations(sources, trail), "context"),
        line,
        _lines(_covered(trail, around.contacts(readings.closures())), "closed"),
        _lines(_covered(trail, around.contacts(readings.fires())), "burning"),
        mile_ticks(trail),
    )
    layer = queue_layer(
        store,
        context,
        layer_types.TRAIL,
        features,
        subject=area.bounds,
        as_of=None,
        credit=f"{trail.credit} (miles are unofficial)" if is_measured else trail.credit,
        title=area.name,
        note=_missing(readings.unavailable),
    )
    return Queued(
        status="queued",
        layer_id=layer.id,
        feature_count=len(line),
        gaps=readings.gaps(),
    )


def _trail_without_miles(store: LayerStore, context: Context, area: Area) -> Queued:
    pieces = [shapely.get_coordinates(one) for one in shapely.get_parts(area.shape)]
    layer = queue_layer(
        store,
        context,
        layer_types.TRAIL,
        Features.lines(pieces, [DrawnTrail(role="trail", name=area.name) for _ in pieces]),
        subject=area.bounds,
        as_of=None,
        credit=osm_trails.CREDIT,
        title=area.name,
        note="Parts of the trail may be missing",
    )
    return Queued(
        status="queued", layer_id=layer.id, feature_count=len(pieces), message=area.assumption
    )


def _continuations(sources: Sources, stretch: Trail) -> list[Trail]:
    """A long trail goes on past a stretch, and a fire there is nearer it than it would look."""
    if not (trail := LONG_TRAILS.get(stretch.name)):
        return []
    whole, first, last = (
        read_line_or_stand_in(sources.snapshots, trail),
        stretch.first_mile,
        stretch.last_mile,
    )
    beyond = (
        whole.stretch(first - _CONTEXT_MILES, first),
        whole.stretch(last, last + _CONTEXT_MILES),
    )
    return [one for one in beyond if one.last_mile > one.first_mile]


def _outlines(around: Surroundings, fires: Features) -> Features:
    near = around.boxed(fires)
    return near.take((near.kinds == GeometryKind.POLYGON).nonzero()[0])


def _covered(trail: Trail, contacts: Sequence[Contact]) -> list[Trail]:
    spans = joined(span for contact in contacts for span in contact.crossings)
    return [trail.stretch(start, end) for start, end in spans]


def _lines(stretches: Sequence[Trail], role: TrailRole) -> Features[DrawnTrail]:
    pieces = [(piece, each.name) for each in stretches for piece in each.pieces()]
    rows = [DrawnTrail(role=role, name=name) for _, name in pieces]
    return Features.lines([piece for piece, _ in pieces], rows)


def _as_of(readings: Readings, kinds: Sequence[DataKind]) -> datetime | None:
    """Smoke is traced hours before it is fetched, and it moves."""
    seen = [row["seenAt"] for row in readings.smoke().properties if row["seenAt"]]
    if seen:
        return min(datetime.fromtimestamp(max(seen), UTC), readings.now)
    return readings.as_of(*kinds)


def _note(
    kind: HazardLayer, around: Surroundings, readings: Readings, uncovered: Sequence[Gap]
) -> str:
    """What the layer lacks, to be printed on the map."""
    missing = readings.unavailable
    gaps = [*uncovered, *(gap for gap in readings.gaps() if gap.provides in kind.draws)]
    beyond = list(dict.fromkeys(gap.country for gap in gaps if gap.country))
    if any(gap.only_in for gap in uncovered):
        beyond.append("other states" if around.states else "other areas")
    if around.covered(*kind.draws):
        missing += [gap.provides for gap in uncovered if gap.is_absent]
    else:
        beyond += [STATE_NAMES[code] for code in sorted(around.states)] or [around.area.name]
    limit = f"No {kind.subject} data for {' or '.join(beyond)}" if beyond else ""
    return ". ".join(filter(None, (_missing(missing), limit)))


def _missing(kinds: list[DataKind]) -> str:
    if kinds == [DataKind.INCIDENTS]:
        return "Fires with no outline yet may be missing"
    return f"No data on {' or '.join(kinds)}" if kinds else ""


def _not_covered(kind: HazardLayer, around: Surroundings) -> Failure:
    every = (feed.covers for feed in providing(*kind.draws))
    names = (
        " and ".join(dict.fromkeys(one.neighbour or one.name for one in every)) or "other places"
    )
    message = f"{kind.subject.capitalize()} data covers only {names}, not {around.area.name}."
    return Failure(status="not_covered", message=f"{message} {kind.if_unknown}")


def _failure(kind: HazardLayer, readings: Readings) -> Failure:
    error = next(iter(readings.failures.values()), Unavailable(kind.draws[0], "unreadable"))
    message = f"{outage(kind.subject.capitalize(), error)} {kind.if_unknown} Try again later."
    return Failure(status="unavailable", message=message, gaps=readings.gaps())
