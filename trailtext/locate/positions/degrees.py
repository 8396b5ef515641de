"""Latitude and longitude: which pairs of figures are a position, and where it is."""

import re
from dataclasses import replace
from itertools import takewhile

from trailtext.domain.extent import Point
from trailtext.domain.phrase import Phrase
from trailtext.errors import Invalid
from trailtext.locate.positions.angles import Notation
from trailtext.locate.positions.found import Attempt, Found, Span, Unreadable, lettered, which
from trailtext.locate.positions.likely import is_home, is_near
from trailtext.locate.positions.pairs import Coordinate, Pair, pairs_in
from trailtext.wording import notes

SAME_PLACE_DEGREES = 0.001  # about 100 m: not worth a question

_FLAGS = re.IGNORECASE | re.ASCII
_LOOK_BACK = 32
_ANNOUNCED = re.compile(
    r"\b(?:gps|coords?|coordinates?|coordenadas|position|posicion|pos|location|loc)"
    r"(?: is| are)?\W{0,3}$",
    _FLAGS,
)
_ASKED_ABOUT = re.compile(
    r"(?:^|\b(?:fires?|wx|weather|near|around|i'?m|am|are)\W{1,2}(?:at )?)$", _FLAGS
)
_POINTED_AT = re.compile(r"\b(?:at|for|of|to|map|watch|cerca de|pres de|bei) $", _FLAGS)
_A_QUESTION_AFTER = re.compile(r"\W*(?:$|(?:any|fires?|wx|weather|smoke|map)\b)", _FLAGS)
_QUANTITY_BEFORE = re.compile(
    r"(?:\b(?:mi|miles?|mm|km|markers?|camps|did|hiked|walked|ran|spent|paid|bought|averaged?|costs?|prices?|temps?"
    r"|temperatures?|highs?|lows?|between|aqi|gusts?|splits?|freq\w*|channels?|weighs?|gained"
    r"|call|phone|version)(?: (?:at|are|is|was|were|of|about))?:? |[$€£#] ?)$",
    _FLAGS,
)
_UNIT_AFTER = re.compile(
    r" ?(?:%|(?:mi|miles?|km|ft|feet|m|meters?|acres?|mph|kph|lbs?|kg|oz|mhz|f|c|am(?! i)"
    r"|pm|days?|hours?|hrs?|min|mins|minutes|dollars|bucks|usd|l|liters?|people)(?![a-z]))",
    _FLAGS,
)
_FIGURE_BEFORE = re.compile(r"\d(?:[,;/:-]|,? | and )$")
_FIGURE_AFTER = re.compile(r"(?:[,;/:-]|,? | and )-?\d")
_SLIP_AFTER = re.compile(r"[a-z]{1,2}\.?\d", _FLAGS)  # "-121.4l35"
_BROKEN_AFTER = re.compile(r"\W{1,3}[a-z]?\d{3}(?!\d* ?(?:ft|feet|m)\b)", _FLAGS)
_DEGREES_BEFORE = re.compile(r"(?:\b[NSEW] ?\d{1,3} |\d ?[°*'] ?)$", _FLAGS)


def find_degrees(text: str, near: Point | None) -> Attempt | None:
    positions = (pair for pair in pairs_in(text) if _is_position(pair, text, near))
    if not (first := next(positions, None)):
        return _rough_and_far(text, near)
    # In "day 12 36.28N 111.85W" the reading that starts first, 12 degrees 36.28 minutes, is wrong.
    rivals = [first, *takewhile(lambda pair: pair.span[0] < first.second.angle.end, positions)]
    return _read(max(rivals, key=lambda pair: _merit(pair, near)), near)


def _rough_and_far(text: str, near: Point | None) -> Attempt | None:
    """As "fires near 46.5, 8.0" is. Passed over, it would be answered for the last place."""
    for pair in pairs_in(text):
        first, second = pair.first, pair.second
        before, after = _around(pair, text)
        is_lettered = first.axis == "latitude" and second.axis == "longitude"
        is_where = _ASKED_ABOUT.search(before) or _POINTED_AT.search(before)
        if (
            {first.angle.notation, second.angle.notation} != {Notation.DECIMAL}
            or not (_decimals(pair) or is_lettered)
            or not (is_where or (is_lettered and _decimals(pair) and first.angle.degrees > 20))
            or _is_a_fragment(pair, before, after)
            or _is_likely(pair, near)
            or (not is_lettered and _is_among_amounts(pair, text))
        ):
            continue
        if isinstance(found := _read(pair, near), Found):
            return found if is_lettered else which([found.point], pair.span)
    return None


def _is_among_amounts(pair: Pair, text: str) -> bool:
    before, after = _around(pair, text)
    goes_on = not before.strip() and not _A_QUESTION_AFTER.match(after)
    is_counted = _QUANTITY_BEFORE.search(before) or _FIGURE_AFTER.match(after)
    return bool(goes_on or is_counted or _is_a_range(pair, text))


