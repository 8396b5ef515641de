"""Plus codes. A short one repeats every degree, so it means nothing without a place nearby."""

import re

import pluscodes

from trailtext.domain.extent import Point
from trailtext.errors import Ambiguous
from trailtext.locate.positions.found import Attempt, Found, Span, Unreadable
from trailtext.wording import notes

_DIGIT = "[2-9CFGHJMPQRVWX]"
_CODE = re.compile(
    r"(?<![\w+])(?!\d{4,6}\+\d+\b)"  # "2345+67" is a sum
    rf"(?:(?P<full>[2-9C][2-9CFGHJMPQRV]{_DIGIT}{{2}} ?{_DIGIT}{{4}})"
    rf"|{_DIGIT}{{4}}|{_DIGIT}{{6}})\+(?:{_DIGIT}{{2,7}}|(?(full)|(?!)))(?![\w+])",
    re.IGNORECASE | re.ASCII,
)


def find_plus_code(text: str, near: Point | None) -> Attempt | None:
    match = _CODE.search(text)
    if not match:
        return None
    code = match[0].upper().replace(" ", "")
    if match["full"]:
        return Found(_middle(code), match.span())
    if near is None:
        return Unreadable(Ambiguous(notes.WHICH_TOWN(code=code), []), match.span())
    full = pluscodes.Transformer().lenghten(code, (near.latitude, near.longitude))  # sic
    return Found(_middle(full), match.span(), notes.NEAREST_CODE(code=code, full=full))


def find_short_plus_code(text: str) -> Span | None:
    """For a caller that can look up the town written beside it, and pass that as `near`."""
    match = _CODE.search(text)
    return match.span() if match and not match["full"] else None


def _middle(code: str) -> Point:
    latitude, longitude = pluscodes.decode(code).center().latlon()
    return Point(latitude=latitude, longitude=longitude)
