"""What reading a position comes to."""

from typing import NamedTuple

from trailtext.domain.extent import Point
from trailtext.domain.phrase import Phrase
from trailtext.errors import Ambiguous, Invalid
from trailtext.wording import notes

Span = tuple[int, int]


class Found(NamedTuple):
    point: Point
    span: Span
    assumption: Phrase | None = None


class Unreadable(NamedTuple):
    """Plainly meant as a position, so it must not be passed over for a later or remembered one."""

    error: Ambiguous | Invalid
    span: Span


Attempt = Found | Unreadable


def lettered(point: Point, decimals: int = 4) -> str:
    """As "47.4280N 121.4135W", which leaves nothing to guess when it is sent back."""
    north, east = ("S" if point.latitude < 0 else "N"), ("W" if point.longitude < 0 else "E")
    return f"{abs(point.latitude):.{decimals}f}{north} {abs(point.longitude):.{decimals}f}{east}"


def which(points: list[Point], span: Span) -> Unreadable:
    choices = [lettered(point) for point in points]
    question = notes.WHICH_POSITION(options=notes.either(choices))
    return Unreadable(Ambiguous(question, choices), span)
