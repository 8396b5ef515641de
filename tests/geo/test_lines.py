"""Calibrating a centerline, and stitching a route's ways."""

import json
import random
from itertools import pairwise

import numpy as np
import pytest
import shapely

from trailtext.domain.extent import Point
from trailtext.geo.calibration import Calibrated, calibrate
from trailtext.geo.shapes import miles_along
from trailtext.geo.stitching import stitch
from trailtext.geo.trail import Trail

STEP_MILES = 0.6906  # 0.01 degree of latitude, at 45 north


def scrambled(line, seed, pieces=12):
    chance = random.Random(seed)
    cuts = [0, *sorted(chance.sample(range(1, len(line) - 1), pieces - 1)), len(line) - 1]
    parts = [line[start : end + 1][:: chance.choice((1, -1))] for start, end in pairwise(cuts)]
    return chance.sample(parts, len(parts))


def winding():
    """401 vertices, with a marker on every tenth. The miles are not its length."""
    along = np.arange(401)
    line = np.stack([-121 + 0.004 * np.sin(along / 3), 45 + along / 2000], 1)
    return line, Calibrated(line[5::10], 100 + along[5::10] / 20)


@pytest.mark.parametrize("seed", range(5))
def test_calibration_ignores_order_and_direction(seed):
    line, markers = winding()
    trail = Trail("T", *calibrate(scrambled(line, seed), markers), "")
    assert (np.diff(trail.miles) > 0).all()
    assert trail.lonlat_at(markers.miles) == pytest.approx(markers.lonlat, abs=1e-6)
    assert (trail.first_mile, trail.last_mile) == pytest.approx((100, 120), abs=0.1)


def test_markers_beyond_a_partial_centerline_are_left_out():
    line, markers = winding()
    part = calibrate([line[100:201]], markers)
    assert part.miles[[0, -1]] == pytest.approx((105, 110), abs=0.1)


def test_a_hole_is_traced_by_its_markers_or_refused():
    line, markers = winding()
    pieces = [line[300:], line[:101]]
    trail = Trail("T", *calibrate(pieces, markers), "")
    assert trail.lonlat_at(markers.miles) == pytest.approx(markers.lonlat, abs=1e-6)
    outside = (markers.miles < 105) | (markers.miles > 115)
    with pytest.raises(ValueError, match="missing"):
        calibrate(pieces, Calibrated(markers.lonlat[outside], markers.miles[outside]))


def test_a_misplaced_marker_is_ignored():
    line, markers = winding()
    moved = markers.lonlat.copy()
    moved[10] = line[333]
    trail = Trail("T", *calibrate([line], Calibrated(moved, markers.miles)), "")
    assert trail.nearest(
        Point(latitude=line[205, 1], longitude=line[205, 0])
    ).mile == pytest.approx(110.25)


def north(*hundredths, east=0):
    return [(-121 + east / 100, 45 + at / 100) for at in hundredths]


def stitched(ways):
    """Checks what must always hold: miles never fall, and every node is on the trail."""
    trail = Trail("T", *stitch(ways), "")
    assert (np.diff(trail.miles) >= 0).all()
    drawn = shapely.MultiLineString(trail.pieces())
    assert {node for way in ways for node in way} == set(map(tuple, shapely.get_coordinates(drawn)))
    return trail


@pytest.mark.parametrize("seed", range(5))
def test_ways_in_any_order_make_one_line_from_the_south(seed):
    line = north(*range(40))
    ways = scrambled(line, seed)
    trail = stitched([*ways, ways[0][::-1]])
    assert trail.lonlat.tolist() == [list(node) for node in line]
    assert trail.last_mile == pytest.approx(39 * STEP_MILES, abs=0.01)


def test_gaps_add_no_miles():
    trail = stitched([north(30, 20), north(0, 5, 10), north(40, 42)])
    assert len(trail.pieces()) == 3
    assert trail.last_mile == pytest.approx(22 * STEP_MILES, abs=0.01)
    assert (np.diff(trail.lonlat[:, 1]) > 0).all()


def test_a_side_branch_keeps_the_mile_of_its_fork():
    spur = [*north(10), *north(10, east=3)]
    trail = stitched([north(0, 10, 20, 30), spur])
    assert trail.last_mile == pytest.approx(30 * STEP_MILES, abs=0.01)
    tip = trail.nearest(Point(latitude=45.1, longitude=-120.97))
    assert tip == pytest.approx((10 * STEP_MILES, 0), abs=0.01)


@pytest.mark.parametrize("closed_way", [True, False])
def test_a_loop_is_counted_all_the_way_round(closed_way):
    ring = [*north(0, 5, 10), *north(10, 5, 0, east=10), *north(0)]
    trail = stitched([ring] if closed_way else scrambled(ring, 1, pieces=4))
    assert trail.last_mile == pytest.approx(miles_along(np.array(ring))[-1], abs=0.01)


@pytest.mark.parametrize("name", ["hiking_relation_67441", "road_relation_23092"])
def test_recorded_relations(shared_data, name):
    answer = json.loads((shared_data / f"recorded/overpass/{name}_out_geom.json").read_text())
    members = [one for one in answer["elements"][0]["members"] if one["type"] == "way"]
    ways = [[(node["lon"], node["lat"]) for node in one["geometry"]] for one in members]
    total = sum(miles_along(np.array(way))[-1] for way in ways)
    assert stitched(ways).last_mile == pytest.approx(total, abs=0.01)


def test_the_long_trail_survives_scrambling(shared_data):
    feature = json.loads((shared_data / "trails/long_trail_vt_osm.geojson").read_text())
    line = [tuple(node) for node in feature["features"][0]["geometry"]["coordinates"]]
    trail = stitched(scrambled(line, 0, pieces=400))
    assert tuple(trail.lonlat[0]) == line[0]
    assert trail.last_mile == pytest.approx(miles_along(np.array(line))[-1], abs=0.1)
