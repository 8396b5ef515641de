"""What a moving watch covers, given where the hiker is. No name is looked up."""

from contextlib import suppress
from dataclasses import dataclass, replace

from trailtext.domain.place import OWN_ROUTE, Spot
from trailtext.errors import Invalid, NotCovered, NotFound
from trailtext.locate.area import Area
from trailtext.locate.long_trails import TRAILSIDE_MILES, LongTrails
from trailtext.locate.own_route import OwnRoute
from trailtext.locate.trail_areas import cut
from trailtext.locate.whereabouts import Whereabouts
from trailtext.sources.sources import Sources
from trailtext.tools.call import Hiker
from trailtext.tools.searches import stretch_ahead
from trailtext.trails.catalogue import LONG_TRAILS
from trailtext.trails.directions import direction_on


@dataclass(frozen=True)
class Footing:
    hiker: Hiker
    sources: Sources
    route: OwnRoute | None  # which a follower is not shown

    def areas(self, ahead_miles: float | None) -> tuple[Area, Spot]:
        """What to watch, and the hiker's own spot. With no trail to look along, they are one."""
        here = self._here(is_looking_ahead=ahead_miles is not None)
        spot = here.place
        assert isinstance(spot, Spot)
        if ahead_miles and here.trail and here.mile is not None:
            line = here.trail
            direction = direction_on(line.name, self.hiker.direction)
            start, end = stretch_ahead(line.name, here.mile, direction, ahead_miles)
            with suppress(Invalid, NotCovered, NotFound):  # they are at its end
                last = line.last_mile if end is None else min(end, line.last_mile)
                return cut(line, max(start or 0, line.first_mile), last), spot
        return here, spot

    def _here(self, *, is_looking_ahead: bool) -> Area:
        point, said = self.hiker.position, self.hiker.trail
        assert point
        area = Area.at(str(point), point)
        trails = LongTrails(self.sources, Whereabouts(point, []), LONG_TRAILS.get(said or ""))
        if self.route and said == OWN_ROUTE:
            area = self.route.with_mile(area)
        area = trails.with_mile(area)
        area = self.route.with_mile(area) if self.route else area
        if is_looking_ahead and not area.trail:  # a camp or a town beside it
            beside = trails.underfoot(point, TRAILSIDE_MILES)
            return replace(area, trail=beside.line, mile=beside.mile) if beside else area
        return area
