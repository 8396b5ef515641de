import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from layers_store.features import Features
from layers_store.geojson import InvalidGeometry, from_geojson, to_geojson
from layers_store.packing import UnreadableGeometry, pack, unpack


def feature(kind, coordinates, **properties):
    return {"geometry": {"type": kind, "coordinates": coordinates}, "properties": properties}


def square(x, y, side):
    return [[x, y], [x + side, y], [x + side, y + side], [x, y + side], [x, y]]


def geometries(features, **options):
    return [one["geometry"] for one in to_geojson(features, **options)["features"]]


positions = st.tuples(st.integers(-1799, 1799), st.integers(-850, 850)).map(
    lambda tenths: [tenths[0] / 10, tenths[1] / 10]
)
lines = st.lists(positions, min_size=2, max_size=6)
any_feature = st.one_of(
    st.builds(feature, st.just("Point"), positions, name=st.text(max_size=5)),
    st.builds(feature, st.just("MultiPoint"), lines),
    st.builds(feature, st.just("LineString"), lines),
    st.builds(feature, st.just("MultiLineString"), st.lists(lines, min_size=2, max_size=3)),
    st.builds(feature, st.just("Polygon"), positions.map(lambda at: [square(*at, 0)])),
)


@given(st.lists(any_feature, max_size=6))
def test_packing_gives_back_what_went_in(given_features):
    features = unpack(pack(from_geojson(given_features)))
    assert geometries(features) == [one["geometry"] for one in given_features]
    assert features.properties == [one["properties"] for one in given_features]


def test_a_fine_outline_packs_to_under_half_of_its_arrays():
    walk = np.random.default_rng(0).normal(0, 1e-4, (20_000, 2)).cumsum(0) + np.array([-121, 47])
    features = Features.lines([walk], [{}])
    assert len(pack(features)) < features.xy.nbytes / 2


@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[:-3], lambda b: b[:3] + b"\x02" + b[4:], lambda b: b[:-1] + b"?"],
    ids=["empty", "cut short", "newer version", "changed"],
)
def test_damaged_bytes_are_refused(damage):
    with pytest.raises(UnreadableGeometry):
        unpack(damage(pack(Features.points([(1, 2)], [{}]))))


NESTED = [square(0, 0, 10), square(1, 1, 6), square(2, 2, 2), square(20, 0, 1), square(8, 8, 1)]


@given(st.permutations(NESTED), st.lists(st.booleans(), min_size=5, max_size=5))
def test_rings_are_grouped_by_nesting_in_any_order_and_winding(rings, reverse):
    rings = [ring[::-1] if flip else ring for ring, flip in zip(rings, reverse, strict=True)]
    (geometry,) = geometries(from_geojson([feature("Polygon", rings)]))
    shape = shapely.geometry.shape(geometry)
    assert shape.is_valid
    assert shape.area == pytest.approx(100 - 36 + 4 + 1 - 1)


@pytest.mark.parametrize(
    ("second", "ring_counts"),
    [
        (square(0, 0, 10), [1, 1]),
        ([[0, 0], [5, 2], [2, 5], [0, 0]], [2]),
        (square(10, 0, 2), [1, 1]),
    ],
    ids=["repeated", "hole touching the outline", "neighbour sharing an edge"],
)
def test_rings_that_touch(second, ring_counts):
    features = from_geojson([feature("Polygon", [square(0, 0, 10), second])])
    assert np.diff(features.part_offsets).tolist() == ring_counts


def test_a_hole_across_the_antimeridian_stays_a_hole():
    outline = [[179, 51], [-179, 51], [-179, 53], [179, 53], [179, 51]]
    features = from_geojson([feature("Polygon", [square(179.5, 51.5, 1), outline])])
    (geometry,) = geometries(features, near_longitude=180)
    assert shapely.geometry.shape(geometry).area == pytest.approx(3)


def test_what_has_no_geometry_is_left_out():
    nothing = [{"geometry": None}, feature("Polygon", []), feature("MultiPolygon", [[[]]])]
    assert len(from_geojson([*nothing, feature("Point", None), feature("Point", [1, 2])])) == 1


def test_elevations_are_dropped_and_rings_are_closed():
    ring = [[0, 0, 900], [1, 0], [1, 1, None, 4]]
    assert geometries(from_geojson([feature("Polygon", [ring])])) == [
        {"type": "Polygon", "coordinates": [[[0, 0], [1, 0], [1, 1], [0, 0]]]}
    ]


def test_a_collection_becomes_one_feature_for_each_member():
    members = [feature("Point", [1, 2])["geometry"], feature("Polygon", NESTED[:1])["geometry"]]
    whole = {"geometry": {"type": "GeometryCollection", "geometries": members}}
    assert geometries(from_geojson([whole])) == members


@pytest.mark.parametrize(
    "bad",
    [
        feature("Point", [47.4, -121.4]),
        feature("Point", [-13_515_000, 6_012_000]),
        feature("Point", [float("nan"), 1]),
        feature("Point", [None, 1]),
        feature("Point", [10**400, 1]),
        feature("LineString", [[1], [2, 3, 4]]),
        feature("Polygon", [[1, 2]]),
        feature("Circle", [1, 2]),
        feature("Point", [1, 2]) | {"properties": [1]},
        "text",
    ],
)
def test_what_is_not_geojson_in_degrees_is_refused(bad):
    with pytest.raises(InvalidGeometry):
        from_geojson([bad])


def test_a_line_longer_than_a_block_of_the_packer_comes_back_whole():
    line = Features.lines([np.random.default_rng(1).uniform(-60, 60, (250_000, 2))], [{}])
    assert np.array_equal(unpack(pack(line)).xy, line.xy)
