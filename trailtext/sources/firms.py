"""Hot pixels seen by satellite, from NASA FIRMS."""

import codecs
import csv
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache, partial
from io import BytesIO, TextIOWrapper
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from layers_store.features import Features, Indices
from trailtext.domain.extent import Bounds
from trailtext.domain.gaps import DataKind
from trailtext.domain.units import KM_PER_MILE
from trailtext.errors import Unavailable
from trailtext.sources.addresses import Address
from trailtext.sources.cells import in_cells
from trailtext.sources.coverage import CANADA, ELSEWHERE, UNITED_STATES, Coverage
from trailtext.sources.fields import quantity
from trailtext.sources.properties import Confidence, HotspotProperties
from trailtext.sources.shapes import gathered
from trailtext.sources.snapshots import Caveat, Feed, WithCaveats
from trailtext.sources.upstream import Upstream, side_by_side

NAME = DataKind.HOTSPOTS
HOST, MIRROR = "firms.modaps.eosdis.nasa.gov", "firms2.modaps.eosdis.nasa.gov"
ADDRESS = Address("firms_url", f"https://{HOST}")
KEY_VARIABLE = "TRAILTEXT_FIRMS_KEY"
WINDOW = timedelta(hours=48)
SILENCE_S = 10
_DAYS = 3  # the area API counts UTC calendar days, and 48 hours touch three
_SATELLITES = {  # as the area API names each, and the start of its bulk files' path
    "VIIRS_NOAA20_NRT": "noaa-20-viirs-c2/csv/J1_VIIRS_C2",
    "VIIRS_NOAA21_NRT": "noaa-21-viirs-c2/csv/J2_VIIRS_C2",
    "MODIS_NRT": "modis-c6.1/csv/MODIS_C6_1",
}
_CONFIDENCE: dict[str, Confidence] = {"l": "low", "n": "nominal", "h": "high"}
_CONFIDENCES = get_args(Confidence)
# An array and not objects, since the world's files hold half a million. Unknown power is negative.
_DETECTION = np.dtype(
    [
        ("lonlat", "f8", 2),
        ("seen_at", "i8"),
        ("confidence", "i1"),
        ("frp_mw", "f8"),
        ("pixel", "f8"),
    ]
)

Detections = NDArray[np.void]


class FirmsRegion(NamedTuple):
    name: str  # in the bulk files' paths
    bounds: Bounds  # what the area API is asked for
    ever_quiet: bool  # whether two days can pass without a detection
    may_lack: tuple[str, ...] = ()  # bulk files that have never been seen to exist


class Listing(NamedTuple):
    detections: Detections
    unreadable_rows: int


def read_listing(body: bytes) -> Listing:
    """Errors come as plain text, sometimes under HTTP 200."""
    if not body.removeprefix(codecs.BOM_UTF8).startswith(b"latitude,"):
        raise Unavailable(NAME, "unreadable answer")
    every = np.fromiter(map(_detection, _rows(body)), _DETECTION)
    detections = every[(np.abs(every["lonlat"]) <= (180, 90)).all(1)]
    if (unreadable := len(every) - len(detections)) > len(detections):
        raise Unavailable(NAME, "unreadable answer")
    return Listing(detections, unreadable)


def as_hotspots(detections: Detections) -> Features[HotspotProperties]:
    columns = (detections[name].tolist() for name in ("seen_at", "confidence", "frp_mw", "pixel"))
    rows: list[HotspotProperties] = [
        {
            "seenAt": seen_at,
            "confidence": _CONFIDENCES[confidence],
            "frpMw": None if frp_mw < 0 else frp_mw,
            "pixelMiles": pixel_miles,
        }
        for seen_at, confidence, frp_mw, pixel_miles in zip(*columns, strict=True)
    ]
    return Features.points(detections["lonlat"], rows)


def recent(
    feeds: Sequence[Features[HotspotProperties]], now: datetime
) -> Features[HotspotProperties]:
    """Each detection once, since NASA's regions overlap.

    A snapshot ages, so the window is applied again each time that it is read.
    """
    hotspots = gathered(feeds)
    seen_at = np.array([row["seenAt"] for row in hotspots.properties], np.int64)
    kept = np.flatnonzero(seen_at >= (now - WINDOW).timestamp())
    if sum(map(bool, feeds)) > 1:
        kept = kept[_firsts(*hotspots.xy[kept].T, seen_at[kept])]
    return hotspots.take(kept)


def _firsts(*columns: NDArray[Any]) -> Indices:
    """Of each set of rows that are the same in all these columns, in their order."""
    order = np.lexsort(columns)
    is_first = np.ones(len(order), bool)
    is_first[1:] = np.any([np.diff(column[order]) != 0 for column in columns], 0)
    return np.sort(order[is_first])


