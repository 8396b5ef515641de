"""What is next along a trail, how far and how high it is, and what stands in the way."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from trailtext.ahead.landmarks import Passed
from trailtext.ahead.obstacles import Obstacles
from trailtext.ahead.profile import Profile
from trailtext.ahead.search import Networks, Search, search
from trailtext.ahead.walks import Walk, walk_to, walks_from
from trailtext.domain.direction import Direction
from trailtext.domain.gaps import DataKind, Gap
from trailtext.errors import NotCovered, Unavailable
from trailtext.geo.earth import miles_between
from trailtext.locate.area import Area
from trailtext.sources.sources import Sources
from trailtext.tools.ahead import (
    LANDMARK_KINDS,
    REACH_MILES,
    USUAL_MILES,
    Ahead,
    Looking,
    Obstacle,
    PlaceAhead,
)
from trailtext.wording import notes

MOST_PLACES = 30  # in each direction
FEWEST_HEIGHTS, MOST_HEIGHTS = 21, 400
OFF_TRAIL_FROM_MILES = 0.1
INCOMPLETE = "Only what is mapped is listed. Water may be dry, and none listed does not mean none."
PARTLY_MAPPED = "Part of the way has no map."


@dataclass
class Lookout:
    """Answers one question."""

    sources: Sources
    networks: Networks
    max_rows: int
    profiles: list[tuple[Walk, Profile]] = field(default_factory=list)
    _gaps: list[Gap] = field(default_factory=list)

    def look(
        self, asked: Looking, start: Area, end: Area | None, heading: Direction | None
    ) -> Ahead:
        walks = [walk_to(start, end, heading)] if end else walks_from(start, heading, asked.way)
        has_an_end = bool(end or asked.miles or start.stretch)
        if asked.miles and not end:
            walks = [one.first(asked.miles) for one in walks]
        elif not (has_an_end or asked.kind in LANDMARK_KINDS):
            walks = [one.first(USUAL_MILES) for one in walks]
        searches = {}
        if asked.kind in LANDMARK_KINDS or not (asked.kind or has_an_end):
            most = min(self.max_rows, MOST_PLACES)
            searches = {
                one: search(one, asked.kind, self.networks, most, is_whole=has_an_end)
                for one in walks
            }
            self._mind_the_map(list(searches.values()))
            rows = {walk: [_row(one, walk) for one in searches[walk].found] for walk in walks}
        else:
            rows = {walk: [_end_of(walk, end)] for walk in walks}
        places = [one for walk in walks for one in self._measured(rows[walk], walk)]
        is_partly_mapped = any(gap.provides is DataKind.NETWORK for gap in self._gaps)
        heights = min(max(self.max_rows, FEWEST_HEIGHTS), MOST_HEIGHTS)
        has_profile = asked.kind == "profile" and self.profiles
        return Ahead(
            status="ok" if places else "empty",
            trail=walks[0].trail.name,
            mile=walks[0].marker_at(0),
            off_trail_miles=_off_trail_miles(start, walks[0].first(0)),
            places=places,
            searched_miles={walk.direction: round(one.miles, 1) for walk, one in searches.items()},
            profile=[one.heights(heights, walk.direction) for walk, one in self.profiles]
            if has_profile
            else [],
            assumption=start.assuming(*(end.guesses if end else ())).assumption,
            gaps=[one for at, one in enumerate(self._gaps) if one not in self._gaps[:at]],
            message=f"{INCOMPLETE} {PARTLY_MAPPED * is_partly_mapped}".strip()
            if searches
            else None,
        )

    def _mind_the_map(self, searches: Sequence[Search]) -> None:
        if not any(one.has_a_map or one.found for one in searches):
            raise NotCovered(notes.NO_MAP_AHEAD)
        if any(one.may_miss_nearer for one in searches):
            self._gaps.append(Gap(provides=DataKind.NETWORK, state="incomplete"))

    def _measured(self, rows: Sequence[PlaceAhead], walk: Walk) -> list[PlaceAhead]:
        if not rows:
            return []
        walk = walk.first(rows[-1].trail_miles)
        profile = self._profile(walk)
        measured = []
        for row, obstacles in zip(rows, self._obstacles(rows, walk), strict=True):
            up, down = (profile and profile.up_and_down_feet(row.trail_miles)) or (None, None)
            update = {"climb_feet": up, "descent_feet": down, "blocked_by": obstacles}
            measured.append(row.model_copy(update=update))
        return measured

    def _profile(self, walk: Walk) -> Profile | None:
        if walk.miles > REACH_MILES:
            return None
        try:
            profile = Profile.of(walk, self.sources.upstream)
        except Unavailable:
            self._gaps.append(Gap(provides=DataKind.TERRAIN, state="unavailable"))
            return None
        if profile.up_and_down_feet(walk.miles):
            self.profiles.append((walk, profile))
        return profile

    def _obstacles(self, rows: Sequence[PlaceAhead], walk: Walk) -> list[list[Obstacle]]:
        """From the farthest back, since nothing is in the way of a place before a clear one."""
        obstacles = Obstacles.read(walk, self.sources)
        self._gaps += obstacles.gaps
        each: list[list[Obstacle]] = []
        for row in reversed(rows):
            is_clear = each and not each[-1]
            each.append([] if is_clear else obstacles.on(walk.first(row.trail_miles)))
        return each[::-1]


def _row(passed: Passed, walk: Walk) -> PlaceAhead:
    return PlaceAhead(
        name=passed.name,
        kind=passed.kind,
        trail_miles=round(passed.miles, 2),
        mile=walk.marker_at(passed.miles),
        direction=walk.direction,
        off_trail_miles=_if_off(passed.off_trail_miles),
        seasonal=passed.is_seasonal,
        near=passed.near,
    )


def _end_of(walk: Walk, end: Area | None) -> PlaceAhead:
    mile = walk.marker_at(walk.miles)
    named = end if end and end.given_by != "mile" else None
    return PlaceAhead(
        name=named.name if named else f"{walk.trail.name} mile {mile:g}",
        kind="place" if named else "mile",
        trail_miles=round(walk.miles, 2),
        mile=mile,
        direction=walk.direction,
        off_trail_miles=_off_trail_miles(named, walk) if named else None,
    )


def _off_trail_miles(area: Area, walk: Walk) -> float | None:
    """From the end of the walk."""
    on_it = walk.trail.point_at(walk.mile_at(walk.miles))
    return _if_off(float(miles_between(area.point.lonlat, on_it.lonlat))) if area.point else None


def _if_off(miles: float) -> float | None:
    return round(float(miles), 2) if miles >= OFF_TRAIL_FROM_MILES else None
