"""UTM and MGRS (which the US calls USNG), on WGS 84."""

import re

from mgrs import MGRS
from mgrs.core import MGRSError

from trailtext.domain.extent import Point
from trailtext.domain.phrase import Phrase
from trailtext.errors import Invalid
from trailtext.locate.positions.found import Attempt, Found, Span, Unreadable, which
from trailtext.locate.positions.likely import is_home, is_near
from trailtext.wording import notes

BANDS = "CDEFGHJKLMNPQRSTUVWX"  # 8 degrees each from 80 S, so band S is 32 to 40 north
BAND_MARGIN_DEGREES = 0.5

_FLAGS = re.IGNORECASE | re.ASCII
_GAP = r"[ ,;:/]{1,3}"
_ZONE = r"(?P<zone>\d\d?)(?: ?(?P<band>north|south|[C-HJ-NP-X])(?![a-z]))?"
_ZONE_WORD = r"(?:zone|zona|z):? ?"
_UNIT = r"(?:\.\d{1,4})?(?: ?m(?=[en]?\b))?"
_EASTING = r"(?:(?:easting|e|x)[:=]? ?)?(?P<easting>0?[1-9]\d\d,?\d{3})" + _UNIT + r"(?: ?e\b)?"
_NORTHING = (
    r"(?:(?:northing|n|y)[:=]? ?)?(?P<northing>\d{6,7}|\d,\d{3},\d{3})" + _UNIT + r"(?: ?n\b)?"
)
_METRES = rf"{_EASTING}(?:{_GAP}|e){_NORTHING}"
_UTM_FORMS = [
    re.compile(rf"(?<![\w.+-])(?P<named>utm:? ?)?{form}(?!\d)", _FLAGS)
    for form in (
        rf"(?:{_ZONE_WORD})?{_ZONE}(?:{_GAP}|(?<=[a-z])){_METRES}",
        rf"(?:{_ZONE_WORD})?{_ZONE}{_GAP}(?=n|\d{{7}} ?m? ?n\b){_NORTHING}{_GAP}{_EASTING}",
        r"(?P<zone>\d\d?)(?P<band>[C-HJ-NP-X]) ?(?P<easting>0?[1-9]\d{5})(?P<northing>\d{7})",
        rf"{_METRES}{_GAP}\(?(?:utm )?(?:{_ZONE_WORD}|(?=\d\d?[C-X]\b)){_ZONE}",
    )
]
_ZONELESS = re.compile(rf"\butm:? ?{_METRES}|\b0?\d{{6}} ?m? ?e{_GAP}\d{{7}} ?m? ?n\b", _FLAGS)

_MGRS = re.compile(
    r"(?<![\w.:/+-])(?P<named>(?:mgrs|usng|grid):? ?)?(?P<zone>\d\d?) ?"
    r"(?P<letters>[C-HJ-NP-X] ?[A-HJ-NP-Z][A-HJ-NP-V])"
    r"(?: ?(?P<east>\d{1,10})(?:[ ,] ?(?P<north>\d{1,6})(?![\w:/]|\.\d))?)?(?![\w:/]|\.\d)",
    _FLAGS,
)
_DATE_OR_UNIT = re.compile(r"jan|feb|mar|apr|jun|jul|sep|dec|sat|sun|tue|wed|thu|mph|kph|hrs|day")


def find_utm(text: str, near: Point | None) -> Attempt | None:
    matches = [match for form in _UTM_FORMS for match in form.finditer(text)]
    for match in sorted(matches, key=re.Match.start):
        if attempt := _read_utm(match, near):
            return attempt
    if zoneless := _ZONELESS.search(text):
        return _invalid(notes.UTM_WITHOUT_ZONE, zoneless.span())
    return None


def find_mgrs(text: str) -> Attempt | None:
    return next(filter(None, map(_read_mgrs, _MGRS.finditer(text))), None)


