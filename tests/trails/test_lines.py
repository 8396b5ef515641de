"""Building a long trail's line, and refusing one that is not the trail."""

import gzip
import json

import numpy as np
import pytest

from layers_store.geojson import from_geojson
from tests.trails.lines import TRAILS, at_mile, line_of, scrambled
from trailtext.errors import Unavailable
from trailtext.geo.calibration import Calibrated
from trailtext.geo.nearest import Target
from trailtext.geo.shapes import miles_along
from trailtext.geo.stitching import stitch
from trailtext.geo.trail import Trail
from trailtext.sources.trail_lines import measured_line, official_line


def built(key, ways):
    return Trail(key, *measured_line(TRAILS[key], ways), "")


@pytest.mark.parametrize("key", [key for key, trail in TRAILS.items() if trail.osm_relation])
def test_miles_run_from_the_hikers_end_unstretched_however_the_pieces_come(key):
    line = line_of(key)
    for seed in range(3):
        trail = built(key, scrambled(line, seed))
        assert trail.last_mile == pytest.approx(0.98 * TRAILS[key].last_mile, abs=0.01)
        assert trail.point_at(20).lonlat == pytest.approx(at_mile(line, 20), abs=1e-4)


def test_a_loop_starts_at_its_trailhead_and_its_spurs_add_nothing():
    line = line_of("wonderland")
    spurs = [
        [tuple(line[at]), tuple(line[at] + (east, 0))] for at, east in ((100, -0.05), (300, 0.05))
    ]
    trail = built("wonderland", [*scrambled([*line[150:], *line[1:151]][::-1]), *spurs])
    assert trail.last_mile == pytest.approx(0.98 * 93, abs=0.01)
    assert trail.point_at(80).lonlat == pytest.approx(at_mile(line, 80), abs=1e-4)


@pytest.mark.parametrize(
    ("pieces", "reason"),
    [
        (lambda line: [line[:300]], "miles long, not about 486"),
        (lambda line: [line[15:]], "miles from Waterton Canyon"),
        (lambda line: [line[:-15]], "miles from Durango"),
        (lambda line: [line[:200], line[215:]], "has a gap"),
    ],
)
def test_a_line_that_is_not_the_whole_trail_is_refused(pieces, reason):
    with pytest.raises(Unavailable, match=reason):
        built("ct", [way for piece in pieces(line_of("ct")) for way in scrambled(piece)])


def test_a_ferry_is_no_gap_and_adds_no_miles():
    nodes = [*map(tuple, line_of("pnt").tolist())]
    east, west = (dock.lonlat for dock in TRAILS["pnt"].ferries[0])
    walked = [[*nodes[:322], east], [west, *nodes[332:]]]
    assert built("pnt", [*walked, [west, east]]).last_mile == built("pnt", walked).last_mile


def test_a_way_that_touches_itself_at_a_junction_is_stitched():
    knot = [(0, 0), (0, 0.1), (0.01, 0.11), (-0.01, 0.11), (0, 0.1), (0, 0.2)]
    assert stitch([knot, [(0, 0.1), (0.001, 0.1)]]).miles[-1] == pytest.approx(13.7, abs=0.1)


def test_pieces_that_all_but_meet_are_kept_between_the_markers():
    line = line_of("at")
    pieces = [line[at : at + 2] + 0.0001 * (at % 2) for at in range(len(line) - 1)]
    markers = Calibrated(line[::4], miles_along(line)[::4])
    trail = Trail("", *official_line(TRAILS["at"], pieces[::-1], markers), "")
    assert trail.point_at(miles_along(line)[41]).lonlat == pytest.approx(line[41], abs=0.002)


@pytest.mark.parametrize(
    ("miles", "reason"),
    [(lambda miles: miles * 1.6, "miles long"), (lambda miles: miles[-1] - miles, "from Springer")],
)
def test_markers_in_other_units_or_from_the_other_end_are_refused(miles, reason):
    line = line_of("at")
    with pytest.raises(Unavailable, match=reason):
        official_line(TRAILS["at"], [line], Calibrated(line, miles(miles_along(line))))


KNOWN = {  # a fire's OBJECTID, how far it is, and the nearest mile or the miles crossed
    "ct": [(1681, 0, (177.77, 180.53)), (1634, 12.86, 447.7)],
    "jmt": [(1871, 9.39, 206.7), (28, 15.82, 198.8)],
    "trt": [(1658, 19.06, 35.4), (1093, 41.11, 108.4)],
    "wonderland": [(508, 7.16, 74.8)],
    "pnt": [(893, 5.44, 1093.0), (12, 11.87, 649.1)],
}


def test_the_known_answers_on_real_lines(shared_data):
    def read(path):
        return json.loads(gzip.decompress((shared_data / path).read_bytes()))["features"]

    fires = {
        one["properties"]["OBJECTID"]: one for one in read("fires/benchmark_2021-2026.geojson.gz")
    }
    for key, answers in KNOWN.items():
        shape = read(f"trails/{TRAILS[key].name.lower().replace(' ', '_')}.geojson.gz")[0][
            "geometry"
        ]
        parts = [shape["coordinates"]] if shape["type"] == "LineString" else shape["coordinates"]
        target = Target.of_trail(
            built(key, [way for part in parts for way in scrambled(part, 1, 200)])
        )
        for number, distance_miles, miles in answers:
            (contact,) = target.contacts(from_geojson([fires[number]]), 50)
            assert contact.distance_miles == pytest.approx(distance_miles, abs=0.1)
            if distance_miles:
                assert contact.mile == pytest.approx(miles, abs=0.3)
            else:
                assert np.ravel(contact.crossings) == pytest.approx(miles, abs=0.1)
