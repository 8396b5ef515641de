"""Which ways are given, on small made-up networks. The hiker is at (0, 0) unless it says."""

import numpy as np
import pytest

from tests.hazards.made import (
    NOW,
    at,
    box,
    hotspots,
    incident,
    line,
    perimeter,
    point,
    record,
    spot,
)
from tests.routing.made import network_of
from tests.routing.walks import node, trailhead, walks, way, ways_out
from trailtext.domain.gaps import DataKind
from trailtext.errors import Unavailable
from trailtext.sources.closures import CLOSURES
from trailtext.sources.firms import HOTSPOTS
from trailtext.sources.wfigs import INCIDENTS, PERIMETERS
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice
from trailtext.wording.ways_out import WaysOutWording

NORTH = [way((0, 0), (0, 3), name="North Trail"), trailhead(0, 3, "North")]
SOUTH = [way((0, 0), (0, -5), name="South Trail"), trailhead(0, -5, "South")]
EAST = [way((0, 0), (8, 0), name="East Trail"), trailhead(8, 0, "East")]
BOTH = network_of([*NORTH, *SOUTH])
BY_THE_SOUTH = [("South", 5)]


def fire(*edges):
    return {"fires": [perimeter("Alder", box(*edges))]}


def closure(geometry):
    return {"closed": [record(geometry, ClosureOrderName="Alder Closure")]}


@pytest.mark.parametrize(
    ("level", "south_edge", "first"),
    [("Order", 1, "South"), ("Alert", 1, "North"), ("Order", -0.2, "North")],
    ids=["an order ahead", "an alert ahead", "under the order"],
)
def test_an_evacuation_order_bars_only_those_outside_it(level, south_edge, first):
    zone = record(box(-1, south_edge, 1, 2), ORDER_ALERT_STATUS=level)
    way_out = ways_out(BOTH, zones=[zone]).exits[0]
    assert (way_out.name, bool(way_out.closed_miles)) == (first, False)


def test_an_evacuation_order_in_the_way_is_not_called_only_a_closure():
    found = ways_out(NORTH, zones=[record(box(-1, 1, 1, 2), ORDER_ALERT_STATUS="Order")])
    view = Viewpoint(spot(*at(0, 0)).place, Voice(NOW))
    assert found.reason == "closed"
    assert "evacuation order" in found.message
    assert "evacuation order" in WaysOutWording(found, view).facts()[1].text


def test_up_to_three_different_exits_come_nearest_first():
    beside = [way((0, 2), (0.5, 3.2)), trailhead(0.5, 3.2, "Beside North")]
    far = [way((0, 0), (-9, 0)), trailhead(-9, 0, "Far")]
    north = [way((0, 0), (0, 2), (0, 3)), NORTH[1]]
    found = ways_out([*north, *SOUTH, *EAST, *beside, *far])
    assert walks(found) == [("North", 3), ("South", 5), ("East", 8)]


@pytest.mark.parametrize(
    "feeds",
    [
        fire(0.45, 1.5, 1, 2),
        {"reports": [incident("Alder", point(0.45, 2))]},
        {"reports": [incident("Alder", point(1.4, 2.5), IncidentSize=2000)]},  # a mile in radius
        {"heat": hotspots((0.45, 2))},
        closure(box(-1, 1, 1, 2)),
        closure(line((0.02, 1), (0.02, 2))),
        closure(point(0, 3)),
    ],
    ids=["outline", "point", "widened", "hotspot", "area", "trail", "trailhead"],
)
def test_a_way_is_cut(feeds):
    assert walks(ways_out(BOTH, **feeds)) == BY_THE_SOUTH


@pytest.mark.parametrize(
    "feeds",
    [
        fire(0.55, 1.5, 1, 2),
        {"reports": [incident("Alder", point(1.4, 2.5), IncidentSize=100)]},
        fire(0.55, 1.5, 1, 2) | {"heat": hotspots((0.45, 1.7))},
        closure(line((-1, 1.5), (1, 1.5))),
    ],
    ids=["outline", "small", "explained hotspot", "closed road that it crosses"],
)
def test_a_way_is_not_cut(feeds):
    assert ("North", 3) in walks(ways_out(BOTH, **feeds))


