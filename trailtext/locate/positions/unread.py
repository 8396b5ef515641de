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
            rf"{_CLOCK}(?: ?[ap]m)?|20[0-3]\d",  # times and years
            rf"[$€£#] ?{_AMOUNT}",
            rf"(?:{_AMOUNT}(?:-|/|x|, ?)){{0,4}}(?:{_AMOUNT} ?{_UNIT}){{1,3}}",
            r"\d{1,2},\d{3}(?!,\d)|\d{1,3},\d00|\d{1,3}00",  # round, as no position is
            r"\d' ?\d\d?\"?|pm ?2\.5",
        )
    )
    + r")(?!\w|\.\d)",
    _FLAGS,
)
_THEN_A_FEW_WORDS = r"\b(?:[ :#']+\w+){0,3}[ :#=~]*$"
_OF_THE_WEATHER = re.compile(
    rf"\b(?:temps?|temperatures?|highs?|lows?|aqi|winds?|gusts?|humidity){_THEN_A_FEW_WORDS}",
    _FLAGS,
)
_OF_AN_AMOUNT = re.compile(
    r"\b(?:mi|miles?|mm|km|markers?|camps|sites?|did|done|hiked|walked|ran|averag\w+|splits?|pace"
    r"|spent|paid|pay|bought|costs?|prices?|owes?|charged?|bill|fees?|budget|gas|motel|hotel|room"
    r"|pack|weighs?|weight|pressure|baro\w*|sensor|reading|elev|elevations?|alt|altitude"
    r"|gain(?:ed)?|climb(?:ed)?|freq\w*|channels?|radio|repeater|watch(?:es)?|unwatch|hwy"
    r"|highways?|roads?|rd|f[rs]|nf|trails?|days?|bp|pulse|score|ages?|battery)"
    + _THEN_A_FEW_WORDS,
    _FLAGS,
)
_OF_A_SERIAL_NUMBER = re.compile(
    r"\b(?:call|callsign|phone|cell|tel|number|permit|order|booking|reservation|confirmation"
    r"|tracking|ticket|flight|plate|license|serial|imei|case|policy|combo|password|version|box)"
    r"(?: (?:is|was|number|no|code|sign|me|us))*[ :#=.]*$",
    _FLAGS,
)
_LINKING = r"(?: is| are| says| reads| shows)?[ :=]*$"
_ANNOUNCED = re.compile(
    rf"\b(?:grid|ref|gps|coord\w*|position|pos|location|loc|utm|mgrs|usng){_LINKING}", _FLAGS
)
_POINTED_AT = re.compile(rf"\b(?:near|at|here){_LINKING}", _FLAGS)
# No amount has any of these, whatever word comes before it.
_MARK_OF_A_POSITION = re.compile(
    r"\d ?[°º] ?\d|\b(?:lat|latitude|lon|lng|longitude|easting|northing)\W{0,3}\d"
    r"|(?<![\d.])(?:[1-9]\d|1[0-7]\d)\.\d{4}|(?<![\w.])-1[0-7]\d\b|\b[NS][2-7]\d\b"
    r"|\b[NS] ?\d\d\b.*\b[EW] ?\d\d|\d\d ?[NS]\b.*\d\d ?[EW]\b"
    r"|(?<![\d.])(?:[2-6]\d\.(?:\d{3}|\d+ ?N\b)|1[0-7]\d\.\d+ ?W\b)"
    r"|\b[2-6]\d\W+\d{3,}\W+1[0-7]\d\W+\d{3}",
    _FLAGS,
)
_GRID = re.compile(r"\b[A-Z]{2} ?(?:\d{3} \d{3}|\d{4} \d{4}|\d{5} \d{5})\b|\d{6}\D{1,4}\d{6}")
_ONE_AMOUNT = re.compile(r"\W*(?:\d+[.,]\d\d?|\d{4}(?:\.\d)?\W+\d\d?)\W*")  # "2440, 18 to go"
_FIGURE = r"[^\s§]*\d[^\s§]*"
_LEAD = r"(?:\b(?-i:(?!AT|[NS]B|MM|MI)[A-Z]{2})|(?<![\w'])[NS]|\blat\w*:?|\blon\w*:?)"
_JOINT = r"(?:[NSEW]|north|west|by|point|dot|deg\w*|lat\w*|lon\w*|minus|(?-i:[A-Z]{1,3})|[^\w\s§])"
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

    def lead_in(start: int) -> str:
        return words[max(0, start - _LOOK_BACK) : start]

    for code in _CODES.finditer(rest):
        if not _OF_A_SERIAL_NUMBER.search(lead_in(code.start())):
            yield code.span()
    for run in _RUN.finditer(words):
        start, end = run.start(), run.start() + len(run[0].rstrip(".,;:?!"))
        if _may_be_a_position(lead_in(start), words[start:end], rest[start:end]):
            yield start, end


def _may_be_a_position(lead_in: str, run: str, unexplained: str) -> bool:
    """One figure of a grid reference may happen to look round, or like a time."""
    is_long = _digits(run) >= FEWEST_DIGITS
    if _MARK_OF_A_POSITION.search(unexplained) or (is_long and _ANNOUNCED.search(lead_in)):
        return True
    if _OF_A_SERIAL_NUMBER.search(lead_in) or _ONE_AMOUNT.fullmatch(unexplained):
        return False
    if _GRID.search(run):
        return True
    if _POINTED_AT.search(lead_in):
        is_grid_like = is_long and run.replace(" ", "").isdigit()
        return _digits(unexplained) >= FEWEST_DIGITS / (2 if is_grid_like else 1)
    is_a_reading = _OF_THE_WEATHER.search(lead_in) and not re.search(r"\d{4}|[A-Z]", unexplained)
    is_an_amount = is_a_reading or _OF_AN_AMOUNT.search(lead_in)
    return _digits(unexplained) >= FEWEST_DIGITS and not is_an_amount


def _digits(text: str) -> int:
    return sum(map(str.isdigit, text))
