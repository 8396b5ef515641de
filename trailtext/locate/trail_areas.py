"""Stretches and miles of a trail."""

from dataclasses import replace
from functools import lru_cache

import shapely

from trailtext.domain.phrase import Phrase
from trailtext.domain.place import OWN_ROUTE
from trailtext.errors import Invalid, NotCovered, NotFound
from trailtext.geo.trail import Trail
from trailtext.locate.area import Area
from trailtext.locate.regions import RegionOutline
from trailtext.sources.long_trails import has_measured_miles
from trailtext.trails.catalogue import LONG_TRAILS, Landmark
from trailtext.trails.directions import is_loop
from trailtext.wording import notes

ROUNDING_MILES = 0.5  # "mile 2396" is at a trailhead that stands at 2396.3


def cut(trail: Trail, start: float, end: float, name: str | None = None) -> Area:
    """The stretch between two miles, or as much of it as there is data for."""
    if start > end and _passes_mile_0(trail, start, end):
        return stretch(trail.name, trail, 0, trail.last_mile).assuming(notes.WHOLE_LOOP)
    start, end = sorted((start, end))
    _refuse_beyond_the_end(trail, start)
    if end > last_mile(trail) + ROUNDING_MILES:
        return cut(trail, start, last_mile(trail)).assuming(_the_end(trail))
    first, last = max(start, trail.first_mile), min(end, trail.last_mile)
    if max(first - start, end - last) <= ROUNDING_MILES:
        return stretch(name, trail, start, end) if name else _by_miles(trail, start, end)
    if last - first <= ROUNDING_MILES:
        raise _not_covered(trail)
    note = notes.PART_OF_THE_DATA(miles=span_text(trail.first_mile, trail.last_mile))
    return _by_miles(trail, first, last).assuming(note)


def shorter_way(trail: Trail, one: float, other: float) -> tuple[float, float]:
    """Two miles in the order for `cut`, which on a loop says whether mile 0 lies between them."""
    low, high = sorted((one, other))
    return (high, low) if _passes_mile_0(trail, low, high) else (low, high)


def _passes_mile_0(trail: Trail, one: float, other: float) -> bool:
    return is_loop(trail.name) and abs(one - other) > trail.last_mile / 2


def narrowed(
    trail: Trail, name: str, whole: tuple[float, float], start: float | None, end: float | None
) -> Area:
    """`whole` is the part that has the name. It supplies whichever mile is not given."""
    if start is None and end is None:
        return cut(trail, *whole, name)
    first = min(whole[0], end or 0) if start is None else start
    last = max(whole[1], first) if end is None else end
    _refuse_beyond_the_end(trail, min(first, last))
    if not overlap(whole, [first, last]):
        raise Invalid(notes.OUTSIDE_THE_STRETCH(place=name, miles=span_text(*whole)))
    return cut(trail, first, last)


def at_mile(trail: Trail, mile: float) -> Area:
    listed = LONG_TRAILS.get(trail.name)
    if listed and last_mile(trail) + ROUNDING_MILES < mile <= listed.last_mile:
        return at_mile(trail, last_mile(trail)).assuming(_the_end(trail))  # a guidebook's mile
    _refuse_beyond_the_end(trail, mile)
    held = min(max(mile, trail.first_mile), trail.last_mile)
    if abs(held - mile) > ROUNDING_MILES:
        raise _not_covered(trail)
    area = Area.at(f"{trail.name} mile {mile_text(mile)}", trail.point_at(held))
    return replace(area, trail=trail, mile=held, given_by="mile")


def inside(trail: Trail, region: RegionOutline) -> Area:
    """From where the trail first enters the region to where it last leaves."""
    miles = trail.miles[shapely.intersects_xy(region.shape, *trail.lonlat.T)]
    if len(miles) < 2:
        raise not_beside(trail, region.name)
    # Where the data ends inside the region, the trail may go on. `cut` says so.
    start = 0 if miles[0] == trail.first_mile else miles[0]
    end = last_mile(trail) if miles[-1] == trail.last_mile else miles[-1]
    return cut(trail, start, end, f"{trail.name} in {region.name}")


def not_beside(trail: Trail, place: str) -> NotCovered | NotFound:
    """With only part of a trail, we cannot tell."""
    if trail.last_mile - trail.first_mile < last_mile(trail) - 2 * ROUNDING_MILES:
        return _not_covered(trail)
    if trail.name == OWN_ROUTE:
        return NotFound(notes.ROUTE_DOES_NOT_PASS(place=place))
    return NotFound(notes.TRAIL_DOES_NOT_PASS(trail=trail.name, place=place))


def mile_text(mile: float) -> str:
    return f"{round(mile, 1) + 0:g}"


@lru_cache(maxsize=16)
def stretch(name: str, trail: Trail, start: float, end: float) -> Area:
    """The same `Trail` object for the same question, so that indexes built on it are reused."""
    whole = start <= trail.first_mile and end >= trail.last_mile
    return Area.along(name, trail if whole else trail.stretch(start, end))


def last_mile(trail: Trail) -> float:
    """Where the trail ends, which the line that we hold may fall short of."""
    listed = LONG_TRAILS.get(trail.name)
    return listed.last_mile if listed and not has_measured_miles(listed) else trail.last_mile


def mile_of(landmark: Landmark, trail: Trail) -> float:
    """A measured line does not end at the published mile."""
    is_the_end = landmark == LONG_TRAILS[trail.name].landmarks[-1]
    return last_mile(trail) if is_the_end else landmark.mile


def _the_end(trail: Trail) -> Phrase:
    ends = notes.ROUTE_ENDS if trail.name == OWN_ROUTE else notes.TRAIL_ENDS
    return ends(trail=trail.name, mile=mile_text(last_mile(trail)))


def _refuse_beyond_the_end(trail: Trail, mile: float) -> None:
    if not 0 <= mile <= last_mile(trail) + ROUNDING_MILES:
        raise Invalid(notes.NO_SUCH_MILE(mile=mile_text(mile), end=_the_end(trail)))


def _not_covered(trail: Trail) -> NotCovered:
    held = span_text(trail.first_mile, trail.last_mile)
    return NotCovered(notes.BEYOND_THE_DATA(trail=trail.name, miles=held))


def overlap(span: tuple[float, float], miles: list[float]) -> bool:
    return min(miles) <= span[1] + ROUNDING_MILES and max(miles) >= span[0] - ROUNDING_MILES


def _by_miles(trail: Trail, start: float, end: float) -> Area:
    name = f"{trail.name} miles {span_text(start, end)}"
    return replace(stretch(name, trail, start, end), given_by="mile")


def span_text(*miles: float) -> str:
    return "-".join(map(mile_text, miles))
