"""Fires from Natural Resources Canada: its agencies' reports, and outlines estimated from heat."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

import numpy as np

from layers_store.features import Features, GeometryKind, unproject
from trailtext.domain.extent import Point
from trailtext.domain.gaps import DataKind
from trailtext.domain.hazards import Stage
from trailtext.geo.beside import points_beside
from trailtext.geo.states import in_united_states
from trailtext.sources import wfs
from trailtext.sources.addresses import Address
from trailtext.sources.canadian_fires import identity, in_acres
from trailtext.sources.coverage import CANADA
from trailtext.sources.fields import iso_seconds, quantity
from trailtext.sources.fire_lists import Record, known, one_per_fire, placed, point_at
from trailtext.sources.properties import UNNAMED, FireProperties
from trailtext.sources.shapes import gathered
from trailtext.sources.snapshots import Feed, WithCaveats
from trailtext.sources.upstream import Upstream

FIRES_LAYER, ESTIMATES_LAYER = "public:cwfif_national_activefires", "public:m3_polygons_current"
HOT_WITHIN = timedelta(days=7)  # an estimate stays listed all season, long after its fire is out
ORIGIN_WITHIN_MILES = 0.6  # of an estimate, for it to be of that fire
# An estimate this many times the size of a held fire, and this large, is of something else.
DWARFS_BY, DWARFS_FROM_ACRES = 10, 1000
_STAGES: dict[str, Stage] = {"OC": "out of control", "BH": "being held", "UC": "under control"}
_OUT = ("EX", "OUT")
_SOUTHMOST_DEGREES = 41


def read_reports(records: Iterable[Mapping[str, Any]]) -> WithCaveats:
    """The geometry may come in Canada's own projection, so the position is read from fields."""
    burning = (
        (_report(fields), [point_at(fields.get("longitude"), fields.get("latitude"))])
        for fields in (record["properties"] for record in records)
        if fields.get("stage_of_control_status") not in _OUT
    )
    return placed(DataKind.INCIDENTS, burning)


def read_estimates(
    records: Iterable[Mapping[str, Any]], reports: Features[FireProperties], now: datetime
) -> WithCaveats:
    """An estimate has no name or id. It takes those of the largest reported fire that it holds."""
    outlines, caveats = placed(DataKind.PERIMETERS, _hot(records, now))
    outlines = outlines.take(
        [at for at in range(len(outlines)) if _may_be_canadian(outlines.take([at]))]
    )
    beside = points_beside(outlines, reports, np.full(len(reports), ORIGIN_WITHIN_MILES))
    each = [
        _named(outlines.take([at]), reports.take(held).properties) for at, held in enumerate(beside)
    ]
    return WithCaveats(gathered(one_per_fire(each)), caveats)


def _report(fields: Mapping[str, Any]) -> FireProperties:
    get = fields.get
    stage = _STAGES.get(str(get("stage_of_control_status")))
    is_planned = get("fire_was_prescribed") == 1 and stage != "out of control"
    return known(
        {
            **identity(get("agency_code"), get("fire_year"), get("agency_fire_id")),
            "kind": "prescribed" if is_planned else "wildfire",
            "acres": in_acres(get("fire_size")),
            "percentContained": quantity(get("percent_contained"), 100),
            "stage": stage,
            "reportedAt": iso_seconds(get("status_date")),
            "isRelayed": True,
        }
    )


def _hot(records: Iterable[Mapping[str, Any]], now: datetime) -> Iterator[Record]:
    for record in records:
        fields = record["properties"]
        last_hot = iso_seconds(fields["lastdate"])
        if last_hot is None or last_hot >= (now - HOT_WITHIN).timestamp():
            estimate: dict[str, Any] = {
                "ids": [],
                "name": UNNAMED,
                "kind": "wildfire",
                "mappedAcres": in_acres(fields.get("area")),
                "mappedAt": last_hot,
                "isEstimated": True,
            }
            yield known(estimate), [record.get("geometry")]


def _may_be_canadian(outline: Features) -> bool:
    """The layer has the whole continent's."""
    extremes = unproject(outline.xy[[*outline.xy.argmin(0), *outline.xy.argmax(0)]]).tolist()
    return outline.kinds[0] == GeometryKind.POLYGON and any(
        latitude > _SOUTHMOST_DEGREES
        and not in_united_states(Point(latitude=latitude, longitude=longitude))
        for longitude, latitude in extremes
    )


def _named(
    outline: Features[FireProperties], held: list[FireProperties]
) -> Features[FireProperties]:
    (row,) = outline.properties
    fitting = (one for one in held if one["ids"] and not _dwarfs(row, one))
    if fire := max(fitting, key=lambda one: one.get("acres", 0), default=None):
        own = known({key: fire.get(key) for key in ("ids", "name", "number", "kind")})
        return outline.take([0], [row | own])
    longitude, latitude = unproject(outline.boxes.reshape(2, 2)).mean(0)
    return outline.take([0], [row | {"ids": [f"ESTIMATE {latitude:.2f} {longitude:.2f}"]}])


def _dwarfs(estimate: FireProperties, fire: FireProperties) -> bool:
    """If so, "under control" must not be said of it."""
    most_acres = max(DWARFS_BY * fire.get("acres", 0), DWARFS_FROM_ACRES)
    is_held = fire.get("stage") in ("being held", "under control")
    return is_held and estimate.get("mappedAcres", 0) > most_acres


def _fetch_reports(upstream: Upstream) -> WithCaveats:
    """The layer keeps every past version of every fire."""
    records = wfs.query(
        upstream.http,
        INCIDENTS.provides,
        upstream.addresses.of(INCIDENTS.address),
        FIRES_LAYER,
        where="now()>=record_start AND now()<=record_end",
        sort_by="id",
        page_size=5000,
    )
    return read_reports(records)


def _fetch_estimates(upstream: Upstream) -> WithCaveats:
    reports, since = _fetch_reports(upstream).features, upstream.now.astimezone(UTC) - HOT_WITHIN
    records = wfs.query(
        upstream.http,
        ESTIMATES.provides,
        upstream.addresses.of(ESTIMATES.address),
        ESTIMATES_LAYER,
        where=f"lastdate >= {since:%Y-%m-%d}T00:00:00Z",
        sort_by="firstdate,area",
        page_size=200,
    )
    return read_estimates(records, reports, upstream.now)


INCIDENTS: Feed = Feed(
    key="incidents-canada",
    provides=DataKind.INCIDENTS,
    covers=CANADA,
    region="canada",
    credit="Natural Resources Canada",
    address=Address("canada_incidents_url", "https://geoserver.cwfif.nrcan.gc.ca/geoserver/ows"),
    fetch=_fetch_reports,
    refresh_every=timedelta(minutes=15),
    usable_for=timedelta(hours=48),
    fields={
        "ids": "agency_fire_id",
        "acres": "fire_size",
        "stage": "stage_of_control_status",
        "reportedAt": "status_date",
    },
)
ESTIMATES: Feed = Feed(
    key="perimeters-canada",
    provides=DataKind.PERIMETERS,
    covers=CANADA,
    region="canada",
    credit=INCIDENTS.credit,
    address=Address("canada_perimeters_url", "https://cwfis.cfs.nrcan.gc.ca/geoserver/ows"),
    fetch=_fetch_estimates,
    refresh_every=timedelta(minutes=30),
    usable_for=timedelta(hours=48),
    fields={"mappedAcres": "area", "mappedAt": "lastdate"},
)
