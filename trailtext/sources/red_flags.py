"""Every Red Flag Warning in the country, from the National Weather Service.

A warning rarely has a geometry of its own, only the zones that it covers. Each feature is one zone
under one warning, with `zone`, and in epoch seconds `startsAt` and `endsAt`.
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
from trailtext.sources.cache import Cache
from trailtext.sources.http import Parameters, parse_json
from trailtext.sources.shapes import gathered, shape_of
from trailtext.sources.snapshots import Caveat, Feed, WithCaveats
from trailtext.sources.upstream import Upstream, reading

KEY = "red-flags"
NAME = DataKind.RED_FLAGS
EVENT = "Red Flag Warning"
ZONE_FRESH_FOR = timedelta(days=30)
ZONES_AT_ONCE = 8
UNPLACED = f"A {EVENT} could not be placed on the map."

_ZONE = re.compile(r"/zones/((?:fire|forecast|county)/[A-Z]{2}[CZ]\d{3})$")


def red_flags(cache: Cache) -> Feed:
    """Not refreshed on the schedule: only a fire watch reads it."""
    every, usable_for = timedelta(minutes=5), timedelta(hours=12)
    return Feed(KEY, NAME, "NWS", every, partial(_fetch, cache), usable_for, may_empty=True)


def _fetch(cache: Cache, upstream: Upstream) -> WithCaveats:
    listing = _get(upstream, "alerts/active", {"event": EVENT, "status": "actual"})["features"]
    if not isinstance(listing, list):
        raise TypeError("no list of alerts")
    warnings = [one for one in listing if one["properties"].get("messageType") != "Cancel"]
    zones = sorted({zone for one in warnings for zone in _zones(one)})
    with ThreadPoolExecutor(ZONES_AT_ONCE) as pool:
        outlines = dict(
            zip(zones, pool.map(partial(_outline, cache, upstream), zones), strict=True)
        )
    shapes, caveats = [], []
    for warning in warnings:
        times = _times(warning["properties"])
        drawn = shape_of(warning.get("geometry"), {})
        parts = {zone: drawn or outlines[zone] for zone in _zones(warning)} or {"": drawn}
        for zone, outline in parts.items():
            if outline:
                shapes.append(
                    outline.take(range(len(outline)), [times | {"zone": zone}] * len(outline))
                )
            else:
                caveats.append(Caveat(UNPLACED, zone.partition("/")[2][:2] or None))
    return WithCaveats(gathered(shapes), list(dict.fromkeys(caveats)))


def _zones(warning: Any) -> list[str]:
    """Only the end of a zone's address is used, so only the configured host is ever called."""
    addresses = warning["properties"].get("affectedZones") or ()
    return [found[1] for address in addresses if (found := _ZONE.search(address))]


def _times(fields: Any) -> dict[str, Any]:
    # `expires` is only when the bulletin will be reissued, often hours sooner.
    starts, ends = fields.get("onset"), fields.get("ends") or fields["expires"]
    return {
        "startsAt": int(datetime.fromisoformat(starts).timestamp()) if starts else 0,
        "endsAt": int(datetime.fromisoformat(ends).timestamp()),
    }


def _outline(cache: Cache, upstream: Upstream, zone: str) -> Features | None:
    def fetch() -> bytes:
        with reading(NAME):
            outline = shape_of(_get(upstream, f"zones/{zone}")["geometry"], {})
        if outline is None:
            raise Unavailable(NAME, "unreadable answer")
        return pack(outline)

    question = f"nws zone v1 {upstream.addresses.weather_url} {zone}"
    try:
        return unpack(cache.get(question, ZONE_FRESH_FOR, fetch).body)
    except Unavailable:
        return None


def _get(upstream: Upstream, path: str, parameters: Parameters | None = None) -> Any:
    url = f"{upstream.addresses.weather_url}/{path}"
    return parse_json(NAME, upstream.http.request(NAME, url, parameters, tries=3).body)
