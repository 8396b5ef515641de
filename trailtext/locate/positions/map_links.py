"""Shared links: those that hold their coordinates, and those that must be followed to them."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from trailtext.domain.extent import Point
from trailtext.locate.positions.degrees import find_degrees
from trailtext.locate.positions.found import Found, Span
from trailtext.locate.positions.plus_codes import find_plus_code
from trailtext.wording import notes

_FLAGS = re.IGNORECASE | re.ASCII
_GOOGLE = r"google\.(?:com?\.)?[a-z]{2,3}"
_HOSTS = (
    r"maps\.app\.goo\.gl|goo\.gl(?=/maps)|maps\.apple(?:\.com)?|inreachlink\.com|inr\.ch"
    r"|(?:\w{2,4}\.)?(?:explore|inreach)\.garmin\.com(?=/textmessage)|sms2zoleo\.com"
    rf"|maps\.{_GOOGLE}|{_GOOGLE}(?=/maps)"
    r"|consent\.google\.com|caltopo\.com|sartopo\.com|gaiagps\.com|openstreetmap\.org|osm\.org"
    r"|plus\.codes|waze\.com"
)
# Some apps leave a space after the comma in "?q=47.4, -121.4".
_REST = r"(?:[^\s<>]|(?<=\d,) (?=-?\d{1,3}\.\d))*"
_LINK = re.compile(
    rf"(?<![\w.@/-])(?:(?:https?://)?(?:www\.)?(?P<host>{_HOSTS})"
    rf"[/?#]|(?P<geo>geo:)(?=[-+\d])|https?://){_REST}(?<![.,;:!?)\]\"'])",
    _FLAGS,
)

_LATITUDE = r"(?P<latitude>[-+]?\d{1,2}(?:\.\d+)?)"
_LONGITUDE = r"(?P<longitude>[-+]?\d{1,3}(?:\.\d+)?)(?![\d.])"
_PAIR = rf"[+ ]?{_LATITUDE},[+ ]?{_LONGITUDE}(?![+ ]?[a-z])"
_PINS = [
    re.compile(pattern, _FLAGS)
    for pattern in (
        rf"^.*!3d{_LATITUDE}!4d{_LONGITUDE}",  # the last is the chosen place
        rf"[?&](?:coordinate|q|query|daddr|destination)=(?:loc:)?{_PAIR}",
        rf"[?&]mlat={_LATITUDE}&mlon={_LONGITUDE}",
        rf"[?&]mlon={_LONGITUDE}&mlat={_LATITUDE}",
        rf"/maps/(?:place|search|dir/[^/]*)/{_PAIR}",
        rf"^geo:{_PAIR}",
        rf"apple\.com/.*[?&]ll={_PAIR}",
    )
]
_VIEW_CENTRES = [
    re.compile(pattern, _FLAGS)
    for pattern in (
        rf"/@{_PAIR}",
        rf"[?&#](?:ll|center)={_PAIR}",
        rf"[#&]map=[\d.]+/{_LATITUDE}/{_LONGITUDE}",
        rf"[?&]loc=[\d.]+/{_LONGITUDE}/{_LATITUDE}",  # Gaia puts the longitude first
        rf"[?&#]lat={_LATITUDE}&(?:lon|lng)={_LONGITUDE}",
    )
]
_SEARCHED_FOR = re.compile(r"(?:/maps/(?:place|search)/|[?&](?:q|query)=|plus\.codes/)([^/&]+)")
_ABOUT_A_PLACE = re.compile(r"/maps/(?:place|search|dir)/|[?&](?:q|query|cid)=")


def find_map_link(text: str) -> Found | None:
    """The first link that holds its own coordinates."""
    return next(filter(None, map(_read, _known_links(text))), None)


def find_link(text: str) -> Span | None:
    """The first map or device link whose position can only be had by following it."""
    links = (link for link in _known_links(text) if not _read(link))
    return next((link.span() for link in links), None)


def without_links(text: str) -> str:
    """`text` at the same length, so that the digits of a link are not taken for anything."""
    return _LINK.sub(lambda link: "§" * len(link[0]), text)


def _known_links(text: str) -> Iterator[re.Match[str]]:
    return (link for link in _LINK.finditer(text) if link.lastgroup)


def _read(link: re.Match[str]) -> Found | None:
    url = unquote(unquote(link[0]))  # twice, for a link that is wrapped in another
    if point := _first_point(_PINS, url) or _searched_point(url):
        return Found(point, link.span())
    if point := _first_point(_VIEW_CENTRES, url):
        guess = notes.MIDDLE_OF_LINKED_MAP if _ABOUT_A_PLACE.search(url) else None
        return Found(point, link.span(), guess)
    return None


def _first_point(forms: list[re.Pattern[str]], url: str) -> Point | None:
    for match in filter(None, (form.search(url) for form in forms)):
        latitude, longitude = float(match["latitude"]), float(match["longitude"])
        if abs(latitude) <= 90 and abs(longitude) <= 180 and (latitude or longitude):
            return Point(latitude=latitude, longitude=longitude)  # "0,0" stands for no position
    return None


def _searched_point(url: str) -> Point | None:
    """A dropped pin is often shared as a search for its degrees or its plus code."""
    if not (searched := _SEARCHED_FOR.search(url)):
        return None
    words = searched[1]
    attempt = find_plus_code(words, None) or find_degrees(words.replace("+", " "), None)
    return attempt.point if isinstance(attempt, Found) and not attempt.assumption else None
