"""The small words around a place's name. Each function returns None if its form is not there."""

import re

from trailtext.errors import Invalid
from trailtext.geo.lands import Land, land_named
from trailtext.geo.states import state_code
from trailtext.text.names import fold
from trailtext.trails.catalogue import MENTION
from trailtext.trails.directions import DIRECTION_WORDS

_REQUEST = (
    r"a|ahead|air|am|an|any|anything|aqi|are|avy|check|closures?|fires?|for|forecast|hotspots?|i|im"
    r"|i['’]m|is|map|me|now|please|pls|show|smoke|there|today|we|weather|wildfires?|wx"
)
_NEAR = r"along|around|at|by|close to|in|near|next to|of|off|on|outside|through"
_LEAD_IN = re.compile(
    rf"^(?:(?:{_REQUEST})\s+)*(?:(?:{_NEAR})\s+)(?!(?:in|through|mile|mi|mm|trail|{DIRECTION_WORDS})\b)",
    re.IGNORECASE,
)
_ONLY_REQUEST = re.compile(
    rf"(?:(?:{_REQUEST}|{_NEAR}|from|the|trail|{DIRECTION_WORDS}|marker)\b ?)*"
)
_HERE = re.compile(
    r"(?:right )?here|me|us|myself|nearby|where (?:i am|am i|we are|are we)|aqui"
    r"|(?:(?:my|our|the|hikers) )?(?:(?:current|last|last known) )?(?:location|position|spot|area)"
)
_BY_A_TRAIL = re.compile(rf"(?:\b(?:{_NEAR})\s+)?(?:\bthe\s+)?{MENTION.pattern}\.?", re.IGNORECASE)
_TO_WORD = r"(?: (?:to|thru|through|until|>) | ?(?:->|→) ?)"
_BETWEEN = re.compile(
    rf"between (?P<one>.+?) (?:and|&) (?P<other>.+)|(?:from )?(.+?)(?:{_TO_WORD}| [-–] )(.+)",
    re.IGNORECASE,
)
_TO = re.compile(rf"(.+?){_TO_WORD}(.+)", re.IGNORECASE)
_NO_START = re.compile(
    r"\b(?:back|close|going|headed|heading|hiking|km|mi|miles|near|next|walking|way)$",
    re.IGNORECASE,
)
_LIST = re.compile(r"(.+?)(?: and | & | or | vs |; )(.+)", re.IGNORECASE)
_BESIDE = re.compile(rf"(.+?)(?:,|\s(?!of\b)(?:{_NEAR})\b)\s*(.+)", re.IGNORECASE)
_FACILITY = re.compile(
    r"(.+?)\s+(?:area|camp|campground|campsite|cg|resort|th|trail ?head)", re.IGNORECASE
)
_TOPICS = "aqi|closures|fires|forecast|hotspots|weather|wildfires|wx"
_TOPIC = re.compile(rf"^(?:{_TOPICS})\W+|\W+(?:{_TOPICS})$", re.IGNORECASE)
_COUNTRY = re.compile(r"(?<=\w)[\s,]+(?:usa|u\.s\.a?\.?|united states)$|,\s*us$", re.IGNORECASE)
_STATE_TAIL_WORDS = 4
_STRUCTURED = re.compile(
    r"[{,]\s*[\"']\w+[\"']\s*:|\[\s*\[\s*[-\d]|</\w|<\w+ [\w:]+=|\bcoordinates\W{0,3}\["
    r"|^(?:srid=\d+;)?(?:multi)?(?:point|linestring|polygon) ?[zm]{0,2} ?\([-(\d ]",
    re.IGNORECASE,
)


def refuse_structured(text: str) -> None:
    """It puts the longitude first, and its first point would stand for a whole line or area."""
    if _STRUCTURED.search(text):
        raise Invalid('GeoJSON, WKT and markup are not read. Give "latitude, longitude" or a name.')


