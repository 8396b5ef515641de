"""Trail miles: "pct nobo mm 2396", "miles 2400 to 2450", "mile 30 of the Wonderland Trail"."""

import re
from typing import NamedTuple

from trailtext.domain.direction import Direction
from trailtext.domain.place import OWN_ROUTE
from trailtext.domain.units import KM_PER_MILE
from trailtext.locate.positions.found import Span
from trailtext.locate.positions.own_route import OWN_ROUTE_WORDS, find_own_route
from trailtext.locate.positions.search import without_position
from trailtext.trails.catalogue import DEFAULT_TRAIL, TRAILS, trail_named_in
from trailtext.trails.directions import DIRECTION_WORDS, TOWARD, direction_typed

_FLAGS = re.IGNORECASE | re.ASCII
_LOOK_BACK = 64
_TRAILS = {trail.name: trail.pattern for trail in TRAILS if trail.in_sentences}
_TRAILS[OWN_ROUTE] = OWN_ROUTE_WORDS
_KNOWN = "|".join(_TRAILS.values())
_A_KNOWN_TRAIL = re.compile("|".join(rf"\b({one})(?![a-z])" for one in _TRAILS.values()), _FLAGS)
_NOT_A_NAME = (
    r"(?:the|a|an|on|at|of|in|to|by|for|from|near|along|around|about|and|or|my|our|this|that|any|is"
    r"|are|am|m|s|im|we|i|what|whats|fires?|smoke|weather|wx|map|show|me|hiking|off|past|current"
    rf"|closed|closures?|{DIRECTION_WORDS}|aqi|forecast|hotspots?|next|main|same|official|reached?"
    r"|left|lost|got|back|how|hows|does|good|bad|open)\b"
)
_TRAIL = rf"\b(?:{_KNOWN}|(?:(?!{_NOT_A_NAME})[a-z][a-z'-]{{1,20}} ){{1,3}}trail)(?![a-z])"
_GOING = r"(?:heading|headed|going|hiking|walking|hacia el|rumbo al?|direccion)"
_DIRECTION = rf"\b(?:{DIRECTION_WORDS}|[ns]b|{_GOING} (?:n|north|norte|s|south|sur))\b"
_MARKER = (
    r"(?:mile ?(?:markers?|posts?)|mileposts?|miles?|markers?|millas?|meile|kilometer"
    r"|mi|mm|mp|km|m)(?![a-z])\.?"
)
_NUMBER = r"(?:\d,\d{3}|\d{1,6})(?:\.\d{1,3}|,\d(?!\d))?(?![\d°]|[.:/]\d)"
_MILES = re.compile(
    rf"(?<![\d.])(?P<mile>{_NUMBER})"
    rf"(?: ?(?P<joint>-|to|thru|through|and|until|al?|y) ?(?:the |la )?(?:(?:{_KNOWN}) )?"
    rf"(?:{_MARKER} ?)?(?P<to_mile>{_NUMBER})(?! ?(?:mi\b|miles?|km|[ap]m\b|days?|of us|h\b)))?",
    _FLAGS,
)
_BEFORE = re.compile(
    rf"(?P<between>\b(?:between|entre) (?:las )?)?(?:(?P<bound_first>{_DIRECTION}),? "
    rf"(?:on (?:the )?)?)?(?:(?P<trail>{_TRAIL})(?:[,:]? ?#?|-))?"
    rf"(?:(?P<bound>{_DIRECTION}),? )?"
    r"(?:(?:at|near|around|from|@|(?P<between_later>between)) ?)?"
    rf"(?:(?<![a-z'])(?P<marker>{_MARKER}) ?(?:is |number |no\.? ?|[#:=~-] ?)?)?$",
    _FLAGS,
)
_AFTER = re.compile(
    r"(?P<marker> ?(?:mile|mi) ?(?:marker|mark|post)\b| ?mm\b(?=.))?"
    rf"(?P<bound>,? {_DIRECTION})?"
    rf"(?:,? (?:(?:on|of|along|del?|en|du|sur|auf) )?(?:the |el |le |dem )?(?P<trail>{_TRAIL}))?",
    _FLAGS,
)
_LENGTH_AFTER = re.compile(r" ?(?:mi|miles?|km|ft|feet|acres?)\b(?! ?\d)", _FLAGS)
_UNIT_AFTER = re.compile(
    r" ?(?:%|(?:mi|miles?|millas|km|ft|feet|m|mph|acres?|days?|hours?|hrs?|min|minutes|am(?! i)|pm"
    r"|people|years?|weeks?|times|st|nd|rd|th|percent|(?:pct )?contained)(?![a-z]))",
    _FLAGS,
)
_YEAR_TALK = re.compile(r"\b(?:class|permits?|season|thru-?hike|plan\w*|did|hiked|year)\b", _FLAGS)
_A_DISTANCE_BEFORE = re.compile(r"(?:\d|\b(?:a|one|few|per|last|half|many|total|more)) ?$", _FLAGS)
_A_ROAD_BEFORE = re.compile(
    r"\b(?:hwy|highway|(?<!my )(?<!our )route|road|rd|sr|us|(?<!am )i)[ -]?\d*,? (?:at )?$",
    _FLAGS,
)
_A_LIST_AFTER = re.compile(r"(?:,? |,| or )\d{2,4}(?:\.\d)?(?:$|[ ,?])")


class TrailMile(NamedTuple):
    trail: str | None  # as the catalogue names it, or else as written. None if the text names none
    mile: float
    to_mile: float | None
    direction: Direction | None
    span: Span


