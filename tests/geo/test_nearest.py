from itertools import pairwise
from unittest.mock import patch

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from layers_store.features import Features
from tests.hazards.made import (
    GEOD,
    HOME,
    MILE_M,
    at,
    box,
    features,
    line,
    north_trail,
    point,
    polygon,
    ring,
)
from trailtext.geo.beside import points_beside
from trailtext.geo.clusters import cluster_labels
from trailtext.geo.earth import miles_between, to_lonlat, to_space
from trailtext.geo.nearest import Target
from trailtext.geo.trail import Trail


def from_spot(geometry, lonlat=HOME, within=500):
    return Target.of_features(Features.points([lonlat], [{}])).contacts(features(geometry), within)


def from_trail(geometry, trail=None):
    (contact,) = Target.of_trail(trail or north_trail()).contacts(features(geometry), 50)
    return contact


def test_a_tenth_of_a_degree_north_is_seven_miles_not_ten():
    fire = shapely.box(-121.42, 47.528, -121.40, 47.6).__geo_interface__
    (contact,) = from_spot(fire, (-121.4135, 47.428))
    assert contact.distance_miles == pytest.approx(6.91, abs=0.01)
    assert (contact.bearing_degrees + 1) % 360 < 2


def test_distance_is_to_the_middle_of_an_edge():
    (contact,) = from_spot(box(3, -5, 8, 5))
    assert contact.distance_miles == pytest.approx(3, abs=0.01)
    assert contact.bearing_degrees == pytest.approx(90, abs=1)


def test_the_nearer_edge_wins_where_mercator_would_choose_the_other():
    lobes = [[ring(-1, 49.8, 1, 51)], [ring(-1, -51, 1, -50)]]
    (contact,) = from_spot({"type": "MultiPolygon", "coordinates": lobes})
    assert contact.distance_miles == pytest.approx(49.8, abs=0.01)


def test_a_long_edge_follows_its_parallel():
    plume = shapely.box(-130, 47.1, -110, 50).__geo_interface__
    assert from_spot(plume)[0].distance_miles == pytest.approx(6.91, abs=0.01)


def test_a_shape_that_has_collapsed_still_marks_a_place():
    collapsed = features(line((0, 3), (0, 3)), polygon([at(0, 5)] * 4))
    found = Target.of_features(collapsed).contacts(features(polygon([at(0, 9)] * 4)), 50)
    assert found[0].distance_miles == pytest.approx(4, abs=0.01)


def test_the_radius_is_exact():
    assert from_spot(box(-1, 49.95, 1, 70), within=50)
    assert not from_spot(box(-1, 50.05, 1, 70), within=50)


def test_inside_is_zero_however_far_the_edge_is():
    (contact,) = from_spot(box(-20, -20, 20, 20), within=1)
    assert (contact.distance_miles, contact.bearing_degrees) == (0, None)


@pytest.mark.parametrize("order", [1, -1])
def test_a_hole_is_not_fire_whichever_ring_comes_first(order):
    (contact,) = from_spot(polygon(*[ring(-9, -9, 9, 9), ring(-2, -3, 3, 3)][::order]))
    assert contact.distance_miles == pytest.approx(2, abs=0.01)


@pytest.mark.parametrize(
    "geometry",
    [
        polygon([at(-1, -2), at(-1, 2), at(9, -2), at(9, 2), at(-1, -2)]),
        {"type": "MultiPolygon", "coordinates": [[ring(-2, -2, 2, 2)], [ring(-1, -1, 3, 3)]]},
        polygon(ring(-2, -2, 2, 2), ring(-2, -2, 2, 2)),
    ],
    ids=["bow tie", "overlapping parts", "repeated ring"],
)
def test_inside_an_invalid_polygon(geometry):
    assert from_spot(geometry)[0].distance_miles == 0


def test_across_the_antimeridian():
    date_line = (180, 52)
    fire = box(-3, -1, 3, 1, origin=date_line)
    assert from_spot(fire, at(1, 0, date_line))[0].distance_miles == 0
    assert from_spot(fire, at(-8, 0, date_line))[0].distance_miles == pytest.approx(5, abs=0.01)
    assert not from_spot(fire, (0, 52))


def test_what_lies_in_a_region_is_at_zero():
    region = Target.of_features(features(box(-30, -30, 30, 30)))
    found = region.contacts(features(box(-1, 33, 1, 35), box(0, 0, 1, 1), point(0, 60)), 5)
    assert [each.feature for each in found] == [1, 0]
    assert found[0].distance_miles == 0


def test_a_fire_beside_the_trail_has_a_nearest_mile():
    contact = from_trail(polygon([at(2, 40.5), at(6, 45), at(6, 35), at(2, 40.5)]))
    assert (contact.distance_miles, contact.mile) == pytest.approx((2, 1040.5), abs=0.01)
    assert contact.crossings == []


@pytest.mark.parametrize(
    ("geometry", "spans"),
    [
        (box(-1, 10.2, 1, 10.6), [(1010.2, 1010.6)]),
        (box(-1, -5, 1, 3.5), [(1000, 1003.5)]),
        (box(-60, -60, 60, 160), [(1000, 1100)]),
        (polygon(ring(-2, 10, 2, 20), ring(-1, 12, 1, 15)), [(1010, 1012), (1015, 1020)]),
        (polygon(ring(-2, 10, 2, 20), ring(-1, 12, 1, 12.1)), [(1010, 1020)]),
        (line((0.01, 30), (0.01, 34)), [(1030, 1034)]),
        (line((-3, 30), (3, 30)), []),
        (point(0, 30), []),
    ],
    ids=["short", "at the start", "all", "hole", "tiny gap", "along", "road across", "point"],
)
def test_crossings(geometry, spans):
    assert from_trail(geometry).crossings == [pytest.approx(span, abs=0.05) for span in spans]


