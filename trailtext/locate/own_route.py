"""The route that a hiker has uploaded, as a trail that every tool can be asked about."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta
from hashlib import sha256
from typing import TYPE_CHECKING

from layers_store.packing import pack, unpack
from trailtext.domain.extent import Point
from trailtext.domain.place import OWN_ROUTE
from trailtext.errors import Invalid, NotFound
from trailtext.geo.trail import Trail, TrailPoint
from trailtext.locate import grammar
from trailtext.locate.area import Area
from trailtext.locate.positions import find_trail_mile
from trailtext.locate.positions.own_route import find_own_route
from trailtext.locate.trail_areas import at_mile, cut, not_beside
from trailtext.sources.trail_packing import read_trail, trail_features
from trailtext.state.routes import RouteStore, SavedRoute
from trailtext.wording import notes

if TYPE_CHECKING:
    from trailtext.trails.route_files.course import Course

BESIDE_MILES = 5
ON_ROUTE_MILES = 1
SAME_TREAD_MILES = 0.1
ANOTHER_PASS_MILES = 2  # along the route

_LEADS_TO_IT = re.compile(r"(?:^|\s)(?:along|by|near|of|on)\s*$", re.IGNORECASE)
_WHOLE = re.compile(r"all|(?:the )?(?:whole|entire|length)", re.IGNORECASE)
_AN_END = re.compile(r"(?:the )?(?:(?P<start>start|beginning|trailhead)|end|finish)", re.IGNORECASE)


@dataclass(frozen=True)
class OwnRoute:
    store: RouteStore

    def save(self, course: "Course", keep_for: timedelta) -> None:
        packed = pack(trail_features(course.lonlat, course.miles, {}))
        route = SavedRoute(
            name=course.name,
            miles=course.miles[-1],
            gaps=course.gaps,
            left_out=course.left_out,
            omissions=course.omissions,
            line_id=sha256(packed).hexdigest()[:16],
        )
        self.store.put(route, packed, keep_for)

    def trail(self) -> Trail:
        """Not under its file's name, which anyone may have written and a model would read."""
        packed = self.store.packed_line()
        if packed is None:
            raise NotFound(notes.NO_ROUTE)
        return read_trail(unpack(packed), 0, OWN_ROUTE, credit="")

    def whole(self) -> Area:
        return _whole(self.trail())

    def area(self, text: str, resolve: Callable[[str], Area]) -> Area | None:
        """All of it, a mile or a stretch, or a place on it. None if `text` is not about it."""
        span, miles = find_own_route(text), find_trail_mile(text)
        if not span or (miles and miles.trail != OWN_ROUTE):
            return None
        trail = self.trail()
        if miles and miles.to_mile is not None:
            return cut(trail, miles.mile, miles.to_mile)
        if miles:
            return at_mile(trail, miles.mile)
        before, after = _LEADS_TO_IT.sub("", text[: span[0]]), grammar.trimmed(text[span[1] :])
        rest = grammar.trimmed(f"{before} {after}")
        is_here = bool(rest) and not after and grammar.means_here(rest)
        if not is_here and (grammar.names_nothing(rest) or _WHOLE.fullmatch(rest)):
            return _whole(trail)
        if end := _AN_END.fullmatch(rest):
            return at_mile(trail, 0 if end["start"] else trail.last_mile)
        if after or not (place := resolve(rest)).point:
            raise Invalid(notes.ROUTE_ALONE)
        nearest = first_pass(trail, place.point)
        if nearest.off_trail_miles > BESIDE_MILES:
            raise not_beside(trail, place.name)
        off = notes.OFF_ROUTE(place=place.name, miles=round(nearest.off_trail_miles))
        place = replace(place, trail=trail, mile=nearest.mile)
        return place.assuming(off if nearest.off_trail_miles > ON_ROUTE_MILES else None)

    def with_mile(self, area: Area) -> Area:
        """A spot on no other trail learns its mile of the route, if there is one beside it."""
        if not area.point or area.trail:
            return area
        try:
            trail = self.trail()
        except NotFound:
            return area
        nearest = first_pass(trail, area.point)
        is_on_it = nearest.off_trail_miles <= ON_ROUTE_MILES
        return replace(area, trail=trail, mile=nearest.mile) if is_on_it else area


def _whole(trail: Trail) -> Area:
    return cut(trail, 0, trail.last_mile, OWN_ROUTE)


def first_pass(trail: Trail, point: Point) -> TrailPoint:
    """Where a route passes twice, the earlier mile leaves nothing out of what is ahead."""
    nearest = trail.nearest(point)
    if nearest.mile <= ANOTHER_PASS_MILES:
        return nearest
    earlier = trail.stretch(0, nearest.mile - ANOTHER_PASS_MILES).nearest(point)
    is_as_near = earlier.off_trail_miles <= nearest.off_trail_miles + SAME_TREAD_MILES
    return earlier if is_as_near else nearest
