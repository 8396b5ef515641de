"""Trying every form of position on a text."""

import re

from trailtext.domain.extent import Point
from trailtext.locate.positions.degrees import find_degrees
from trailtext.locate.positions.found import Attempt, Found, Span, lettered
from trailtext.locate.positions.grids import find_mgrs, find_utm
from trailtext.locate.positions.map_links import find_map_link, without_links
from trailtext.locate.positions.plus_codes import find_plus_code
from trailtext.wording import notes

# One character for one, so that a span in the plain text is also a span in the original.
_PLAIN = str.maketrans(
    dict.fromkeys("−–—‐‑‒﹣－", "-")
    | dict.fromkeys("º˚⁰", "°")
    | dict.fromkeys("‘’′´`ʼ", "'")
    | dict.fromkeys("“”″", '"')
    | dict.fromkeys("\t\n\r\xa0\u2009\u200a\u200b\u200e\u200f\u202a\u202c\u202f\u3000", " ")
    | dict(zip("０１２３４５６７８９，．＋", "0123456789,.+", strict=True))
)
# A phone's keyboard puts a space after a full stop. In "-121. 5 miles to go" it is one.
_SPLIT_DECIMAL = re.compile(
    r"(?<![\d.])(?P<whole>\d{1,3})(?:\. {1,2}| \. ?)(?=\d{2}|\d(?! ?[a-z]{2}))"
    r"(?!\d+ ?(?:mi|miles?|km|ft|feet|[ap]m|of|days?|h(?:ou)?rs?)\b)",
    re.IGNORECASE | re.ASCII,
)


def find_position(text: str, near: Point | None = None) -> Found | None:
    """The first position in `text`. `near` completes one that leaves out its zone or hemisphere.

    Raises `Ambiguous` if it has two readings, and `Invalid` if it can have none.
    """
    first = _first_attempt(text, near)
    if first is None or isinstance(first, Found):
        return first
    raise first.error


def without_position(text: str) -> str:
    """`text` at the same length, with its links and its first position blotted out."""
    words = without_links(text.translate(_PLAIN))
    start, end = first.span if (first := _first_attempt(text, None)) else (0, 0)
    return words[:start] + "§" * (end - start) + words[end:]


def has_position(text: str) -> bool:
    """Even one that is in doubt, or behind a link."""
    return "§" in without_position(text)


def _first_attempt(text: str, near: Point | None) -> Attempt | None:
    plain = text.translate(_PLAIN)
    words = without_links(plain)
    attempts = (
        find_map_link(plain),
        find_utm(words, near),
        find_mgrs(words),
        find_plus_code(words, near),
        _split_degrees(words, near) or find_degrees(words, near),
    )
    return min(filter(None, attempts), key=lambda attempt: attempt.span[0], default=None)


def _split_degrees(words: str, near: Point | None) -> Attempt | None:
    """Degrees with a space at a decimal point: "47. 428, -121. 4135"."""
    gaps = {
        at
        for split in _SPLIT_DECIMAL.finditer(words)
        for at in range(*split.span())
        if words[at] == " "
    }
    if not gaps:
        return None
    kept = [at for at in range(len(words)) if at not in gaps]
    found = find_degrees("".join(words[at] for at in kept), near)
    if not isinstance(found, Found):
        return None
    start, end = kept[found.span[0]], kept[found.span[1] - 1] + 1
    as_typed = find_degrees(words, near)
    # In "day 12. 47.428, -121.4135" the full stop is no part of the position.
    if gaps.isdisjoint(range(start, end)) or (as_typed and not _covers((start, end), as_typed)):
        return None
    return Found(found.point, (start, end), notes.ASSUMING(place=lettered(found.point)))


def _covers(span: Span, attempt: Attempt) -> bool:
    return span[0] <= attempt.span[0] and attempt.span[1] <= span[1]
