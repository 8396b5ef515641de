"""Asks for the ways out of made-up country, laid out in miles east and north of one point."""

from tests.hazards.made import NOW, at, spot
from tests.routing import made
from trailtext.errors import Unavailable
from trailtext.geo.plane import Plane
from trailtext.hazards.readings import Readings
from trailtext.hazards.surroundings import Surroundings
from trailtext.routing.escape import TrailMap
from trailtext.routing.network import Network
from trailtext.routing.report import report
from trailtext.sources.british_columbia import EVACUATIONS, read_evacuations
from trailtext.sources.closures import CLOSURES, read_closures
from trailtext.sources.firms import HOTSPOTS
from trailtext.sources.snapshots import Snapshot
from trailtext.sources.wfigs import INCIDENTS, PERIMETERS, read_fires

REACH_MILES = 40


def way(*places, **tags):
    return made.way(*(at(*place) for place in places), **tags)


def node(east, north, **tags):
    return made.node(at(east, north), **tags)


def trailhead(east, north, name):
    return node(east, north, highway="trailhead", name=name)


def readings(fires=(), reports=(), heat=None, closed=(), zones=(), down=()):
    read = {
        PERIMETERS: read_fires("", fires).features,
        INCIDENTS: read_fires("", reports).features,
        CLOSURES: read_closures(closed).features,
        EVACUATIONS: read_evacuations(zones).features,
        **({HOTSPOTS: heat} if heat else {}),
    }
    return Readings(
        {feed: Snapshot(found, NOW, False) for feed, found in read.items() if feed not in down},
        {feed: Unavailable(feed.provides, "timed out") for feed in down},
        NOW,
    )


def routed(country, start=None, wind=lambda: None, **feeds):
    """`country` is a network or its elements, and `start` a longitude and latitude."""
    network = country if isinstance(country, Network) else made.network_of(country)
    area = spot(*(start or at(0, 0)))
    trail_map = TrailMap(network, Plane(area.point), REACH_MILES)
    return report(Surroundings(area, REACH_MILES), trail_map, readings(**feeds), wind)


def ways_out(*args, **more):
    return routed(*args, **more).result


def walks(found):
    return [(one.name, round(one.walk_miles, 1)) for one in found.exits]
