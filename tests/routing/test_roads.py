"""Which roads are exits. A trail runs north from the hiker to a road at (0, 2)."""

import pytest

from tests.hazards.made import at, box, perimeter, record
from tests.routing.walks import node, trailhead, walks, way, ways_out

TRAILS = [way((0, -7), (0, 0), (0, 2)), trailhead(0, -7, "South")]
HIGHWAY = way((8, -50), (8, 2), (8, 50), highway="primary", ref="US 2")
VALLEY = way((0, 2), (3, 2), (8, 2), highway="unclassified", name="Valley Road")
ACROSS_THE_VALLEY = [perimeter("Alder", box(5, 1, 6, 3))]
RIM = way((-20, -20), (-20, 20))  # so that the map does not end near the hiker


def test_a_public_road_that_leads_out_is_an_exit():
    found = ways_out([*TRAILS, VALLEY, HIGHWAY])
    assert walks(found) == [("Valley Road", 2), ("South", 7)]
    assert [one.road_leads for one in found.exits] == ["away", "unknown"]


@pytest.mark.parametrize("kind", ["track", "service"])
def test_a_track_is_walked_to_its_end(kind):
    found = ways_out([*TRAILS, way((0, 2), (8, 2), highway=kind), HIGHWAY])
    assert walks(found) == [("South", 7), ("US 2", 10)]


def test_a_highway_that_may_not_be_walked_along_is_an_exit_where_a_trail_meets_it():
    highway = way((-50, 2), (0, 2), (50, 2), highway="primary", foot="no", ref="US 2")
    assert walks(ways_out([*TRAILS, highway])) == [("US 2", 2), ("South", 7)]


def test_a_motorway_is_no_exit():
    motorway = way((-50, 2), (0, 2), (50, 2), highway="motorway")
    assert walks(ways_out([*TRAILS, motorway])) == [("South", 7)]


@pytest.mark.parametrize("head", [[], [trailhead(0, 2, "Valley")]], ids=["road", "trailhead"])
@pytest.mark.parametrize("kind", ["unclassified", "secondary"])
def test_a_road_that_leads_only_past_the_fire_is_a_trap(head, kind):
    valley = way((-2, 2), (0, 2), (3, 2), (8, 2), highway=kind, name="Valley Road")
    found = ways_out([*TRAILS, valley, HIGHWAY, RIM, *head], fires=ACROSS_THE_VALLEY)
    assert walks(found) == [("South", 7)]
    assert (found.trap.walk_miles, found.trap.road_leads) == (2, "only_past_fire")


def test_a_trailhead_up_a_service_road_is_judged_by_the_road_below():
    spur = [way((0, 2), (1, 2), highway="service"), trailhead(0, 2, "Valley")]
    country = [*TRAILS, *spur, way((1, 2), (8, 2), highway="unclassified"), HIGHWAY]
    assert ways_out(country).exits[0].road_leads == "away"
    assert walks(ways_out(country, fires=ACROSS_THE_VALLEY)) == [("South", 7)]


def test_with_only_a_trap_they_are_cut_off():
    found = ways_out([way((0, 0), (0, 2)), VALLEY, HIGHWAY], fires=ACROSS_THE_VALLEY)
    assert (found.reason, found.trap.name) == ("near_fire", "Valley Road")


def test_a_road_with_another_end_is_no_trap():
    onward = way((0, 2), (-50, 2), highway="secondary")
    found = ways_out([*TRAILS, VALLEY, onward, HIGHWAY], fires=ACROSS_THE_VALLEY)
    assert (2, "away") in [(one.walk_miles, one.road_leads) for one in found.exits]


def test_where_the_map_ends_first_it_says_so():
    onward = way((0, 2), (-5, 2), highway="unclassified")
    found = ways_out([way((0, 0), (0, 2)), VALLEY, onward, HIGHWAY], fires=ACROSS_THE_VALLEY)
    assert found.exits[0].road_leads == "maybe_past_fire"


def test_a_scrap_of_road_does_not_displace_a_trailhead():
    found = ways_out([*TRAILS, way((0, 2), (1, 2), highway="unclassified"), HIGHWAY, RIM])
    assert walks(found) == [("South", 7), ("Unnamed road", 2)]


def test_the_walk_goes_on_to_a_gate():
    found = ways_out([*TRAILS, VALLEY, node(3, 2, barrier="gate"), HIGHWAY, RIM])
    assert walks(found)[0] == ("Valley Road", 5)
    assert [one.road_leads for one in found.exits] == ["away", "unknown", "behind_a_gate"]


def test_a_gated_road_that_is_the_shortest_is_listed_after_any_number_of_better_exits():
    west = [way((0, 0), (-8, 0)), trailhead(-8, 0, "West")]
    found = ways_out([*TRAILS, *west, VALLEY, node(3, 2, barrier="gate"), HIGHWAY, RIM])
    assert walks(found) == [("Valley Road", 5), ("South", 7), ("Valley Road", 2)]


