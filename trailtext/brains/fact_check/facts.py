"""The figures that tool results hold, each tied to what it describes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from trailtext.brains.fact_check.figures import Measure, find_figures
from trailtext.brains.fact_check.names import Mention, Name, name_of
from trailtext.brains.fact_check.words import Kind

Row = dict[str, Any]

# Headings for a distance that has no compass point.
ALONG_THE_TRAIL = "along"  # in trail miles, when the hiker's direction is unknown
LENGTH = "long"  # of a burning or closed stretch

_KIND_OF_LIST: dict[str, Kind] = {
    "fires": "fire",
    "hotspots": "hotspot",
    "closures": "closure",
    "places": "place",
}
_MEASURE_OF_FIELD = {
    "distanceMiles": Measure.DISTANCE,
    **dict.fromkeys(("acres", "mappedAcres"), Measure.AREA),
    "percentContained": Measure.CONTAINMENT,
    **dict.fromkeys(("nearestMile", "fromMile", "toMile"), Measure.MILE),
}
_MEASURE_OF_READING = {
    **dict.fromkeys(("aqi", "maxAqi"), Measure.AQI),
    **dict.fromkeys(("latitude", "longitude"), Measure.DEGREES),
    "gustMph": Measure.GUST,
    "temperatureF": Measure.TEMPERATURE,
    "featureCount": Measure.COUNT,
}
_MOMENT = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d(?::[\d.]+)?(?:Z|[+-]\d\d:\d\d)")
_UPSTREAM_TEXT = {"name", "partOf", "description", "advice", "summary"}
_OUR_SENTENCES = {"message", "assumption", "caveats", "choices", "place"}


@dataclass(frozen=True)
class Fact:
    measure: Measure
    value: float
    kind: Kind | None = None
    name: Name | None = None
    heading: str | None = None
    earlier: bool = False  # from a reply to an earlier text

    def is_about(self, mention: Mention) -> bool:
        # An order's name is rarely what a reply calls the closure.
        named = not mention.names or self.name in mention.names or self.kind == "closure"
        return named and self.kind in mention.kinds


def listed(result: Row) -> Iterator[tuple[Kind, Row]]:
    for key, kind in _KIND_OF_LIST.items():
        rows = result.get(key)
        yield from ((kind, row) for row in rows) if isinstance(rows, list) else ()


def names_in(row: Row) -> list[Name]:
    """A fire's figures may be given under the name of its complex."""
    return [name_of(str(row[key])) for key in ("name", "partOf") if row.get(key)]


def facts_of(result: Row, now: datetime) -> Iterator[Fact]:
    for kind, row in listed(result):
        yield from facts_of_row(kind, row)
    for key, value in leaves(result):
        if key in _MEASURE_OF_READING and is_number(value):
            yield Fact(_MEASURE_OF_READING[key], abs(value) if "itude" in key else value)
        elif key not in _UPSTREAM_TEXT and isinstance(value, str) and _MOMENT.fullmatch(value):
            yield Fact(Measure.AGE, (now - datetime.fromisoformat(value)).total_seconds() / 3600)
        elif key in _OUR_SENTENCES and isinstance(value, str) and result["status"] != "not_found":
            # When fire data is down, the closed miles come in the message.
            closed: Kind | None = "closure" if "Closed:" in value else None
            yield from (Fact(one.measure, one.value, closed) for one in find_figures(value))


def facts_of_row(kind: Kind, row: Row) -> Iterator[Fact]:
    names: Sequence[Name | None] = names_in(row)
    for measure, value, heading in _figures_of_row(row):
        yield from (Fact(measure, value, kind, name, heading) for name in names or [None])


def walks(facts: Sequence[Fact], from_miles: Sequence[float], direction: str | None) -> list[Fact]:
    """How far along the trail each mile is from each place where the hiker may be."""
    return [
        replace(fact, measure=Measure.DISTANCE, value=abs(miles), heading=_way(miles, direction))
        for fact in facts
        if fact.measure is Measure.MILE
        for miles in (fact.value - start for start in from_miles)
        if miles
    ]


def leaves(value: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    """Every plain value in some JSON, with the nearest key above it."""
    if isinstance(value, dict):
        for inner_key, inner in value.items():
            yield from leaves(inner, inner_key)
    elif isinstance(value, list):
        for inner in value:
            yield from leaves(inner, key)
    else:
        yield key, value


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _figures_of_row(row: Row) -> Iterator[tuple[Measure, float, str | None]]:
    for key, value in leaves(row):
        if key in _MEASURE_OF_FIELD and is_number(value):
            heading = row.get("bearing") if key == "distanceMiles" else None
            yield _MEASURE_OF_FIELD[key], value, heading
    for stretch in (row, *(row.get("crossings") or ())):
        if is_number(stretch.get("fromMile")) and is_number(stretch.get("toMile")):
            length = abs(stretch["toMile"] - stretch["fromMile"])
            yield Measure.DISTANCE, length, LENGTH


def _way(miles: float, direction: str | None) -> str:
    if direction is None:
        return ALONG_THE_TRAIL
    return "ahead" if (miles > 0) == (direction == "nobo") else "behind"