def find_trail_mile(text: str) -> TrailMile | None:
    """The first mile or stretch of miles. Distances ("14 miles to go") and lists are not."""
    text = without_position(text)
    return next(filter(None, (_read(text, miles) for miles in _MILES.finditer(text))), None)


def _read(text: str, miles: re.Match[str]) -> TrailMile | None:
    before = _BEFORE.search(text, max(0, miles.start() - _LOOK_BACK), miles.start())
    assert before  # every part of it is optional
    ranged = _is_a_stretch(before, miles)
    end = miles.end() if ranged else miles.end("mile")
    after = _AFTER.match(text, end)
    assert after  # likewise
    if not _is_a_trail_mile(text, before, miles, after):
        return None

    scale = 1 / KM_PER_MILE if (before["marker"] or "").lower().startswith("k") else 1
    mile = _number(miles["mile"]) * (-1 if before[0].endswith(" -") else 1)
    to_mile = round(_complete(miles["to_mile"], mile) * scale, 3) if ranged else None
    beside = next((one for one in (before, after) if one["trail"]), None)
    named = (
        _known(text, *beside.span("trail")) or beside["trail"]
        if beside
        else _known(text, 0, len(text))
    )
    if named == OWN_ROUTE and not find_own_route(text):
        named = (trail_named_in(text) or DEFAULT_TRAIL).name
    span = before.start(), after.end()
    return TrailMile(named, round(mile * scale, 3), to_mile, _direction(text), span)


def _is_a_stretch(before: re.Match[str], miles: re.Match[str]) -> bool:
    if not miles["to_mile"]:
        return False
    if miles["joint"].lower() in ("and", "y"):
        return bool(before["between"] or before["between_later"])
    if (before["marker"] or "").lower() == "miles" and " " not in miles[0]:
        return True
    start = _number(miles["mile"])  # the dash in "mile 2396 - 3 hikers" is only a pause
    return miles["joint"] != "-" or _complete(miles["to_mile"], start) > start / 2


def _is_a_trail_mile(
    text: str, before: re.Match[str], miles: re.Match[str], after: re.Match[str]
) -> bool:
    lead_in = text[max(0, before.start() - _LOOK_BACK) : before.start()]
    marker = (before["marker"] or "").lower().rstrip(".")
    on_a_trail = bool(before["trail"] or before["bound"] or before["bound_first"])
    if after["marker"] and (on_a_trail or "mm" not in after["marker"].lower()):
        return True
    beyond_doubt = marker.startswith(("mile", "mm")) and _number(miles["mile"]) >= 100
    unit = (_LENGTH_AFTER if beyond_doubt else _UNIT_AFTER).match(text, after.start())
    if unit or _A_ROAD_BEFORE.search(lead_in):
        return False
    listed = _A_LIST_AFTER.match(text, after.start())
    if marker:
        if listed and marker.endswith("s"):
            return False
        if marker in ("m", "km", "kilometer"):
            return on_a_trail or bool(after["trail"])
        if on_a_trail or (_number(miles["mile"]) >= 100 and not marker.endswith("s")):
            return True
        if marker == "mi" and len(miles["mile"]) == 1:  # Spanish for "my"
            return bool(after["trail"])
        return not _A_DISTANCE_BEFORE.search(lead_in)
    return not listed and _is_a_bare_mile(text, before, _number(miles["mile"]), after)


def _is_a_bare_mile(text: str, before: re.Match[str], mile: float, after: re.Match[str]) -> bool:
    """With no "mile" to say so: "pct 2396", "2396 nobo", but not "class of PCT 2024"."""
    if mile.is_integer() and 1990 <= mile <= 2040 and _YEAR_TALK.search(text):
        return False
    if _known(text, *before.span("trail")):
        return mile >= 10 or after.end() == len(text)
    if re.search(r"\d{3} $", text[max(0, before.start() - 4) : before.start()]) and not before[0]:
        return False  # the end of "FT 196 539 nobo"
    worded = (before["bound"] or before["bound_first"] or after["bound"] or "").strip(", ")
    if direction_typed(worded):
        return mile >= 100 or after.end() == len(text) == after.start()
    return mile > 100 and bool(_known(text, *after.span("trail")))


def _number(written: str) -> float:
    return float(re.sub(r",(?=\d{3})", "", written).replace(",", "."))


def _complete(written: str, start: float) -> float:
    """The end of a stretch, which may be cut short: "2402-25" ends at 2425."""
    end = _number(written)
    if start >= 1000 and len(written) == 2 and end > start % 100:
        return start - start % 100 + end
    return end


def _known(text: str, start: int, end: int) -> str | None:
    """The first listed trail that is named there. The words around may be what makes it one."""
    each = (_A_KNOWN_TRAIL.match(text, at) for at in range(start, end))
    match = next(filter(None, each), None)
    return [*_TRAILS][match.lastindex - 1] if match and match.lastindex else None


def _direction(text: str) -> Direction | None:
    """Of the hiker: in "fire heading north" it is not theirs."""
    for match in re.finditer(_DIRECTION, text, _FLAGS):
        subject = text[max(0, match.start() - 16) : match.start()]
        if not re.search(r"\b(?:fires?|smoke|storm|wind|it)(?: is|'?s)? $", subject, _FLAGS):
            return direction_typed(match[0]) or TOWARD[match[0].split()[-1][0].lower()]
    return None