def test_a_gate_does_not_hide_a_trap():
    country = [*TRAILS, VALLEY, node(3, 2, barrier="gate"), trailhead(0, 2, "Valley"), HIGHWAY]
    assert walks(ways_out([*country, RIM], fires=ACROSS_THE_VALLEY)) == [("South", 7)]


def test_a_closed_area_closes_a_forest_road_but_not_a_highway():
    def exits(kind):
        road = way((0, 2), (8, 2), highway=kind, name="Valley Road")
        closed = [record(box(5, 1, 6, 3), ClosureOrderName="Alder")]
        return walks(ways_out([*TRAILS, road, HIGHWAY], closed=closed))

    assert exits("unclassified") == [("South", 7)]
    assert exits("secondary") == [("Valley Road", 2), ("South", 7)]


def test_someone_on_a_road_is_out_already():
    assert walks(ways_out([*TRAILS, VALLEY, HIGHWAY], at(1.4, 2))) == [("Valley Road", 0)]


def test_a_road_of_unknown_class_is_no_exit():
    assert walks(ways_out([*TRAILS, way((0, 2), (8, 2), highway="road")])) == [("South", 7)]


def test_a_scrap_whose_track_leads_only_past_the_fire_is_a_trap():
    scrap = way((0, 2), (1, 2), highway="residential", name="Cabin Road")
    country = [way((0, 0), (0, 2)), scrap, way((1, 2), (8, 2), highway="track"), HIGHWAY, RIM]
    assert walks(ways_out(country)) == [("US 2", 10), ("Cabin Road", 2)]
    found = ways_out(country, fires=ACROSS_THE_VALLEY)
    assert (found.exits, found.is_emergency, found.trap.name) == ([], True, "Cabin Road")


def test_a_car_stops_at_the_outer_of_two_gates():
    gates = [node(3, 2, barrier="gate"), node(3.5, 2, barrier="gate")]
    valley = way((0, 2), (3, 2), (3.5, 2), (8, 2), highway="unclassified", name="Valley Road")
    assert walks(ways_out([*TRAILS, valley, *gates, HIGHWAY, RIM]))[0] == ("Valley Road", 5.5)


@pytest.mark.parametrize(
    ("kind", "leads"), [("secondary", "away"), ("unclassified", "behind_a_gate")]
)
def test_a_road_whose_other_end_is_gated_is_no_trap(kind, leads):
    onward = [way((0, 2), (-9, 2), (-12, 2), highway=kind), node(-9, 2, barrier="gate")]
    west = way((-12, 2), (-50, 2), highway="primary")
    found = ways_out([*TRAILS, VALLEY, *onward, west, HIGHWAY], fires=ACROSS_THE_VALLEY)
    assert (2, leads) in [(one.walk_miles, one.road_leads) for one in found.exits]
    assert not found.trap


def test_a_doubtful_road_is_one_exit_even_for_someone_on_it():
    country = [way((0, 0), (0, 2)), VALLEY, way((0, 2), (-5, 2), highway="unclassified"), HIGHWAY]
    assert walks(ways_out(country, fires=ACROSS_THE_VALLEY)) == [("Valley Road", 2)]
    assert walks(ways_out(country, at(1.4, 2), fires=ACROSS_THE_VALLEY)) == [("Valley Road", 0)]


def test_a_highway_to_the_edge_of_the_map_is_not_passed_over_for_a_long_walk():
    onward = way((0, 2), (-5, 2), highway="secondary")
    both_ends = [perimeter("Alder", box(7, -9, 9, -8)), perimeter("Birch", box(7, 12, 9, 13))]
    first = ways_out([*TRAILS, VALLEY, onward, HIGHWAY], fires=both_ends).exits[0]
    assert (first.walk_miles, first.road_leads) == (2, "maybe_past_fire")


@pytest.mark.parametrize(
    ("kind", "end", "leads"),
    [
        ("unclassified", -10, "away"),
        ("primary", -10, "unknown"),
        ("primary", -35, "maybe_past_fire"),
    ],
)
def test_on_an_island_a_fire_does_not_make_a_trap_of_most_of_the_roads(kind, end, leads):
    """No road leaves the map. The hiker's is 30 miles of highway, and the fire is on the rest."""
    shore = way((-38, -38), (-38, 38), (38, 38), (38, -38))
    ours = way((-15, 2), (0, 2), (15, 2), highway="primary")
    rest = way((15, 2), (20, 2), (20, end), highway=kind)
    found = ways_out(
        [way((0, 0), (0, 2)), ours, rest, shore], fires=[perimeter("Alder", box(17, 1, 18, 3))]
    )
    assert [(one.walk_miles, one.road_leads) for one in found.exits] == [(2, leads)]
