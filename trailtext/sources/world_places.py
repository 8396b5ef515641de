"""Place names anywhere, from GeoNames through Open-Meteo. It is strong on towns, weak on land."""

from datetime import timedelta
from typing import Any

from trailtext.domain.extent import Point
from trailtext.domain.gaps import DataKind
from trailtext.sources import open_meteo
from trailtext.sources.fields import plain_name, quantity
from trailtext.sources.gnis import FRESH_FOR
from trailtext.sources.reports import Report, Service
from trailtext.sources.sources import Sources

MOST = 100
KINDS = {
    **dict.fromkeys(("MT", "PK", "VLC", "HLL"), "summit"),
    **dict.fromkeys(("MTS", "PRK", "RESN"), "range"),
    **dict.fromkeys(("LK", "RSV"), "lake"),
    "PASS": "pass",
    "STM": "stream",
}
_TOO_LARGE = ("PCL", "ADM1", "CONT")  # for one point to stand for


class Entry(Report):
    name: str
    kind: str
    country: str
    parts: list[str]  # that it lies in, the largest first
    population: float
    point: Point


class Entries(Report):
    entries: list[Entry]


NAMES = Service(DataKind.PLACES, Entries, FRESH_FOR, timedelta.max)


def matching(sources: Sources, name: str, country: str | None = None) -> list[Entry]:
    """The best matches for these words, of which only some have that very name."""
    upstream = sources.upstream
    url, key = open_meteo.host_and_key(upstream, upstream.addresses.world_places_url)
    parameters = {"name": name, "count": str(MOST), **({"countryCode": country} if country else {})}
    found = NAMES.ask(
        sources.cache,
        f"world places v1 {url} {parameters}",
        lambda: read_entries(upstream.http.json(NAMES.name, url, parameters | key)),
    )
    return [one for one in found.report.entries if country in (None, one.country)]


def read_entries(answer: Any) -> Entries:
    """With no match there is no list, so only the timing tells that answer from an error."""
    if "generationtime_ms" not in answer:
        raise ValueError("not an answer")
    return Entries(
        entries=[
            Entry(
                name=name,
                kind="town" if code.startswith("PPL") else KINDS.get(code, "other"),
                country=found["country_code"],
                parts=[
                    part for level in "1234" if (part := plain_name(found.get(f"admin{level}")))
                ],
                population=quantity(found.get("population")) or 0,
                point=Point(latitude=found["latitude"], longitude=found["longitude"]),
            )
            for found in answer.get("results", ())
            if not (code := found.get("feature_code", "")).startswith(_TOO_LARGE)
            if found.get("country_code") and (name := plain_name(found["name"], 80))
        ]
    )
