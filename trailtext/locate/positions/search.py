"""Trying every form of position on a text."""

from trailtext.domain.extent import Point
from trailtext.locate.positions.degrees import find_degrees
from trailtext.locate.positions.found import Attempt, Found
from trailtext.locate.positions.grids import find_mgrs, find_utm
from trailtext.locate.positions.map_links import find_map_link, without_links
from trailtext.locate.positions.plus_codes import find_plus_code

# One character for one, so that a span in the plain text is also a span in the original.
_PLAIN = str.maketrans(
    dict.fromkeys("−–—‐‑‒﹣－", "-")
    | dict.fromkeys("º˚⁰", "°")
    | dict.fromkeys("‘’′´`ʼ", "'")
    | dict.fromkeys("“”″", '"')
    | dict.fromkeys("\t\n\r\xa0\u2009\u200a\u200b\u200e\u200f\u202a\u202c\u202f\u3000", " ")
    | dict(zip("０１２３４５６７８９，．＋", "0123456789,.+", strict=True))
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


def _first_attempt(text: str, near: Point | None) -> Attempt | None:
    plain = text.translate(_PLAIN)
    words = without_links(plain)
    attempts = (
        find_map_link(plain),
        find_utm(words, near),
        find_mgrs(words),
        find_plus_code(words, near),
        find_degrees(words, near),
    )
    return min(filter(None, attempts), key=lambda attempt: attempt.span[0], default=None)
