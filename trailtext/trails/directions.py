"""Between a hiker's word for their direction, and whether their miles rise or fall."""

import re

from trailtext.domain.direction import OPPOSITE, Direction
from trailtext.domain.place import OWN_ROUTE
from trailtext.trails.catalogue import LONG_TRAILS

_TYPED: dict[Direction, str] = {
    "nobo": r"nobo|north ?-?bound",
    "sobo": r"sobo|south ?-?bound",
    "eastbound": r"eabo|ebo|east ?-?bound",
    "westbound": r"webo|wobo|west ?-?bound",
    "counterclockwise": r"(?:counter|anti) ?-?clock ?-?wise|ccw",
    "clockwise": r"clock ?-?wise|cw",
}
DIRECTION_WORDS = "|".join(_TYPED.values())
TOWARD: dict[str, Direction] = {"n": "nobo", "s": "sobo", "e": "eastbound", "w": "westbound"}


def direction_typed(word: str) -> Direction | None:
    return next((one for one, typed in _TYPED.items() if re.fullmatch(typed, word.lower())), None)


def sign_of(trail: str | None, direction: Direction | None) -> int | None:
    """1 toward higher miles, and -1 toward lower. None if the word settles nothing on this trail.

    A hiker's own route is walked from its start.
    """
    if trail == OWN_ROUTE:
        return 1
    if direction is None:
        return None
    rising = _rising(trail)
    return 1 if direction in rising else -1 if OPPOSITE[direction] in rising else None


def direction_of(trail: str | None, sign: float) -> Direction:
    """The trail's own word for walking toward higher miles, or lower."""
    rising = _rising(trail)[0]
    return rising if sign > 0 else OPPOSITE[rising]


def direction_on(trail: str | None, direction: Direction | None) -> Direction | None:
    """A hiker's direction in the trail's own word, if it settles which way they walk."""
    sign = sign_of(trail, direction)
    return direction_of(trail, sign) if sign else None


def is_loop(trail: str | None) -> bool:
    return trail in LONG_TRAILS and LONG_TRAILS[trail].is_loop


def miles_between_markers(
    trail: str | None, start: float, end: float, last_mile: float | None
) -> float:
    """Negative is toward lower miles. On a loop it is the shorter way, which may pass mile 0."""
    if not (last_mile and is_loop(trail)):
        return end - start
    return (end - start + last_mile / 2) % last_mile - last_mile / 2


def _rising(trail: str | None) -> list[Direction]:
    return LONG_TRAILS[trail].rising if trail in LONG_TRAILS else ["nobo"]
