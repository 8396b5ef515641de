"""Place names from the USGS Geographic Names Information System."""

import math
import re
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial
from typing import Any, NamedTuple

import orjson

from trailtext.domain.extent import Bounds, Point
from trailtext.domain.gaps import DataKind
from trailtext.sources import arcgis
from trailtext.sources.fields import plain_name, plain_text
from trailtext.sources.sources import Sources
from trailtext.sources.upstream import Upstream, all_rows, reading
from trailtext.text.names import fold

NAME = DataKind.PLACES
FRESH_FOR = timedelta(days=7)
GRID_DEGREES = 0.25

INCORPORATED, CENSUS, POPULATED, LANDFORMS, STREAMS, WATERS = 1, 2, 3, 5, 6, 7
_FIELDS = ("gaz_id", "gaz_name", "gaz_featureclass", "state_alpha")
_KIND_OF_LAYER = {INCORPORATED: "town", CENSUS: "town", POPULATED: "locality", STREAMS: "stream"}
_KIND_OF_CLASS = {
    "Gap": "pass",
    "Lake": "lake",
    "Range": "range",
    "Reservoir": "lake",
    "Spring": "spring",
    "Summit": "summit",
}
_LAYERS_OF_KIND = {
    "town": (INCORPORATED, CENSUS),
    "lake": (WATERS,),
    "spring": (WATERS,),
    "pass": (LANDFORMS,),
    "summit": (LANDFORMS,),
}
_CHARTERS = ("City", "Town", "Village", "Borough", "City and Borough", "Municipality")
_CENSUS_SUFFIX = " Census Designated Place"
_OFFICIAL = re.compile(rf"^(?:{'|'.join(_CHARTERS)}) of |{_CENSUS_SUFFIX}$")
_MAY_BE_MARKED = "[AEIOUN ]"
_FIXED_LETTERS = 2  # a looser pattern would match a good part of the gazetteer

_Row = tuple[str, str, str, float, float]  # name, kind, state, longitude, latitude


class NamedPlace(NamedTuple):
    name: str
    kind: str  # town (incorporated or census), locality, summit, pass, lake, spring, range, ...
    state: str
    point: Point


def named(sources: Sources, names: Sequence[str]) -> list[NamedPlace]:
    """Every place with one of these folded names. If any layer fails, nothing is returned."""
    spellings = sorted({spelling for name in names for spelling in _spellings(name)})
    places = _search(sources, names, spellings, _is_one_of)
    found = any(place.kind != "locality" for place in places)  # Espanola, WA, is not Española, NM
    if found or len(re.sub(_MAY_BE_MARKED, "", names[0].upper())) < _FIXED_LETTERS:
        return places
    # GNIS keeps accents, hyphens and a few apostrophes (O'Brien) that nobody types.
    spellings = [names[0].upper(), re.sub(r"\b([DO]) ?(?=\w{3})", r"\1'", names[0].upper())]
    patterns = [re.sub(_MAY_BE_MARKED, "_", spelling) for spelling in spellings]
    return list(dict.fromkeys(places + _search(sources, names, patterns, _is_like)))


def within(sources: Sources, kind: str, bounds: Bounds) -> list[NamedPlace]:
    classes = [name for name, its_kind in _KIND_OF_CLASS.items() if its_kind == kind]
    where = f"gaz_featureclass IN ({_literals(classes)})" if classes else "1=1"
    boxes = [bounds]
    if bounds.east > 180:
        beyond = bounds.model_copy(update={"west": -180, "east": bounds.east - 360})
        boxes = [bounds.model_copy(update={"east": 180}), beyond]
    queries = [_Query(layer, where, box) for layer in _LAYERS_OF_KIND[kind] for box in boxes]
    # A place on a state line is listed once for each state.
    return list({(one.name, one.point): one for one in _cached(sources, queries)}.values())