def test_a_way_that_gets_no_nearer_leads_and_the_shortest_follows():
    found = ways_out([*NORTH, *SOUTH, *EAST], **fire(1, 2, 2, 3))
    assert walks(found) == [("South", 5), ("North", 3), ("East", 8)]
    assert [one.gets_nearer for one in found.exits] == [False, True, True]
    assert [one.clearance.miles for one in found.exits] == pytest.approx([2.24, 1, 2], abs=0.02)


def test_a_far_fire_does_not_lengthen_the_walk():
    assert walks(ways_out(BOTH, **fire(-1, 20, 1, 21)))[0] == ("North", 3)
    assert walks(ways_out(BOTH, at(0, 2), **fire(-1, 9, 1, 10)))[0] == ("North", 1)


def test_a_fire_at_the_far_end_of_their_own_edge_does_not_trap_them():
    found = ways_out(BOTH, at(0, 0.3), **fire(-1, 1.1, 1, 2))
    assert walks(found) == [("South", 5.3)]
    assert not found.is_emergency


def test_inside_the_margin_only_a_way_that_leads_away_is_given():
    found = ways_out([*NORTH, *SOUTH], **fire(0.2, 0.2, 1, 2))
    assert walks(found) == BY_THE_SOUTH
    assert (found.is_emergency, found.too_near.miles) == (True, 0.28)
    assert found.message.startswith("Use SOS or call 911.")


def test_a_way_that_has_left_the_margin_does_not_come_back_into_it():
    loop = [way((0, 0), (-2, 0), (-2, 2), (0, 2), (0, 4)), trailhead(0, 4, "Round")]
    assert ways_out(loop, **fire(0.3, -0.1, 1, 3)).reason == "near_fire"


def test_inside_a_closure_the_way_that_leaves_it_soonest_leads():
    found = ways_out(BOTH, **closure(box(-1, -0.5, 1, 2.5)))
    assert walks(found) == [("South", 5), ("North", 3)]
    assert [one.closed_miles for one in found.exits] == pytest.approx([0.5, 2.5], abs=0.02)
    assert (found.in_closure, found.is_emergency) == ("Alder Closure", False)


def test_the_way_out_of_a_closure_keeps_from_the_fire():
    found = ways_out(BOTH, **closure(box(-1, -4, 1, 0.5)), **fire(-1, 1.5, 1, 2))
    assert walks(found) == BY_THE_SOUTH


@pytest.mark.parametrize(
    ("country", "start", "feeds", "reason", "is_emergency"),
    [
        (NORTH, (0, 0), fire(-1, 1.5, 1, 2), "near_fire", True),
        (NORTH, (0, 0), closure(box(-1, 1.5, 1, 2)), "closed", True),
        (NORTH, (0, 0), fire(-1, -1, 1, 1), "in_fire", True),
        (NORTH[:1], (0, 0), fire(-1, 1.5, 1, 2), "no_connection", False),
        (NORTH, (1.5, 0), {}, "no_connection", False),
    ],
)
def test_the_failures_are_told_apart(country, start, feeds, reason, is_emergency):
    found = ways_out(country, at(*start), **feeds)
    assert (found.status, found.exits) == ("empty", [])
    assert (found.reason, found.is_emergency) == (reason, is_emergency)


def test_with_no_perimeters_there_is_no_route():
    with pytest.raises(Unavailable, match="fire perimeters"):
        ways_out(BOTH, down=[PERIMETERS])


def test_other_feeds_that_are_down_are_named():
    found = ways_out(BOTH, down=[INCIDENTS, HOTSPOTS, CLOSURES])
    assert len(found.exits) == 2
    assert found.unavailable == [DataKind.INCIDENTS, DataKind.HOTSPOTS, DataKind.CLOSURES]


def test_private_land_is_only_a_last_resort():
    private = [way((0, 0), (1, 0), access="private"), trailhead(1, 0, "Ranch")]
    assert walks(ways_out([*NORTH, *private], at(0, 0.1))) == [("North", 2.9)]
    found = ways_out([*NORTH, *private], at(0, 0.1), **fire(-1, 1.5, 1, 2))
    assert (found.status, found.exits, found.reason) == ("empty", [], "near_fire")
    assert (found.last_resort.name, found.last_resort.cautions) == ("Ranch", ["private"])


