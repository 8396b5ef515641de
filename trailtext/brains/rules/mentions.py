"""Finding the places that have a fixed form: links, coordinates, trail miles and sections."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from trailtext.brains.rules.words import PLACE, state_code
from trailtext.domain.extent import Point
from trailtext.domain.place import OWN_ROUTE
from trailtext.errors import Ambiguous, Invalid
from trailtext.locate.positions import find_link, find_position, find_trail_mile
from trailtext.locate.positions.own_route import find_own_route
from trailtext.state.conversations import Mention

MAX_PLACES = 5
LATEST_CLOCK_TIME = 2359
PCT_MILES = 2660

Span = tuple[int, int]
Finder = Callable[[str], tuple[Span, Mention] | None]

_STATE = r"(?:washington|wash|wa|oregon|ore|(?-i:OR)|or(?= sec)|california|calif|cali|ca)"
_SECTION = re.compile(
    rf"(?:\b(?P<before>{_STATE})(?:'s)?,? )?(?:\bpct,? )?(?:(?:in )?\b(?P<between>{_STATE}),? )?"
    r"\b(?:section|sect?\.?|seccion|secton|sectoin) ?(?P<letter>[a-r])\b(?!')"
    rf"(?: (?:of|on|del) (?:the )?pct)?(?:,? (?:in |of |\()?(?P<after>{_STATE}|or(?=\W*$))\b\)?)?",
    re.IGNORECASE,
)
_SHORT_SECTION = re.compile(
    rf"\bpct (?:(?P<before>{_STATE}) )?(?P<letter>(?-i:[B-HJ-Rb-hj-m]))\b(?!')", re.IGNORECASE
)
_PCT_IN_STATE = re.compile(
    rf"\b(?P<before>{_STATE})(?:'s)? pct\b|\bpct,? (?:in |through |thru )?(?P<after>{_STATE})\b"
    r"(?! pass)",
    re.IGNORECASE,
)
_INITIALS = re.compile(r"\b(?:cdt|jmt|azt|pnt|trt|(?<=the )(?-i:AT|CT))\b", re.IGNORECASE)
_AN_END_OF = re.compile(r"\b(?:the )?(start|beginning|end|finish) of $", re.IGNORECASE)
_NUMBER = r"\d{1,4}(?:\.\d)?"
_NO_UNIT = r"(?![\d:%]|[.,]\d|\s?(?:mi|km|ft|feet|m\b|am|pm|h|acre|f\b|c\b|deg|o'?clock))"
_MILE_LIST = re.compile(
    r"\b(?:camp(?:s|sites?)?|miles?|mm|compare)(?: at| are)?:? "
    rf"((?:{_NUMBER}(?:,? (?:or|and|vs) |, ?| ))+{_NUMBER}){_NO_UNIT}",
    re.IGNORECASE,
)
_BARE_STRETCH = re.compile(
    r"(?<![\w.,:-])(from |between )?"
    rf"(\d{{3,4}}(?:\.\d)?)( to | thru | and |-)(\d{{3,4}}(?:\.\d)?){_NO_UNIT}",
    re.IGNORECASE,
)
_MEANT_AS_A_PLACE = re.compile(
    r"\b(?:near|around|at|in|for|fires?|wx|weather) "
    r"(\d{5}\b(?! ?(?:ft|feet|m\b))|-?\d+\.\d{2,}(?:,? ?-?\d+\.\d{2,})?(?![\d\w]))",
    re.IGNORECASE,
)
# Too coarse to be taken for a position in a sentence, but the size of one in North America.
_ROUGH_POSITION = re.compile(
    r"\b(?:near|around|at|in|for|of|on|to|by|from|fires?|wx|weather) +"
    r"((?:1[89]|[2-6]\d|7[01])(\.\d+)?(?:, ?| )"
    r"(?:-?1[0-7]\d|-[6-9]\d|(?(2)[6-9]\d(?=\.\d)|(?!)))(?:\.\d+)?)"
    rf"{_NO_UNIT}(?!,? (?:and |or )?\d)",
    re.IGNORECASE,
)
_BARE_MILE = re.compile(
    rf"(?:\b(at|near|around|about|and|or|vs|on) |^)(\d{{3,4}}(?:\.\d)?){_NO_UNIT}", re.IGNORECASE
)


def take_mentions(text: str, near: Point | None) -> tuple[str, list[Mention]]:
    """The text with each as one PLACE, and the mentions in its order."""
    text = re.sub(
        r"\bpacific crest(?: national scenic)?(?: trail)?|\bpct trail", "PCT", text, flags=re.I
    )
    text = _MILE_LIST.sub(_spell_out_miles, text.replace(PLACE, " "))
    text = _BARE_STRETCH.sub(_spell_out_stretch, text)
    found: list[tuple[Span, Mention]] = []
    finders: list[Finder] = [lambda rest: _position(rest, near), _link, _section]
    trail = OWN_ROUTE if find_own_route(text) else "PCT"  # of a mile that names none
    finders += [
        partial(_mile, usual_trail=trail),
        _rough_position,
        partial(_bare_mile, trail=trail),
    ]
    finders += [_own_route, _unread_figures] if trail == OWN_ROUTE else [_unread_figures]
    for finder in finders:
        while len(found) < MAX_PLACES and (hit := finder(text)):
            (start, end), _ = hit
            text = text[:start] + PLACE.center(end - start) + text[end:]
            found.append(hit)
    found = [one for one in found if not any(_inside(one[0], other[0]) for other in found)]
    return text, [mention for _, mention in sorted(found, key=lambda hit: hit[0])]


def _inside(span: Span, other: Span) -> bool:
    return span != other and other[0] <= span[0] and span[1] <= other[1]


def _spell_out_miles(match: re.Match[str]) -> str:
    miles = re.findall(_NUMBER, match[1])
    is_range = len(miles) == 2 and "between" in match.string[: match.start()].lower()
    if is_range or any(float(mile) < 100 for mile in miles):
        return match[0]
    return "compare " + " , ".join(f"mile {mile}" for mile in miles)


def _spell_out_stretch(match: re.Match[str]) -> str:
    """In "closed from 2390 to 2430" the figures are miles, unless they could be times."""
    lead, start, joint, end = match.groups()
    is_range = joint.lower() != " and " or (lead or "").lower() == "between "
    of_a_trail = re.search(
        r"(?i)\b(pct|trail|closed|closures?|open|fires?|[ns]obo)\b", match.string
    )
    are_miles = all(_is_no_time(one) and float(one) < PCT_MILES for one in (start, end))
    is_on_the_pct = re.search(r"(?i)\bpct\b", match.string) and not start.startswith("0")
    if not (is_range and of_a_trail and (are_miles or is_on_the_pct)):
        return match[0]
    return match[0] if find_trail_mile(match.string) else f"miles {start} to {end}"


def _is_no_time(figure: str) -> bool:
    return float(figure) > LATEST_CLOCK_TIME or "." in figure or int(figure[-2:]) >= 60


def _position(text: str, near: Point | None) -> tuple[Span, Mention] | None:
    try:
        found = find_position(text, near)
    except (Ambiguous, Invalid):
        span = min(_spans_in_doubt(text, near), key=lambda s: s[1] - s[0], default=(0, len(text)))
        return span, Mention(text[slice(*span)].strip(), "position")
    return (found.span, Mention(text[slice(*found.span)], "position")) if found else None


def _spans_in_doubt(text: str, near: Point | None) -> Iterator[Span]:
    """`locate` will put the question to the hiker. It needs only the words that raise it."""
    for run in re.finditer(r"(?:\b[NS] )?\S*[\d+]\S*(?: +(?:[NSEW]\b,?|\S*\d\S*))*", text):
        try:
            find_position(run[0], near)
        except (Ambiguous, Invalid):
            yield run.span()


def _link(text: str) -> tuple[Span, Mention] | None:
    span = find_link(text)
    return (span, Mention(text[slice(*span)], "link")) if span else None


def _section(text: str) -> tuple[Span, Mention] | None:
    match = _SECTION.search(text) or _SHORT_SECTION.search(text) or _PCT_IN_STATE.search(text)
    if not match:
        return None
    parts = match.groupdict()
    state = parts.get("before") or parts.get("between") or parts.get("after") or ""
    section = f"Section {parts['letter'].upper()}" if parts.get("letter") else ""
    name = " ".join(filter(None, ("PCT", state_code(state.upper()), section)))
    return match.span(), Mention(name, "trail")


def _own_route(text: str) -> tuple[Span, Mention] | None:
    span = find_own_route(text)
    if span and (end := _AN_END_OF.search(text, 0, span[0])):
        return (end.start(), span[1]), Mention(f"{OWN_ROUTE} {end[1]}", "mile")
    return (span, Mention(OWN_ROUTE, "trail")) if span else None


def _mile(text: str, usual_trail: str) -> tuple[Span, Mention] | None:
    found = find_trail_mile(text)
    if found is None:
        initials = _INITIALS.search(text)
        return (initials.span(), Mention(initials[0].upper(), "trail")) if initials else None
    trail = found.trail or usual_trail
    if found.to_mile is not None:
        return found.span, Mention(trail, "trail", found.mile, found.to_mile)
    # Only "sobo mile 300" may count from Canada. "Mile 300 sobo" and "sobo mm 300" are markers.
    counts_south = re.search(r"(sobo|south ?bound)\W+((pct|miles?|mi)\W*)*\d", text, re.IGNORECASE)
    direction = "sobo" if counts_south else None
    location = " ".join(filter(None, (trail, direction, f"mile {found.mile:g}")))
    return found.span, Mention(location, "mile")


def _rough_position(text: str) -> tuple[Span, Mention] | None:
    """`locate` reads it or says that it cannot. Passed over, the last place would stand in."""
    match = _ROUGH_POSITION.search(text)
    return (match.span(1), Mention(match[1], "position")) if match else None


def _unread_figures(text: str) -> tuple[Span, Mention] | None:
    """A postcode or half a position: better not found than taken for no place at all."""
    match = _MEANT_AS_A_PLACE.search(text)
    return (match.span(1), Mention(match[1], "name")) if match else None


def _bare_mile(text: str, trail: str) -> tuple[Span, Mention] | None:
    """A figure such as "at 2440" is a mile, unless it could be the time of day."""
    for match in _BARE_MILE.finditer(text):
        lead, figure = (match[1] or "").lower(), match[2]
        if (
            _is_no_time(figure)
            or lead == "near"
            or re.search(r"\b(im|i'm|am|mile) at $", text[: match.start(2)], re.I)
        ):
            return match.span(2), Mention(f"{trail} mile {figure}", "mile")
    return None
