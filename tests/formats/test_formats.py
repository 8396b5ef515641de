"""What a release stored opens whole in every later one. Never edit a sample: add one."""

import json
from base64 import b64decode
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages

import pytest

import layers_store
import trailtext
from layers_store.geojson import to_geojson
from layers_store.packing import unpack
from trailtext.storage import Record

SAMPLES = json.loads(Path(__file__).with_name("v1.json").read_text(encoding="utf-8"))


def record_types():
    for package in (layers_store, trailtext):
        for module in walk_packages(package.__path__, f"{package.__name__}."):
            source = Path(module.module_finder.find_spec(module.name).origin).read_text("utf-8")
            if "(Record)" in source:
                import_module(module.name)
    own = [kind for kind in Record.__subclasses__() if not kind.__module__.startswith("tests")]
    return {kind.__name__: kind for kind in own}


def holds(opened, stored):
    """A later release may add fields, but loses none."""
    if isinstance(stored, dict):
        return all(key in opened and holds(opened[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(opened) == len(stored) and all(map(holds, opened, stored))
    return opened == stored


def test_every_record_has_a_sample():
    assert record_types().keys() == SAMPLES["records"].keys()


@pytest.mark.parametrize("name", SAMPLES["records"])
def test_a_stored_record_opens_whole(name):
    stored = SAMPLES["records"][name]
    opened = record_types()[name].model_validate_json(json.dumps(stored))
    assert holds(json.loads(opened.model_dump_json()), stored)


def test_each_later_kind_of_watch_opens_whole():
    for stored in json.loads(Path(__file__).with_name("watches-v1.json").read_text("utf-8")):
        opened = record_types()["Watch"].model_validate_json(json.dumps(stored))
        assert holds(json.loads(opened.model_dump_json()), stored)


def test_packed_geometry_opens_whole():
    sample = SAMPLES["geometry"]
    assert to_geojson(unpack(b64decode(sample["packed"]))) == sample["geojson"]


def test_a_route_opens_with_what_its_file_lost():
    omissions = {"is_cut_short": True, "unread_lines": 1, "stray_points": 2}
    stored = SAMPLES["records"]["SavedRoute"] | {"omissions": omissions, "line_id": "0a1b"}
    opened = record_types()["SavedRoute"].model_validate_json(json.dumps(stored))
    assert holds(json.loads(opened.model_dump_json()), stored)
