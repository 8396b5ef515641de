"""Which country a point is in. Each time zone lies in one country, so their boundaries say."""

from functools import cache
from importlib.resources import files

from trailtext.domain.extent import Point
from trailtext.geo.states import in_united_states
from trailtext.geo.time_zones import time_zone_at

US, CANADA = "US", "CA"
_TERRITORIES = {"AS", "GU", "MP", "PR", "VI"}
_SLIVER_DEGREES = 0.03  # the states' outlines and the zones' differ by less at a border


def country_at(point: Point) -> str | None:
    """The ISO code, or None on the open sea. The US has its territories, and its own outline."""
    if in_united_states(point):
        return US
    country = country_by_time_zone(point)
    if country != US and country not in _TERRITORIES:
        return country
    steps = (0, _SLIVER_DEGREES, -_SLIVER_DEGREES)
    around = (
        Point(
            latitude=point.latitude + north, longitude=max(-180, min(180, point.longitude + east))
        )
        for north in steps
        for east in steps
    )
    return next(
        (one for one in map(country_by_time_zone, around) if one not in (country, None)), None
    )


@cache
def country_names() -> dict[str, str]:
    """In English, by code."""
    names = dict(_table("iso3166.tab"))
    return names | {"GB": "UK", "KP": "North Korea", "KR": "South Korea", "MM": "Myanmar"}


def country_by_time_zone(point: Point) -> str | None:
    """Finer at a border than the US's outline, which takes in about 500 m of its neighbours."""
    zone = time_zone_at(point).key
    is_vietnam = point.longitude > (102 if point.latitude > 18.5 else 105.7)
    if zone == "Asia/Bangkok" and is_vietnam:  # its north shares Thailand's zone
        return "VN"
    return _country_of_zone().get(zone)


@cache
def _country_of_zone() -> dict[str, str]:
    return {zone: code for code, _, zone, *_ in _table("zone.tab")}


def _table(name: str) -> list[list[str]]:
    lines = files("tzdata").joinpath("zoneinfo", name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]
