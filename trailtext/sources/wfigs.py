"""Fires from NIFC's WFIGS: mapped perimeters, and the incident reports that come before them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import timedelta
from typing import Any

from trailtext.domain.gaps import DataKind
from trailtext.sources import arcgis
from trailtext.sources.addresses import Address
from trailtext.sources.coverage import UNITED_STATES
from trailtext.sources.fields import epoch_seconds, plain_text, quantity, tidy_name
from trailtext.sources.fire_lists import Record, acres, known, placed, point_at
from trailtext.sources.properties import UNNAMED, FireProperties
from trailtext.sources.snapshots import Feed, WithCaveats
from trailtext.sources.upstream import Upstream

_NIFC = "https://services3.arcgis.com/T4QMspbfLg3qTGWY/arcgis/rest/services"
_KINDS = {"RX": "prescribed", "CX": "complex"}  # anything else is taken for a wildfire
PERIMETERS_PER_PAGE = 40  # an outline can run to megabytes, and ten times that once parsed
# About a metre. A server may drop any ring that is narrower, and a wider one may be a spot fire.
TOLERANCE_DEGREES = 0.00001


def read_fires(source: str, records: Iterable[Mapping[str, Any]]) -> WithCaveats:
    return placed(source, map(_record, records))


def _record(record: Mapping[str, Any]) -> Record:
    fields = _fields(record.get("properties") or {})
    origin = point_at(fields.get("InitialLongitude"), fields.get("InitialLatitude"))
    return _fire(fields), (record.get("geometry"), origin)


def _fields(properties: Mapping[str, Any]) -> dict[str, Any]:
    return {name.removeprefix("attr_"): value for name, value in properties.items()}


def _fire(fields: Mapping[str, Any]) -> FireProperties:
    get = fields.get
    ids = (get("IrwinID") or get("poly_IRWINID"), get("UniqueFireIdentifier"))
    state = (plain_text(get("POOState"), 8) or "").removeprefix("US-")
    fire = {
        "ids": [key for each in ids if (key := (plain_text(each, 64) or "").strip("{}").upper())],
        "name": tidy_name(get("IncidentName")) or tidy_name(get("poly_IncidentName")) or UNNAMED,
        "kind": _KINDS.get(str(get("IncidentTypeCategory")), "wildfire"),
        "state": state if len(state) == 2 else None,
        "partOf": tidy_name(get("CpxName")) if get("IsCpxChild") else None,
        "acres": acres(get("IncidentSize")),
        "mappedAcres": acres(get("poly_GISAcres")) or acres(get("poly_Acres_AutoCalc")),
        "percentContained": quantity(get("PercentContained"), 100),
        "discoveredAt": epoch_seconds(get("FireDiscoveryDateTime")),
        "reportedAt": epoch_seconds(get("ModifiedOnDateTime_dt")),
        "mappedAt": epoch_seconds(get("poly_PolygonDateTime") or get("poly_DateCurrent")),
    }
    return known(fire)


def _fetch_perimeters(upstream: Upstream) -> WithCaveats:
    kind, url = PERIMETERS.provides, upstream.addresses.of(PERIMETERS.address)
    records = arcgis.query(
        upstream.http,
        kind,
        url,
        page_size=PERIMETERS_PER_PAGE,
        tolerance_degrees=TOLERANCE_DEGREES,
    )
    return read_fires(kind, records)


def _fetch_incidents(upstream: Upstream) -> WithCaveats:
    kind, url = INCIDENTS.provides, upstream.addresses.of(INCIDENTS.address)
    return read_fires(kind, arcgis.query(upstream.http, kind, url))


INCIDENTS: Feed = Feed(
    key="incidents",
    provides=DataKind.INCIDENTS,
    covers=UNITED_STATES,
    credit="NIFC",
    address=Address("incidents_url", f"{_NIFC}/WFIGS_Incident_Locations_Current/FeatureServer/0"),
    fetch=_fetch_incidents,
    refresh_every=timedelta(minutes=10),
    usable_for=timedelta(hours=48),
    fields={
        "name": "IncidentName",
        "ids": "IrwinID",
        "state": "POOState",
        "acres": "IncidentSize",
        "percentContained": "PercentContained",
        "discoveredAt": "FireDiscoveryDateTime",
        "reportedAt": "ModifiedOnDateTime_dt",
    },
)
PERIMETERS: Feed = replace(
    INCIDENTS,
    key="perimeters",
    provides=DataKind.PERIMETERS,
    address=Address(
        "perimeters_url", f"{_NIFC}/WFIGS_Interagency_Perimeters_Current/FeatureServer/0"
    ),
    fetch=_fetch_perimeters,
    fields={**INCIDENTS.fields, "mappedAcres": "poly_GISAcres", "mappedAt": "poly_PolygonDateTime"},
)
