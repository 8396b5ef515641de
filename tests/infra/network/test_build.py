from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from infra.network.build import build
from infra.network.climb import no_heights
from infra.network.extracts import CannotBuild
from tests.routing.made import BUILT_AT, extract_of, network_of, node, way
from trailtext.geo.shapes import miles_along
from trailtext.routing.network import NodeTag
from trailtext.routing.tile_format import unpack
from trailtext.routing.tiles import joined


def at(east, north=0):
    """In thousandths of a degree, from the middle of a cell. One north is 111 m."""
    return round(-121.375 + east / 1000, 7), round(47.375 + north / 1000, 7)


def tagged(network, tag):
    return [tuple(one) for one in network.node_lonlat[network.node_tags & tag != 0].tolist()]


def test_ways_join_at_shared_nodes_and_never_where_they_only_cross():
    network = network_of(
        [way(at(0), at(1), at(2), at(4)), way(at(1), at(1, 1)), way(at(3, -1), at(3, 1))]
    )
    assert len(network.ends) == 4
    assert sorted(np.bincount(network.ends.ravel())) == [1, 1, 1, 1, 1, 3]


def test_a_way_is_split_at_its_tagged_nodes():
    line = way(*map(at, range(6)))
    network = network_of([line, node(at(1), barrier="gate"), node(at(3), ford="yes")])
    assert len(network.ends) == 3
    assert (tagged(network, NodeTag.GATE), tagged(network, NodeTag.FORD)) == ([at(1)], [at(3)])


def test_nothing_bridges_the_vertices_that_were_clipped_away():
    clipped = way(*map(at, range(5)))
    clipped["geometry"][2] = None
    assert len(set(network_of([clipped]).ends.ravel())) == 4


@pytest.mark.parametrize(
    ("trailhead", "expected"),
    [
        (node(at(1), highway="trailhead"), [at(1)]),
        (node(at(1, 0.25), highway="trailhead"), [at(1)]),
        (node(at(1, 0.3), highway="trailhead"), []),
        (way(at(1.6, 0.1), at(2.5, 0.1), at(2.5, 2), at(1.6, 0.1), highway="trailhead"), [at(2)]),
    ],
)
def test_a_trailhead_is_on_the_way_or_within_30_metres(trailhead, expected):
    trailhead["tags"]["name"] = "Fern Trailhead"
    motorway = way(at(1, 0.26), at(0, 1), highway="motorway")
    network = network_of([way(*map(at, range(4))), motorway, trailhead])
    assert tagged(network, NodeTag.TRAILHEAD) == expected
    assert [one[:2] for one in network.landmarks] == [("trailhead", "Fern Trailhead")]


def test_a_stream_is_a_landmark_once_wherever_it_crosses():
    creek = way(at(1, 1), at(1), at(2, -1), at(4, 1), waterway="stream", intermittent="yes")
    ditch = way(at(0.5, 1), at(0.5, -1), waterway="ditch")
    network = network_of([way(at(0), at(1)), way(at(1), at(5)), creek, ditch])
    assert network.landmarks == [("stream", "", *at(1), True), ("stream", "", *at(3), True)]


def ridge(lonlat):
    """Up 500 feet and down again between 0 and 10 north, and unknown beyond 20."""
    north = (lonlat[:, 1] - at(0)[1]) * 1000
    return np.where(north > 20, np.nan, 3000 + (500 - 100 * abs(north - 5)).clip(0))


def test_climb_counts_the_ground_between_vertices_but_not_under_a_bridge():
    network = network_of(
        [
            way(at(0), at(0, 10)),
            way(at(1), at(1, 10), bridge="yes"),
            way(at(2, 15), at(2, 25)),
            way(at(3), at(3, 2)),
        ],
        ridge,
    )
    climbs = network.climb_feet[network.vertex_offsets[1:] - 1]
    assert climbs == pytest.approx([480, 0, np.nan, 200], abs=25, nan_ok=True)
    assert network.height_feet[network.vertices(3)].tolist() == [3000, 3200]
    assert network.climb_feet[network.vertices(3)].tolist() == [0, 200]


CORNER = st.tuples(st.integers(-3, 3), st.integers(-3, 3))


@settings(max_examples=25)
@given(st.lists(st.lists(CORNER, min_size=2, max_size=5, unique=True), min_size=1, max_size=4))
def test_the_borders_of_tiles_change_nothing(lines):
    """These wander round the corner of four cells, in steps of up to six miles."""
    lines = [[at(125 + 14 * x, 125 + 14 * y) for x, y in line] for line in lines]
    ways = [way(*line, ref=str(number)) for number, line in enumerate(lines)]
    network = network_of([*ways, node(lines[0][-1], highway="trailhead")])
    miles = sum(miles_along(np.array(line))[-1] for line in lines)
    assert network.miles.sum() == pytest.approx(miles, rel=1e-4)
    assert network.miles.max() < 1.25
    assert tagged(network, NodeTag.TRAILHEAD) == [lines[0][-1]]
    firsts, lasts = network.vertex_offsets[:-1], network.vertex_offsets[1:] - 1
    assert (network.node_lonlat[network.ends.T] == network.lonlat[[firsts, lasts]]).all()
    nodes = {*map(tuple, network.node_lonlat.tolist())}
    assert {one for one in lines[0] if any(one in other for other in lines[1:])} <= nodes
    for name in network.names[1:]:  # each way is one chain
        ends = network.ends[network.edge_names == network.names.index(name)]
        assert np.count_nonzero(np.bincount(ends.ravel()) % 2) == 2


def test_where_extracts_overlap_the_newer_one_counts_once():
    shared, since_closed = way(at(0), at(1)), way(at(1), at(2))
    closed = {**since_closed, "tags": {"highway": "path", "access": "no"}}
    older = extract_of([shared, since_closed], "older", date(2025, 1, 1))
    newer = extract_of([shared, closed], "newer", date(2026, 1, 1))
    *tiles, _ = build([older, newer], no_heights, BUILT_AT)
    network = joined([unpack(tile.body) for tile in tiles])
    assert len(network.ends) == 1
    assert network.mapped_on == date(2025, 1, 1)


def test_a_file_with_no_usable_way_is_refused():
    with pytest.raises(CannotBuild, match="no trail or road"):
        network_of([way(at(0), at(1), foot="no"), node(at(0), natural="spring")])
