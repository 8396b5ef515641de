"""The catalogue's long trails: from a publisher's centerline and markers, or from OpenStreetMap."""

from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import lru_cache, partial
from typing import Any

import numpy as np

from layers_store.features import Features, Floats
from layers_store.packing import pack, unpack
from trailtext.domain.extent import Point
from trailtext.errors import Unavailable
from trailtext.geo.calibration import Calibrated
from trailtext.geo.stitching import Node, stitch
from trailtext.geo.trail import Trail
from trailtext.sources import arcgis, osm_trails
from trailtext.sources.addresses import Address, Addresses
from trailtext.sources.served import trails_on
from trailtext.sources.snapshots import Feed, Snapshots
from trailtext.sources.sources import Sources
from trailtext.sources.trail_lines import measured_line, official_line
from trailtext.sources.trail_packing import read_trail, trail_features
from trailtext.sources.upstream import Upstream
from trailtext.trails.catalogue import LONG_TRAILS, Layer, LongTrail

CENTERLINE_TIMEOUT_S = 30  # one feature may hold the whole trail
TOLERANCE_DEGREES = 0.00002  # about 2 m
OSM_REST = timedelta(hours=3)  # a line that fails its checks would fail them again in five minutes
OVERPASS = Address("overpass_url", Addresses().overpass_url)


def has_measured_miles(trail: LongTrail) -> bool:
    return not trail.has_official_miles or has_a_stand_in(trail)


def has_a_stand_in(trail: LongTrail) -> bool:
    """While it is off, OpenStreetMap's line stands in for its publisher's, with measured miles."""
    return bool(trail.centerline and trail.osm_relation) and trail not in trails_on()


def read_line(snapshots: Snapshots, trail: LongTrail) -> Trail:
    """As much of the trail as its feed holds. The same object until the feed changes."""
    return _read(snapshots, trail, TRAIL_FEEDS[trail])


def read_line_or_stand_in(snapshots: Snapshots, trail: LongTrail) -> Trail:
    return _read(snapshots, trail, (_OSM_FEEDS if has_a_stand_in(trail) else TRAIL_FEEDS)[trail])


def read_unchecked_pieces(sources: Sources, trail: LongTrail) -> list[Floats]:
    """Whatever OpenStreetMap has of a trail whose line was refused. Its miles would be wrong."""

    def fetch() -> bytes:
        assert trail.osm_relation
        is_off = trail not in trails_on()
        ways = osm_trails.ways_of(sources.upstream, trail.osm_relation, may_ask_overpass=is_off)
        ways = [way for way in ways if len(way) > 1 and _is_in_corridor(trail, way[0])]
        if not ways:
            raise Unavailable(trail.provides, "no line")
        return pack(trail_features(*stitch(ways), {}))

    question = f"osm pieces v1 {sources.upstream.addresses.overpass_url} {trail.osm_relation}"
    packed = sources.cache.get(question, osm_trails.FRESH_FOR, fetch).body
    return read_trail(unpack(packed), 0, trail.name, osm_trails.CREDIT).pieces()


def _is_in_corridor(trail: LongTrail, node: Node) -> bool:
    return trail.may_pass(Point(longitude=node[0], latitude=node[1]))


def _read(snapshots: Snapshots, trail: LongTrail, feed: Feed) -> Trail:
    is_left_to_the_schedule = feed.address is OVERPASS and feed.is_on
    read = snapshots.read_as_stored if is_left_to_the_schedule else snapshots.read
    return _line(trail.name, feed.credit, read(feed).features)


@lru_cache(maxsize=2 * len(LONG_TRAILS))
def _line(name: str, credit: str, features: Features) -> Trail:
    return read_trail(features, 0, name, credit)


def addresses_of(trail: LongTrail) -> list[Address]:
    """Of its publisher's centerline and then markers, if it has them."""
    layers = {"centerline": trail.centerline, "markers": trail.markers}
    return [Address(f"{trail.key}_{name}_url", one.url) for name, one in layers.items() if one]


def _from_osm(trail: LongTrail, upstream: Upstream) -> Features:
    """A text that comes before the schedule's first run gets the line from the second source."""
    assert trail.osm_relation
    may_ask = upstream.http.is_patient or trail not in trails_on()
    ways = osm_trails.ways_of(upstream, trail.osm_relation, may_ask_overpass=may_ask)
    return trail_features(*measured_line(trail, ways), {})


def _from_its_publisher(trail: LongTrail, upstream: Upstream) -> Features:
    assert trail.centerline
    query = partial(arcgis.query, upstream.http, trail.provides)
    urls = [*map(upstream.addresses.of, addresses_of(trail))]
    rows = query(
        urls[0],
        where=_where(trail.centerline),
        page_timeout_s=CENTERLINE_TIMEOUT_S,
        # A simplified line is shorter, which only markers can put right.
        tolerance_degrees=TOLERANCE_DEGREES if trail.markers else None,
    )
    pieces = [piece for row in rows for piece in _pieces(row["geometry"])]
    if not trail.markers:
        ways = [[(x, y) for x, y in piece.tolist()] for piece in pieces]
        return trail_features(*measured_line(trail, ways), {})
    rows = query(urls[1], where=_where(trail.markers), fields=trail.marker_fields)
    markers = _markers(rows, trail.marker_fields)
    return trail_features(*official_line(trail, pieces, markers), {})


def _where(layer: Layer) -> str:
    tests = (f"{name}={arcgis.quoted(value)}" for name, value in layer.only.items())
    return " AND ".join(tests) or "1=1"


def _markers(rows: Iterator[arcgis.Feature], fields: tuple[str, ...]) -> Calibrated:
    """A layer may have extra rows with no position, and may give its miles as text."""
    found = []
    for row in rows:
        mile, *lonlat = (row["properties"][field] for field in fields)
        lonlat = lonlat or (row["geometry"] or {}).get("coordinates", [])[:2]
        if mile not in (None, "") and lonlat and all(lonlat):
            found.append([float(str(mile).replace(",", "")), *lonlat])
    markers = np.array(found, float)
    return Calibrated(markers[:, 1:], markers[:, 0])


def _pieces(geometry: dict[str, Any] | None) -> list[Floats]:
    if not geometry:
        return []
    lines = geometry["coordinates"]
    each = lines if geometry["type"] == "MultiLineString" else [lines]
    return [np.array(line, float)[:, :2] for line in each if len(line) > 1]


def _feed(trail: LongTrail, fetch: Callable[[LongTrail, Upstream], Features], **own: Any) -> Feed:
    return Feed(provides=trail.provides, fetch=partial(fetch, trail), trail=trail.key, **own)


_OSM_FEEDS = {
    trail: _feed(
        trail,
        _from_osm,
        key=f"{trail.feed}-osm" if trail.centerline else trail.feed,
        credit=osm_trails.CREDIT,
        address=OVERPASS,
        refresh_every=osm_trails.FRESH_FOR,
        rest=OSM_REST,
    )
    for trail in LONG_TRAILS.values()
    if trail.osm_relation
}
TRAIL_FEEDS = {
    trail: _feed(
        trail,
        _from_its_publisher,
        key=trail.feed,
        credit=trail.credit,
        address=addresses_of(trail)[-1],
        refresh_every=timedelta(days=7),
    )
    if trail.centerline
    else _OSM_FEEDS[trail]
    for trail in LONG_TRAILS.values()
}