def test_a_built_trail_leads_an_informal_one_that_is_hardly_shorter():
    herd = [way((0, 0), (0, 4.5), informal="yes"), trailhead(0, 4.5, "Herd")]
    found = ways_out([*herd, *SOUTH])
    assert [(one.name, one.cautions) for one in found.exits] == [
        ("South", []),
        ("Herd", ["informal"]),
    ]


def test_off_the_trail_the_way_starts_at_its_nearest_point():
    found = ways_out(BOTH, at(0.4, 1))
    assert (walks(found)[0], found.off_way_miles, found.off_way_bearing) == (("North", 2), 0.4, "W")


def test_nobody_is_sent_across_country_past_a_fire():
    assert ways_out(BOTH, at(0.95, 1), reports=[incident("Alder", point(0.55, 1.45))]).exits == []


def test_a_scrap_of_path_underfoot_does_not_hide_the_trail_beside_it():
    assert walks(ways_out([*NORTH, way((0.1, 1), (0.1, 1.2))], at(0.1, 1))) == [("North", 2)]


def test_nobody_is_sent_across_country_from_a_long_trail_that_leads_nowhere():
    assert ways_out([*NORTH, way((0.2, 1), (0.2, 4))], at(0.2, 1)).reason == "no_connection"
    assert walks(ways_out([*NORTH, way((0.03, 1), (0.03, 4))], at(0.03, 1))) == [("North", 2)]


def test_a_private_drive_underfoot_does_not_hide_the_trail_beside_it():
    country = [way((0, 0), (0, 1), (0, 3)), NORTH[1], way((0, 1), (0.1, 1.1), access="private")]
    assert walks(ways_out(country, at(0.02, 1.02))) == [("North", 2)]


def test_someone_whose_only_way_is_private_can_be_cut_off():
    country = [way((0, 0), (0, 3), access="private"), NORTH[1]]
    assert ways_out(country).last_resort.name == "North"
    found = ways_out(country, **fire(-1, 1.5, 1, 2))
    assert (found.reason, found.is_emergency, found.last_resort) == ("near_fire", True, None)


def test_a_ford_and_the_wind_are_warned_of():
    country = [way((0, 0), (0, -2), (0, -5)), SOUTH[1], node(0, -2, ford="yes")]

    def only_exit(wind):
        return ways_out(country, wind=wind, **fire(-3, -4, -2, -3)).exits[0]

    assert only_exit(lambda: "W").cautions == ["ford"]
    assert only_exit(lambda: "W").downwind_of.name == "Alder"
    assert only_exit(lambda: "E").downwind_of is None


def test_a_way_is_given_although_the_wind_is_unknown():
    def down():
        raise Unavailable(DataKind.FORECAST, "timed out")

    found = ways_out(BOTH, wind=down, **fire(-3, -4, -2, -3))
    assert (len(found.exits), found.wind_unknown) == (2, True)


def test_climb_is_counted_in_the_direction_of_the_walk():
    def feet(lonlat):  # 1,000 feet a mile, rising to the north
        return 9000 + (np.asarray(lonlat)[:, 1] - at(0, 0)[1]) * 69_070

    north, south = ways_out(network_of([*NORTH, *SOUTH], feet), at(0, -0.5)).exits
    assert (north.climb_feet, south.climb_feet) == (pytest.approx(3500, abs=20), 0)
    assert ways_out(BOTH).exits[0].climb_feet is None


def test_legs_follow_the_names_and_skip_a_bridge():
    country = [
        way((0, 0), (0, -1), name="Pacific Crest Trail"),
        way((0, -1), (0, -1.02)),
        way((0, -1.02), (0, -2), name="Pacific Crest National Scenic Trail"),
        way((0, -2), (-3, -2), name="Lake Trail"),
        way((-3, -2), (-4, -3), highway="track"),
        trailhead(-4, -3, "Elk"),
    ]
    (found,) = ways_out(country).exits
    assert found.via == ["PCT", "Lake Trail"]
    assert [(one.kind, round(one.miles, 1), one.bearing) for one in found.legs] == [
        ("trail", 2, "S"),
        ("trail", 3, "W"),
        ("track", 1.4, "SW"),
    ]
