"""British Columbia's own fires, surveyed perimeters and evacuation zones."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import timedelta
from functools import partial
from typing import Any

from trailtext.domain.gaps import DataKind
from trailtext.domain.hazards import EvacuationLevel, Stage
from trailtext.errors import Unavailable
from trailtext.sources import arcgis
from trailtext.sources.addresses import Address
from trailtext.sources.canadian_fires import identity, in_acres
from trailtext.sources.coverage import BRITISH_COLUMBIA
from trailtext.sources.fields import epoch_seconds, plain_name, plain_text, tidy_name
from trailtext.sources.fire_lists import known, placed
from trailtext.sources.properties import EVACUATION, UNNAMED, ClosureProperties, FireProperties
from trailtext.sources.shapes import gathered, shape_of
from trailtext.sources.snapshots import Caveat, Feed, WithCaveats
from trailtext.sources.upstream import Upstream
from trailtext.sources.wfigs import PERIMETERS_PER_PAGE, TOLERANCE_DEGREES

_ROOT = "https://services6.arcgis.com/ubm4tcTYICKBpist/arcgis/rest/services"
_NOT_OUT = "FIRE_STATUS IS NULL OR FIRE_STATUS <> 'Out'"  # a fire that is out stays listed
# "Fire of Note" stands in the same field, and hides the stage. The national list then gives it.
_STAGES: dict[str, Stage] = {
    "out of control": "out of control",
    "being held": "being held",
    "under control": "under control",
}

Records = Iterable[Mapping[str, Any]]


def read_fires(kind: DataKind, records: Records) -> WithCaveats:
    burning = (
        (_fire(record["properties"], kind), [record.get("geometry")])
        for record in records
        if _word(record["properties"]["FIRE_STATUS"]) != "out"
    )
    return placed(kind, burning)


def read_evacuations(records: Records) -> WithCaveats:
    shapes, caveats = [], []
    for record in records:
        if (status := _word(record["properties"]["ORDER_ALERT_STATUS"])).startswith(
            ("all clear", "rescind")
        ):
            continue
        # A tactical evacuation is an order, and so is any word that we do not know.
        zone = _zone(record["properties"], "alert" if status == "alert" else "order")
        if shape := shape_of(record.get("geometry"), zone):
            shapes.append(shape)
        else:
            text = f"An evacuation zone listed as {zone['name']} could not be placed on the map."
            caveats.append(Caveat(text))
    if caveats and not shapes:
        raise Unavailable(DataKind.EVACUATIONS, "unreadable answer")
    return WithCaveats(gathered(shapes), caveats)


def _fire(fields: Mapping[str, Any], kind: DataKind) -> FireProperties:
    get = fields.get
    fire = {**identity("BC", get("FIRE_YEAR"), get("FIRE_NUMBER")), "kind": "wildfire"}
    if kind is DataKind.PERIMETERS:
        mapped = in_acres(get("FIRE_SIZE_HECTARES"))
        return known(fire | {"mappedAcres": mapped, "mappedAt": epoch_seconds(get("TRACK_DATE"))})
    is_named = get("INCIDENT_NAME") != get("FIRE_NUMBER")
    report = {
        "name": (is_named and tidy_name(get("INCIDENT_NAME"))) or fire["name"],
        "acres": in_acres(get("CURRENT_SIZE")),
        "stage": _STAGES.get(_word(get("FIRE_STATUS"))),
        "discoveredAt": epoch_seconds(get("IGNITION_DATE")),
    }
    return known(fire | report)


def _zone(fields: Mapping[str, Any], level: EvacuationLevel) -> ClosureProperties:
    get = fields.get
    agency, event = plain_name(get("ISSUING_AGENCY")), plain_name(get("EVENT_NAME"))
    name = plain_name(get("ORDER_ALERT_NAME")) or event or UNNAMED
    zone: ClosureProperties = {
        # One fire may have dozens of zones, of which a hiker needs the nearest at each level.
        "order": f"{EVACUATION} {level} {plain_text(get('EVENT_NAME'), 80) or name}",
        "name": name,
        "description": event,
        "startsAt": None,  # its dates are of the event, and of the last edit
        "endsAt": None,
        "evacuation": level,
    }
    return zone | {"agency": agency} if agency else zone


def _word(value: Any) -> str:
    return str(value or "").strip().lower()


def _query(upstream: Upstream, feed: Feed, where: str = "1=1") -> Iterator[arcgis.Feature]:
    url = upstream.addresses.of(feed.address)
    query = partial(arcgis.query, upstream.http, feed.provides, url, where=where)
    if feed is INCIDENTS:
        return query(page_size=1000)
    return query(page_size=PERIMETERS_PER_PAGE, tolerance_degrees=TOLERANCE_DEGREES)


_feed = partial(Feed, covers=BRITISH_COLUMBIA, region="canada", refresh_every=timedelta(minutes=10))
INCIDENTS: Feed = _feed(
    key="incidents-bc",
    provides=DataKind.INCIDENTS,
    credit="BC Wildfire Service",
    address=Address("bc_incidents_url", f"{_ROOT}/BCWS_ActiveFires_PublicView/FeatureServer/0"),
    fetch=lambda upstream: read_fires(DataKind.INCIDENTS, _query(upstream, INCIDENTS, _NOT_OUT)),
    usable_for=timedelta(hours=48),
    fields={"ids": "FIRE_NUMBER", "acres": "CURRENT_SIZE", "discoveredAt": "IGNITION_DATE"},
)
PERIMETERS: Feed = _feed(
    key="perimeters-bc",
    provides=DataKind.PERIMETERS,
    credit=INCIDENTS.credit,
    address=Address("bc_perimeters_url", f"{_ROOT}/BCWS_FirePerimeters_PublicView/FeatureServer/0"),
    fetch=lambda upstream: read_fires(DataKind.PERIMETERS, _query(upstream, PERIMETERS, _NOT_OUT)),
    usable_for=timedelta(hours=48),
    fields={"ids": "FIRE_NUMBER", "mappedAcres": "FIRE_SIZE_HECTARES", "mappedAt": "TRACK_DATE"},
)
EVACUATIONS: Feed = _feed(
    key="evacuations-bc",
    provides=DataKind.EVACUATIONS,
    credit="Province of BC",
    address=Address("bc_evacuations_url", f"{_ROOT}/Evacuation_Orders_and_Alerts/FeatureServer/0"),
    fetch=lambda upstream: read_evacuations(_query(upstream, EVACUATIONS)),
    usable_for=timedelta(hours=48),
    fields={"name": "ORDER_ALERT_NAME", "agency": "ISSUING_AGENCY"},
)