def on_the_grid(bounds: Bounds) -> Bounds:
    """Grown, so that neighbours share a cached answer and USGS learns nobody's position."""

    def down(degrees: float) -> float:
        return math.floor(degrees / GRID_DEGREES) * GRID_DEGREES

    turn = 360 if bounds.west < -180 else 0
    return Bounds(
        west=down(bounds.west) + turn,
        south=down(bounds.south),
        east=-down(-bounds.east) + turn,
        north=-down(-bounds.north),
    )


class _Query(NamedTuple):
    layer: int
    where: str
    within: Bounds | None = None


def _search(
    sources: Sources, names: Sequence[str], spellings: list[str], clause: Callable[[list[str]], str]
) -> list[NamedPlace]:
    chartered = _is_like([f"% OF {name}" for name in spellings])
    counted = [name + _CENSUS_SUFFIX.upper() for name in spellings]
    queries = [
        _Query(INCORPORATED, f"{clause(spellings)} OR {chartered}"),
        _Query(CENSUS, clause(spellings + counted)),
        *(_Query(layer, clause(spellings)) for layer in (POPULATED, LANDFORMS, STREAMS, WATERS)),
    ]
    return [place for place in _cached(sources, queries) if fold(place.name) in names]


def _spellings(name: str) -> set[str]:
    upper = name.upper()
    spaces = [at for at, letter in enumerate(upper) if letter == " "]
    hyphenated = (f"{upper[:at]}-{upper[at + 1 :]}" for at in spaces[-2:])
    return {upper, upper.replace("SAINT ", "ST. "), *hyphenated}


def _is_one_of(names: list[str]) -> str:
    return f"UPPER(gaz_name) IN ({_literals(names)})"


def _is_like(patterns: list[str]) -> str:
    each = dict.fromkeys(patterns)
    return " OR ".join(f"UPPER(gaz_name) LIKE {arcgis.quoted(pattern)}" for pattern in each)


def _literals(texts: Sequence[str]) -> str:
    return ",".join(map(arcgis.quoted, texts))


def _cached(sources: Sources, queries: list[_Query]) -> list[NamedPlace]:
    def fetch() -> bytes:
        return orjson.dumps(all_rows([partial(_ask, sources.upstream, one) for one in queries]))

    question = f"gnis v1 {sources.upstream.addresses.places_url} {queries!r}"
    return [
        NamedPlace(name, kind, state, Point(latitude=latitude, longitude=longitude))
        for name, kind, state, longitude, latitude in orjson.loads(
            sources.cache.get(question, FRESH_FOR, fetch).body
        )
    ]


def _ask(upstream: Upstream, query: _Query) -> list[_Row]:
    features = arcgis.query(
        upstream.http,
        NAME,
        f"{upstream.addresses.places_url}/{query.layer}",
        where=query.where,
        fields=_FIELDS,
        order_by="gaz_id",
        within=query.within,
        encoding="json",  # the only one that this service has been seen to answer in
    )
    rows: dict[tuple[Any, str], _Row] = {}
    with reading(NAME):
        for feature in features:  # one for each county that a place touches
            fields = feature["properties"]
            name = _OFFICIAL.sub("", plain_name(fields["gaz_name"], 80) or "")
            kind = _KIND_OF_CLASS.get(fields["gaz_featureclass"], "other")
            state = plain_text(fields["state_alpha"], 2) or ""
            position = _position(feature["geometry"])
            if name and position and not name.endswith("(historical)"):
                row = (name, _KIND_OF_LAYER.get(query.layer, kind), state, *position)
                rows.setdefault((fields["gaz_id"], state), row)
    return list(rows.values())


def _position(geometry: dict[str, Any] | None) -> tuple[float, float] | None:
    """The first point is the primary one. An unknown position is written as 0, 0."""
    coordinates = geometry and geometry["coordinates"]
    if not geometry or not coordinates:
        return None
    longitude, latitude, *_ = coordinates[0] if geometry["type"] == "MultiPoint" else coordinates
    point = Point(latitude=latitude, longitude=longitude)
    return point.lonlat if latitude or longitude else None
