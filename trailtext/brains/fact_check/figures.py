"""Finds the figures in a sentence, each as the range of true values that it could stand for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

from trailtext.brains.fact_check.words import pattern

COMPASS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
ROUGHLY = 0.1  # how far "about", or a round number, may stray


class Measure(Enum):
    DISTANCE = "distance"  # in miles
    AREA = "size"  # in acres
    CONTAINMENT = "containment"  # in percent
    MILE = "trail mile"
    AGE = "age"  # in hours
    COUNT = "count"  # of fires or other hazards
    DEGREES = "coordinate"  # without its sign
    AQI = "AQI"
    GUST = "gust speed"  # in miles an hour
    TEMPERATURE = "temperature"  # in Fahrenheit


@dataclass(frozen=True)
class Figure:
    measure: Measure
    start: int
    end: int
    value: float
    low: float
    high: float
    heading: str | None = None  # a compass point, "ahead" or "behind"
    at_most: bool = False  # "within 5 mi"
    unit: str = ""
    in_range: bool = False  # one end of "2402-2425"

    def admits(self, value: float) -> bool:
        return self.low <= value < self.high


_NUMBER = r"(?:\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+|,\d\d?(?!\d))?|\.\d+)"
_SPELLED: dict[str, float] = {
    word: value
    for words in (
        "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
        "sixteen seventeen eighteen nineteen twenty",
        "una dos tres cuatro cinco seis siete ocho nueve diez",
    )
    for value, word in enumerate(words.split(), 1)
} | {"thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "a hundred": 100, "a thousand": 1000}
_SPELLED |= {"half a": 0.5, "a half": 0.5, "1/2": 0.5, "media": 0.5, "a quarter": 0.25}
_SPELLED |= {"1/4": 0.25, "3/4": 0.75, "a": 1, "an": 1}
_SPELLED |= {
    f"{tens}-{ones}": _SPELLED[tens] + _SPELLED[ones]
    for tens in ("twenty", "thirty", "forty")
    for ones in list(_SPELLED)[:9]
}
_SCALES = {"k": 1e3, "thousand": 1e3, "mil": 1e3, "million": 1e6, "m": 1e6}
_AMOUNT = (
    rf"(?<![\w.:])(?<!\d[/,])(?:(?P<first>{_NUMBER})(?: ?- ?| to ))?"
    rf"(?P<number>(?:{'|'.join(sorted(_SPELLED, key=len, reverse=True))})(?=[ -])|{_NUMBER})"
    r"(?: ?(?P<scale>k|thousand|mil|million|m(?= ac))\b)?(?P<plus>\+)?[ -]?"
)
_AGO = r"(?= (?:old|ago)\b)"
_UNITS = (  # the measure, its spellings, and how many of our units one of them is
    (Measure.AREA, r"(?:sq\.?|square) ?mi(?:les?)?|mi2|millas cuadradas", 640),
    (Measure.AREA, r"(?:sq\.?|square) ?(?:km|kilomet\w+)|km2", 247.105),
    (Measure.AREA, r"acres?|ac|(?<=\dk)(?=[.,;]|$)", 1),
    (Measure.AREA, r"hectare?a?s?|ha", 2.47105),
    (Measure.DISTANCE, r"(?:trail[ -]|air |more )?(?:miles?|millas?|mi)(?! marker)", 1),
    (Measure.DISTANCE, r"(?:trail )?(?:kms?|kilomet\w+)", 0.621371),
    (Measure.DISTANCE, r"feet|ft", 1 / 5280),
    (Measure.DISTANCE, r"yards|yds?", 1 / 1760),
    (Measure.AGE, rf"(?:minutes?|mins?|m){_AGO}", 1 / 60),
    (Measure.DISTANCE, r"met(?:er|re|ro)s|m", 1 / 1609.344),
    (Measure.AGE, rf"(?:hours?|hrs?|h){_AGO}", 1),
    (Measure.AGE, rf"(?:days?|d){_AGO}", 24),
    (Measure.AGE, rf"(?:weeks?|wks?){_AGO}", 168),
    (Measure.CONTAINMENT, r"%|percent|pct(?= cont)|por ciento", 1),
    (
        Measure.COUNT,
        r"(?:(?:more|other|active|new|mapped|nearby) )?"
        r"(?:(?:wild)?fires|incendios(?: mas)?|closures)"
        r"|(?:more|other) (?:(?:wild)?fire|closure|hazard)s?"
        r"|(?:more|others?|mas)(?= ?(?:$|[.,;:)]|(?:with)?in\b|near|hot|far))",
        1,
    ),
)
_QUANTITY = pattern(
    _AMOUNT + "(?:" + "|".join(f"(?P<u{n}>{unit[1]})" for n, unit in enumerate(_UNITS)) + r")(?!\w)"
)
_SPANISH_AGE = pattern(rf"(?<=hace ){_AMOUNT}(?:(?P<hours>h|horas?)|(?P<days>dias?)|min\w*)\b")
_CONTAINED = pattern(rf"\bcontain\w*(?: is| at|:)* (?P<number>{_NUMBER})(?![\d.]| ?[%a-z])")
_WHOLLY_CONTAINED = pattern(
    r"(?<!not )(?<!n't )(?<!yet )\b(?:fully|completely) contained"
    r"|(?<=X )is (?:now )?(?:out|extinguished|contained)(?=[.,;!]|$)"
)
_UNCONTAINED = pattern(r"\buncontained\b")
_OTHER_UNIT = r"(?![\d:/%]|[.,-]\d| ?(?:ft|feet|m|am|pm|hrs|utc|z|[pmce][sd]?t|mph|f|c|hot\w+)\b)"
_MILE_WORD = r"(?:mile ?markers?|mileposts?|markers?|miles?|millas?|mi|mm|mp)\.? ?"
_BARE_MILE = r"\d,?\d{2,3}(?:\.\d+)?"
_MILES = pattern(
    rf"(?:\b(?P<word>{_MILE_WORD})(?P<a>{_NUMBER})"
    r"|(?:\b(?:closed|closure|cross\w*|pct|nobo|sobo|at|near|by|from|between|past|beyond|cerrado"
    rf"|cruza|you):? |(?<![\w.,:/-])(?={_BARE_MILE}-\d{{3}}))(?P<b>{_BARE_MILE}))"
    rf"(?:(?:-| - | to | and | thru | through | a | y )(?:{_MILE_WORD})?(?P<to>{_NUMBER}))?"
    + _OTHER_UNIT
)
_DEGREES = re.compile(r"(?<![\d.])\d{1,3}\.\d{3,}")
_READINGS = (
    (Measure.AQI, pattern(r"\baqi(?: is| now| of|:)* ?(?P<number>\d+)\b(?!\+|-\d)")),
    (
        Measure.GUST,
        pattern(r"\bgust\w*(?: up| to| of|:)* ?(?P<number>\d+)(?![\d-]) ?(?P<metric>k[mp])?"),
    ),
    (
        Measure.TEMPERATURE,
        pattern(
            r"\b(?:low|high|lo|hi)(?: of| near| around|:)* ?(?P<number>-?\d+)"
            r"(?: ?(?P<metric>c)| ?f|(?=[.,;]))(?!\w)"
        ),
    ),
)
_AT_MOST = pattern(r"(?:within|w/in|under|less than|inside|up to|<|menos de|dentro de) ?$")
_AT_LEAST = pattern(r"(?:over|more than|at least|beyond|>|mas de) ?$")
_ABOUT = pattern(r"(?:about|around|roughly|approx\w*\.?|nearly|almost|some|unas?|unos|casi) $")
_HEADING = re.compile(
    r"\.?(?: away| off)?,? ?(?:to (?:the|your) |al |due )?(?:(?P<letters>[NS]?[NSEW]?[NSEWO])\b"
    r"|(?i:(?P<words>(?:north|south|nor|sur)[ -]?(?:east|west|o?este)|north|south|east|west|norte"
    r"|sur|o?este)|(?P<ahead>ahead|adelante)|(?P<behind>behind|back|atras))\b)"
)
_COMPASS_WORDS = (
    ("nor", "N"),
    ("south|sur", "S"),
    ("west|oeste", "W"),
    ("east|este", "E"),
)


def find_figures(sentence: str) -> list[Figure]:
    """In the order written. Where two readings overlap, the one with a unit wins."""
    found: list[Figure] = []
    for find in (_quantities, _others, _miles, _readings):
        found += [
            new
            for new in find(sentence)
            if not any(new.start < old.end and old.start < new.end for old in found)
        ]
    return sorted(found, key=lambda figure: figure.start)


def _quantities(sentence: str) -> Iterator[Figure]:
    for match in _QUANTITY.finditer(sentence):
        measure, _, factor = _UNITS[int(str(match.lastgroup)[1:])]
        article = match["number"].lower() in ("a", "an")
        if not article or (measure is Measure.DISTANCE and not _is_mile_label(match)):
            yield _quantity(match, measure, factor)
    for match in _SPANISH_AGE.finditer(sentence):
        yield _quantity(
            match, Measure.AGE, 1 if match["hours"] else 24 if match["days"] else 1 / 60
        )


def _is_mile_label(match: re.Match[str]) -> bool:
    """The "a" of "2402 a milla 2425" is no number, and that of "5 seconds a mile" no distance."""
    after = match.string[match.end() :]
    return not re.match(r" (?:away|from|ahead|off|of|behind|north|south|east|west|[NSEW])", after)


def _quantity(match: re.Match[str], measure: Measure, factor: float) -> Figure:
    before, after = match.string[: match.start()][-20:], match.string[match.end() :]
    value, digit = _read(match["number"], measure)
    low, high = _rounds_from(value, digit, measure, rough=bool(_ABOUT.search(before)))
    start = match.start()
    if match["first"]:
        first = _read(match["first"], measure)[0]
        if value / 3 <= first < value:
            low = min(low, first)
        else:  # "mi 2455 - 3mi": not a range
            start = match.start("number")
    at_most = bool(_AT_MOST.search(before))
    if match["plus"] or _AT_LEAST.search(before):
        high = max(high, 2 * value)
    factor *= _SCALES.get((match["scale"] or "").lower(), 1)
    return Figure(
        measure,
        start,
        match.end(),
        value * factor,
        0 if at_most else low * factor,
        high * factor,
        heading=_heading(after) if measure is Measure.DISTANCE else None,
        at_most=at_most,
        unit=match.string[match.end("number") : match.end()].strip(" +-").lower(),
    )


def _read(number: str, measure: Measure) -> tuple[float, float]:
    """The value, and what its last digit is worth."""
    if number.lower() in _SPELLED:
        value = _SPELLED[number.lower()]
        return value, 1 if value >= 1 else 0.25
    thousands = "[,.]" if measure in (Measure.AREA, Measure.MILE) else ","
    number = re.sub(rf"(?<=\d)(?<!^0){thousands}(?=\d{{3}}(?!\d))", "", number).replace(",", ".")
    return float(number), 10.0 ** -len(number.partition(".")[2])


def _rounds_from(value: float, digit: float, measure: Measure, rough: bool) -> tuple[float, float]:
    """A figure may be rounded or cut off, but a fire may not be put farther away than it is."""
    if measure is Measure.COUNT:
        return value, value + 1
    if measure is Measure.AGE:
        return value - digit, value + digit
    if measure is Measure.MILE:
        return value - digit + 1e-9, value + digit
    below, above = digit / 2 + 1e-9, digit
    if measure is not Measure.CONTAINMENT:
        whole = f"{value:.0f}"
        step = 10 ** (len(whole) - len(whole.rstrip("0"))) if digit == 1 else 0
        slack = ROUGHLY * value
        below = max(below, slack if rough else min(step / 2, slack))
        above = max(above, slack if rough else min(step, slack))
    return value - below, value + above


def _heading(after: str) -> str | None:
    match = _HEADING.match(after)
    if match is None:
        return None
    if match["ahead"] or match["behind"]:
        return match.lastgroup
    if match["letters"]:
        point = match["letters"].replace("O", "W")[-2:]
    else:
        point = "".join(p for word, p in _COMPASS_WORDS if re.search(word, match["words"], re.I))
        point = point.replace("WE", "W")  # "oeste" holds "este"
    return point if point in COMPASS else None


def _others(sentence: str) -> Iterator[Figure]:
    for match in _WHOLLY_CONTAINED.finditer(sentence):
        yield Figure(Measure.CONTAINMENT, *match.span(), 100, 100, 101)
    for match in _UNCONTAINED.finditer(sentence):  # which an unknown containment is not
        yield Figure(Measure.CONTAINMENT, *match.span(), 0, 0, 100)
    for match in _CONTAINED.finditer(sentence):
        yield _exact(Measure.CONTAINMENT, match, "number")
    for match in _DEGREES.finditer(sentence):
        yield _exact(Measure.DEGREES, match, 0)


def _miles(sentence: str) -> Iterator[Figure]:
    blanked = list(sentence)
    for figure in _quantities(sentence):  # so that the "mi" of "6mi" labels nothing after it
        blanked[figure.start : figure.end] = "_" * (figure.end - figure.start)
    for match in _MILES.finditer("".join(blanked)):
        group = "a" if match["a"] else "b"
        first, digit = _read(match[group], Measure.MILE)
        ends = [(group, first, digit)]
        if match["to"]:
            last, digit = _read(match["to"], Measure.MILE)
            if first >= 100 > last and match.start("to") == match.end(group) + 1:  # "2408-11"
                last += first // 100 * 100
            if last > first / 10:
                ends.append(("to", last, digit))
        for name, value, digit in ends:
            low, high = _rounds_from(value, digit, Measure.MILE, rough=False)
            unit = "mile" if match["word"] else ""
            yield Figure(
                Measure.MILE, *match.span(name), value, low, high, unit=unit, in_range=len(ends) > 1
            )


def _readings(sentence: str) -> Iterator[Figure]:
    for measure, finder in _READINGS:
        for match in finder.finditer(sentence):
            value, slack = float(match["number"]), 1.0
            if match.groupdict().get("metric"):
                value = value * 1.8 + 32 if measure is Measure.TEMPERATURE else value * 0.621371
                slack = 2
            yield Figure(measure, *match.span(), value, value - slack, value + slack)


def _exact(measure: Measure, match: re.Match[str], group: str | int) -> Figure:
    value, digit = _read(match[group], measure)
    return Figure(measure, *match.span(group), value, value - digit, value + digit)
