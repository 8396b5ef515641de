"""Which part of a trail a question means. Made-up trails, in miles east and north of one point."""

from dataclasses import replace

import numpy as np
import pytest

from tests.hazards.made import along, at, north_trail, spot
from trailtext.ahead.walks import destination, walk_to, walks_from
from trailtext.domain.place import OWN_ROUTE
from trailtext.errors import NotCovered, NotFound
from trailtext.geo.trail import Trail
from trailtext.locate.trail_areas import at_mile

PCT = north_trail()


def through(name, *places):
    steps = np.hypot(*np.diff(places, axis=0).T)
    return Trail(name, np.array([at(*one) for one in places]), np.append(0, steps.cumsum()), "")


LOOP = through("Ring Trail", (0, 0), (0, 5), (5, 5), (5, 0), (0, 0))
OWN_LOOP = replace(LOOP, name=OWN_ROUTE)
OUT_AND_BACK = through(OWN_ROUTE, (0, 0), (0, 6), (0, 0))


def told(walk):
    return walk.direction, round(walk.miles), walk.marker_at(walk.miles)


@pytest.mark.parametrize(
    ("heading", "way", "directions"),
    [
        ("nobo", None, ["nobo"]),
        ("sobo", None, ["sobo"]),
        ("sobo", "back", ["nobo"]),
        ("sobo", "both", ["nobo", "sobo"]),
        (None, None, ["nobo", "sobo"]),
        (None, "back", ["nobo", "sobo"]),
    ],
)
def test_it_looks_one_way_only_if_that_is_known(heading, way, directions):
    assert [one.direction for one in walks_from(at_mile(PCT, 1030), heading, way)] == directions


def test_a_stretch_is_walked_from_the_end_that_they_come_to_first():
    (walk,) = walks_from(along(PCT.stretch(1010, 1030)), "sobo")
    assert told(walk) == ("sobo", 20, 1010)


def test_a_spot_on_no_trail_has_nothing_ahead():
    with pytest.raises(NotCovered):
        walks_from(spot(), "nobo")


def test_a_place_is_walked_to_where_the_trail_passes_it_whatever_the_heading():
    assert told(walk_to(at_mile(PCT, 1030), spot(*at(0.5, 12)), "nobo")) == ("sobo", 18, 1012)


def test_a_place_far_from_the_trail_is_refused():
    with pytest.raises(NotFound):
        walk_to(at_mile(OUT_AND_BACK, 1), spot(*at(40, 3)), None)


@pytest.mark.parametrize(("mile", "walked"), [(1, ("onward", 1, 2)), (7, ("onward", 3, 10))])
def test_a_route_that_passes_twice_is_walked_to_the_pass_to_come(mile, walked):
    assert told(walk_to(at_mile(OUT_AND_BACK, mile), spot(*at(0, 2)), None)) == walked


@pytest.mark.parametrize("end", [at_mile(LOOP, 3), spot(*at(0, 3))])
def test_a_loop_trail_is_walked_the_shorter_way_past_mile_0(end):
    walk = walk_to(at_mile(LOOP, 18), end, None)
    assert told(walk) == ("onward", 5, 3)
    assert walk.lonlat_at(np.array([5.0]))[0] == pytest.approx(at(0, 3), abs=1e-4)
    assert walk.miles_to_marker(1) == pytest.approx(3)


def test_their_own_loop_ends_at_its_finish():
    (walk,) = walks_from(at_mile(OWN_LOOP, 18), "sobo")
    assert told(walk) == ("onward", 2, 20)


@pytest.mark.parametrize(("words", "mile"), [("the end", 20), ("finish", 20), ("the start", 0)])
def test_the_ends_are_those_of_the_trail_that_they_are_on(words, mile):
    assert destination(words, at_mile(OWN_LOOP, 18), None, locator=None).mile == mile
