"""What a walk passes and what stands in its way, on a trail that runs due north from mile 1000."""

from math import inf

import pytest

from tests.ahead.test_walks import LOOP, PCT
from tests.hazards.made import box, hotspots, incident, perimeter, point
from tests.routing.made import network_of
from tests.routing.walks import node, readings, trailhead, way
from trailtext.ahead.obstacles import Obstacles
from trailtext.ahead.search import search
from trailtext.ahead.walks import Walk

MAPPED_MILES = 30


@pytest.fixture(scope="module")
def network():
    return network_of(
        [
            way(*((0, north) for north in range(MAPPED_MILES + 1)), name="Long Trail"),
            node(0.1, 2, natural="spring", name="Near Spring"),
            node(0.9, 3, natural="spring", name="Far Spring"),
            way((-1, 4.5), (1, 4.5), waterway="stream", name="Dry Creek", intermittent="yes"),
            way((0, 6), (2, 6), name="Side Trail"),
            way((0.3, 5), (0.3, 7), waterway="stream", name="Side Creek"),
            node(0.3, 8, tourism="camp_site", name="High Camp"),
            node(0, 9, tourism="wilderness_hut", name="Old Hut"),
            way((-2, 10), (0, 10), (2, 10), highway="track", name="Logging Track"),
            way((-2, 12), (0, 12), (2, 12), highway="primary", name="Pass Road"),
            way((-2, 12.5), (2, 12.5), highway="primary", name="Pass Road"),
            trailhead(0, 13, "Pass Trailhead"),
            node(0, 25, natural="spring", name="Last Spring"),
        ]
    )


def looked(network, kind, mile=1000, sign=1, miles=inf, trail=PCT, most=30):
    walk = Walk.to_the_end(trail, mile, sign).first(miles)
    return search(walk, kind, lambda _: network, most, is_whole=miles < inf)


def passed(*args, **more):
    return [(one.name, round(one.miles, 1)) for one in looked(*args, **more).found]


@pytest.mark.parametrize(
    ("kind", "places"),
    [
        ("water", [("Near Spring", 2), ("Dry Creek", 4.5)]),
        ("camp", [("High Camp", 8)]),
        ("shelter", [("Old Hut", 9)]),
        ("junction", [("Side Trail", 6), ("Logging Track", 10)]),
        ("road", [("Pass Road", 12)]),
        ("trailhead", [("Pass Trailhead", 13)]),
    ],
)
def test_only_what_is_beside_the_trail_is_listed_and_once(network, kind, places):
    assert passed(network, kind) == places


def test_a_place_says_how_far_off_it_is_and_whether_it_dries_up(network):
    spring, creek = looked(network, "water").found
    assert spring.off_trail_miles == pytest.approx(0.1, abs=0.01)
    assert (spring.is_seasonal, creek.is_seasonal) == (False, True)


def test_what_is_behind_is_not_ahead(network):
    assert passed(network, "water", mile=1004, sign=-1) == [("Near Spring", 2)]
    assert passed(network, "water", mile=1004.6, miles=15) == []


def test_a_list_that_is_cut_says_how_far_it_holds(network):
    assert passed(network, "water", miles=28)[-1] == ("Last Spring", 25)
    assert looked(network, "water", miles=28, most=2).miles == pytest.approx(4.5, abs=0.05)


def test_past_the_edge_of_the_map_nothing_is_ruled_out(network):
    assert not looked(network, "camp", mile=1010, miles=15).may_miss_nearer
    assert looked(network, "camp", mile=1010).may_miss_nearer


def test_a_loop_is_searched_past_mile_0(network):
    assert passed(network, "water", trail=LOOP, mile=19)[0] == ("Near Spring", 3)


def test_with_no_map_the_next_road_is_a_highway_crossing():
    found = looked(None, "road", mile=1050, sign=-1)
    assert [(one.name, one.near) for one in found.found] == [
        ("Hwy 4", "Ebbetts Pass"),
        ("Hwy 108", "Sonora Pass"),
    ]
    assert found.may_miss_nearer
    assert passed(None, "water") == []


def test_the_crossings_take_over_only_where_the_map_ends(network):
    assert passed(network, "road", mile=1015)[0] == ("Hwy 4", 34.5)  # and not Hwy 108, at 1018


def in_the_way(walk, **feeds):
    met = Obstacles(readings(**feeds), []).on(walk)
    return [(one.name or one.kind, round(one.from_mile), round(one.to_mile)) for one in met]


def test_obstacles_come_in_the_order_and_from_the_side_that_they_are_met():
    feeds = {
        "fires": [perimeter("Across", box(-1, 4, 1, 6)), perimeter("Aside", box(0.7, 8, 2, 9))],
        "heat": hotspots((0.3, 15)),
    }
    met = in_the_way(Walk.between(PCT, 1020, 1000), **feeds)
    assert met == [("hotspots", 1015, 1015), ("Across", 1006, 1004)]
    assert in_the_way(Walk.between(PCT, 1000, 1003), **feeds) == []


@pytest.mark.parametrize(("acres", "is_met"), [(10, False), (6000, True)])
def test_a_fire_with_no_outline_is_as_wide_as_its_acreage(acres, is_met):
    reports = [incident("New", point(2, 5), IncidentSize=acres)]
    assert bool(in_the_way(Walk.between(PCT, 1000, 1010), reports=reports)) == is_met


def test_an_obstacle_past_mile_0_of_a_loop_has_the_loops_own_miles():
    fires = [perimeter("Across", box(-1, 2, 1, 3))]
    assert in_the_way(Walk.between(LOOP, 18, 4), fires=fires) == [("Across", 2, 3)]
