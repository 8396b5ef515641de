from dataclasses import replace

import pytest

from tests.routing.made import built, node, way
from trailtext.domain.extent import Bounds
from trailtext.errors import Unavailable
from trailtext.routing import tiles
from trailtext.routing.tile_format import INDEX_KEY
from trailtext.routing.tiles import network_around

LONG = [way((-121.9, 47.1), (-121.1, 47.1)), node((-121.3, 47.11), natural="spring")]


def around(longitude, latitude=47.1, degrees=0.02):
    west, south = longitude - degrees, latitude - degrees
    return Bounds(west=west, south=south, east=longitude + degrees, north=latitude + degrees)


def store(bucket, elements):
    objects = built(elements)
    for key, body in objects:
        bucket.put(key, body)
    return [key for key, _ in objects]


def test_there_is_no_network_until_one_is_built_and_then_only_there(bucket):
    assert network_around(bucket, around(-121.3)) is None
    store(bucket, LONG)
    assert network_around(bucket, around(-121.3, 48)) is None
    network = network_around(bucket, around(-121.3))
    assert [one.kind for one in network.landmarks] == ["spring"]
    assert network.miles.sum() < 13
    whole = network_around(bucket, around(-121.5, degrees=1))
    assert whole.miles.sum() == pytest.approx(37.7, abs=0.1)
    assert len(whole.node_ids) == len(whole.ends) + 1


def test_an_edge_is_found_from_the_cell_that_it_only_steps_into(bucket):
    store(bucket, [way((-121.251, 47.1), (-121.249, 47.1))])
    assert len(network_around(bucket, around(-121.2493, degrees=0.0001)).ends) == 1


def test_a_warm_call_asks_only_whether_the_index_has_changed(bucket):
    store(bucket, LONG)
    first = network_around(bucket, around(-121.3))
    asked = []
    bucket.client.meta.events.register(
        "after-call.s3", lambda http_response, **_: asked.append(http_response.status_code)
    )
    assert network_around(bucket, around(-121.31)) is first
    assert asked == [304]
    store(bucket, [way((-121.3, 47.1), (-121.301, 47.1), name="New Trail")])
    assert network_around(bucket, around(-121.3)).names == ["", "New Trail"]


@pytest.mark.parametrize(("limit", "value"), [("MAX_HELD", 2), ("MAX_HELD_EDGES", 30)])
def test_the_network_longest_unused_is_let_go(bucket, monkeypatch, limit, value):
    monkeypatch.setattr(tiles, limit, value)
    store(bucket, LONG)
    first, second, *_ = (
        network_around(bucket, around(x)) for x in (-121.3, -121.6, -121.3, -121.8)
    )
    assert network_around(bucket, around(-121.3)) is first
    assert network_around(bucket, around(-121.6)) is not second


def test_damage_is_unavailable_and_never_a_smaller_network(bucket):
    key = store(bucket, LONG)[1]
    whole = bucket.get(key).body
    for damage in (
        lambda: bucket.put(key, whole[:-20]),
        lambda: bucket.put(key, whole[:60] + bytes(8) + whole[68:]),
        lambda: bucket.put(key, b"TTN\x02" + whole[4:]),
        lambda: bucket.delete(key),
        lambda: bucket.put(INDEX_KEY, b"{}"),
    ):
        damage()
        with pytest.raises(Unavailable, match="trail network"):
            network_around(bucket, around(-121.5, degrees=1))
    with pytest.raises(Unavailable, match="storage failed"):
        network_around(replace(bucket, name="no-such-bucket"), around(-121.5))
