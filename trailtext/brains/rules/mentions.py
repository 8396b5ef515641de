"""Finding the places that have a fixed form: links, coordinates, trail miles and sections."""

import math
import re
from collections.abc import Callable, Iterator
from functools import partial

from trailtext.brains.rules.words import A_TRAIL, PLACE, TRAIL_KEYS
from trailtext.domain.extent import Point
from trailtext.domain.place import OWN_ROUTE
from trailtext.errors import Ambiguous, Invalid
from trailtext.locate.positions import find_link, find_position, find_trail_mile, find_unread
from trailtext.locate.positions.found import Span
from trailtext.locate.positions.own_route import find_own_route
from trailtext.locate.trail_parts import find_part
from trailtext.state.conversations import Mention
from trailtext.trails.catalogue import (
    DEFAULT_TRAIL,
    LONG_TRAILS,
    MENTION,
    LongTrail,
    trail_named_in,
)

MAX_PLACES = 5
LATEST_CLOCK_TIME = 2359

Finder = Callable[[str], tuple[Span, Mention] | None]

_AN_END_OF = re.compile(r"\b(?:the )?(start|beginning|end|finish) of $", re.IGNORECASE)
_NUMBER = r"\d{1,4}(?:\.\d)?"
_UNITS = r"mi(?:les?|ns?|nutes?)?|kms?|ft|feet|m|meters?|[ap]m|h(?:rs?|ours?)?|acres?|[fc]|deg\w*"
_NO_UNIT = rf"(?![\d:%]|[.,]\d|\s?(?:{_UNITS}|o'?clock)\b)"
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
    r"(?:^|\b(?:near|around|at|in|for|fires?|wx|weather|(?:zip|postcode)[a-z :]{0,16}) )"
    r"(\d{5}\b(?! ?(?:ft|feet|m\b|steps))"
    r"|(?<= )(?![012]?\d\.[0-5]\d\b(?!,? ?-?\d))"  # "12.30" is the time
    r"-?\d+\.\d{2,}(?:,? ?-?\d+\.\d{2,})?(?![\d\w]))",
    re.IGNORECASE,
)
# Too coarse to be taken for a position in a sentence, but the size of one in North America.
_ROUGH_POSITION = re.compile(
    r"\b(?:near|around|at|in|for|of|on|to|by|from|fires?|wx|weather) +"
    r"((?:1[89]|[2-6]\d|7[01])(\.\d+)?(?:, ?| )"
    r"(?:-?1[0-7]\d|-[6-9]\d|(?(2)[6-9]\d(?=\.\d)|(?!)))(?:\.\d+)?)"
    rf"{_NO_UNIT}(?!,? (?:and |or )?\d|\S+\d|\W{{1,3}}\d{{3}})",
    re.IGNORECASE,
)
_EMAIL = re.compile(r"(?<!\S)[\w.+-]+@[a-z][\w-]*(?:\.[a-z]+)+", re.IGNORECASE)
_AMOUNTS = re.compile(r"\d{2,3}\.\d\d?\W+\d{2,3}\.\d\d?")
_POINTING = re.compile(
    r"\b(?:near|around|at|of|gps|coord\w*|position|location|fires?|wx|weather|aqi)\W*$",
    re.IGNORECASE,
)
_THOUSANDS = re.compile(r"(?<=\bat [12]),(?=\d{3}(?![\d,]))")  # "at 2,441"
_BARE_MILE = re.compile(
    r"(?:\b(at|near|around|about|and|or|vs|on|(?:from|to|past|till?|meant?|fires?|wx|weather|aqi)"
    rf"(?= \d{{4}})) |^)(\d{{3,4}}(?:\.\d)?){_NO_UNIT}",
    re.IGNORECASE,
)


def take_mentions(text: str, near: Point | None, usual: str) -> tuple[str, list[Mention]]:
    """The text with each as one PLACE, and the mentions in its order.

    A mile or a section is on the `usual` trail if the text names none.
    """
    text = MENTION.sub(_as_one_word, _EMAIL.sub(" ", _THOUSANDS.sub("", text)))
    text = _MILE_LIST.sub(_spell_out_miles, text.replace(PLACE, " "))
    text = _BARE_STRETCH.sub(partial(_spell_out_stretch, trail_in(text) or usual), text)
    found: list[tuple[Span, Mention]] = []
    trail = trail_in(text) or usual
    finders: list[Finder] = [
        partial(_position, near=near),
        _link,
        partial(_section, usual=LONG_TRAILS.get(trail, DEFAULT_TRAIL)),
        partial(_mile, usual_trail=trail),
        _rough_position,
        _unread_position,
        partial(_bare_mile, trail=trail),
    ]
    finders += [_own_route, _stray_figure] if trail == OWN_ROUTE else [_stray_figure]
    for finder in finders:
        while len(found) < MAX_PLACES and (hit := finder(text)):
            (start, end), _ = hit
            text = text[:start] + PLACE.center(end - start) + text[end:]
            found.append(hit)
    found = [one for one in found if not any(_inside(one[0], other[0]) for other in found)]
    return text, [mention for _, mention in sorted(found, key=lambda hit: hit[0])]


