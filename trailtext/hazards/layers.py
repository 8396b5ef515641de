"""The layers of hazards and of the trail.

A layer is queued even if it is empty, or its feed is down. The map then shows the place and says
what is missing, and cannot be taken for a map of a place with no fires.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from layers_store.features import Features, Kind, Properties
from layers_store.store import LayerStore
from trailtext.geo.nearest import Contact, joined
from trailtext.geo.trail import Trail
from trailtext.hazards.fires import acres_of
from trailtext.hazards.rows import one_of_each_cluster, rounded_miles
from trailtext.hazards.search import NOT_AN_ALL_CLEAR, outage
from trailtext.hazards.surroundings import Readings, Surroundings
from trailtext.locate.area import Area
from trailtext.maps import layer_types
from trailtext.maps.layer_types import LayerType, mile_ticks, queue_layer
from trailtext.sources import closures, smoke
from trailtext.sources.pct import read_pct
from trailtext.sources.snapshots import Feed
from trailtext.sources.sources import Sources
from trailtext.sources.wfigs import INCIDENTS, PERIMETERS
from trailtext.tools.call import Context
from trailtext.tools.contract import Failure
from trailtext.tools.layers import Queued

_ON_THE_TRAIL_MILES = 0.1
_CONTEXT_MILES = 150


@dataclass(frozen=True)
class HazardLayer:
    type: LayerType
    subject: str  # "fire", as in "No fire data"
    coverage: str
    feeds: Callable[[Surroundings], Sequence[Feed]]  # the main one first; none if not covered
    features: Callable[[Readings], Features]
    properties: Callable[[Properties, Contact, datetime], Properties]
    beyond: Callable[[Surroundings], Sequence[str]] = lambda around: ()  # in reach, not covered
    if_none: str = ""
    if_unknown: str = NOT_AN_ALL_CLEAR
    labels_new_heat: bool = False


def _fire(row: Properties, contact: Contact, now: datetime) -> Properties:
    return {
        "name": row["name"],
        "acres": acres_of(row),
        "percentContained": row.get("percentContained"),
        "kind": row["kind"],
        "distanceMiles": rounded_miles(contact.distance_miles),
    }


def _hotspot(row: Properties, contact: Contact, now: datetime) -> Properties:
    age_hours = max(now.timestamp() - row["seenAt"], 0) / 3600
    return {"ageHours": round(age_hours, 1), "frpMw": row["frpMw"], "confidence": row["confidence"]}


def _hotspot_feeds(around: Surroundings) -> list[Feed]:
    return around.hotspot_feeds() if around.states else []


WILDFIRES = HazardLayer(
    layer_types.WILDFIRES,
    "fire",
    "the US",
    lambda around: [PERIMETERS, INCIDENTS] if around.states else [],
    Readings.fires,
    _fire,
    beyond=Surroundings.countries_in_reach,
)
HOTSPOTS = HazardLayer(
    layer_types.HOTSPOTS,
    "hotspot",
    "the 50 states",
    _hotspot_feeds,
    Readings.hotspots,
    _hotspot,
    labels_new_heat=True,
)
HEATMAP = HazardLayer(
    layer_types.HEATMAP, "hotspot", "the 50 states", _hotspot_feeds, Readings.hotspots, _hotspot
)
CLOSURES = HazardLayer(
    layer_types.CLOSURES,
    "closure",
    "national forests in WA and OR",
    lambda around: [closures.CLOSURES] if around.states & closures.STATES else [],
    Readings.closures,
    lambda row, contact, now: {"name": row["name"]},
    beyond=lambda around: ["other states"] if around.states - closures.STATES else [],
    if_none="That does not mean open.",
    if_unknown="That does not mean open.",
)
SMOKE = HazardLayer(
    layer_types.SMOKE,
    "smoke",
    "North America",
    lambda around: [smoke.SMOKE] if around.reaches(smoke.COVERAGE) else [],
    lambda readings: readings.features(smoke.SMOKE),
    lambda row, contact, now: {"density": row["density"]},
    if_unknown="That does not mean clean air.",
)


def retrieve_hazard_layer(
    sources: Sources, store: LayerStore, context: Context, kind: HazardLayer, around: Surroundings
) -> Queued | Failure:
    feeds = kind.feeds(around)
    read = Readings.take(sources, [*feeds, PERIMETERS] if feeds and kind.labels_new_heat else feeds)
    readings = read.only(feeds)
    every = kind.features(readings)
    contacts = around.contacts(every)
    found = every.take(
        [each.feature for each in contacts],
        [kind.properties(every.properties[each.feature], each, readings.now) for each in contacts],
    )
    if kind.labels_new_heat and PERIMETERS in read.snapshots:
        heat = every.take([each.feature for each in contacts])
        for index in one_of_each_cluster(heat, _outlines(around, read.fires())):
            found.properties[index]["name"] = "Heat, no perimeter"
    blind = not found and (not feeds or feeds[0].name in readings.unavailable)
    as_of = None if blind else _as_of(readings, feeds)
    beyond = kind.beyond(around)
    limit = f"No {kind.subject} data for {' or '.join(beyond)}" if beyond else ""
    note = ". ".join(filter(None, (_missing(readings), limit)))
    layer = queue_layer(
        store,
        context,
        kind.type,
        found,
        subject=around.area.bounds,
        as_of=as_of,
        credit="" if blind else feeds[0].credit,
        title=around.area.name,
        note=f"No {kind.subject} data" if blind else note,
        radius_miles=around.radius_miles,
    )
    if blind:
        return _failure(kind, around, readings)
    sentences = []
    if not found:
        sentences += [f"No {kind.type.noun} listed {around}.", note and f"{note}.", kind.if_none]
    if any(gap.state == "stale" for gap in readings.gaps()):
        sentences.append("Feed is down; this is its last good copy.")
    sentences += [around.area.assumption or "", *readings.caveats(around.states_in_reach)]
    return Queued(
        status="queued" if found else "empty",
        layer_id=layer.id,
        feature_count=len(found),
        as_of=as_of,
        message=" ".join(filter(None, sentences)) or None,
        gaps=readings.gaps(),
    )


def retrieve_trail_layer(
    sources: Sources, store: LayerStore, context: Context, area: Area
) -> Queued:
    trail = area.trail
    assert trail, "the area must be a stretch of trail"
    around = Surroundings(area, _ON_THE_TRAIL_MILES)
    feeds = [PERIMETERS, *around.closure_feeds()] if around.states else []
    readings = Readings.take(sources, feeds)
    line = _lines([trail], "trail")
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
        credit=trail.credit,
        title=area.name,
        note=_missing(readings),
    )
    return Queued(
        status="queued",
        layer_id=layer.id,
        feature_count=len(line),
        gaps=readings.gaps(),
    )


def _continuations(sources: Sources, stretch: Trail) -> list[Trail]:
    """The PCT goes on past a stretch's ends, and a fire there is nearer it than it would look."""
    if stretch.name != "PCT":
        return []
    whole, first, last = read_pct(sources.snapshots), stretch.first_mile, stretch.last_mile
    beyond = (
        whole.stretch(first - _CONTEXT_MILES, first),
        whole.stretch(last, last + _CONTEXT_MILES),
    )
    return [one for one in beyond if one.last_mile > one.first_mile]


