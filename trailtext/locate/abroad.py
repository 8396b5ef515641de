"""Places outside the US that have a name, from the gazetteers of the regions that are on."""

import tomllib
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import get_args

from shapely.geometry.base import BaseGeometry

from trailtext.domain.extent import Point
from trailtext.geo.countries import CANADA, US, country_at
from trailtext.geo.lands import Land, land_named, province_code
from trailtext.geo.shapes import as_point
from trailtext.geo.states import in_united_states
from trailtext.locate.regions import states_in
from trailtext.sources import canada_places, world_places
from trailtext.sources.gnis import NamedPlace
from trailtext.sources.served import RegionKey, served
from trailtext.sources.sources import Sources
from trailtext.sources.upstream import all_rows
from trailtext.text.names import fold

KNOWN_FILE = Path(__file__).with_name("known_abroad.toml")
OUTSHONE = 20  # a town with this many times fewer people than a namesake is no rival to it
NEARBY_DEGREES = 2


def known_abroad(name: str) -> dict[str, Land]:
    """The well-known places of that folded name: "Perth, Scotland", each with its land."""
    return _known().get(name, {})


def regions_around(point: Point | None) -> frozenset[RegionKey]:
    """Those that are on, other than the US, and within some days' walk of the point if known."""
    if point is None:
        return frozenset(one for one in get_args(RegionKey) if one in served().regions - {"us"})
    steps = (-NEARBY_DEGREES, 0, NEARBY_DEGREES)
    countries = {
        country_at(
            Point(
                latitude=max(-90, min(90, point.latitude + north)),
                longitude=(point.longitude + east + 180) % 360 - 180,
            )
        )
        for north in steps
        for east in steps
    }
    return frozenset(_regions(countries))


def regions_of(shapes: Sequence[BaseGeometry]) -> set[RegionKey]:
    """Those that are on, for the shapes that lie wholly outside the US."""
    middles = ((shape, as_point(shape.representative_point())) for shape in shapes)
    return _regions(
        country_at(middle)
        for shape, middle in middles
        if served().regions != {"us"} and not in_united_states(middle) and not states_in(shape)
    )


def _regions(countries: Iterable[str | None]) -> set[RegionKey]:
    regions = (served().region_of(country) for country in countries if country not in (None, US))
    return {region for region in regions if region}


def named(
    sources: Sources, region: RegionKey, typed: str, names: Sequence[str], land: Land | None = None
) -> list[NamedPlace]:
    """Those with one of the folded `names`, of which the first is `typed`."""
    spellings = dict.fromkeys([" ".join(typed.lower().split()), names[0]])  # "mt" and "mount"
    if region == "canada":
        province = province_code(land.part) if land else None
        asks = [partial(canada_places.matching, sources, one, province) for one in spellings]
        return [place for place in dict.fromkeys(all_rows(asks)) if fold(place.name) in names]
    country = land.country if land else None
    found = all_rows([partial(world_places.matching, sources, one, country) for one in spellings])
    entries = [
        one
        for one in {entry.point: entry for entry in found}.values()
        if fold(one.name) in names or fold(one.name.partition("-")[0]) == names[0]  # Chamonix-...
        if served().region_of(one.country) == "world"
    ]
    largest = max((one.population for one in entries if _is_in(one, land)), default=0)
    per_country = Counter(one.country for one in entries)
    return [
        NamedPlace(
            one.name,
            "locality" if one.kind == "town" and one.population * OUTSHONE < largest else one.kind,
            _where(one, has_namesakes=per_country[one.country] > 1),
            one.point,
        )
        for one in entries
        if _is_in(one, land)
    ]


def _is_in(entry: world_places.Entry, land: Land | None) -> bool:
    return not (land and land.part) or any(fold(land.part) in fold(one) for one in entry.parts)


def _where(entry: world_places.Entry, has_namesakes: bool) -> str:
    """What follows its name, in words that find it again."""
    country, part = Land(entry.country).name, next(iter(entry.parts), None)
    if entry.country == CANADA and (code := province_code(part)):
        return code
    if not part or not (has_namesakes or entry.country in (US, "GB")):
        return country
    stands_alone = entry.country == US or land_named(fold(part)) == Land(entry.country, part)
    return part if stands_alone else f"{part}, {country}"


@cache
def _known() -> dict[str, dict[str, Land]]:
    known: dict[str, dict[str, Land]] = {}
    for where, names in tomllib.loads(KNOWN_FILE.read_text(encoding="utf-8")).items():
        land = land_named(fold(where))
        assert land, where
        for name in map(str.strip, names.split(",")):
            known.setdefault(fold(name), {})[f"{name}, {where}"] = land
    return known
