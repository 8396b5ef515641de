import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.trails.made import FAR, FARTHER, A, B, C, D, geojson, gpx, kml
from trailtext.geo.earth import miles_between
from trailtext.geo.trail import Trail
from trailtext.trails.route_files.course import read_course

LEGS = [[A, B], [B, C], [C, D]]
LOOP = [A, B, C, D, A]


def walked(*legs):
    return [tuple(point) for point in read_course(kml(*legs).encode()).lonlat.tolist()]


def unnamed(*lines):
    return [("", line) for line in lines]


@given(st.permutations(LEGS))
def test_legs_are_joined_whatever_their_order(legs):
    assert walked(*unnamed(*legs)) == [A, B, C, D]


@pytest.mark.parametrize("name", ["Day {}", "0{} - to camp", ""])
def test_a_leg_drawn_backwards_is_turned_round(name):
    legs = [[A, B], [C, B], [C, D]]
    assert walked(*[(name.format(n), leg) for n, leg in enumerate(legs, 1)]) == [A, B, C, D]


def test_numbers_say_where_a_loop_starts_and_what_follows_a_gap():
    assert walked(("Day 10", [C, D, A]), ("Day 9", [A, B, C])) == LOOP
    assert walked(("Day 2", [FAR, FARTHER]), ("Day 1", [A, B])) == [A, B, FAR, FARTHER]


def test_a_trails_own_number_is_no_order():
    legs = zip(["Trail 2000", "Trail 1060", "Trail 1012"], LEGS, strict=True)
    assert walked(*legs) == [A, B, C, D]


def test_the_way_back_and_a_second_lap_are_walked():
    assert walked(("Out", [A, B, C]), ("Back", [C, B, A])) == [A, B, C, B, A]
    assert walked(("Lap 1", LOOP), ("Lap 2", LOOP)) == LOOP + LOOP[1:]


@pytest.mark.parametrize("whole", [LOOP, LOOP[:-1]])
@pytest.mark.parametrize("name", ["Day {}", ""])
@pytest.mark.parametrize("at", [0, 1, 9])
def test_a_course_beside_its_own_legs_is_walked_once(whole, name, at):
    legs = [(name.format(n), whole[n : n + 2]) for n in range(len(whole) - 1)]
    legs.insert(at, ("The whole course", whole))
    assert walked(*legs, ("Markings", [C, B])) == whole


def test_a_gpx_route_that_sketches_the_track_is_left_out():
    plan = re.search("(?s)<rte>.*</rte>", gpx(("Plan", [A, D]), tag="rte"))[0]
    course = read_course(gpx(("Walk", [A, B, C, D])).replace("<trk>", plan + "<trk>").encode())
    assert (len(course.lonlat), course.left_out) == (4, 1)


def test_a_line_that_leaves_the_route_is_kept():
    assert walked(*unnamed([A, B, C, D], [B, FAR])) == [A, B, C, D, B, FAR]


@pytest.mark.parametrize(
    "text",
    [
        geojson(*unnamed([A, B], [FAR, FARTHER])),
        gpx(*unnamed([A, B], [FAR, FARTHER])).replace("</trk>\n<trk><name></name>", ""),
    ],
    ids=["tracks", "segments"],
)
def test_a_gap_is_not_trail(text):
    course = read_course(text.encode())
    assert course.gaps == 1
    assert course.miles[-1] == pytest.approx(miles_between([A, FAR], [B, FARTHER]).sum())
    assert len(Trail("", course.lonlat, course.miles, "").pieces()) == 2


REAL_MILES = {
    "caltopo_dark_divide_100.geojson": 100.0,
    "caltopo_dark_divide_100.gpx": 100.0,
    "caltopo_dark_divide_100.kml": 100.0,
    "onx_dark_divide_100.gpx": 100.0,
    "onx_dark_divide_100.kml": 100.0,
    "expertgps_blue_hills.gpx": 32.3,
    "garmin_connect_run.gpx": 1.93,
    "garmin_mapsource_multitrack.gpx": 1.09,
    "gpsbabel_korita_zbevnica.gpx": 9.27,
    "strava_run.gpx": 0.08,
    "garmin-fenix-5-walk.fit": 0.04,
    "tcx-courses.tcx": 1.04,
}


@pytest.mark.parametrize("name", REAL_MILES)
def test_real_exports(shared_data, name):
    course = read_course((shared_data / "routes" / name).read_bytes())
    assert course.miles[-1] == pytest.approx(REAL_MILES[name], rel=0.003, abs=0.01)
    assert (course.omissions.stray_points, course.omissions.is_cut_short) == (0, False)


def test_one_course_from_two_apps_is_one_line(shared_data):
    courses = [read_course(path.read_bytes()) for path in shared_data.glob("routes/*divide*")]
    miles = np.arange(0, 99.9, 0.25)
    first, *others = [Trail("", one.lonlat, one.miles, "").lonlat_at(miles) for one in courses]
    assert [course.gaps for course in courses] == [0] * 5
    assert miles_between(first[0], (-121.8503, 46.4363)) < 0.01  # the start of leg 01
    assert max(miles_between(first, other).max() for other in others) < 0.05