def trail_in(text: str) -> str | None:
    """Their own route, a long trail, or any trail that the text gives a mile of."""
    if find_own_route(text):
        return OWN_ROUTE
    named, mile = trail_named_in(text), find_trail_mile(text)
    return named.name if named else mile.trail if mile else None


def is_only_amounts(figures: str, text: str) -> bool:
    """Whether nothing about "32.50, 110.25", or before it in the text, makes it a position."""
    is_bare = _AMOUNTS.fullmatch(figures) and "-" not in figures
    return bool(is_bare) and not _POINTING.search(text.partition(figures)[0])


def _as_one_word(mention: re.Match[str]) -> str:
    word = str(mention.lastgroup)
    return mention[0] if mention[0].lower() == word else word.upper()


def _inside(span: Span, other: Span) -> bool:
    return span != other and other[0] <= span[0] and span[1] <= other[1]


def _spell_out_miles(match: re.Match[str]) -> str:
    miles = re.findall(_NUMBER, match[1])
    is_range = len(miles) == 2 and "between" in match.string[: match.start()].lower()
    if is_range or any(float(mile) < 100 for mile in miles):
        return match[0]
    return "compare " + " , ".join(f"mile {mile}" for mile in miles)


def _beyond(trail: str) -> int:
    return math.ceil(LONG_TRAILS.get(trail, DEFAULT_TRAIL).last_mile / 10) * 10


def _spell_out_stretch(trail: str, match: re.Match[str]) -> str:
    """In "closed from 2390 to 2430" the figures are miles, unless they could be times."""
    lead, start, joint, end = match.groups()
    is_range = joint.lower() != " and " or (lead or "").lower() == "between "
    of_a_trail = re.search(
        rf"(?i)\b({A_TRAIL}|closed|closures?|open|fires?|[ns]obo)\b", match.string
    )
    are_miles = all(_is_no_time(one) and float(one) < _beyond(trail) for one in (start, end))
    names_a_trail = MENTION.search(match.string) and not start.startswith("0")
    is_plain = are_miles and min(len(start), len(end)) >= 4  # few other figures are like these
    if not (is_range and (is_plain or (of_a_trail and (are_miles or names_a_trail)))):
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


def _section(text: str, usual: LongTrail) -> tuple[Span, Mention] | None:
    found = find_part(text, usual)
    return (found[0], Mention(str(found[1]), "trail")) if found else None


def _own_route(text: str) -> tuple[Span, Mention] | None:
    span = find_own_route(text)
    if span and (end := _AN_END_OF.search(text, 0, span[0])):
        return (end.start(), span[1]), Mention(f"{OWN_ROUTE} {end[1]}", "mile")
    return (span, Mention(OWN_ROUTE, "trail")) if span else None


def _mile(text: str, usual_trail: str) -> tuple[Span, Mention] | None:
    found = find_trail_mile(text)
    if found is None:
        return None
    trail = found.trail or usual_trail
    if found.to_mile is not None:
        return found.span, Mention(trail, "trail", found.mile, found.to_mile)
    # Only "sobo mile 300" may count from Canada. "Mile 300 sobo" and "sobo mm 300" are markers.
    counts_south = re.search(
        rf"(?i)(sobo|south ?bound)\W+(({'|'.join(TRAIL_KEYS)}|miles?|mi)\W*)*\d", text
    )
    direction = "sobo" if counts_south else None
    location = " ".join(filter(None, (trail, direction, f"mile {found.mile:g}")))
    return found.span, Mention(location, "mile")


def _rough_position(text: str) -> tuple[Span, Mention] | None:
    """`locate` reads it or says that it cannot. Passed over, the last place would stand in."""
    match = _ROUGH_POSITION.search(text)
    return (match.span(1), Mention(match[1], "position")) if match else None


def _unread_position(text: str) -> tuple[Span, Mention] | None:
    """`locate` will say that it cannot read it."""
    span = find_unread(text)
    return (span, Mention(text[slice(*span)], "position")) if span else None


def _stray_figure(text: str) -> tuple[Span, Mention] | None:
    """A postcode or half a position: better not found than taken for no place at all."""
    match = _MEANT_AS_A_PLACE.search(text)
    return (match.span(1), Mention(match[1], "name")) if match else None


def _bare_mile(text: str, trail: str) -> tuple[Span, Mention] | None:
    """A figure such as "at 2440" is a mile, unless it could be the time of day."""
    for match in _BARE_MILE.finditer(text):
        lead, figure = (match[1] or "").lower(), match[2]
        if float(figure) > _beyond(trail) and figure.endswith("0") and lead == "at":
            continue  # a height in feet
        if (
            _is_no_time(figure)
            or lead == "near"
            or (len(figure) == 3 and re.fullmatch(r"(?i)(what about|how about|and) \d+\W*", text))
            or re.search(r"\b(im|i'm|am|mile) at $", text[: match.start(2)], re.I)
        ):
            return match.span(2), Mention(f"{trail} mile {figure}", "mile")
    return None