def trimmed(text: str) -> str:
    """ "Stevens Pass" from "any fires near Stevens Pass?"."""
    text = " ".join(text.split()).strip(' ?!.,;:"“”')
    return _COUNTRY.sub("", _TOPIC.sub("", _LEAD_IN.sub("", text)))


def means_here(text: str) -> bool:
    """In capitals, "US" is the country."""
    return text != "US" and _HERE.fullmatch(fold(text)) is not None


def names_nothing(text: str) -> bool:
    """True of "any fires", and of no words at all."""
    return _ONLY_REQUEST.fullmatch(fold(text)) is not None


def without_trail(text: str) -> str | None:
    """ "Mirror Lake in WA" from "Mirror Lake on the PCT in WA"."""
    rest, count = _BY_A_TRAIL.subn(" ", text)
    return trimmed(re.sub(r"\(\s*\)", "", rest)) if count else None


def starts_a_stretch(text: str) -> bool:
    return re.match(r"(?i)(?:from|between) ", text) is not None


def split_to(text: str) -> tuple[str, str] | None:
    """The ends of a bare "A to B". Not so "heading to B" or "mile 2400, 14 miles to go"."""
    match = _TO.fullmatch(text)
    if not match or _NO_START.search(match[1]) or re.match(r"(?i)go\b", match[2]):
        return None
    is_a_start = means_here(match[1]) or not names_nothing(match[1])
    return (match[1], match[2]) if is_a_start else None


def split_list(text: str) -> tuple[str, str] | None:
    match = _LIST.fullmatch(text)
    return (match[1], match[2]) if match else None


def split_between(text: str) -> tuple[str, str] | None:
    if not (match := _BETWEEN.fullmatch(text)):
        return None
    start, end = filter(None, match.groups())
    return trimmed(start), trimmed(end)


def split_beside(text: str) -> tuple[str, str] | None:
    """ "Mirror Lake near Snoqualmie Pass" as its two places."""
    match = _BESIDE.fullmatch(text)
    return (match[1], match[2]) if match else None


def split_state(text: str) -> tuple[str, str] | None:
    """ "Bend" and "OR" from "Bend, OR", "Bend in Oregon" or "Bend (OR)"."""
    if re.search(rf"(?i)\b(?:{_NEAR}) me$", text) and not text.endswith("in ME"):
        return None
    words = list(re.finditer(r"[^\s,()]+", text))
    for word in words[1:][-_STATE_TAIL_WORDS:]:
        if code := state_code(fold(text[word.start() :])):
            name = re.sub(r"(?i)\sin$", "", text[: word.start()].rstrip(" ,("))
            return name.rstrip(" ,"), code
    return None


def split_land(text: str) -> tuple[str, Land] | None:
    """ "Golden" and its land from "Golden BC", "Golden, BC, Canada" or "Golden in Canada"."""
    if split_state(text):  # "Taos, New Mexico"
        return None
    for word in list(re.finditer(r"[^\s,()]+", text))[1:][-_STATE_TAIL_WORDS:]:
        tail = text[word.start() :]
        land = None if tail.rstrip(")") in ("on", "nb") else land_named(fold(tail))
        if not land:
            continue
        name = re.sub(r"(?i)\s(?:in|en)$", "", text[: word.start()].rstrip(" ,(")).rstrip(" ,")
        if (inner := split_land(name)) and inner[1].country == land.country:
            return inner
        name, _, part = name.partition(",")  # a county or a canton
        return name, land._replace(part=land.part or part.strip() or None)
    return None


def may_end_a_name(text: str) -> bool:
    """Could the state at the end be part of the name, as in "Lake Washington"?"""
    return not re.search(r"(?i)[,(]|\sin\s|\s\w\w$", text)


def without_facility(text: str) -> str | None:
    """The gazetteer lists no trailheads or camps, but it lists what they are named for."""
    match = _FACILITY.fullmatch(text)
    return match[1] if match else None
