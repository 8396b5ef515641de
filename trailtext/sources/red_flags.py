"""Every Red Flag Warning in the country, from the National Weather Service.

A warning rarely has a geometry of its own, only the zones that it covers.
"""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from layers_store.features import Features
from layers_store.packing import pack, unpack
from trailtext.domain.gaps import DataKind
from trailtext.errors import Unavailable
from trailtext.sources.addresses import Address, Addresses
from trailtext.sources.coverage import UNITED_STATES
from trailtext.sources.http import Parameters, parse_json
from trailtext.sources.properties import RedFlagProperties
from trailtext.sources.shapes import gathered, shape_of
from trailtext.sources.snapshots import Caveat, Feed, WithCaveats
from trailtext.sources.upstream import Upstream, reading

NAME = DataKind.RED_FLAGS
EVENT = "Red Flag Warning"
ZONE_FRESH_FOR = timedelta(days=30)
ZONES_AT_ONCE = 8
UNPLACED = f"A {EVENT} could not be placed on the map."

_ZONE = re.compile(r"/zones/((?:fire|forecast|county)/[A-Z]{2}[CZ]\d{3})$")


def _fetch(upstream: Upstream) -> WithCaveats:
    listing = _get(upstream, "alerts/active", {"event": EVENT, "status": "actual"})["features"]
    if not isinstance(listing, list):
        raise TypeError("no list of alerts")
    warnings = [one for one in listing if one["properties"].get("messageType") != "Cancel"]
    zones = sorted({zone for one in warnings for zone in _zones(one)})
    with ThreadPoolExecutor(ZONES_AT_ONCE) as pool:
        outlines = dict(zip(zones, pool.map(partial(_outline, upstream), zones), strict=True))
    shapes, caveats = [], []
    for warning in warnings:
        starts, ends = _times(warning["properties"])
        drawn: Features | None = shape_of(warning.get("geometry"), {})
        parts = {zone: drawn or outlines[zone] for zone in _zones(warning)} or {"": drawn}
        for zone, outline in parts.items():
            if outline:
                row = RedFlagProperties(zone=zone, startsAt=starts, endsAt=ends)
                shapes.append(outline.take(range(len(outline)), [row] * len(outline)))
            else:
                caveats.append(Caveat(UNPLACED, zone.partition("/")[2][:2] or None))
    return WithCaveats(gathered(shapes), list(dict.fromkeys(caveats)))


def _zones(warning: Any) -> list[str]:
    """Only the end of a zone's address is used, so only the configured host is ever called."""
    addresses = warning["properties"].get("affectedZones") or ()
    return [found[1] for address in addresses if (found := _ZONE.search(address))]


def _times(fields: Any) -> tuple[int, int]:
    # `expires` is only when the bulletin will be reissued, often hours sooner.
    starts, ends = fields.get("onset"), fields.get("ends") or fields["expires"]
    start = int(datetime.fromisoformat(starts).timestamp()) if starts else 0
    return start, int(datetime.fromisoformat(ends).timestamp())


def _outline(upstream: Upstream, zone: str) -> Features | None:
    def fetch() -> bytes:
        with reading(NAME):
            outline: Features | None = shape_of(_get(upstream, f"zones/{zone}")["geometry"], {})
        if outline is None:
            raise Unavailable(NAME, "unreadable answer")
        return pack(outline)

    question = f"nws zone v1 {upstream.addresses.weather_url} {zone}"
    assert upstream.cache
    try:
        return unpack(upstream.cache.get(question, ZONE_FRESH_FOR, fetch).body)
    except Unavailable:
        return None


def _get(upstream: Upstream, path: str, parameters: Parameters | None = None) -> Any:
    url = f"{upstream.addresses.weather_url}/{path}"
    return parse_json(NAME, upstream.http.request(NAME, url, parameters, tries=3).body)


RED_FLAGS = Feed(
    key="red-flags",
    provides=NAME,
    covers=UNITED_STATES,
    credit="NWS",
    address=Address("weather_url", Addresses().weather_url),
    fetch=_fetch,
    refresh_every=timedelta(minutes=5),
    usable_for=timedelta(hours=12),
    may_empty=True,
    on_schedule=False,  # only a fire watch reads it
)
