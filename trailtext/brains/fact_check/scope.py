"""Whether a search was of the place that a claim is about."""

import re

from trailtext.brains.fact_check.evidence import Search
from trailtext.brains.fact_check.figures import Measure, find_figures
from trailtext.brains.fact_check.names import is_common, words_of
from trailtext.brains.rules.words import state_code

_NAME = r"(?P<name>[A-Z][\w']*(?: [A-Z][\w']*)*)"
_PLACE = re.compile(
    rf"\b(?P<how>(?i:near|around|at|of|by|in|on|along|de|en)) (?:the )?(?:(?i:you|here)\b|{_NAME})"
)
_HEADING = re.compile(rf"(?P<how>){_NAME}: ")
_IS_A_TIME = re.compile(r"\b[Aa]s of \w+.{0,3}$|\bon [A-Z][a-z]+ \d\d?\W?$")
_NO_NAME = set(
    words_of(
        "pass lake mountain peak creek national park fire wildfire hotspot closure incendio "
        "inciweb wfigs nasa monday tuesday wednesday thursday friday saturday sunday"
    )
)


def covers(search: Search, clause: str, asked: str) -> bool:
    """A clause that names no place is about whatever was searched."""
    return _covers_name(search, clause, asked) and _covers_miles(search, clause)


def _covers_name(search: Search, clause: str, asked: str) -> bool:
    heading = _HEADING.match(clause)  # "Result:" is no place, unless the hiker made it one
    is_a_place = heading and _proper(heading["name"]) & set(words_of(asked))
    place = heading if is_a_place else _PLACE.search(clause)
    if not place or not place["name"] or _IS_A_TIME.search(clause, 0, place.end() + 3):
        return True
    if search.of_extent and place["how"].lower() not in ("in", "en"):
        return True  # it may lie inside the region, or on the stretch
    if state := state_code(place["name"]):
        runs = re.findall(r"(?=\b(\w+ \w+))|$", search.wording) + search.wording.split()
        return search.of_extent and state in map(state_code, runs)
    words = _proper(place["name"])
    return not words or not words.isdisjoint(words_of(search.wording))


def _proper(name: str) -> set[str]:
    return {word for word in words_of(name) if not is_common((word,))} - _NO_NAME


def _covers_miles(search: Search, clause: str) -> bool:
    report = search.report
    searched = _miles(report.place) or ([] if report.mile is None else [report.mile])
    if not searched:
        return True
    low, high = min(searched) - report.radius_miles, max(searched) + report.radius_miles
    return all(low <= mile <= high for mile in _miles(clause))


def _miles(text: str) -> list[float]:
    return [one.value for one in find_figures(text) if one.measure is Measure.MILE]
