"""Fire closure orders of the Forest Service in Washington and Oregon.

Closed areas, trails, roads and sites, with `order` (shared by the features of one order), `name`,
`description`, and in epoch seconds `startsAt` and `endsAt`. The last three may be null.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from layers_store.features import Features, Properties
from trailtext.domain.gaps import DataKind
from trailtext.errors import Unavailable
from trailtext.sources import arcgis
from trailtext.sources.fields import epoch_seconds, plain_text, tidy_name
from trailtext.sources.shapes import gathered, shape_of
from trailtext.sources.snapshots import Caveat, Feed, WithCaveats
from trailtext.sources.upstream import Upstream, side_by_side

STATES = frozenset({"WA", "OR"})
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
        raise Unavailable(CLOSURES.name, "unreadable answer")
    return WithCaveats(gathered(shapes), list(dict.fromkeys(caveats)))


def in_force(closures: Features, now: datetime) -> Features:
    """An order that starts within a day counts: a hiker would walk into it."""
    starts_by, ends_after = (now + timedelta(days=1)).timestamp(), (now - _GRACE).timestamp()
    return closures.take(
        [
            index
            for index, row in enumerate(closures.properties)
            if (row["startsAt"] or 0) <= starts_by and (row["endsAt"] or ends_after) >= ends_after
        ]
    )


def _closure(fields: Mapping[str, Any]) -> Properties:
    get = fields.get
    name = tidy_name(get("ClosureOrderName")) or tidy_name(get("FireName")) or "Unnamed"
    return {
        "order": f"{plain_text(get('ClosureOrderNumber'), 40) or ''} {name}",
        "name": name,
        "description": plain_text(get("ClosureDescription"), _MAX_DESCRIPTION_LENGTH),
        "startsAt": epoch_seconds(get("ClosureStartDate")),
        "endsAt": epoch_seconds(get("ClosureEndDate")),
    }


def _fetch(upstream: Upstream) -> WithCaveats:
    query = partial(arcgis.query, upstream.http, CLOSURES.name, where="ClosureStatus='Active'")
    root = upstream.addresses.closures_url
    records = []
    for layer in side_by_side([partial(query, f"{root}/{number}") for number in _LAYERS]):
        if isinstance(layer, Unavailable):
            raise layer
        records += layer
    return read_closures(records)


CLOSURES: Feed = Feed(
    key="closures",
    name=DataKind.CLOSURES,
    credit="USFS",
    refresh_every=timedelta(minutes=30),
    fetch=_fetch,
    usable_for=timedelta(days=7),
)
