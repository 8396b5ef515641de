"""The fires, hotspots and closures that stand in the way of a walk."""

from dataclasses import dataclass
from functools import partial
from typing import Self

from trailtext.ahead.walks import Walk
from trailtext.domain.gaps import FIRE_LISTS, HAZARD_DATA, DataKind, Gap
from trailtext.domain.hazards import Closure, Fire, Hazard
from trailtext.domain.thresholds import URGENT_MILES
from trailtext.domain.units import circle_radius_miles
from trailtext.hazards.readings import Readings
from trailtext.hazards.rows import Survey
from trailtext.hazards.surroundings import Surroundings
from trailtext.locate.area import Area
from trailtext.sources.sources import Sources
from trailtext.tools.ahead import Obstacle
from trailtext.tools.ways_out import MARGIN_MILES


@dataclass(frozen=True)
class Obstacles:
    readings: Readings
    gaps: list[Gap]

    @classmethod
    def read(cls, walk: Walk, sources: Sources) -> Self:
        around = _around(walk)
        readings = Readings.take(sources, around.feeds(*HAZARD_DATA))
        readings = readings.seen_from(around.states, around.reach)
        is_covered = around.covered(*FIRE_LISTS)
        abroad = [] if is_covered else [Gap(provides=DataKind.PERIMETERS, state="not_covered")]
        return cls(readings, [*readings.gaps(around.states_in_reach), *abroad])

    def on(self, walk: Walk) -> list[Obstacle]:
        """In the order in which it meets them."""
        survey = Survey(_around(walk), with_bearings=False, match=self.readings.match)
        fires, outlines = survey.fires(self.readings.fires())
        hotspots = survey.hotspots(self.readings.hotspots(), outlines)
        closures = survey.closures(self.readings.closures())
        met = [one for one in (*closures, *fires, *hotspots) if _is_in_the_way(one)]
        met.sort(key=lambda one: _miles_along(one, walk)[0])
        return [_met(one, walk) for one in met]


def _around(walk: Walk) -> Surroundings:
    return Surroundings(Area.along(walk.trail.name, walk.line()), URGENT_MILES)


def _is_in_the_way(hazard: Hazard) -> bool:
    if isinstance(hazard, Closure):
        return bool(hazard.crossings) or hazard.distance_miles == 0
    # With no outline, the distance is only to where it started.
    acres = (hazard.acres or 0) if isinstance(hazard, Fire) and hazard.no_outline else 0
    return hazard.distance_miles <= MARGIN_MILES + circle_radius_miles(acres)


def _miles_along(hazard: Hazard, walk: Walk) -> list[float]:
    ends = [mile for one in hazard.crossings or () for mile in (one.from_mile, one.to_mile)]
    return sorted(map(walk.miles_to, ends or [hazard.nearest_mile or 0]))


def _met(hazard: Hazard, walk: Walk) -> Obstacle:
    miles = _miles_along(hazard, walk)
    met = partial(Obstacle, from_mile=walk.marker_at(miles[0]), to_mile=walk.marker_at(miles[-1]))
    if isinstance(hazard, Fire):
        return met(name=hazard.name, kind=hazard.kind)
    if isinstance(hazard, Closure):
        return met(name=hazard.name, kind="evacuation order" if hazard.evacuation else "closure")
    return met(name="", kind="hotspots")
