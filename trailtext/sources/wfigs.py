"""Fires from NIFC's WFIGS: mapped perimeters, and the incident reports that come before them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import timedelta
from typing import Any, cast

import numpy as np

from layers_store.features import Features, GeometryKind, offsets
from trailtext.domain.gaps import DataKind
from trailtext.errors import Unavailable
from trailtext.sources import arcgis
from trailtext.sources.addresses import Address
from trailtext.sources.coverage import UNITED_STATES
from trailtext.sources.fields import epoch_seconds, plain_text, quantity, tidy_name
from trailtext.sources.properties import UNNAMED, FireProperties
from trailtext.sources.shapes import gathered, shape_of
from trailtext.sources.snapshots import Caveat, Feed, WithCaveats
from trailtext.sources.upstream import Upstream

_NIFC = "https://services3.arcgis.com/T4QMspbfLg3qTGWY/arcgis/rest/services"
_KINDS = {"RX": "prescribed", "CX": "complex"}  # anything else is taken for a wildfire
_PERIMETERS_PER_PAGE = 100  # an outline can run to megabytes, and ten times that once parsed


def read_fires(source: str, records: Iterable[Mapping[str, Any]]) -> WithCaveats:
    """One feature for each fire. A record that cannot be placed becomes a caveat."""
    shapes: list[Features[FireProperties]] = []
    caveats = []
    for record in records:
        fields = _fields(record.get("properties") or {})
        fire = _fire(fields)
        origin = [fields.get("InitialLongitude"), fields.get("InitialLatitude")]
        shape = shape_of(record.get("geometry"), fire) or shape_of(
            {"type": "Point", "coordinates": origin}, fire
        )
        if shape:
            shapes.append(shape)
        else:
            text = f"A fire listed as {fire['name']} could not be placed on the map."
            caveats.append(Caveat(text, fire.get("state")))
    if caveats and not shapes:
        raise Unavailable(source, "unreadable answer")
    return WithCaveats(_one_per_fire(gathered(shapes)), caveats)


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
        "acres": _acres(get("IncidentSize")),
        "mappedAcres": _acres(get("poly_GISAcres")) or _acres(get("poly_Acres_AutoCalc")),
        "percentContained": quantity(get("PercentContained"), 100),
        "discoveredAt": epoch_seconds(get("FireDiscoveryDateTime")),
        "reportedAt": epoch_seconds(get("ModifiedOnDateTime_dt")),
        "mappedAt": epoch_seconds(get("poly_PolygonDateTime") or get("poly_DateCurrent")),
    }
    return cast(FireProperties, {name: value for name, value in fire.items() if value is not None})


def _acres(value: Any) -> float | None:
    """No fire has an area of zero: that is a form left blank."""
    acres = quantity(value)
    return max(round(acres, 0 if acres >= 10 else 2), 0.01) if acres else None


def _one_per_fire(shapes: Features[FireProperties]) -> Features[FireProperties]:
    """A fire may be listed twice. Its newest record speaks for it, and every outline counts."""
    rows = shapes.properties
    records_of: dict[int, list[int]] = {}
    first_with: dict[str, int] = {}
    for index, fire in enumerate(rows):
        first = next((first_with[key] for key in fire["ids"] if key in first_with), index)
        first_with |= dict.fromkeys(fire["ids"], first)
        records_of.setdefault(first, []).append(index)
    if len(records_of) == len(shapes):
        return shapes

    def recency(index: int) -> tuple[int, int]:
        return rows[index].get("mappedAt", 0), rows[index].get("reportedAt", 0)

    groups = []
    for records in records_of.values():
        records.sort(key=recency, reverse=True)
        groups.append(
            [at for at in records if shapes.kinds[at] == GeometryKind.POLYGON] or records[:1]
        )
    ordered = shapes.take(np.concatenate(groups))
    newest = [group[0] for group in groups]
    return Features(
        ordered.xy,
        ordered.ring_offsets,
        ordered.part_offsets,
        ordered.feature_offsets[offsets([len(group) for group in groups])],
        shapes.kinds[newest],
        [rows[index] for index in newest],
    )


def _fetch_perimeters(upstream: Upstream) -> WithCaveats:
    kind, url = PERIMETERS.provides, upstream.addresses.of(PERIMETERS.address)
    return read_fires(kind, arcgis.query(upstream.http, kind, url, page_size=_PERIMETERS_PER_PAGE))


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
