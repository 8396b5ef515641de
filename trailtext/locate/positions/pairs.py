"""Two angles side by side, each with the sign, hemisphere and label that belong to it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from trailtext.locate.positions.angles import Angle, angles_at
from trailtext.locate.positions.found import Span

Axis = Literal["latitude", "longitude"]

_FLAGS = re.IGNORECASE | re.ASCII
_LOOK_BACK = 32
_HEMISPHERES = {"norte": "N", "sur": "S", "este": "E", "oeste": "W", "o": "W"}
_HEMISPHERE = r"(?:north|south|east|west|norte|sur|oeste|este(?! [a-z])|[nsewo])(?![a-z]|'[a-z])"
_LABEL = r"(?:latitude?|longitude?|lat|long?|lng)(?![a-z])\.?\"? ?(?:is |[:=] ?)?"
_BOTH_LABELS = rf"(?P<first_label>{_LABEL})(?:[/,&-]|and)? ?(?={_LABEL})"

_FIGURE = re.compile(r"(?<!\d)(?<!\d\.)\d", _FLAGS)
_BEFORE = re.compile(
    rf"(?:(?<![a-z])(?:{_BOTH_LABELS})?(?P<label>{_LABEL}))?"
    rf"(?:(?<![a-z'\d/-])(?P<letter>{_HEMISPHERE})[:.]? ?)?"
    r"(?P<sign>(?<![a-z\d-])[-+]|(?<=lat)-|(?<=lon)-|(?<=long)-|\b(?:minus|neg(?:ative)?) )?$",
    _FLAGS,
)
_BETWEEN = re.compile(
    rf"(?: ?(?P<letter_after>{_HEMISPHERE})\.?)?(?: (?P<label_after>lat(?:itude?)?\b)\.?)?"
    r"(?: {0,3}(?:[,;/|&_]|(?<= )(?:-|and|by|x|y)(?= )))? {0,3}\"?"
    rf"(?:(?:and )?(?:my )?(?P<label>{_LABEL}))?(?:(?P<letter>{_HEMISPHERE})[:.]? ?)?"
    r"(?P<sign>[-+] ?|(?:minus|neg(?:ative)?) )?(?=\d)",
    _FLAGS,
)
_AFTER = re.compile(rf" ?(?P<letter>{_HEMISPHERE})", _FLAGS)
_LABEL_AFTER = re.compile(r" (?:longitude?|long?|lng)\b", _FLAGS)
_A_HEADING_BEFORE = re.compile(
    r"\b(?:head(?:ing|ed)|(?:go|walk|hik|mov|fac|blow)ing|the|my|our|due|mi|miles?|km"
    r"|wind|smoke|fires?) $",
    _FLAGS,
)
_A_HEADING_AFTER = re.compile(
    r"[ -]?(?:of|bound|side|wind|ridge|fork|face|slope)\b|[/\d]|\.g", _FLAGS
)


@dataclass(frozen=True)
class Coordinate:
    angle: Angle
    sign: str  # "-", "+" or ""
    hemisphere: str  # "N", "S", "E", "W" or ""
    label: Axis | None

    @property
    def axis(self) -> Axis | None:
        if self.hemisphere:
            return "latitude" if self.hemisphere in "NS" else "longitude"
        return self.label

    @property
    def degrees(self) -> float:
        negative = self.sign == "-" or self.hemisphere in ("S", "W")
        return -self.angle.degrees if negative else self.angle.degrees

    @property
    def side_is_stated(self) -> bool:
        return bool(self.sign or self.hemisphere)


class Pair(NamedTuple):
    first: Coordinate
    second: Coordinate
    span: Span


class _Letter(NamedTuple):
    hemisphere: str = ""
    touches: bool = False  # a single letter with no space between it and a figure
    spelt_out: bool = False


def pairs_in(text: str) -> Iterator[Pair]:
    """Every reading of every two neighbouring figures, from the left and longest first."""
    angles = {each.start(): angles_at(text, each.start()) for each in _FIGURE.finditer(text)}
    for start, firsts in angles.items():
        before = _BEFORE.search(text, max(0, start - _LOOK_BACK), start)
        assert before  # every part of it is optional
        for first in firsts:
            if between := _BETWEEN.match(text, first.end):
                for second in angles.get(between.end(), ()):
                    yield _pair(text, before, first, between, second)


def _pair(
    text: str, before: re.Match[str], first: Angle, between: re.Match[str], second: Angle
) -> Pair:
    start = before.end()
    after = _AFTER.match(text, second.end)
    signs = _sign(before["sign"]), _sign(between["sign"])
    letters, uses_lead, uses_tail = _share_letters(text, before, between, after, "-" in signs)

    labels = _axis(before["first_label"] or before["label"]), _axis(between["label"])
    end = after.end() if after and uses_tail else second.end
    if label_after := _LABEL_AFTER.match(text, end):
        if between["label_after"]:
            labels, end = ("latitude", "longitude"), label_after.end()
    elif between["label_after"]:  # "lon -121.4 lat 47.4"
        labels = labels[0], "latitude"
    if before["label"] or uses_lead:
        start = before.start()
    elif before["sign"]:
        start = before.start("sign")
    return Pair(
        Coordinate(first, signs[0], letters[0], labels[0]),
        Coordinate(second, signs[1], letters[1], labels[1]),
        (start, end),
    )


def _share_letters(
    text: str,
    before: re.Match[str],
    between: re.Match[str],
    after: re.Match[str] | None,
    signed: bool,
) -> tuple[tuple[str, str], bool, bool]:
    """Each angle's hemisphere, and whether the letters before and after the pair are among them.

    A letter between the angles is certainly one's or the other's. An outer one may be a stray.
    """
    lead, tail = _outer_letters(text, before, after, signed)
    left, right = _letter(between, "letter_after"), _letter(between, "letter")
    if left.hemisphere and right.hemisphere:
        return (left.hemisphere, right.hemisphere), False, False
    middle = left if left.hemisphere else right
    if not middle.hemisphere:
        north = lead.hemisphere if lead.touches or lead.hemisphere in ("N", "S") else ""
        east = tail.hemisphere if tail.touches or tail.hemisphere in ("E", "W") else ""
        return (north, east), bool(north), bool(east)

    leads = lead.touches or _cross(lead, middle)
    trails = middle is left and (tail.touches or _cross(middle, tail))
    if leads and trails:
        leads = (lead.touches, lead.hemisphere in "NS") > (tail.touches, left.hemisphere in "NS")
    if leads:
        return (lead.hemisphere, middle.hemisphere), True, False
    if trails:
        return (middle.hemisphere, tail.hemisphere), False, True
    if middle is left and (middle.hemisphere in "NS" or text[between.start()] != " "):
        return (middle.hemisphere, ""), False, False
    return ("", middle.hemisphere), False, False


def _outer_letters(
    text: str, before: re.Match[str], after: re.Match[str] | None, signed: bool
) -> tuple[_Letter, _Letter]:
    """Less any that is part of the sentence: "heading south 47.4, -121.4 east of the pass"."""

    def kept(letter: _Letter, is_heading: object) -> _Letter:
        stray = not letter.touches and (is_heading or (signed and letter.spelt_out))
        return _Letter() if stray else letter

    start = before.start()
    lead, tail = _letter(before, "letter"), _letter(after, "letter")
    return (
        kept(lead, _A_HEADING_BEFORE.search(text, max(0, start - _LOOK_BACK), start)),
        kept(tail, after and _A_HEADING_AFTER.match(text, after.end())),
    )


def _cross(one: _Letter, other: _Letter) -> bool:
    both = one.hemisphere and other.hemisphere
    return bool(both) and (one.hemisphere in "NS") != (other.hemisphere in "NS")


def _letter(match: re.Match[str] | None, group: str) -> _Letter:
    if not match or not match[group]:
        return _Letter()
    word, (start, end) = match[group].lower(), match.span(group)
    neighbours = match.string[max(0, start - 1) : start] + match.string[end : end + 1]
    touches = len(word) == 1 and bool(re.search(r"[\d°'\"]", neighbours))
    return _Letter(_HEMISPHERES.get(word, word[0].upper()), touches, spelt_out=len(word) > 1)


def _sign(written: str | None) -> str:
    if not written:
        return ""
    return "+" if written.startswith("+") else "-"


def _axis(label: str | None) -> Axis | None:
    if not label:
        return None
    return "latitude" if label.lower().startswith("lat") else "longitude"
