"""Sections and miles of the PCT, and the spots beside it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from layers_store.features import Features
from trailtext.domain.extent import Point
from trailtext.domain.phrase import Phrase
from trailtext.errors import Ambiguous, Invalid, Unavailable
from trailtext.geo.nearest import Target
from trailtext.geo.shapes import spot
from trailtext.geo.trail import Trail, TrailPoint
from trailtext.locate.area import Area
from trailtext.locate.grammar import split_state
from trailtext.locate.trail_areas import (
    ROUNDING_MILES,
    cut,
    narrowed,
    not_beside,
    overlap,
    span_text,
)
from trailtext.locate.whereabouts import Whereabouts
from trailtext.sources.pct import read_pct
from trailtext.sources.sources import Sources
from trailtext.trails import pct
from trailtext.wording import notes

ON_TRAIL_MILES = 1.0
TRAILSIDE_MILES = 5
RESUPPLY_MILES = 25


@dataclass(frozen=True)
class PctAreas:
    sources: Sources
    whereabouts: Whereabouts

    @cached_property
    def trail(self) -> Trail:
        return read_pct(self.sources.snapshots)

    def part(self, phrase: pct.Phrase, start: float | None, end: float | None) -> Area:
        """What the phrase names, narrowed to the miles if any are given."""
        note = None
        if phrase.letters:
            run, note = self._sections(phrase, [mile for mile in (start, end) if mile is not None])
            name, whole = pct.name_of(run), (run[0].start.mile, run[-1].end.mile)
        else:
            ends = [mile for state in phrase.states for mile in pct.STATE_MILES[state]]
            name = f"PCT in {'/'.join(phrase.states)}" if ends else "PCT"
            whole = (min(ends), max(ends)) if ends else (0.0, pct.LAST_MILE)
        return narrowed(self.trail, name, whole, start, end).assuming(note)

    def between(
        self, ends: tuple[str, str], resolve: Callable[[str], Area], off_trail: bool
    ) -> Area:
        """The trail from one place to another. With `off_trail` they may be resupply towns."""
        miles: list[float] = []
        guesses: list[Phrase | None] = []
        for at, end in enumerate(ends):
            if landmark := pct.landmark_named((split_state(end) or [end])[0]):
                miles.append(landmark.mile)
                continue
            try:
                area = resolve(end)
            except Ambiguous as doubt:
                pairs = [(ends[0], one) if at else (one, ends[1]) for one in doubt.choices]
                raise Ambiguous(
                    doubt.question, [f"PCT from {a} to {b}" for a, b in pairs]
                ) from None
            if not area.point:
                raise Invalid(notes.TOO_LARGE_FOR_AN_END(place=area.name))
            mile, note = self.mile_beside(area, RESUPPLY_MILES if off_trail else TRAILSIDE_MILES)
            miles.append(mile)
            guesses += [*area.guesses, note]
        return cut(self.trail, miles[0], miles[1]).assuming(*guesses)

    def marker_miles(
        self, miles: list[float], southbound: bool
    ) -> tuple[list[float], Phrase | None]:
        """A southbounder's mile 300 may be the marker, or 300 miles from Canada."""
        if not southbound or max(miles) > pct.LAST_MILE or miles[-1] < miles[0]:
            return miles, None
        readings = [miles, [round(pct.LAST_MILE - mile, 1) for mile in miles]]
        names = [f"PCT mile{'s' * (len(one) - 1)} {span_text(*one)}" for one in readings]
        if abs(readings[0][0] - readings[1][0]) <= 2 * ROUNDING_MILES:
            return miles, None
        nearby = [pct.landmark_near(one[0]).name for one in readings]
        blanks = {"given": span_text(*miles), "end": pct.LANDMARKS[-1].name}
        if settled := self.whereabouts.settle([self._about(one[0]) for one in readings]):
            at = settled.choice
            note = notes.MARKER_FROM_END if at else notes.MARKER
            return readings[at], note(**blanks, miles=span_text(*readings[at]), place=nearby[at])
        question = notes.WHICH_MARKER(
            **blanks, place=nearby[0], miles=span_text(*readings[1]), other=nearby[1]
        )
        raise Ambiguous(question, names)

    def with_mile(self, area: Area) -> Area:
        """A spot beside the PCT learns its mile. It is still a spot if the feed is down."""
        if not area.point or area.trail or not (trail := self._if_available([area.point])):
            return area
        beside = self.beside([area.point], ON_TRAIL_MILES).get(0)
        return replace(area, trail=trail, mile=beside.mile) if beside else area

    def mile_beside(self, area: Area, within_miles: float) -> tuple[float, Phrase | None]:
        """The mile nearest to a spot, and a note if the spot is not on the trail."""
        nearest = self.trail.nearest(area.point or area.bounds.center)
        if nearest.off_trail_miles > within_miles:
            raise not_beside(self.trail, area.name)
        note = notes.OFF_TRAIL(place=area.name, miles=f"{nearest.off_trail_miles:.0f}", trail="PCT")
        return nearest.mile, note if nearest.off_trail_miles > ON_TRAIL_MILES else None

    def beside(self, points: list[Point], within_miles: float) -> dict[int, TrailPoint]:
        """Those of the points that are near the trail, by index. None are if its feed is down."""
        trail = self._if_available(points)
        if not trail:
            return {}
        spots: Features = Features.points(
            [(p.longitude, p.latitude) for p in points], [{}] * len(points)
        )
        return {
            contact.feature: TrailPoint(contact.mile or 0, contact.distance_miles)
            for contact in _target(trail).contacts(spots, within_miles)
        }

    def _if_available(self, points: list[Point]) -> Trail | None:
        box = pct.CORRIDOR
        near = (
            box.west < p.longitude < box.east and box.south < p.latitude < box.north for p in points
        )
        return self._optional_trail if any(near) else None

    @cached_property
    def _optional_trail(self) -> Trail | None:
        """A feed that hangs must leave the caller time for its own work."""
        upstream = self.sources.upstream
        deadline = upstream.http.deadline.within(upstream.http.deadline.remaining_s / 3)
        hurried = replace(upstream, http=replace(upstream.http, deadline=deadline))
        try:
            return read_pct(replace(self.sources.snapshots, upstream=hurried))
        except Unavailable:
            return None

    def _sections(
        self, phrase: pct.Phrase, miles: list[float]
    ) -> tuple[list[pct.Section], Phrase | None]:
        runs = pct.sections_for(phrase)
        if miles:
            spans = [(run[0].start.mile, run[-1].end.mile) for run in runs]
            runs = [
                run for run, span in zip(runs, spans, strict=True) if overlap(span, miles)
            ] or runs
        if len(runs) == 1:
            return runs[0], None
        ends = [[run[0].start.point, *(one.end.point for one in run)] for run in runs]
        settled = self.whereabouts.settle([shapely.LineString([*map(spot, one)]) for one in ends])
        if settled:
            run = runs[settled.choice]
            return run, notes.ASSUMING(place=pct.name_of(run).removeprefix("PCT "))
        options = [
            notes.SECTION(state=r[0].state, start=r[0].start.name, end=r[-1].end.name) for r in runs
        ]
        letters = "-".join(dict.fromkeys((min(phrase.letters), max(phrase.letters))))
        question = notes.WHICH_SECTION(letters=letters, options=notes.either(options))
        raise Ambiguous(question, list(map(pct.name_of, runs)))

    def _about(self, mile: float) -> BaseGeometry:
        """Roughly where a mile is, whatever part of the trail the feed holds."""
        known = [landmark.mile for landmark in pct.LANDMARKS]
        points = shapely.get_coordinates([spot(landmark.point) for landmark in pct.LANDMARKS])
        return shapely.Point([np.interp(mile, known, axis) for axis in points.T])


_target = lru_cache(maxsize=2)(Target.of_trail)