def test_a_gap_in_the_trail_is_not_trail():
    lonlat = np.array([at(0, north) for north in (0, 5, 25, 30)])
    contact = from_trail(box(-1, 12, 1, 15), Trail("T", lonlat, np.array([0.0, 5, 5, 10]), ""))
    assert (contact.distance_miles, contact.crossings) == (pytest.approx(7, abs=0.01), [])


def test_a_stretch_of_no_length_can_be_in_a_fire():
    contact = from_trail(box(-1, 9, 1, 11), north_trail().stretch(1010, 1010))
    assert contact.crossings == [(1010, 1010)]


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.floats(-180, 180), st.floats(-70, 70))
def test_agrees_with_brute_force_geodesics(seed, longitude, latitude):
    random = np.random.default_rng(seed)

    def wander(east):
        steps = np.cumsum(random.normal(0, 0.3, (12, 2)), 0)
        return np.array([at(east + x, y, (longitude, latitude)) for x, y in steps])

    def dense(path):
        legs = pairwise(path)
        return np.vstack([path, *(GEOD.npts(*start, *end, 6) for start, end in legs)])

    trail, road = wander(0), wander(random.uniform(10, 80))
    target = Target.of_features(Features.lines([trail], [{}]))
    (contact,) = target.contacts(Features.lines([road], [{}]), 200)
    a, b = np.broadcast_arrays(dense(trail)[:, None], dense(road)[None])
    metres = GEOD.inv(*a.reshape(-1, 2).T, *b.reshape(-1, 2).T)[2].min()
    assert contact.distance_miles == pytest.approx(metres / MILE_M, abs=0.005)


@given(st.floats(-179.9, 179.9), st.floats(-89, 89), st.floats(0, 360), st.floats(0, 500))
def test_earth_agrees_with_pyproj(longitude, latitude, azimuth, miles):
    start = (longitude, latitude)
    end = GEOD.fwd(*start, azimuth, miles * MILE_M)[:2]
    assert miles_between(start, end) == pytest.approx(miles, abs=0.01)
    assert to_lonlat(to_space(start)) == pytest.approx(start, abs=1e-9)


def test_clusters_follow_a_chain_and_stop_at_a_gap():
    places = [at(0, 1.5 * step) for step in (3, 0, 2, 4, 1)] + [at(3, 0)]
    labels = cluster_labels(Features.points(places, [{}] * 6), link_miles=2)
    assert len(set(labels[:5])) == 1
    assert labels[5] != labels[0]


def wobbly(random, east, north, radius):
    """A ring of a few hundred vertices, which may cross itself."""
    angles = np.linspace(0, 2 * np.pi, random.integers(3, 400), endpoint=False)
    miles = np.stack([np.cos(angles), np.sin(angles)], 1) * radius + (east, north)
    miles += np.cumsum(random.normal(0, 0.1, miles.shape), 0)
    return (miles / (47, 69) + HOME).tolist()


def wobbly_fires(random, count):
    def part():
        return [wobbly(random, *random.uniform(-10, 30, 2), random.uniform(0.1, 6))]

    return features(
        *({"type": "MultiPolygon", "coordinates": [part(), part()]} for _ in range(count))
    )


@settings(max_examples=20)
@given(st.integers(0, 10**6), st.sampled_from(["trail", "region", "spot"]))
def test_thinning_large_shapes_changes_no_contact(seed, kind):
    random = np.random.default_rng(seed)
    fires = wobbly_fires(random, 8)
    target = {
        "trail": Target.of_trail(north_trail()),
        "region": Target.of_features(wobbly_fires(random, 1)),
        "spot": Target.of_features(features(point(5, 5))),
    }[kind]

    def contacts(thinning_from):
        with patch("trailtext.geo.thinning.WORTH_THINNING_FROM", thinning_from):
            found = target.contacts(fires, 12)
        return [(each.feature, each.distance_miles, each.mile, each.crossings) for each in found]

    assert contacts(0) == contacts(np.inf)


@settings(max_examples=10)
@given(st.integers(0, 10**6))
def test_points_beside_a_polygon_are_those_within_their_own_distance(seed):
    random = np.random.default_rng(seed)
    fires, miles = wobbly_fires(random, 3), random.uniform(0.25, 1, 1500)
    points = Features.points(random.uniform(-15, 35, (1500, 2)) / (47, 69) + HOME, [{}] * 1500)
    for index, beside in enumerate(points_beside(fires, points, miles)):
        near = Target.of_features(fires.take([index])).contacts(points, 1)
        expected = [each.feature for each in near if each.distance_miles <= miles[each.feature]]
        assert sorted(beside) == sorted(expected)


@pytest.mark.parametrize("west", [-3, 0.1])
def test_points_beside_a_polygon_across_the_antimeridian(west):
    date_line = (180, 52)
    points = Features.points([at(east, 0, date_line) for east in (-0.2, 2, 3.4, 9)], [{}] * 4)
    fire = features(box(west, -1, 3, 1, origin=date_line))
    assert sorted(next(points_beside(fire, points, np.full(4, 0.5)))) == [0, 1, 2]
