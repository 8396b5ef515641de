"""Smoke plumes that NOAA's analysts trace from satellite pictures, in one file a day."""

import re
from datetime import UTC, date, datetime, timedelta
from typing import cast
from xml.etree import ElementTree

from layers_store.features import Features
from trailtext.domain.gaps import DataKind
from trailtext.errors import Unavailable
from trailtext.sources.addresses import Address
from trailtext.sources.coverage import NORTH_AMERICA
from trailtext.sources.properties import Density, SmokeProperties
from trailtext.sources.shapes import gathered, shape_of
from trailtext.sources.snapshots import Caveat, Feed, WithCaveats
from trailtext.sources.upstream import Upstream

_HMS = "https://satepsanone.nesdis.noaa.gov/pub/FIRE/web/HMS"
_DENSITY = re.compile(r"(?i)(?:Smoke_|Density:\s*)(light|medium|heavy)")
_END_TIME = re.compile(r"End Time:\s*(\d{7} \d{4})")


def read_plumes(kml: bytes) -> WithCaveats:
    try:
        root = ElementTree.fromstring(kml)
    except ElementTree.ParseError:
        raise Unavailable(SMOKE.provides, "unreadable answer") from None
    if root.tag.rpartition("}")[2] != "kml":
        raise Unavailable(SMOKE.provides, "unreadable answer")
    plumes = [
        _plume(placemark)
        for placemark in root.iterfind(".//{*}Placemark")
        if placemark.find(".//{*}Polygon") is not None
    ]
    readable = [plume for plume in plumes if plume]
    if plumes and not readable:
        raise Unavailable(SMOKE.provides, "unreadable answer")
    lost = len(plumes) - len(readable)
    caveats = [Caveat(f"{lost} of the smoke plumes could not be read.")] if lost else []
    return WithCaveats(gathered(readable), caveats)


def _plume(placemark: ElementTree.Element) -> Features[SmokeProperties] | None:
    words = " ".join(placemark.itertext())
    density, end = _DENSITY.search(words), _END_TIME.search(words)
    if not density:
        return None
    try:
        polygons = [
            [_ring(ring.text or "") for ring in polygon.iterfind(".//{*}coordinates")]
            for polygon in placemark.iterfind(".//{*}Polygon")
        ]
        seen = datetime.strptime(end[1], "%Y%j %H%M").replace(tzinfo=UTC) if end else None
    except ValueError:
        return None
    properties = SmokeProperties(
        density=cast(Density, density[1].lower()), seenAt=int(seen.timestamp()) if seen else None
    )
    return shape_of({"type": "MultiPolygon", "coordinates": polygons}, properties)


def _ring(coordinates: str) -> list[list[float]]:
    points = re.sub(r",\s+", ",", coordinates).split()
    return [[float(number) for number in point.split(",")[:2]] for point in points]


def _fetch_day(upstream: Upstream, day: date) -> WithCaveats | None:
    url = f"{upstream.addresses.of(SMOKE.address)}/{day:%Y/%m}/hms_smoke{day:%Y%m%d}.kml"
    response = upstream.http.request(SMOKE.provides, url, accept=(200, 404))
    return read_plumes(response.body) if response.status == 200 else None


def _fetch(upstream: Upstream) -> WithCaveats:
    """A day's file is missing or bare until its first analysis, late in the Eastern morning."""
    day = upstream.now.astimezone(UTC).date()
    today = _fetch_day(upstream, day)
    if today and today.features:
        return today
    if yesterday := _fetch_day(upstream, day - timedelta(days=1)):
        caveat = Caveat("Smoke is from yesterday's analysis; today's is not out yet.")
        return WithCaveats(yesterday.features, [caveat, *yesterday.caveats])
    if today:
        return today
    raise Unavailable(SMOKE.provides, "HTTP 404")


SMOKE: Feed = Feed(
    key="smoke",
    provides=DataKind.SMOKE,
    covers=NORTH_AMERICA,
    credit="NOAA HMS",
    address=Address("smoke_url", f"{_HMS}/Smoke_Polygons/KML"),
    fetch=_fetch,
    refresh_every=timedelta(hours=1),
    usable_for=timedelta(hours=24),
    fields={"seenAt": "End Time"},
)
