"""Figures that may be meant as a position, in a form that we cannot read.

There is no list of such forms. Figures are set aside if their shape, a unit or a word nearby says
what they are, and what is left counts if it is long enough to fix a place.
"""

import re
from collections.abc import Iterator

from trailtext.locate.positions.found import Span
from trailtext.locate.positions.search import without_position

FEWEST_DIGITS = 6  # of a grid reference, or of degrees to one decimal

_FLAGS = re.IGNORECASE | re.ASCII
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY, _YEAR = r"(?:[0-2]?\d|3[01])", r"(?:19|20)\d\d"
_CLOCK = r"(?:(?:[01]?\d|2[0-4])(?::[0-5]\d){1,2}|(?:[01]\d|2[0-3])(?:00|15|30|45))"
_AMOUNT = r"\d+(?:,\d{3})*(?:[.,]\d{1,3})?"
_UNIT = (
    r"(?:%|(?:mi|miles?|millas|kms?|k|ft|feet|foot|m|meters?|metres?|yds?|yards|inch(?:es)?|cm|mm"
    r"|acres?|mph|kph|kts|knots|lbs?|pounds|kg|g|grams|oz|l|ml|mg|liters?|litres?|gal|[mk]hz|mah"
    r"|mb|hpa|inhg|psi|f|c|[ap]m|h|hours?|hrs?|mins?|minutes|days?|nights?|weeks?|years?|yrs?"
    r"|dollars|bucks|usd|euros?|k?cals?|calories|steps|people|hikers|bpm|st|nd|rd|th|percent"
    r"|gain|vert|elev|elevation|spent|total|each|apiece)(?![a-z]))"
)
_ORDINARY = re.compile(
    r"(?<![\w.])(?:"
    + "|".join(
        (
            r"(?:\+?1[ .-]?)?(?:\([2-9]\d\d\) ?|[2-9]\d\d[ .-]?)[2-9]\d\d[ .-]?\d{4}",  # phones
            r"[2-9]\d\d-\d{4}|\+[1-9]\d{0,2}(?:[ -]?\d{2,4}){3,5}",
            rf"{_YEAR}-{_DAY}-{_DAY}|{_DAY}([/.-]){_DAY}\1{_YEAR}|{_DAY}/{_DAY}(?:/\d\d)?",  # dates
            rf"{_MONTH}\.? ?{_DAY}(?:-{_DAY})?(?:,? {_YEAR})?|{_DAY} ?{_MONTH}(?: ?(?:20)?\d\d)?",
            rf"{_CLOCK}(?: ?[ap]m)?",
            rf"[$€£#] ?{_AMOUNT}",
            rf"(?:{_AMOUNT}(?:-|/|x|, ?)){{0,4}}(?:{_AMOUNT} ?{_UNIT}){{1,3}}",
            r"\d{1,2},\d{3}(?!,\d)|\d{1,3},\d00|\d{1,3}00",  # round, as no position is
            r"\d' ?\d\d?\"?|pm ?2\.5",
        )
    )
    + r")(?!\w|\.\d)",
    _FLAGS,
)
# A word for what the figures are, with a few more between it and them.
_NAMED_BEFORE = re.compile(
    r"\b(?:mi|miles?|mm|km|markers?|camps|sites?|did|done|hiked|walked|ran|averag\w+|splits?|pace"
    r"|spent|paid|pay|bought|costs?|prices?|owes?|charged?|bill|fees?|budget|gas|motel|hotel|room"
    r"|pack|weighs?|weight|temps?|temperatures?|highs?|lows?|aqi|winds?|gusts?|humidity|pressure"
    r"|elev|elevations?|alt|altitude|gain(?:ed)?|climb(?:ed)?|freq\w*|channels?|radio|repeater"
    r"|call|callsign|phone|cell|tel|text|number|permit|order|booking|reservation|confirmation"
    r"|tracking|ticket|flight|plate|license|serial|imei|case|policy|combo|password|version|box"
    r"|watch(?:es)?|unwatch|hwy|highways?|roads?|rd|f[rs]|nf|trails?|bp|pulse|score|ages?|battery)"
    r"\b(?:[ :#']+[a-z]+){0,2}[ :#=~]*$",
    _FLAGS,
)
_POINTED_AT = re.compile(
    r"\b(?:near|at|grid|ref|gps|coord\w*|position|pos|location|loc|utm|mgrs|usng|here)"
    r"(?: is| are| says| reads| shows)?[ :=]*$",
    _FLAGS,
)
_OF_A_POSITION = re.compile(
    r"\d ?[°º] ?\d|\b(?:lat|latitude|lon|lng|longitude|easting|northing)\W{0,3}\d"
    r"|(?<![\d.])(?:[1-9]\d|1[0-7]\d)\.\d{4}|(?<![\w.])-1[0-7]\d\b"
    r"|\b[NS] ?\d\d\b.*\b[EW] ?\d\d|\d\d ?[NS]\b.*\d\d ?[EW]\b",
    _FLAGS,
)
_FIGURE = r"[^\s§]*\d[^\s§]*"
_LEAD = r"(?:\b(?-i:(?!AT|[NS]B|MM|MI)[A-Z]{2})|(?<![\w'])[NS]|\blat\w*:?|\blon\w*:?)"
_JOINT = r"(?:[NSEW]|north|west|by|point|dot|deg\w*|lat\w*|lon\w*|minus|(?-i:[A-Z]{2,3})|[^\w\s§])"
_RUN = re.compile(
    rf"(?:{_LEAD} )?(?<![^\s§]){_FIGURE}"
    rf"(?: {{1,2}}(?:{_JOINT}[,:]? ){{0,3}}{_FIGURE})*(?: [EW]\b)?",
    _FLAGS,
)
_CODES = re.compile(
    r"(?<![\w/])///\w+\.\w+\.\w+"  # what3words
    r"|(?<![\w.@/])[a-z]{3,20}\.[a-z]{3,20}\.(?!com|org|net|gov|edu)[a-z]{3,20}(?![\w@/]|\.\w)"
    r"|(?<![\w+])(?=\w*[a-z])(?=[\w+]*\d)\w{4,8}\+\w{1,3}(?![\w+])"  # a plus code with a slip
    r"|(?<![\w@.])(?=\w{6,16}(?![\w@]))\d*[a-z]+\d+[a-z]\w*"  # a geohash, or a radio locator
    r"|\bT ?\d\d?[NS],? ?R ?\d\d?[EW]\b",  # a township
    _FLAGS,
)
_LOOK_BACK = 48