def _around(pair: Pair, text: str) -> tuple[str, str]:
    return text[max(0, pair.span[0] - _LOOK_BACK) : pair.span[0]], text[pair.span[1] :]


def _merit(pair: Pair, near: Point | None) -> tuple[bool, bool, bool]:
    """Two whole sets of degrees, minutes and seconds win, wherever they lead."""
    alike = _written_alike(pair)
    return alike and len(pair.first.angle.figures) == 3, _is_likely(pair, near), alike


def _is_position(pair: Pair, text: str, near: Point | None) -> bool:
    """The less a pair looks like a position, the more its place and its setting have to."""
    first, second = pair.first, pair.second
    before, after = _around(pair, text)
    tagged = bool(first.axis and second.axis)
    if _is_a_fragment(pair, before, after):
        return False
    if not tagged and (not _written_alike(pair) or _is_a_range(pair, text)):
        return False

    likely = _is_likely(pair, near)
    if _looks_like_nothing_else(pair, likely):
        return True
    if _QUANTITY_BEFORE.search(before) and "-" not in second.sign and not tagged:
        return False
    if _ANNOUNCED.search(before):
        return likely or _decimals(pair) > 0
    alone = not re.search(r"\w", text[: pair.span[0]]) and not re.search(r"\w", after)
    listed = bool(_FIGURE_BEFORE.search(before) or _FIGURE_AFTER.match(after))
    if likely and not listed and _decimals(pair) > 0 and _ASKED_ABOUT.search(before):
        return True
    if _may_be_amounts(pair) and not alone:
        return False
    return _is_plausible(pair, likely, alone, listed)


def _may_be_amounts(pair: Pair) -> bool:
    """Nothing about "32.50, 110.25" says that it is not two prices."""
    is_bare = not any(one.sign or one.axis for one in (pair.first, pair.second))
    return is_bare and len(pair.first.angle.figures) == 1 and _decimals(pair) <= 2


def _is_a_fragment(pair: Pair, before: str, after: str) -> bool:
    """Whether the pair was cut out of something longer, which read whole would be elsewhere."""
    last = pair.second.angle
    if _DEGREES_BEFORE.search(before) and not (before.endswith(" ") and _written_alike(pair)):
        return True
    if pair.span[1] > last.end:  # a letter or a label closes it
        return False
    if _SLIP_AFTER.match(after) or (not last.decimals and _BROKEN_AFTER.match(after)):
        return True
    too_fine = last.decimals >= 4 or (last.decimals and len(last.figures) > 1)
    if _UNIT_AFTER.match(after) and not too_fine and pair.second.degrees > -100:
        return True
    goes_on = len(last.figures) < 3 and not last.decimals and re.match(r"[ :'-]\d|,\d{3}", after)
    return bool(goes_on) and not re.match(r" \d+" + _UNIT_AFTER.pattern, after, _FLAGS)


def _is_a_range(pair: Pair, text: str) -> bool:
    """The dash in "45.25-110.75" is no minus sign, and "39.99 and 119.99" are two things."""
    dashed = re.match(r"-| - | and \d", text[pair.first.angle.end : pair.span[1]])
    return bool(dashed) and len(pair.first.angle.figures) == 1 and _decimals(pair) < 3


def _written_alike(pair: Pair) -> bool:
    one, other = pair.first.angle, pair.second.angle
    if one.notation is other.notation is Notation.MARKED:
        return True
    if {one.notation, other.notation} == {Notation.MARKED, Notation.SPACED}:
        return len(one.figures) == len(other.figures)
    alike = one.notation is other.notation and len(one.figures) == len(other.figures)
    return alike and one.notation is not Notation.PACKED


def _looks_like_nothing_else(pair: Pair, likely: bool) -> bool:
    first, second = pair.first, pair.second
    notations = {first.angle.notation, second.angle.notation}
    if first.label and second.label:
        return True
    if first.axis and second.axis:
        if Notation.PACKED in notations:
            return len(notations) == 1 and first.axis == "latitude" != second.axis
        return likely or _decimals(pair) >= 2 or Notation.DECIMAL not in notations
    if notations == {Notation.DECIMAL}:
        return _decimals(pair) >= 4
    return notations == {Notation.MARKED} and (likely or len(first.angle.figures) == 3)


