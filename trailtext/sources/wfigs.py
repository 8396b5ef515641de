"""Fires from NIFC's WFIGS: mapped perimeters, and the incident reports that come before them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any, cast

from layers_store.features import Features, GeometryKind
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
_PERIMETERS_PER_PAGE = 40  # an outline can run to megabytes, and ten times that once parsed
# About a metre. A server may drop any ring that is narrower, and a wider one may be a spot fire.
TOLERANCE_DEGREES = 0.00001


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
    return WithCaveats(gathered(_one_per_fire(shapes)), caveats)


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


def _one_per_fire(shapes: Sequence[Features[FireProperties]]) -> list[Features[FireProperties]]:
    """A fire may be listed twice, or as several shapes."""
    shapes_of: dict[int, list[Features[FireProperties]]] = {}
    first_with: dict[str, int] = {}
    for index, shape in enumerate(shapes):
        ids = shape.properties[0]["ids"]
        first = next((first_with[key] for key in ids if key in first_with), index)
        first_with |= dict.fromkeys(ids, first)
        shapes_of.setdefault(first, []).append(shape)
    return [own[0] if len(own) == len(own[0]) == 1 else _as_one(own) for own in shapes_of.values()]


def _as_one(shapes: Sequence[Features[FireProperties]]) -> Features[FireProperties]:
    """Its newest record speaks for it, and every outline counts."""
    every = gathered(shapes)

    def recency(index: int) -> tuple[int, int]:
        row = every.properties[index]
        return row.get("mappedAt", 0), row.get("reportedAt", 0)

    records = sorted(range(len(every)), key=recency, reverse=True)
    kept = every.take(
        [at for at in records if every.kinds[at] == GeometryKind.POLYGON] or records[:1]
    )
    ends = kept.feature_offsets[[0, -1]]
    return replace(kept, feature_offsets=ends, kinds=kept.kinds[:1], properties=kept.properties[:1])


def _fetch_perimeters(upstream: Upstream) -> WithCaveats:
    kind, url = PERIMETERS.provides, upstream.addresses.of(PERIMETERS.address)
    records = arcgis.query(
        upstream.http,
        kind,
        url,
        page_size=_PERIMETERS_PER_PAGE,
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
