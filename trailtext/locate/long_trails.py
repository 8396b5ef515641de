"""Sections and miles of the catalogue's long trails, and the spots beside them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from layers_store.features import Features
from trailtext.domain.extent import Point
from trailtext.domain.phrase import Phrase
from trailtext.errors import Ambiguous, Invalid, NotFound, Unavailable
from trailtext.geo.nearest import Target
from trailtext.geo.shapes import spot
from trailtext.geo.trail import Trail
from trailtext.locate.area import Area
from trailtext.locate.grammar import split_state
from trailtext.locate.regions import RegionOutline, state_shape
from trailtext.locate.trail_areas import (
    ROUNDING_MILES,
    at_mile,
    cut,
    inside,
    last_mile,
    mile_of,
    narrowed,
    not_beside,
    overlap,
    shorter_way,
    span_text,
)
from trailtext.locate.trail_parts import TrailPart, landmark_named, name_of, sections_for
from trailtext.locate.whereabouts import Whereabouts
from trailtext.sources.long_trails import (
    has_measured_miles,
    read_line_or_stand_in,
    read_unchecked_pieces,
)
from trailtext.sources.served import trails_on
from trailtext.sources.sources import Sources
from trailtext.trails.catalogue import LONG_TRAILS, Landmark, LongTrail, Section
from trailtext.wording import notes

ON_TRAIL_MILES = 1.0
SHARED_MILES = 0.1  # two surveys of one tread
TRAILSIDE_MILES = 5
RESUPPLY_MILES = 25


class Trailside(NamedTuple):
    line: Trail
    mile: float
    off_trail_miles: float


@dataclass(frozen=True)
class LongTrails:
    sources: Sources
    whereabouts: Whereabouts
    own: LongTrail | None = None  # the one that the hiker is on, or is asking about
    _lines: dict[LongTrail, Trail | None] = field(default_factory=dict)  # None if its feed is down

    def line(self, trail: LongTrail) -> Trail:
        line = self._lines.get(trail) or read_line_or_stand_in(self.sources.snapshots, trail)
        self._lines[trail] = line
        return line

    def line_if_available(self, trail: LongTrail) -> Trail | None:
        """A feed that hangs must leave the caller time for its own work."""
        if trail not in self._lines:
            upstream = self.sources.upstream
            deadline = upstream.http.deadline.within(upstream.http.deadline.remaining_s / 3)
            hurried = replace(upstream, http=replace(upstream.http, deadline=deadline))
            try:
                line = read_line_or_stand_in(
                    replace(self.sources.snapshots, upstream=hurried), trail
                )
            except Unavailable:
                line = None
            self._lines[trail] = line
        return self._lines[trail]

    def part(self, part: TrailPart, start: float | None = None, end: float | None = None) -> Area:
        """The part, narrowed to the miles if any are given."""
        trail, note = part.trail, None
        if part.letters:
            run, note = self._sections(part, [mile for mile in (start, end) if mile is not None])
            name, ends = f"{trail.name} {name_of(run)}", [run[0].start.mile, run[-1].end.mile]
        elif {*part.states} & {*trail.also_in}:
            region = shapely.union_all([*map(state_shape, part.states)])
            area = inside(self.line(trail), RegionOutline("/".join(part.states), region))
            assert area.trail
            name, ends = area.name, [area.trail.first_mile, area.trail.last_mile]
            note = next(iter(area.guesses), None)
        elif part.states:
            name = f"{trail.name} in {'/'.join(part.states)}"
            ends = [mile for state in part.states for mile in trail.miles_in(state)]
        elif start is None and end is None:
            return self._whole(trail)
        else:
            name, ends = trail.name, [0.0, last_mile(self.line(trail))]
        return narrowed(self.line(trail), name, (min(ends), max(ends)), start, end).assuming(note)

    def _whole(self, trail: LongTrail) -> Area:
        """A line that fails its checks has no miles, but what burns beside it can still be told."""
        try:
            return cut(self.line(trail), 0, last_mile(self.line(trail)), trail.name)
        except Unavailable as refusal:
            if not (trail.osm_relation and has_measured_miles(trail)):
                raise
            try:
                pieces = read_unchecked_pieces(self.sources, trail)
            except Unavailable:
                raise refusal from None
        area = Area.over(trail.name, shapely.MultiLineString(pieces))
        return area.assuming(notes.NO_MILES(trail=trail.name))

    def between(
        self,
        trail: LongTrail,
        ends: tuple[str, str],
        resolve: Callable[[str], Area],
        off_trail: bool,
    ) -> Area:
        """The trail from one place to another. With `off_trail` they may be resupply towns."""
        miles: list[float] = []
        guesses: list[Phrase | None] = []
        for at, end in enumerate(ends):
            if landmark := landmark_named(trail, (split_state(end) or [end])[0]):
                miles.append(mile_of(landmark, self.line(trail)))
                continue
            try:
                area = resolve(end)
            except Ambiguous as doubt:
                pairs = [(ends[0], one) if at else (one, ends[1]) for one in doubt.choices]
                choices = [f"{trail.name} from {a} to {b}" for a, b in pairs]
                raise Ambiguous(doubt.question, choices) from None
            if not area.point:
                raise Invalid(notes.TOO_LARGE_FOR_AN_END(place=area.name))
            reach = RESUPPLY_MILES if off_trail else TRAILSIDE_MILES
            mile, note = self.mile_beside(trail, area, reach)
            miles.append(mile)
            guesses += [*area.guesses, note]
        return cut(self.line(trail), *shorter_way(self.line(trail), *miles)).assuming(*guesses)

    def southbound_miles(
        self, trail: LongTrail, miles: list[float]
    ) -> tuple[list[float], Phrase | None]:
        """A southbounder's mile 300 may be the marker, or 300 miles from the northern end."""
        has_markers_northward = trail.runs_north and not has_measured_miles(trail)
        if not has_markers_northward or max(miles) > trail.last_mile or miles[-1] < miles[0]:
            return miles, None
        readings = [miles, [round(trail.last_mile - mile, 1) for mile in miles]]
        names = [f"{trail.name} mile{'s' * (len(one) - 1)} {span_text(*one)}" for one in readings]
        if abs(readings[0][0] - readings[1][0]) <= 2 * ROUNDING_MILES:
            return miles, None
        nearby = [trail.landmark_near(one[0]).name for one in readings]
        blanks = {"given": span_text(*miles), "end": trail.landmarks[-1].name}
        if settled := self.whereabouts.settle([_about(trail, one[0]) for one in readings]):
            at = settled.choice
            note = notes.MARKER_FROM_END if at else notes.MARKER
            return readings[at], note(**blanks, miles=span_text(*readings[at]), place=nearby[at])
        question = notes.WHICH_MARKER(
            **blanks, place=nearby[0], miles=span_text(*readings[1]), other=nearby[1]
        )
        raise Ambiguous(question, names)

    def markers_unless_far(
        self, trail: LongTrail, miles: list[float]
    ) -> tuple[list[float], Phrase | None]:
        """A southbounder's bare mile counts from the northern end only if they are there."""
        try:
            read, note = self.southbound_miles(trail, miles)
        except Ambiguous:
            return miles, None
        is_far = self.whereabouts.is_far_from(_about(trail, miles[0]))
        return (read, note) if read != miles and is_far else (miles, None)

    def with_mile(self, area: Area, trail: LongTrail | None = None) -> Area:
        """A spot beside a long trail learns its mile. It is still a spot if the feed is down."""
        if not area.point or area.trail:
            return area
        if trail:
            beside = self.beside([area.point], ON_TRAIL_MILES, trail).get(0)
        else:
            beside = self.underfoot(area.point, ON_TRAIL_MILES)
        return replace(area, trail=beside.line, mile=beside.mile) if beside else area

    def underfoot(self, point: Point, within_miles: float) -> Trailside | None:
        """The hiker's own trail, or else the nearest. On shared tread, the catalogue's first."""
        if self.own and self.own.may_pass(point):
            beside = self.beside([point], within_miles, self.own).get(0)
            if beside or not self.line_if_available(self.own):  # another's mile would pass for it
                return beside
        each = (self.beside([point], within_miles, one).get(0) for one in trails_on())
        found = [one for one in each if one]
        nearest = min((one.off_trail_miles for one in found), default=0)
        return next((one for one in found if one.off_trail_miles <= nearest + SHARED_MILES), None)

    def mile_beside(
        self, trail: LongTrail, area: Area, within_miles: float
    ) -> tuple[float, Phrase | None]:
        """The mile nearest to a spot, and a note if the spot is not on the trail."""
        point = area.point or area.bounds.center
        if not trail.may_pass(point):
            raise NotFound(notes.TRAIL_DOES_NOT_PASS(trail=trail.name, place=area.name))
        mile, off_miles = self.line(trail).nearest(point)
        if off_miles > within_miles:
            raise not_beside(self.line(trail), area.name)
        note = notes.OFF_TRAIL(place=area.name, miles=f"{off_miles:.0f}", trail=trail.name)
        return mile, note if off_miles > ON_TRAIL_MILES else None

    def beside(
        self, points: list[Point], within_miles: float, trail: LongTrail | None = None
    ) -> dict[int, Trailside]:
        """Those of the points that are near the trail, by index. None are if its feed is down.

        With no trail given it is the hiker's own or the first, since namesakes lie everywhere.
        """
        trail = trail or self.own or next(iter(trails_on()), None)
        is_near = trail and any(map(trail.may_pass, points))
        if not (trail and is_near and (line := self.line_if_available(trail))):
            return {}
        spots: Features = Features.points([one.lonlat for one in points], [{}] * len(points))
        return {
            at.feature: Trailside(line, at.mile or 0, at.distance_miles)
            for at in _target(line).contacts(spots, within_miles)
        }

    def at_landmark(self, trail: LongTrail, landmark: Landmark) -> Area:
        area = at_mile(self.line(trail), mile_of(landmark, self.line(trail)))
        return area.assuming(notes.TRAIL_AT(trail=trail.name, place=landmark.name))

    def _sections(self, part: TrailPart, miles: list[float]) -> tuple[list[Section], Phrase | None]:
        runs = sections_for(part)
        if miles:
            runs = [r for r in runs if overlap((r[0].start.mile, r[-1].end.mile), miles)] or runs
        if len(runs) == 1:
            return runs[0], None
        ends = [[run[0].start.point, *(one.end.point for one in run)] for run in runs]
        settled = self.whereabouts.settle([shapely.LineString([*map(spot, one)]) for one in ends])
        if settled:
            return runs[settled.choice], notes.ASSUMING(place=name_of(runs[settled.choice]))
        options = [
            notes.SECTION(state=r[0].state, start=r[0].start.name, end=r[-1].end.name) for r in runs
        ]
        letters = "-".join(dict.fromkeys((min(part.letters), max(part.letters))))
        question = notes.WHICH_SECTION(letters=letters, options=notes.either(options))
        raise Ambiguous(question, [f"{part.trail.name} {name_of(run)}" for run in runs])


def noting_unofficial_miles(area: Area) -> Area:
    trail = LONG_TRAILS.get(area.trail.name) if area.trail else None
    if not (trail and has_measured_miles(trail)):
        return area
    return area.assuming(*area.guesses, notes.MILES_FROM(place=trail.landmarks[0].name))


def _about(trail: LongTrail, mile: float) -> BaseGeometry:
    """Roughly where a mile is, whatever part of the trail the feed holds."""
    known = [landmark.mile for landmark in trail.waypoints]
    points = shapely.get_coordinates([spot(landmark.point) for landmark in trail.waypoints])
    return shapely.Point([np.interp(mile, known, axis) for axis in points.T])


_target = lru_cache(maxsize=2 * len(LONG_TRAILS))(Target.of_trail)
