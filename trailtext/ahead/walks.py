"""Which part of which trail a question about what is ahead means, and in which direction."""

import re
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from layers_store.features import Floats
from trailtext.domain.direction import Direction
from trailtext.domain.extent import Point
from trailtext.domain.place import OWN_ROUTE
from trailtext.errors import Invalid, NotCovered, NotFound
from trailtext.geo.earth import miles_between
from trailtext.geo.trail import Trail, TrailPoint
from trailtext.locate.area import Area
from trailtext.locate.locator import Locator
from trailtext.locate.long_trails import ON_TRAIL_MILES, TRAILSIDE_MILES
from trailtext.locate.own_route import SAME_TREAD_MILES, first_pass
from trailtext.locate.positions import find_trail_mile
from trailtext.locate.trail_areas import at_mile, last_mile, mile_of, not_beside
from trailtext.locate.trail_parts import landmark_named
from trailtext.tools.ahead import Heading
from trailtext.trails.catalogue import LONG_TRAILS
from trailtext.trails.directions import direction_of, sign_of
from trailtext.wording import notes

LEAST_MILES = 0.02  # so that a walk that goes nowhere still has a line
ROUNDED_MILES = 0.1  # by which a marker may be out
LOOP_GAP_MILES = 0.25  # between the two ends of a trail that goes round

_AN_END = re.compile(r"(?:the )?(?:(?P<start>start|beginning)|end|finish)", re.IGNORECASE)


@dataclass(frozen=True)
class Walk:
    trail: Trail
    from_mile: float
    sign: int  # 1 toward higher miles, -1 toward lower
    miles: float
    lap_miles: float = 0  # of a loop. `trail` is then three laps, and the walk starts in the second

    @classmethod
    def between(cls, trail: Trail, from_mile: float, to_mile: float) -> Self:
        """On a loop, the shorter way round."""
        sign, miles = -1 if to_mile < from_mile else 1, abs(to_mile - from_mile)
        if _is_a_loop(trail) and trail.last_mile / 2 < miles < trail.last_mile - LOOP_GAP_MILES:
            return cls.to_the_end(trail, from_mile, -sign).first(trail.last_mile - miles)
        return cls(trail, from_mile, sign, miles)

    @classmethod
    def to_the_end(cls, trail: Trail, from_mile: float, sign: int) -> Self:
        if _is_a_loop(trail):
            lap = trail.last_mile
            miles = np.concatenate([trail.miles + lap * each for each in range(3)])
            laps = replace(trail, lonlat=np.tile(trail.lonlat, (3, 1)), miles=miles)
            return cls(laps, from_mile + lap, sign, lap, lap)
        end = trail.last_mile if sign > 0 else trail.first_mile
        return cls(trail, from_mile, sign, abs(end - from_mile))

    @property
    def direction(self) -> Heading:
        if self.trail.name in LONG_TRAILS:
            return direction_of(self.trail.name, self.sign)
        return "onward" if self.sign > 0 else "back"

    def first(self, miles: float) -> Self:
        return replace(self, miles=min(self.miles, miles))

    def mile_at(self, miles_along: float) -> float:
        return self.from_mile + self.sign * miles_along

    def marker_at(self, miles_along: float) -> float:
        """The mile as a hiker knows it."""
        mile = self.mile_at(miles_along)
        return round(mile % self.lap_miles if self.lap_miles else mile, 1)

    def miles_to_marker(self, marker: float) -> float:
        miles = self.miles_to(marker) + ROUNDED_MILES
        return max(0, (miles % self.lap_miles if self.lap_miles else miles) - ROUNDED_MILES)

    def miles_to(self, mile: float) -> float:
        """Negative is behind."""
        return self.sign * (mile - self.from_mile)

    def lonlat_at(self, miles_along: Floats) -> Floats:
        return self.trail.lonlat_at(self.from_mile + self.sign * miles_along)

    def line(self) -> Trail:
        """With the trail's own miles, so it may run against the walk."""
        low, high = sorted((self.from_mile, self.mile_at(self.miles)))
        return self.trail.stretch(low - LEAST_MILES, high + LEAST_MILES)