def _is_plausible(pair: Pair, likely: bool, alone: bool, listed: bool) -> bool:
    first, second = pair.first, pair.second
    hinted = "-" in first.sign + second.sign or bool(first.axis or second.axis)
    decimals = _decimals(pair)
    if first.angle.notation is not Notation.DECIMAL:
        if not likely:
            return (alone and hinted) or (hinted and decimals >= 3)
        far_west = second.angle.degrees >= 100  # no clock, date or thermometer reads like this
        whole = decimals > 0 or len(first.angle.figures) == 3
        overflows = first.angle.overflows or second.angle.overflows
        if hinted:
            return whole or alone or far_west
        sound = far_west and not overflows and (decimals > 0 or not listed)
        return whole and (decimals >= 2 or alone or sound)
    if decimals >= 3:
        return hinted or not listed
    if not likely:
        if second.degrees <= -100:  # colder than any weather, so a longitude, right or wrong
            return alone or decimals > 0
        return decimals == 2 and hinted and (alone or abs(second.degrees) > 60)
    if decimals == 0:
        finer = max(first.angle.decimals, second.angle.decimals) >= 2
        return hinted and (alone or (finer and not listed))
    return hinted or alone


def _decimals(pair: Pair) -> int:
    return min(pair.first.angle.decimals, pair.second.angle.decimals)


def _is_likely(pair: Pair, near: Point | None) -> bool:
    latitude, longitude, _ = _in_order(pair)
    longitudes = {longitude.degrees}
    if not longitude.side_is_stated:
        longitudes.add(-longitude.degrees)
    return any(
        is_home(latitude.degrees, each) or is_near(latitude.degrees, each, near)
        for each in longitudes
    )


def _in_order(pair: Pair) -> tuple[Coordinate, Coordinate, bool]:
    """The latitude, the longitude, and whether their order is a guess."""
    first, second = pair.first, pair.second
    if first.axis == "longitude" or (second.axis == "latitude" and not first.axis):
        return second, first, False
    if first.axis or second.axis or abs(second.degrees) > 90:
        return first, second, False
    if abs(first.degrees) > 90 or is_home(second.degrees, first.degrees):
        return second, first, True
    return first, second, False


def _read(pair: Pair, near: Point | None) -> Attempt:
    latitude, longitude, swapped = _in_order(pair)
    if fault := _fault(latitude, longitude):
        return Unreadable(Invalid(notes.BAD_POSITION(fault=fault)), pair.span)

    guess = notes.LONGITUDE_FIRST if swapped else None
    if _lacks_its_minus(latitude, longitude, near):
        longitude = replace(longitude, hemisphere="W")
        west = notes.LONGITUDE_FIRST_AND_WEST if swapped else notes.WEST
        guess = west(degrees=f"{longitude.angle.degrees:.2f}")
    point = _point(latitude, longitude)
    if rival := _rival(latitude, longitude, pair.span):
        return rival
    if (
        guess
        and near
        and _may_be_amounts(pair)
        and not is_near(point.latitude, point.longitude, near)
    ):
        return which([point], pair.span)

    if latitude.angle.notation in (Notation.DOTTED, Notation.POINTLESS):
        units = notes.IN_MINUTES if len(latitude.angle.figures) == 2 else notes.IN_SECONDS
        guess = units(position=lettered(point))
    return Found(point, pair.span, guess)


def _fault(latitude: Coordinate, longitude: Coordinate) -> Phrase | None:
    if latitude.angle.overflows or longitude.angle.overflows:
        return notes.OVER_SIXTY
    if latitude.axis == "longitude" or longitude.axis == "latitude":
        return notes.ONE_OF_EACH
    if latitude.degrees == longitude.degrees == 0:
        return notes.NO_FIX
    if abs(latitude.degrees) > 90:
        return notes.OVER_NINETY
    return notes.OVER_180 if abs(longitude.degrees) > 180 else None


def _lacks_its_minus(latitude: Coordinate, longitude: Coordinate, near: Point | None) -> bool:
    as_written = latitude.degrees, longitude.degrees
    if longitude.side_is_stated or is_home(*as_written) or is_near(*as_written, near):
        return False
    west = latitude.degrees, -longitude.degrees
    return is_home(*west) or is_near(*west, near)


def _rival(latitude: Coordinate, longitude: Coordinate, span: Span) -> Unreadable | None:
    """A question, if the same figures can as well mean another place."""
    point = _point(latitude, longitude)
    if any(each.sign == "-" and each.hemisphere in ("N", "E") for each in (latitude, longitude)):
        by_letter = [replace(c, sign="") if c.hemisphere else c for c in (latitude, longitude)]
        return which([point, _point(*by_letter)], span)
    north, east = latitude.angle.as_seconds(), longitude.angle.as_seconds()
    if north and east:
        other = _point(replace(latitude, angle=north), replace(longitude, angle=east))
        apart = max(abs(point.latitude - other.latitude), abs(point.longitude - other.longitude))
        if apart > SAME_PLACE_DEGREES:
            return which([point, other], span)
    return None


def _point(latitude: Coordinate, longitude: Coordinate) -> Point:
    return Point(
        latitude=max(-90, min(90, latitude.degrees)),
        longitude=max(-180, min(180, longitude.degrees)),
    )
