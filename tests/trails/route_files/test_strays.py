import pytest

from tests.trails.made import gpx, zipped
from trailtext.trails.route_files.course import read_course

NORTH = [(-121.8, round(47.55 + step / 200, 3)) for step in range(21)]  # a third of a mile apart
WILD, ALSO_WILD = (-121.3, 47.45), (-121.301, 47.451)
SOUTH, MIDDLE, TOP = NORTH[:9], NORTH[9:11], NORTH[11:]


@pytest.mark.parametrize(
    "points",
    [
        [*SOUTH, WILD, *MIDDLE, *TOP],
        [*SOUTH, WILD, ALSO_WILD, *MIDDLE, *TOP],
        [*SOUTH, WILD, *MIDDLE, ALSO_WILD, *TOP],
        [*SOUTH, (121.8, 47.6), *MIDDLE, *TOP],
        [WILD, *NORTH],
        [WILD, ALSO_WILD, *NORTH],
        [*NORTH, WILD],
        [WILD, *NORTH[:2], ALSO_WILD, *NORTH[2:]],
    ],
)
def test_a_spike_or_a_stale_fix_is_dropped_and_counted(points):
    course = read_course(gpx(("", points)).encode())
    assert course.lonlat.tolist() == [*map(list, NORTH)]
    assert course.omissions.stray_points == len(points) - len(NORTH)


@pytest.mark.parametrize(
    ("points", "tag"),
    [
        ([NORTH[0], NORTH[-1], WILD, NORTH[-1], NORTH[0]], "trk"),
        ([*SOUTH, (-121.78, 47.59), *TOP], "trk"),
        ([*NORTH, (-121.8, 47.71)], "trk"),
        ([*SOUTH, WILD, *[(x + 1, y) for x, y in TOP]], "trk"),
        ([*SOUTH, *[(x + 0.5, y) for x, y in NORTH[:4]], *TOP], "trk"),
        ([*SOUTH, WILD, *TOP], "rte"),
    ],
    ids=["a sketch", "a side trip", "a last leg", "on the way", "a stay", "a plan"],
)
def test_a_far_point_that_may_be_meant_is_kept(points, tag):
    assert read_course(gpx(("", points), tag=tag).encode()).lonlat.tolist() == [*map(list, points)]


def test_a_stale_fix_in_a_segment_of_its_own_is_dropped_too():
    stale = '<trkseg><trkpt lat="45.5" lon="-122.6"/><trkpt lat="45.501" lon="-122.6"/></trkseg>'
    course = read_course(gpx(("", NORTH)).replace("<trkseg>", f"{stale}<trkseg>").encode())
    assert (course.lonlat.tolist(), course.omissions.stray_points) == ([*map(list, NORTH)], 2)


def test_a_route_saved_as_xml_is_read_from_a_zip():
    members = {
        "a.gpx": gpx(("a", NORTH[:11])),
        "b.xml": gpx(("b", NORTH[10:])),
        "c.xml": "<notes/>",
    }
    assert read_course(zipped(members)).lonlat[-1].tolist() == list(NORTH[-1])
