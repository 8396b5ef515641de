"""Searches for hazards that the service makes itself, so that no caller can fail to look."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Self

from trailtext.domain.direction import Direction
from trailtext.domain.extent import Bounds, Point
from trailtext.domain.place import Place, Spot, Stretch
from trailtext.domain.thresholds import DEFAULT_RADIUS_MILES
from trailtext.tools import layers
from trailtext.tools.call import Call, Step, call_of
from trailtext.tools.hazards import HAZARDS_ALONG_TRAIL, HAZARDS_NEAR, Hazards
from trailtext.trails.catalogue import LENGTH_TOLERANCE, LONG_TRAILS
from trailtext.trails.directions import is_loop, sign_of

SEARCHES = (HAZARDS_NEAR.name, HAZARDS_ALONG_TRAIL.name)
AHEAD_MILES = 100
SAME_SPOT_DEGREES = 0.0002  # coordinates are written to four decimals
SAME_TRAIL_MILES = 0.1


class KnownPlace(NamedTuple):
    """A place, and the words by which a tool can be asked about it again."""

    place: Place
    words: str | layers.TrailMiles

    @classmethod
    def of(cls, steps: Iterable[Step]) -> list[Self]:
        """Each place that the steps were about, once."""
        found: list[Self] = []
        for step in steps:
            words = step.given if isinstance(step.given, layers.TrailMiles) else step.location
            if step.place and words and not any(same_place(step.place, one.place) for one in found):
                found.append(cls(step.place, words))
        return found

    @classmethod
    def at(cls, point: Point) -> Self:
        return cls(Spot(name=str(point), bounds=Bounds.of(point)), str(point))

    def search(self, radius_miles: float | None = None) -> Call:
        if isinstance(self.words, str):
            return call_of(HAZARDS_NEAR, location=self.words, radius_miles=radius_miles)
        return call_of(
            HAZARDS_ALONG_TRAIL,
            within_miles=radius_miles,
            **self.words.model_dump(include=_TRAIL_MILES),
        )

    def is_searched(self, radius_miles: float, steps: Iterable[Step]) -> bool:
        return any(
            step.name in SEARCHES and _holds(step.place, self.place) and reaches(step, radius_miles)
            for step in steps
        )


_TRAIL_MILES = {*layers.TrailMiles.model_fields}


def same_place(one: Place | None, other: Place | None) -> bool:
    if not one or not other or one.kind != other.kind:
        return False
    sides = zip(dict(one.bounds).values(), dict(other.bounds).values(), strict=True)
    return all(abs(side - other_side) <= SAME_SPOT_DEGREES for side, other_side in sides)


def lies_on(spot: Place | None, stretch: Stretch) -> bool:
    if not isinstance(spot, Spot) or spot.trail != stretch.trail or spot.mile is None:
        return False
    return stretch.from_mile - 1 <= spot.mile <= stretch.to_mile + 1


def reaches(step: Step, radius_miles: float) -> bool:
    """Whether a search went this far. One that failed would fail again."""
    return not isinstance(step.result, Hazards) or step.result.radius_miles >= radius_miles


def search_ahead(
    trail: str, mile: float, direction: Direction | None, reach_miles: float | None
) -> Call:
    """Both ways, if the direction is unknown."""
    low, high = stretch_ahead(trail, mile, direction, reach_miles)
    return call_of(HAZARDS_ALONG_TRAIL, trail_name=trail, from_mile=low, to_mile=high)


def stretch_ahead(
    trail: str, mile: float, direction: Direction | None, reach_miles: float | None
) -> tuple[float, float] | tuple[None, None]:
    """No miles stand for the whole of a loop, where the stretch may pass its mile 0."""
    reach_miles, sign = reach_miles or AHEAD_MILES, direction and sign_of(trail, direction)
    low, high = mile - reach_miles * (sign != 1), mile + reach_miles * (sign != -1)
    if is_loop(trail) and (low < 0 or high > LONG_TRAILS[trail].last_mile * (1 - LENGTH_TOLERANCE)):
        return None, None
    return round(max(0, low), 1), round(high, 1)


def with_inner(steps: Iterable[Step]) -> Iterator[Step]:
    """Each step, after the calls of tools that it made in turn."""
    for step in steps:
        yield from step.inner
        yield step


def behind_layers(steps: Sequence[Step]) -> list[Call]:
    """A layer gives only a count, so its place is searched unless it has been."""
    every = list(with_inner(steps))
    mapped = KnownPlace.of(step for step in every if step.name in layers.LAYER_TYPES)
    return [one.search() for one in mapped if not one.is_searched(DEFAULT_RADIUS_MILES, every)]


def _holds(whole: Place | None, part: Place) -> bool:
    if isinstance(whole, Stretch) and isinstance(part, Stretch) and whole.trail == part.trail:
        beyond = max(whole.from_mile - part.from_mile, part.to_mile - whole.to_mile)
        return beyond <= SAME_TRAIL_MILES
    return same_place(whole, part)
