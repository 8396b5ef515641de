"""Fire closure orders of the Forest Service in Washington and Oregon."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from layers_store.features import Features
from trailtext.domain.gaps import DataKind
from trailtext.errors import Unavailable
from trailtext.sources import arcgis
from trailtext.sources.addresses import Address
from trailtext.sources.coverage import Coverage
from trailtext.sources.fields import epoch_seconds, plain_prose, plain_text, tidy_name
from trailtext.sources.properties import UNNAMED, ClosureProperties
from trailtext.sources.shapes import gathered, shape_of
from trailtext.sources.snapshots import Caveat, Feed, WithCaveats
from trailtext.sources.upstream import Upstream, all_rows

_USFS = "https://services1.arcgis.com/gGHDlz6USftL5Pau/arcgis/rest/services"
_LAYERS = (0, 1, 2)  # points, lines and polygons
_MAX_DESCRIPTION_LENGTH = 160
# An end date is often stored as the midnight, in UTC, at which the order's last day begins.
_GRACE = timedelta(hours=32)


def read_closures(records: Sequence[Mapping[str, Any]]) -> WithCaveats:
    shapes, caveats = [], []
    for record in records:
        fields = record.get("properties") or {}
        if str(fields.get("ClosureStatus") or "Active").strip().lower() != "active":
            continue
        closure = _closure(fields)
        if shape := shape_of(record.get("geometry"), closure):
            shapes.append(shape)
        else:
            text = f"A closure listed as {closure['name']} could not be placed on the map."
            caveats.append(Caveat(text))
    if caveats and not shapes:
        raise Unavailable(CLOSURES.provides, "unreadable answer")
    return WithCaveats(gathered(shapes), list(dict.fromkeys(caveats)))


def in_force(closures: Features[ClosureProperties], now: datetime) -> Features[ClosureProperties]:
    """An order that starts within a day counts: a hiker would walk into it."""
    starts_by, ends_after = (now + timedelta(days=1)).timestamp(), (now - _GRACE).timestamp()
    return closures.take(
        [
            index
            for index, row in enumerate(closures.properties)
            if (row["startsAt"] or 0) <= starts_by and (row["endsAt"] or ends_after) >= ends_after
        ]
    )


def _closure(fields: Mapping[str, Any]) -> ClosureProperties:
    get = fields.get
    name = tidy_name(get("ClosureOrderName")) or tidy_name(get("FireName")) or UNNAMED
    return {
        "order": f"{plain_text(get('ClosureOrderNumber'), 40) or ''} {name}",
        "name": name,
        "description": plain_prose(get("ClosureDescription"), _MAX_DESCRIPTION_LENGTH),
        "startsAt": epoch_seconds(get("ClosureStartDate")),
        "endsAt": epoch_seconds(get("ClosureEndDate")),
    }


def _fetch(upstream: Upstream) -> WithCaveats:
    query = partial(arcgis.query, upstream.http, CLOSURES.provides, where="ClosureStatus='Active'")
    root = upstream.addresses.of(CLOSURES.address)
    return read_closures(all_rows([partial(query, f"{root}/{number}") for number in _LAYERS]))


CLOSURES: Feed = Feed(
    key="closures",
    provides=DataKind.CLOSURES,
    covers=Coverage("national forests in WA and OR", frozenset({"WA", "OR"})),
    credit="USFS",
    address=Address("closures_url", f"{_USFS}/R06_FireClosureOrders_PublicView/FeatureServer"),
    fetch=_fetch,
    refresh_every=timedelta(minutes=30),
    usable_for=timedelta(days=7),
    time_zone="America/Los_Angeles",
    fields={"name": "ClosureOrderName", "startsAt": "ClosureStartDate"},
)
