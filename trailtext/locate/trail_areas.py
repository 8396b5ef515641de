"""Stretches and miles of a trail."""

from dataclasses import replace
from functools import lru_cache

import shapely

from trailtext.errors import Invalid, NotCovered, NotFound
from trailtext.geo.trail import Trail
from trailtext.locate.area import Area
from trailtext.locate.positions.own_route import OWN_ROUTE
from trailtext.locate.regions import Region
from trailtext.trails import pct

ROUNDING_MILES = 0.5  # "mile 2396" is at a trailhead that stands at 2396.3


def cut(trail: Trail, start: float, end: float, name: str | None = None) -> Area:
    """The stretch between two miles, or as much of it as there is data for."""
    start, end = sorted((start, end))
    _refuse_beyond_the_end(trail, start)
    if end > _last_mile(trail) + ROUNDING_MILES:
        return cut(trail, start, _last_mile(trail)).assuming(_the_end(trail))
    first, last = max(start, trail.first_mile), min(end, trail.last_mile)
    if max(first - start, end - last) <= ROUNDING_MILES:
        return _stretch(name or _miles_name(trail, start, end), trail, start, end)
    if last - first <= ROUNDING_MILES:
        raise _not_covered(trail)
    note = f"Trail data covers only miles {span_text(trail.first_mile, trail.last_mile)}."
    return _stretch(_miles_name(trail, first, last), trail, start, end).assuming(note)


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
        raise Invalid(f"{name} is miles {span_text(*whole)}. Use miles in that range, or none.")
    return cut(trail, first, last)


def at_mile(trail: Trail, mile: float) -> Area:
    _refuse_beyond_the_end(trail, mile)
    held = min(max(mile, trail.first_mile), trail.last_mile)
    if abs(held - mile) > ROUNDING_MILES:
        raise _not_covered(trail)
    area = Area.at(f"{trail.name} mile {mile_text(mile)}", trail.point_at(held))
    return replace(area, trail=trail, mile=held)


def inside(trail: Trail, region: Region) -> Area:
    """From where the trail first enters the region to where it last leaves."""
    miles = trail.miles[shapely.intersects_xy(region.shape, *trail.lonlat.T)]
    if len(miles) < 2:
        raise not_beside(trail, region.name)
    # Where the data ends inside the region, the trail may go on. `cut` says so.
    start = 0 if miles[0] == trail.first_mile else miles[0]
    end = _last_mile(trail) if miles[-1] == trail.last_mile else miles[-1]
    return cut(trail, start, end, f"{trail.name} in {region.name}")


def not_beside(trail: Trail, place: str) -> NotCovered | NotFound:
    """With only part of a trail, we cannot tell."""
    if trail.last_mile - trail.first_mile < _last_mile(trail) - 2 * ROUNDING_MILES:
        return _not_covered(trail)
    return NotFound(f"{_as_subject(trail)} does not pass {place}. Name one place, or give miles.")


def mile_text(mile: float) -> str:
    return f"{round(mile, 1) + 0:g}"


@lru_cache(maxsize=16)
def _stretch(name: str, trail: Trail, start: float, end: float) -> Area:
    """The same `Trail` object for the same question, so that indexes built on it are reused."""
    whole = start <= trail.first_mile and end >= trail.last_mile
    return Area.along(name, trail if whole else trail.stretch(start, end))


def _last_mile(trail: Trail) -> float:
    return pct.LAST_MILE if trail.name == "PCT" else trail.last_mile


def _as_subject(trail: Trail) -> str:
    return OWN_ROUTE.capitalize() if trail.name == OWN_ROUTE else f"The {trail.name}"


def _the_end(trail: Trail) -> str:
    return f"{_as_subject(trail)} ends at mile {mile_text(_last_mile(trail))}."


def _refuse_beyond_the_end(trail: Trail, mile: float) -> None:
    if not 0 <= mile <= _last_mile(trail) + ROUNDING_MILES:
        raise Invalid(f"There is no mile {mile_text(mile)}. {_the_end(trail)}")


def _not_covered(trail: Trail) -> NotCovered:
    held = span_text(trail.first_mile, trail.last_mile)
    return NotCovered(f"Trail data covers only {trail.name} miles {held}. Try coordinates.")


def overlap(span: tuple[float, float], miles: list[float]) -> bool:
    return min(miles) <= span[1] + ROUNDING_MILES and max(miles) >= span[0] - ROUNDING_MILES


def _miles_name(trail: Trail, start: float, end: float) -> str:
    return f"{trail.name} miles {span_text(start, end)}"


def span_text(*miles: float) -> str:
    return "-".join(map(mile_text, miles))
