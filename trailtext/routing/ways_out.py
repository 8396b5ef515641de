"""The `ways_out` tool: reads the map, the feeds and the wind."""

from collections.abc import Iterator
from functools import partial

from trailtext.conditions.weather import forecast_for, periods_ahead
from trailtext.domain.extent import Point
from trailtext.domain.gaps import HAZARD_DATA, DataKind
from trailtext.domain.thresholds import CLOSE_MILES
from trailtext.errors import Invalid, NotCovered, Unavailable
from trailtext.geo.plane import Plane
from trailtext.geo.shapes import grown
from trailtext.hazards.readings import Readings
from trailtext.hazards.search import abroad
from trailtext.hazards.surroundings import Surroundings
from trailtext.locate.area import Area
from trailtext.routing.crossings import crossings_network
from trailtext.routing.escape import TrailMap
from trailtext.routing.report import Routed, report
from trailtext.routing.tiles import edges_around, network_around
from trailtext.sources.sources import Sources
from trailtext.storage import Bucket
from trailtext.trails.catalogue import LONG_TRAILS
from trailtext.wording import notes

REACHES_MILES = (40, 25, 12)  # the first within which the network is not too large
MAX_EDGES = 150_000
MAPPED_WITHIN_MILES = 5  # with no way so near, the place is beyond what was built
CROSSINGS_REACH_MILES = 150  # half of the longest stretch between two
WIND_WAIT_S = 4


def ways_out(sources: Sources, area: Area) -> Routed:
    if not area.point:
        raise Invalid(notes.WAY_OUT_NEEDS_A_SPOT(place=area.name))
    if not (here := Surroundings(area, CLOSE_MILES)).covered(DataKind.PERIMETERS):
        if here.covered(DataKind.HOTSPOTS):
            raise NotCovered(notes.NO_WAY_OUT_ABROAD(place=area.name))
        raise abroad(here)
    routed = None
    for trail_map in _maps(sources.snapshots.bucket, area, Plane(area.point)):
        around = Surroundings(area, trail_map.reach_miles + CLOSE_MILES)
        readings = Readings.take(sources, around.feeds(*HAZARD_DATA))
        routed = report(around, trail_map, readings, partial(_wind_from, sources, area.point))
        if routed.escape or routed.result.reason == "in_fire":
            break
    if routed is None:
        raise NotCovered(notes.NO_TRAIL_MAP(place=area.name))
    return routed


def _maps(bucket: Bucket, area: Area, plane: Plane) -> Iterator[TrailMap]:
    """The network, and then the long trail's own line for someone who is on no way of that."""
    counts = edges_around(bucket, [grown(area.bounds, miles) for miles in REACHES_MILES])
    fitting = (one for one, count in zip(REACHES_MILES, counts, strict=True) if count <= MAX_EDGES)
    reach_miles = next(fitting, REACHES_MILES[-1])
    if any(counts) and (network := network_around(bucket, grown(area.bounds, reach_miles))):
        built = TrailMap(network, plane, reach_miles)
        if built.has_edges_within(MAPPED_WITHIN_MILES):
            yield built
    if area.trail and area.mile is not None and (trail := LONG_TRAILS.get(area.trail.name)):
        reach_miles = CROSSINGS_REACH_MILES
        stretch = area.trail.stretch(area.mile - reach_miles, area.mile + reach_miles)
        on_it = [it for it in trail.crossings if stretch.first_mile <= it.mile <= stretch.last_mile]
        if on_it:
            yield TrailMap(crossings_network(stretch, on_it), plane, reach_miles, on_it)


def _wind_from(sources: Sources, point: Point) -> str | None:
    """None if it is calm. A way out does not wait long for it."""
    forecast = forecast_for(sources.within(WIND_WAIT_S), point)
    if not (periods := periods_ahead(forecast.report, sources.upstream.now)):
        raise Unavailable(DataKind.FORECAST, "out of date")
    return periods[0].wind_from if periods[0].wind_mph else None