def find_unread(text: str) -> Span | None:
    """The first such figures. Take out trail miles first, and every position but one."""
    words = without_position(text)
    return min(_doubtful(words), default=None)


def _doubtful(words: str) -> Iterator[Span]:
    rest = _ORDINARY.sub(lambda figures: "§" * len(figures[0]), words)
    for code in _CODES.finditer(rest):
        if not _is_named(words, code.start()):
            yield code.span()
    for run in _RUN.finditer(words):
        start, end = run.start(), run.start() + len(run[0].rstrip(".,;:?!"))
        whole, left = words[start:end], rest[start:end]
        if _OF_A_POSITION.search(left) or (
            _is_long(whole, left, _is_pointed_at(words, start)) and not _is_named(words, start)
        ):
            yield start, end


def _is_long(whole: str, left: str, is_pointed_at: bool) -> bool:
    """One figure of a grid reference may happen to look round, or like a time."""
    digits, left_over = (len(re.findall(r"\d", one)) for one in (whole, left))
    is_a_grid = re.fullmatch(r"(?:\w{1,3} )*[A-Z]{2} \d{3,5} \d{3,5}", whole)
    if is_a_grid or (
        is_pointed_at and left_over >= FEWEST_DIGITS / 2 and whole.replace(" ", "").isdigit()
    ):
        return digits >= FEWEST_DIGITS
    return left_over >= FEWEST_DIGITS


def _is_named(words: str, start: int) -> bool:
    named = _NAMED_BEFORE.search(words, max(0, start - _LOOK_BACK), start)
    return bool(named) and not _is_pointed_at(words, start)


def _is_pointed_at(words: str, start: int) -> bool:
    return bool(_POINTED_AT.search(words, max(0, start - _LOOK_BACK), start))
