import gzip
from codecs import BOM_UTF8
from pathlib import Path

import pytest

from infra.local.scenes.scene import BadScene, cache_folder, load_scene

EMPTY = b'{"type": "FeatureCollection", "features": []}'


def test_paths_are_relative_to_the_scene_or_absolute(write_scene, tmp_path):
    files = {"a.json": EMPTY, "b.json": EMPTY}
    scene = load_scene(write_scene(files, perimeters="a.json", airQuality=str(tmp_path / "b.json")))
    assert (scene.perimeters, scene.air_quality) == (tmp_path / "a.json", tmp_path / "b.json")


def test_the_scene_itself_may_be_zipped_and_have_a_bom(write_scene):
    path = write_scene()
    path.write_bytes(gzip.compress(BOM_UTF8 + path.read_bytes()))
    assert load_scene(path).label == "TEST"


@pytest.mark.parametrize(
    ("files", "keys", "cause"),
    [
        ({"scene.json": "{"}, {}, "not JSON"),
        ({"scene.json": "[]"}, {}, "a scene is a JSON object"),
        ({"scene.json": {"lable": "X", "now": "2026-01-01T00:00Z"}}, {}, "lable: unknown key"),
        ({"scene.json": {"label": "X"}}, {}, "now: missing"),
        ({}, {"label": " "}, "label"),
        ({}, {"now": "2026-08-14T22:00"}, "timezone"),
        ({}, {"perimeters": "gone.json"}, "gone.json: No such file"),
        ({}, {"perimeters": "."}, "Is a directory"),
        ({}, {"perimeters": 3}, "perimeters: should be a file's path"),
        ({}, {"terrain": 3}, "terrain: should be a file's path"),
        ({"a": ""}, {"perimeters": "a"}, "not JSON"),
        ({"a": "<html>"}, {"incidents": "a"}, "not JSON"),
        ({"a": b"\x1f\x8bbroken"}, {"closures": "a"}, "broken gzip"),
        ({"a": "x,y\n1,2"}, {"hotspots": "a"}, "not CSV with the columns latitude"),
        ({"a.hgt": "xx"}, {"terrain": ["a.hgt"]}, "named for its corner"),
        ({"a": EMPTY}, {"trail": {"centerline": "a"}}, "trail.markers: missing"),
        ({}, {"faults": {"perimeters": "slow"}}, "'http-500'"),
        ({}, {"faults": {"perimiters": "garbage"}}, "faults.perimiters"),
    ],
)
def test_a_bad_scene_gives_its_cause_in_one_line(write_scene, files, keys, cause):
    with pytest.raises(BadScene) as raised:
        load_scene(write_scene(files, **keys))
    assert cause in str(raised.value)
    assert "\n" not in str(raised.value)


def test_a_missing_scene_is_named(tmp_path):
    with pytest.raises(BadScene, match=r"nowhere\.json: No such file"):
        load_scene(tmp_path / "nowhere.json")


def test_the_fingerprint_follows_keys_and_content(write_scene):
    def fingerprint(markers="mile,lon,lat\n", **keys):
        trail = {"centerline": "line", "markers": "miles"}
        path = write_scene({"line": EMPTY, "miles": markers}, trail=trail, **keys)
        return load_scene(path).fingerprint()

    assert fingerprint() == fingerprint()
    assert fingerprint() != fingerprint(markers="mile,lon,lat\n1,2,3\n")
    assert fingerprint() != fingerprint(faults={"trail": "garbage"})


def test_the_cache_follows_xdg(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert cache_folder() == tmp_path / "trailtext"
    monkeypatch.setenv("XDG_CACHE_HOME", "")
    assert cache_folder() == Path.home() / ".cache" / "trailtext"


def test_the_real_scenes_load(shared_data):
    scenes = [load_scene(path) for path in (shared_data / "scenes").glob("*.json")]
    assert len(scenes) >= 4
    assert all(scene.perimeters.is_file() for scene in scenes)
