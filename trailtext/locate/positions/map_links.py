"""Shared links, of any host. Their coordinates are read where they stand; nothing is fetched."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from trailtext.domain.extent import Point
from trailtext.locate.positions.degrees import find_degrees
from trailtext.locate.positions.found import Found, Span
from trailtext.locate.positions.likely import is_home
from trailtext.locate.positions.plus_codes import find_plus_code
from trailtext.wording import notes

SAME_PIN_DEGREES = 0.01  # a link often holds its pin again, rounded, as the middle of its view

_FLAGS = re.IGNORECASE | re.ASCII
_ENDINGS = "app|apple|ca|ch|co|codes|com|cz|de|ee|fr|gl|google|gov|info|io|link|ly|me|net|org|ws"
# With no scheme, "rain.hi/lo" is no link: it takes a usual ending, or a path like a code.
_HOST = rf"(?:[a-z\d-]{{1,40}}\.){{1,4}}(?:(?:{_ENDINGS})|[a-z]{{2,10}}(?=/\S{{0,40}}\d))"
# Some apps leave a space after the comma in "?q=47.4, -121.4".
_REST = r"(?:[^\s<>]|(?<=\d,) (?=-?\d{1,3}\.\d))*"
_LINK = re.compile(
    rf"(?:https?://|(?<![\w.@/-])(?:[a-z][a-z\d.-]{{1,20}}://|geo:(?=[-+\d])"
    rf"|(?![\d.]+[a-z]+/){_HOST}(?:/|[?#](?=\w+=)))){_REST}(?<![.,;:!?)\]\"'])",
    _FLAGS,
)

_LATITUDE = r"(?P<latitude>[-+]?\d{1,2}(?:\.\d+)?)"
_LONGITUDE = r"(?P<longitude>[-+]?\d{1,3}(?:\.\d+)?)(?![\d.])"
_PAIR = rf"[+ ]?{_LATITUDE},[+ ]?{_LONGITUDE}(?![+ ]?[a-z])"


def _forms(*patterns: str) -> list[re.Pattern[str]]:
    return [re.compile(pattern, _FLAGS) for pattern in patterns]


_PINS = _forms(
    rf"^.*!3d{_LATITUDE}!4d{_LONGITUDE}",  # the last is the chosen place
    rf"[?&](?:coordinate|q|query|pin|marker)=(?:loc:)?{_PAIR}",
    rf"[?&]mlat={_LATITUDE}&mlon={_LONGITUDE}",
    rf"[?&]mlon={_LONGITUDE}&mlat={_LATITUDE}",
    rf"/maps/(?:place|search)/{_PAIR}",
    rf"^geo:{_PAIR}",
    rf"apple\.com/.*[?&]ll={_PAIR}",
    rf"[?&]source=coor&id={_LONGITUDE},{_LATITUDE}",  # Mapy
    rf"[?&]sp=point\.{_LATITUDE}_{_LONGITUDE}",  # Bing
)
_VIEW_CENTRES = _forms(
    rf"/@{_PAIR}",
    rf"[?&#]ll={_PAIR}",
    rf"[#&]map=[\d.]+/{_LATITUDE}/{_LONGITUDE}",
    rf"[?&]loc=[\d.]+/{_LONGITUDE}/{_LATITUDE}",  # Gaia puts the longitude first
    rf"[?&#;](?:lat|latitude|y)={_LATITUDE}(?:&[^&]*)*?[&;](?:lon|lng|long|longitude|x)={_LONGITUDE}",
    rf"[?&#;](?:lon|lng|long|longitude|x)={_LONGITUDE}(?:&[^&]*)*?[&;](?:lat|latitude|y)={_LATITUDE}",
)
_DESTINATIONS = _forms(
    r"[?&](?:daddr|destination|to|end|finish)=(?:[^&#]*to:|ll\.)?([^&#]+)",
    r"/maps/dir/(?:[^/@?]*/)+?([^/@?]+)/*(?:$|(?<=/)(?:@|data=)|\?)",
    r"[?&](?:route|rtp)=[^&#]*[;~](?:pos\.)?([^&#;~]+)",
)
_IS_DIRECTIONS = re.compile(
    r"/maps/dir/|/directions\b|[?&](?:[sd]addr|destination|rtp)="
    r"|[?&](?:from|origin|start|route)=(?:ll\.)?-?\d+\.\d",
    _FLAGS,
)
_SEARCHED_FOR = re.compile(r"(?:/maps/(?:place|search)/|[?&](?:q|query)=|plus\.codes/)([^/&]+)")
_ABOUT_A_PLACE = re.compile(r"/maps/(?:place|search)/|[?&](?:q|query|cid)=")
_DEGREES = r"(?:(?<![a-z])([NSEW]))?((?<!\d)-?\d{1,3}\.\d{2,}(?![\d.]))(?:([NSEW])(?![a-z]))?"
_APART = r"(?:[,/;:~_|+ -]{1,2}?|&\w{1,20}=|!\d[a-z])"
_ANY_PAIR = re.compile(rf"(?<![\d.-])(?={_DEGREES}{_APART}{_DEGREES})", _FLAGS)
_IN_MINUTES = re.compile(r"(\d\d?[_°][\d_.'\"]{2,14}[NS][_,+/]\d{1,3}[_°][\d_.'\"]{2,14}[EW])")


def find_map_link(text: str) -> Found | None:
    """The first link that holds its own coordinates."""
    return next(filter(None, map(_read, _LINK.finditer(text))), None)


def find_link(text: str) -> Span | None:
    """The first link that shows no position. It may lead to one, or stand for one."""
    return next((link.span() for link in _LINK.finditer(text) if not _read(link)), None)


def destination_in(link: str) -> str | None:
    """Where directions end, as the link writes it."""
    url = _decoded(link)
    found = next(filter(None, (form.search(url) for form in _DESTINATIONS)), None)
    return found[1].replace("+", " ") if found and _IS_DIRECTIONS.search(url) else None


def without_links(text: str) -> str:
    """`text` at the same length, so that the digits of a link are not taken for anything."""
    return _LINK.sub(lambda link: "§" * len(link[0]), text)


def _decoded(link: str) -> str:
    return unquote(unquote(link))  # twice, for a link that is wrapped in another


def _read(link: re.Match[str]) -> Found | None:
    url, destination = _decoded(link[0]), destination_in(link[0])
    if _IS_DIRECTIONS.search(url):  # any other point is only on the way
        point = destination and (_written_point(destination) or _point_in_sight(destination))
        return Found(point, link.span()) if point else None
    searched = _SEARCHED_FOR.search(url) or _IN_MINUTES.search(url)
    if point := _first_point(_PINS, url) or (searched and _written_point(searched[1])):
        return Found(point, link.span())
    if point := _first_point(_VIEW_CENTRES, url) or _point_in_sight(url):
        guess = notes.MIDDLE_OF_LINKED_MAP if _ABOUT_A_PLACE.search(url) else None
        return Found(point, link.span(), guess)
    return None


def _first_point(forms: list[re.Pattern[str]], url: str) -> Point | None:
    matches = filter(None, (form.search(url) for form in forms))
    points = (_point(float(one["latitude"]), float(one["longitude"])) for one in matches)
    return next(filter(None, points), None)


def _point(latitude: float, longitude: float) -> Point | None:
    is_real = abs(latitude) <= 90 and abs(longitude) <= 180
    is_set = latitude or longitude  # "0,0" stands for no position
    return Point(latitude=latitude, longitude=longitude) if is_real and is_set else None


def _written_point(words: str) -> Point | None:
    """A dropped pin is often shared as a search for its degrees or its plus code."""
    attempt = find_plus_code(words, None) or find_degrees(re.sub("[+_]", " ", words), None)
    return attempt.point if isinstance(attempt, Found) and not attempt.assumption else None


def _point_in_sight(url: str) -> Point | None:
    """In a link of no known form. Two places, as a box's corners are, leave no way to choose."""
    points = list(_points_in(url))
    is_one_place = all(
        max(abs(one.latitude - points[0].latitude), abs(one.longitude - points[0].longitude))
        <= SAME_PIN_DEGREES
        for one in points
    )
    return points[0] if points and is_one_place else None


def _points_in(url: str) -> Iterator[Point]:
    """Sites differ on which comes first, so only letters or the continent can tell."""
    for match in _ANY_PAIR.finditer(url):
        one, other = _signed(*match.groups()[:3]), _signed(*match.groups()[3:])
        is_lettered = (match[1] or match[3] or "").upper() in ("N", "S") and (match[4] or match[6])
        orders = [(one, other)] if is_lettered else [(one, other), (other, one)]
        for latitude, longitude in orders:
            if (is_lettered or is_home(latitude, longitude)) and (
                point := _point(latitude, longitude)
            ):
                yield point


def _signed(before: str | None, figure: str, after: str | None) -> float:
    return -abs(float(figure)) if (before or after or "").upper() in ("S", "W") else float(figure)