def _rows(body: bytes) -> Iterator[Mapping[str, str]]:
    try:
        yield from csv.DictReader(TextIOWrapper(BytesIO(body), "utf-8-sig", "replace"))
    except csv.Error:
        raise Unavailable(NAME, "unreadable answer") from None


def _detection(row: Mapping[str, str]) -> tuple[object, ...]:
    """One that cannot be read is placed nowhere."""
    try:
        frp_mw = quantity(row.get("frp"))
        return (
            (float(row["longitude"]), float(row["latitude"])),
            _seen_at(row["acq_date"], row["acq_time"]),
            _CONFIDENCES.index(_confidence(row.get("confidence") or "")),
            -1 if frp_mw is None else frp_mw,
            _pixel_miles(row.get("scan"), row.get("track")),
        )
    except (KeyError, TypeError, ValueError):
        return (np.nan, np.nan), 0, 0, 0, 0


@lru_cache(maxsize=8192)
def _seen_at(day: str, clock: str) -> int:
    hour, minute = divmod(int(clock), 100)  # the area API does not pad it
    return int(datetime.combine(date.fromisoformat(day), time(hour, minute), UTC).timestamp())


@lru_cache(maxsize=8192)
def _pixel_miles(*sides_km: str | None) -> float:
    return round(max(quantity(side, 10) or 0 for side in sides_km) / KM_PER_MILE, 2)


@lru_cache(maxsize=128)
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

    silence_s = upstream.http.allowing(SILENCE_S) if region is _WORLD else SILENCE_S

    def fetch(url: str) -> Listing:
        detections, unreadable = read_listing(
            upstream.http.download(NAME, url, silence_s=silence_s)
        )
        return Listing(detections[detections["seen_at"] >= since], unreadable)

    if HOST not in url:
        return fetch(url)
    try:
        listing = fetch(url)
        if len(listing.detections) or region.ever_quiet:
            return listing
    except Unavailable as error:
        if error.reason == "timed out" and not upstream.http.is_patient:
            raise
    return fetch(url.replace(HOST, MIRROR))


def _fetch_files(region: FirmsRegion, upstream: Upstream, urls: Sequence[str]) -> WithCaveats:
    results = side_by_side([partial(_fetch_listing, region, upstream, url) for url in urls])
    # Where there is always some heat, a header alone is a satellite that has stopped.
    listings = [
        one
        for one in results
        if isinstance(one, Listing) and (len(one.detections) or region.ever_quiet)
    ]
    failures = [
        one
        for url, one in zip(urls, results, strict=True)
        if isinstance(one, Unavailable)
        and not (one.reason == "HTTP 404" and url.endswith(region.may_lack))
    ]
    if failures and not any(len(one.detections) for one in listings):
        raise failures[0]
    if not listings:
        raise Unavailable(NAME, "suspiciously empty")
    caveats = []
    if len(listings) == 1:
        caveats.append(Caveat("Hotspots are from one satellite source of three."))
    if unreadable := sum(listing.unreadable_rows for listing in listings):
        whole = "world" if region is _WORLD else "nation"
        caveats.append(Caveat(f"{unreadable} of the {whole}'s hotspots could not be read."))
    found = np.concatenate([one.detections for one in listings])
    found = found[_firsts(*found["lonlat"].T, found["seen_at"])]
    if region is _WORLD:
        cells = in_cells(found["lonlat"], lambda some: as_hotspots(found[some]))
        return WithCaveats(cells, caveats)
    return WithCaveats(as_hotspots(found), caveats)


def _feed(key: str, region: FirmsRegion, covers: Coverage) -> Feed:
    return Feed(
        key=key,
        provides=NAME,
        covers=covers,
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
# Its files reach far into the US, where there is always some heat.
_CANADA = FirmsRegion("Canada", Bounds(west=-142, south=40, east=-52, north=84), ever_quiet=False)
_WORLD = FirmsRegion("Global", Bounds(west=-180, south=-90, east=180, north=90), ever_quiet=False)
_LOWER_STATES = UNITED_STATES.states - {"AK", "AS", "GU", "MP", "VI"}
_STATES = "the 50 states, less southeast Alaska"
# NASA's bulk files leave the panhandle to Canada's, and an empty file would pass for no heat.
_MAINLAND_ALASKA = Coverage(_STATES, frozenset({"AK"}), east_limit=-139)

# Separate feeds, so that one region's files cannot stand in for the other's.
HOTSPOTS = _feed("hotspots", _CONTIGUOUS, Coverage(_STATES, _LOWER_STATES))
ALASKA_HOTSPOTS = _feed("hotspots-alaska", _ALASKA, _MAINLAND_ALASKA)
CANADA_HOTSPOTS = replace(_feed("hotspots-canada", _CANADA, CANADA), region="canada")
WORLD_HOTSPOTS = replace(
    _feed("hotspots-world", _WORLD, ELSEWHERE),
    region="world",
    refresh_every=timedelta(hours=1),
    is_in_cells=True,
)