def _read_utm(match: re.Match[str], near: Point | None) -> Attempt | None:
    band, span = (match["band"] or "").upper(), match.span()
    north, south = (_from_utm(match, hemisphere) for hemisphere in "NS")
    if not band:
        if north and (is_home(north.latitude, north.longitude) or _is_near(north, near)):
            return Found(north, span, notes.NORTHERN)
        if not match["named"] and "z" not in match[0].lower():
            return None
        if north and south:
            return which([north, south], span)
    elif band == "S":
        return _read_band_s(north, south, span, near)
    else:
        point = north if band >= "N" and band != "SOUTH" else south
        if point and (band in ("N", "NORTH", "SOUTH") or _in_band(point, band)):
            return Found(point, span)
    return _invalid(notes.BAD_UTM, span)


def _read_band_s(
    north: Point | None, south: Point | None, span: Span, near: Point | None
) -> Attempt:
    """A GPS writes "S" for a northern band, and some software for the southern hemisphere."""
    if south and _is_near(south, near):
        return Found(south, span, notes.SOUTHERN)
    if north and _in_band(north, "S"):
        return Found(north, span)
    if north and south:
        return which([north, south], span)
    if south:
        return Found(south, span, notes.SOUTHERN)
    return _invalid(notes.BAD_UTM, span)


def _read_mgrs(match: re.Match[str]) -> Attempt | None:
    letters, east, north = match["letters"], match["east"] or "", match["north"] or ""
    end = match.end()
    if north and len(north) != len(east) and len(east) % 2 == 0 and len(east) > len(north) + 1:
        north, end = "", match.end("east")  # a whole reference, and then some other number
    digits, span = east + north, (match.start(), end)
    if not match["named"] and not _looks_like_mgrs(match, digits):
        return None

    even = len(digits) % 2 == 0 and len(digits) <= 10 and len(north) in (0, len(east))
    point = _from_mgrs(f"{match['zone']}{letters}{digits}") if even else None
    if point is None:
        if not match["named"] and (len(digits) < 5 or not _is_set_out_as_mgrs(match)):
            return None
        return _invalid(notes.BAD_GRID, span)
    if len(digits) >= 6:
        return Found(point, span)
    return Found(point, span, notes.MIDDLE_OF_SQUARE(km=100 // 10 ** (len(digits) // 2)))


def _looks_like_mgrs(match: re.Match[str], digits: str) -> bool:
    """ "12 Sep 2026" and "10 mph 20 30" have the same shape."""
    letters = match["letters"]
    if len(digits) >= 10:
        return True
    if _DATE_OR_UNIT.fullmatch(letters.lower()):
        return len(digits) >= 6 and _is_set_out_as_mgrs(match) and match["east"][:2] != "20"
    if len(digits) >= 6:
        return _is_set_out_as_mgrs(match) or letters.isupper() or " " in letters
    if not digits:
        return match[0] == match.string.strip() and letters.isupper() and _is_set_out_as_mgrs(match)
    # "10m up 20" is not one
    return _is_set_out_as_mgrs(match) and (
        letters.isupper() or (len(digits) == 4 and letters[0] != "m")
    )


def _is_set_out_as_mgrs(match: re.Match[str]) -> bool:
    return match.end("zone") == match.start("letters")


def _from_utm(match: re.Match[str], hemisphere: str) -> Point | None:
    try:
        metres = (int(match[axis].replace(",", "")) for axis in ("easting", "northing"))
        return _from_mgrs(MGRS().UTMToMGRS(int(match["zone"]), hemisphere, *metres))
    except MGRSError:
        return None


def _from_mgrs(reference: str) -> Point | None:
    """The middle of the square."""
    try:
        latitude, longitude = MGRS().toLatLon(reference.replace(" ", "").upper())
    except MGRSError:
        return None
    return Point(latitude=latitude, longitude=(longitude + 180) % 360 - 180)


def _in_band(point: Point, band: str) -> bool:
    south = BANDS.index(band) * 8 - 80
    north = south + (12 if band == "X" else 8)
    return south - BAND_MARGIN_DEGREES <= point.latitude <= north + BAND_MARGIN_DEGREES


def _is_near(point: Point, near: Point | None) -> bool:
    return is_near(point.latitude, point.longitude, near)


def _invalid(message: Phrase, span: Span) -> Unreadable:
    return Unreadable(Invalid(message), span)