def walks_from(start: Area, heading: Direction | None, way: str | None = None) -> list[Walk]:
    """A stretch from end to end. From a spot, both ways unless the direction is known."""
    if start.trail is None:
        raise NotCovered(notes.NOT_ON_A_TRAIL(place=start.name))
    trail, sign = start.trail, _sign(start.trail, heading)
    if start.mile is None:
        ends = (trail.first_mile, trail.last_mile)[:: sign or 1]
        return [Walk(trail, ends[0], sign or 1, abs(ends[1] - ends[0]))]
    signs = [-sign if way == "back" else sign] if sign and way != "both" else [1, -1]
    return [Walk.to_the_end(trail, start.mile, one) for one in signs]


def walk_to(start: Area, end: Area, heading: Direction | None) -> Walk:
    if not end.point:
        raise Invalid(notes.TOO_LARGE_FOR_AN_END(place=end.name))
    if end.given_by == "mile" and end.trail and end.mile is not None:
        return Walk.between(end.trail, _mile_on(end.trail, start), end.mile)
    onward = walks_from(start, heading)[0]
    trail = start.trail or onward.trail
    nearest = (
        _where_it_passes(onward, end.point) if trail.name == OWN_ROUTE else trail.nearest(end.point)
    )
    if nearest.off_trail_miles > TRAILSIDE_MILES:
        raise not_beside(trail, end.name)
    return Walk.between(trail, onward.from_mile - onward.lap_miles, nearest.mile)


def destination(words: str, start: Area, heading: Direction | None, locator: Locator) -> Area:
    """A bare mile, a landmark or "the end" is one of the trail that the walk starts on."""
    trail, mile = start.trail, find_trail_mile(words)
    if trail and (end := _AN_END.fullmatch(words)):
        is_mile_0 = bool(end["start"]) != (_sign(trail, heading) == -1)
        return at_mile(trail, 0 if is_mile_0 else last_mile(trail))
    if trail and mile and not (mile.trail or mile.to_mile or mile.direction):
        words = f"{trail.name} {words}"
    listed = LONG_TRAILS.get(trail.name) if trail else None
    if trail and listed and (landmark := landmark_named(listed, words)):
        return replace(
            at_mile(trail, mile_of(landmark, trail)), name=landmark.name, given_by="name"
        )
    try:
        return locator.resolve(words)
    except NotFound as error:  # which would otherwise be told as if the start was not found
        raise NotFound(error.phrase or notes.NO_DESTINATION) from None


def _mile_on(trail: Trail, start: Area) -> float:
    """Someone beside a long trail may be on their own route too."""
    if start.trail and start.trail.name == trail.name:
        return start.trail.first_mile if start.mile is None else start.mile
    nearest = trail.nearest(start.point) if start.point else None
    if not nearest or nearest.off_trail_miles > ON_TRAIL_MILES:
        raise not_beside(trail, start.name)
    return nearest.mile


def _where_it_passes(onward: Walk, point: Point) -> TrailPoint:
    """A route that passes a place twice is walked to the pass that is still to come."""
    nearest = onward.trail.nearest(point)
    ahead = first_pass(onward.line(), point)
    return ahead if ahead.off_trail_miles <= nearest.off_trail_miles + SAME_TREAD_MILES else nearest


def _sign(trail: Trail, heading: Direction | None) -> int | None:
    """On a trail that is only looked up, no word says which way the miles rise."""
    has_directions = trail.name == OWN_ROUTE or trail.name in LONG_TRAILS
    return sign_of(trail.name, heading) if has_directions else None


def _is_a_loop(trail: Trail) -> bool:
    """A hiker's own route has a finish, even where that is its start."""
    ends_meet = miles_between(trail.lonlat[0], trail.lonlat[-1]) <= LOOP_GAP_MILES
    is_whole = trail.first_mile == 0 and trail.last_mile > 4 * LOOP_GAP_MILES
    return bool(ends_meet) and is_whole and trail.name != OWN_ROUTE
