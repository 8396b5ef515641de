"""Hot pixels seen by satellite, from NASA FIRMS."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from typing import NamedTuple

import numpy as np

from layers_store.features import Features
from trailtext.domain.extent import Bounds, Point
from trailtext.domain.gaps import DataKind
from trailtext.domain.units import KM_PER_MILE
from trailtext.errors import Unavailable
from trailtext.sources.addresses import Address
from trailtext.sources.coverage import UNITED_STATES, Coverage
from trailtext.sources.fields import quantity
from trailtext.sources.properties import Confidence, HotspotProperties
from trailtext.sources.snapshots import Caveat, Feed, WithCaveats
from trailtext.sources.upstream import Upstream, side_by_side

NAME = DataKind.HOTSPOTS
HOST, MIRROR = "firms.modaps.eosdis.nasa.gov", "firms2.modaps.eosdis.nasa.gov"
ADDRESS = Address("firms_url", f"https://{HOST}")
KEY_VARIABLE = "TRAILTEXT_FIRMS_KEY"
WINDOW = timedelta(hours=48)
_DAYS = 3  # the area API counts UTC calendar days, and 48 hours touch three
_SATELLITES = {  # as the area API names each, and the start of its bulk files' path
    "VIIRS_NOAA20_NRT": "noaa-20-viirs-c2/csv/J1_VIIRS_C2",
    "VIIRS_NOAA21_NRT": "noaa-21-viirs-c2/csv/J2_VIIRS_C2",
    "MODIS_NRT": "modis-c6.1/csv/MODIS_C6_1",
}
_CONFIDENCE: dict[str, Confidence] = {"l": "low", "n": "nominal", "h": "high"}


class FirmsRegion(NamedTuple):
    name: str  # in the bulk files' paths
    bounds: Bounds  # what the area API is asked for
    ever_quiet: bool  # whether two days can pass without a detection
    may_lack: tuple[str, ...] = ()  # bulk files that have never been seen to exist


class Detection(NamedTuple):
    longitude: float
    latitude: float
    seen_at: int
    confidence: Confidence
    frp_mw: float | None
    pixel_miles: float


class Listing(NamedTuple):
    detections: list[Detection]
    unreadable_rows: int


def read_listing(body: bytes) -> Listing:
    """Errors come as plain text, sometimes under HTTP 200."""
    text = body.decode("utf-8-sig", "replace")
    if not text.startswith("latitude,"):
        raise Unavailable(NAME, "unreadable answer")
    detections, unreadable = [], 0
    for row in _rows(text):
        try:
            detections.append(_detection(row))
        except (KeyError, TypeError, ValueError):
            unreadable += 1
    if unreadable > len(detections):
        raise Unavailable(NAME, "unreadable answer")
    return Listing(detections, unreadable)


def recent(hotspots: Features[HotspotProperties], now: datetime) -> Features[HotspotProperties]:
    """A snapshot ages, so the window is applied again each time that it is read."""
    seen_at = np.array([row["seenAt"] for row in hotspots.properties])
    return hotspots.take(np.flatnonzero(seen_at >= (now - WINDOW).timestamp()))


def _rows(text: str) -> Iterator[Mapping[str, str]]:
    try:
        yield from csv.DictReader(text.splitlines())
    except csv.Error:
        raise Unavailable(NAME, "unreadable answer") from None


def _detection(row: Mapping[str, str]) -> Detection:
    point = Point(latitude=float(row["latitude"]), longitude=float(row["longitude"]))
    hour, minute = divmod(int(row["acq_time"]), 100)  # the area API does not pad it
    seen_at = datetime.combine(date.fromisoformat(row["acq_date"]), time(hour, minute), UTC)
    pixel_km = max(quantity(row.get(side), 10) or 0 for side in ("scan", "track"))
    return Detection(
        point.longitude,
        point.latitude,
        int(seen_at.timestamp()),
        _confidence(row.get("confidence") or ""),
        quantity(row.get("frp")),
        round(pixel_km / KM_PER_MILE, 2),
    )


def _confidence(given: str) -> Confidence:
    """VIIRS gives a word or its first letter, and MODIS a percentage."""
    percent = quantity(given, 100)
    if percent is None:
        return _CONFIDENCE.get(given.strip()[:1].lower(), "nominal")
    return "low" if percent < 30 else "nominal" if percent < 80 else "high"


def _fetch(region: FirmsRegion, upstream: Upstream) -> WithCaveats:
    root = upstream.addresses.of(ADDRESS)
    if key := upstream.secret(KEY_VARIABLE):
        box = region.bounds
        area = f"{box.west:g},{box.south:g},{box.east:g},{box.north:g}"
        urls = [f"{root}/api/area/csv/{key}/{name}/{area}/{_DAYS}" for name in _SATELLITES]
        try:
            return _fetch_files(region, upstream, urls)
        except Unavailable as error:
            if error.reason == "timed out":  # the bulk files are on the same host
                raise
    urls = [f"{root}/data/active_fire/{at}_{region.name}_48h.csv" for at in _SATELLITES.values()]
    return _fetch_files(region, upstream, urls)


def _fetch_listing(region: FirmsRegion, upstream: Upstream, url: str) -> Listing:
    """Of the last 48 hours. The mirror is asked if NASA's main host fails, or has none."""
    since = (upstream.now - WINDOW).timestamp()

    def fetch(url: str) -> Listing:
        detections, unreadable = read_listing(upstream.http.download(NAME, url))
        return Listing([row for row in detections if row.seen_at >= since], unreadable)

    if HOST not in url:
        return fetch(url)
    try:
        listing = fetch(url)
        if listing.detections or region.ever_quiet:
            return listing
    except Unavailable as error:
        if error.reason == "timed out" and not upstream.http.is_patient:
            raise
    return fetch(url.replace(HOST, MIRROR))