def _outlines(around: Surroundings, fires: Features) -> Features:
    near = (each.feature for each in around.contacts(fires))
    return fires.take([index for index in near if fires.kinds[index] == Kind.POLYGON])


def _covered(trail: Trail, contacts: Sequence[Contact]) -> list[Trail]:
    spans = joined(span for contact in contacts for span in contact.crossings)
    return [trail.stretch(start, end) for start, end in spans]


def _lines(stretches: Sequence[Trail], role: str) -> Features:
    pieces = [(piece, each.name) for each in stretches for piece in each.pieces()]
    rows = [{"role": role, "name": name} for _, name in pieces]
    return Features.lines([piece for piece, _ in pieces], rows)


def _as_of(readings: Readings, feeds: Sequence[Feed]) -> datetime | None:
    """Smoke is traced hours before it is fetched, and it moves."""
    seen = [row["seenAt"] for row in readings.features(smoke.SMOKE).properties if row["seenAt"]]
    if seen:
        return min(datetime.fromtimestamp(max(seen), UTC), readings.now)
    return readings.as_of(feeds)


def _missing(readings: Readings) -> str:
    if list(readings.failures) == [INCIDENTS]:
        return "Fires with no outline yet may be missing"
    return f"No data on {' or '.join(readings.unavailable)}" if readings.failures else ""


def _failure(kind: HazardLayer, around: Surroundings, readings: Readings) -> Failure:
    subject, unknown = kind.subject.capitalize(), kind.if_unknown
    if not readings.failures:
        message = f"{subject} data covers only {kind.coverage}, not {around.area.name}. {unknown}"
        return Failure(status="not_covered", message=message)
    error = next(iter(readings.failures.values()))
    message = f"{outage(subject, error)} {unknown} Try again later."
    return Failure(status="unavailable", message=message, gaps=readings.gaps())
