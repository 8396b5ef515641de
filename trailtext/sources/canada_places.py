"""Place names from Natural Resources Canada's Geographical Names Database."""

from datetime import timedelta
from typing import Any

from trailtext.domain.extent import Bounds, Point
from trailtext.domain.gaps import DataKind
from trailtext.errors import Unavailable
from trailtext.sources.fields import plain_name
from trailtext.sources.gnis import FRESH_FOR, NamedPlace
from trailtext.sources.reports import Report, Service
from trailtext.sources.sources import Sources

MOST = 1000
# fmt: off
PROVINCE_NUMBERS = {
    "NL": "10", "PE": "11", "NS": "12", "NB": "13", "QC": "24", "ON": "35", "MB": "46",
    "SK": "47", "AB": "48", "BC": "59", "YT": "60", "NT": "61", "NU": "62",
}
# fmt: on
# The database's "concise" codes. A pass has the code of a valley, and a range that of a mountain.
CODES_OF_KIND = {
    "town": ("CITY", "TOWN", "VILG", "HAM", "MUN1", "MUN2"),
    "locality": ("UNP", "GEOG", "IR"),
    "summit": ("MTN",),
    "lake": ("LAKE",),
    "spring": ("SPRG",),
    "stream": ("RIV",),
    "range": ("PARK",),  # as large, and as much without an outline
    "pass": ("VALL",),
}
_KIND_OF_CODE = {code: kind for kind, codes in CODES_OF_KIND.items() for code in codes}
_PROVINCES = {number: code for code, number in PROVINCE_NUMBERS.items()}


class Places(Report):
    places: list[NamedPlace]
    is_whole: bool


NAMES = Service(DataKind.PLACES, Places, FRESH_FOR, timedelta.max)


def matching(sources: Sources, name: str, province: str | None = None) -> list[NamedPlace]:
    """The best matches for these words, of which only some have that very name."""
    within = {"province": PROVINCE_NUMBERS[province]} if province else {}
    return _ask(sources, {"q": name, **within}).places


def within(sources: Sources, kind: str, bounds: Bounds) -> list[NamedPlace]:
    box = f"{bounds.west},{bounds.south},{bounds.east},{bounds.north}"
    found = _ask(sources, {"bbox": box, "concise": ",".join(CODES_OF_KIND[kind])})
    if not found.is_whole:  # the nearest may be among those left out
        raise Unavailable(NAMES.name, "too many to list")
    return [place for place in found.places if place.kind == kind]


def read_places(answer: Any) -> Places:
    items = answer["items"]
    if not isinstance(items, list):
        raise TypeError("no list of places")
    places = [
        NamedPlace(
            name.removesuffix(" of Canada"),  # as every national park is
            _kind(name, item["concise"]["code"]),
            _PROVINCES.get(str(item["province"]["code"]), "Canada"),
            Point(latitude=item["latitude"], longitude=item["longitude"]),
        )
        for item in items
        if item["latitude"] is not None and (name := plain_name(item["name"], 80))
    ]
    return Places(places=places, is_whole=len(items) < MOST)


def _kind(name: str, code: str) -> str:
    kind = _KIND_OF_CODE.get(code, "other")
    if kind in ("town", "locality"):
        return kind
    if name.endswith((" Pass", " Col")):
        return "pass"
    if name.endswith((" Range", " Ranges", " Mountains")):
        return "range"
    return "other" if kind == "pass" else kind


def _ask(sources: Sources, question: dict[str, str]) -> Places:
    http, url = sources.upstream.http, sources.upstream.addresses.canada_places_url
    return NAMES.ask(
        sources.cache,
        f"canada places v1 {url} {question}",
        lambda: read_places(http.json(NAMES.name, url, {**question, "num": MOST})),
    ).report