def _fetch_files(region: FirmsRegion, upstream: Upstream, urls: Sequence[str]) -> WithCaveats:
    results = side_by_side([partial(_fetch_listing, region, upstream, url) for url in urls])
    # Where there is always some heat, a header alone is a satellite that has stopped.
    listings = [
        one for one in results if isinstance(one, Listing) and (one.detections or region.ever_quiet)
    ]
    failures = [
        one
        for url, one in zip(urls, results, strict=True)
        if isinstance(one, Unavailable)
        and not (one.reason == "HTTP 404" and url.endswith(region.may_lack))
    ]
    found = dict.fromkeys(row for one in listings for row in one.detections)
    if not found and failures:
        raise failures[0]
    if not listings:
        raise Unavailable(NAME, "suspiciously empty")
    caveats = []
    if len(listings) == 1:
        caveats.append(Caveat("Hotspots are from one satellite source of three."))
    if unreadable := sum(listing.unreadable_rows for listing in listings):
        caveats.append(Caveat(f"{unreadable} of the nation's hotspots could not be read."))
    properties: list[HotspotProperties] = [
        {
            "seenAt": row.seen_at,
            "confidence": row.confidence,
            "frpMw": row.frp_mw,
            "pixelMiles": row.pixel_miles,
        }
        for row in found
    ]
    lonlat = [(row.longitude, row.latitude) for row in found]
    return WithCaveats(Features.points(lonlat, properties), caveats)


def _feed(key: str, region: FirmsRegion, states: frozenset[str]) -> Feed:
    return Feed(
        key=key,
        provides=NAME,
        covers=Coverage("the 50 states", states),
        credit="NASA FIRMS",
        address=ADDRESS,
        fetch=partial(_fetch, region),
        refresh_every=timedelta(minutes=30),
        usable_for=timedelta(hours=24),
        fields={"frpMw": "frp", "pixelMiles": "scan"},
    )


_CONTIGUOUS = FirmsRegion(
    "USA_contiguous_and_Hawaii", Bounds(west=-161, south=18, east=-66, north=50), ever_quiet=False
)
_ALASKA = FirmsRegion(
    "Alaska",
    Bounds(west=-180, south=51, east=-129, north=72),
    ever_quiet=True,
    may_lack=("MODIS_C6_1_Alaska_48h.csv",),
)

# Two feeds, so that one region's files cannot stand in for the other's.
HOTSPOTS = _feed("hotspots", _CONTIGUOUS, UNITED_STATES.states - {"AK", "AS", "GU", "MP", "VI"})
ALASKA_HOTSPOTS = _feed("hotspots-alaska", _ALASKA, frozenset({"AK"}))
