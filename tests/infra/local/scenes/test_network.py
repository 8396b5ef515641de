import gzip
import json

import numpy as np
import pytest

from infra.local.scenes import network as scene_network
from infra.local.scenes.demo import demo_scene
from infra.local.scenes.network import network_objects
from infra.local.scenes.scene import BadScene, load_scene
from tests.routing.made import way
from trailtext.domain.extent import Bounds
from trailtext.routing.network import NodeTag
from trailtext.routing.tile_format import INDEX_KEY, unpack
from trailtext.routing.tiles import network_around

ANSWER = {"elements": [way((-121.6, 47.6), (-121.6, 47.61), name="Fern Trail")]}
RISING_NORTH = np.repeat([[3048], [0]], 2, axis=1).astype(">i2").tobytes()


@pytest.fixture
def scene_of(write_scene, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return lambda files, **keys: load_scene(write_scene(files, network="ways", **keys))


def test_it_is_built_once_with_climb_though_the_terrain_has_a_fault(scene_of, monkeypatch):
    files = {"ways": gzip.compress(json.dumps(ANSWER).encode()), "N47W122.hgt": RISING_NORTH}
    scene = scene_of(files, terrain="N47W122.hgt", faults={"terrain": "http-500"})
    objects = network_objects(scene)
    [tile] = (unpack(body) for key, body in objects.items() if key != INDEX_KEY)
    assert (tile.name_of(0), tile.height_feet[0], tile.climb_feet[-1]) == ("Fern Trail", 6000, 100)
    monkeypatch.delattr(scene_network, "_built")
    assert network_objects(scene) == objects


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name,kind", "not Overpass JSON or .osm.pbf"),
        ({"features": []}, "not an Overpass answer"),
        ({"elements": [{"type": "way", "id": 1, "nodes": [1], "tags": {"a": "b"}}]}, "out geom"),
        (ANSWER | {"remark": "runtime error: Query timed out"}, "stopped before the end"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(scene_of, content, cause):
    with pytest.raises(BadScene, match=f"ways: .*{cause}"):
        network_objects(scene_of({"ways": content}))


def test_the_demo_has_one_that_is_stored_when_first_asked_for(demo):
    assert INDEX_KEY not in demo.bucket.keys("")
    network = network_around(demo.bucket, Bounds(west=-121.5, south=47.3, east=-121, north=47.8))
    assert {"Pacific Crest Trail", "Larch Creek Trail", "I-90", "US 2"} <= set(network.names)
    assert not [name for name in network.names if "Climber" in name or "Abandoned" in name]
    assert np.count_nonzero(network.node_tags & NodeTag.TRAILHEAD) == 8
    assert {"spring", "stream", "camp", "shelter"} <= {one.kind for one in network.landmarks}
    assert np.isfinite(network.climb_feet).all()
    assert (demo_scene().now.date() - network.mapped_on).days == 12
