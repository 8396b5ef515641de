"""Closures on the Continental Divide Trail, as its coalition lists them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from functools import partial
from typing import Any

from trailtext.domain.gaps import DataKind
from trailtext.errors import Unavailable
from trailtext.sources import arcgis
from trailtext.sources.addresses import Address
from trailtext.sources.coverage import Coverage
from trailtext.sources.properties import ClosureProperties
from trailtext.sources.shapes import gathered, shape_of
from trailtext.sources.snapshots import Caveat, Feed, WithCaveats
from trailtext.sources.upstream import Upstream, all_rows
from trailtext.trails.catalogue import LONG_TRAILS

CDT = LONG_TRAILS["Continental Divide Trail"]
LAYERS = {
    "Point": "CDT_Alerts_view/FeatureServer/1",
    "LineString": "CDT_Alerts_view/FeatureServer/2",
    "Polygon": "Area_Closures_view/FeatureServer/1",
}
_MILES = re.compile(r"\d{1,4}(\.\d\d?)?( ?- ?\d{1,4}(\.\d\d?)?)?")
_CDTC = "https://services8.arcgis.com/WyuHwdftppQLa5KO/arcgis/rest/services"


def read_closures(records: Sequence[Mapping[str, Any]]) -> WithCaveats:
    """An alert closes nothing. A row of any other type is taken for a closure."""
    shapes, caveats = [], []
    for record in records:
        fields = record.get("properties") or {}
        if str(fields.get("Type")).strip().lower() == "alert":
            continue
        closure = _closure(record["listing"], fields)
        if shape := shape_of(record.get("geometry"), closure):
            shapes.append(shape)
        else:
            caveats.append(Caveat("A closure on the CDT could not be placed on the map."))
    if caveats and not shapes:
        raise Unavailable(CLOSURES.provides, "unreadable answer")
    return WithCaveats(gathered(shapes), caveats[:1])


def _closure(listing: str, fields: Mapping[str, Any]) -> ClosureProperties:
    """No field is known to hold a name or a date. Two of one name would be told as one."""
    miles = _MILES.fullmatch(str(fields.get("Milepost")).strip())
    name = f"{CDT.short} mile {miles[0]}" if miles else f"{CDT.short} listing {listing}"
    return {"order": name, "name": name, "description": None, "startsAt": None, "endsAt": None}


def _fetch(upstream: Upstream) -> WithCaveats:
    def active(kind: str) -> Iterator[arcgis.Feature]:
        url = f"{upstream.addresses.of(CLOSURES.address)}/{LAYERS[kind]}"
        rows = arcgis.query(upstream.http, CLOSURES.provides, url, where="Active='Yes'")
        return (row | {"listing": f"{[*LAYERS].index(kind) + 1}-{int(row['id'])}"} for row in rows)

    return read_closures(all_rows([partial(active, kind) for kind in LAYERS]))


CLOSURES: Feed = Feed(
    key="closures-cdt",
    provides=DataKind.CLOSURES,
    covers=Coverage("the CDT", box=CDT.corridor, trail=CDT.name),
    trail=CDT.key,
    credit="CDTC",
    address=Address("cdt_closures_url", _CDTC),
    fetch=_fetch,
    refresh_every=timedelta(hours=1),
    usable_for=timedelta(days=7),
)
