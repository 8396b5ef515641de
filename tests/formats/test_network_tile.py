"""Never edit the sample: add one."""

import json
from base64 import b64decode
from pathlib import Path

import orjson

from trailtext.routing.network import EdgeTag, NodeTag
from trailtext.routing.tile_format import unpack

SAMPLE = json.loads(Path(__file__).with_name("network-tile-v1.json").read_text(encoding="utf-8"))


def test_a_stored_tile_opens_whole():
    tile = unpack(b64decode(SAMPLE["packed"]))
    opened = {name: getattr(tile, name) for name in SAMPLE["network"]}
    as_json = orjson.dumps(opened, default=list, option=orjson.OPT_SERIALIZE_NUMPY)
    assert json.loads(as_json) == SAMPLE["network"]


def test_stored_bits_keep_their_meanings():
    edges = (
        "ROAD MAIN_ROAD BACK_ROAD NOT_WALKED PRIVATE ROUGH FAINT INFORMAL FORD SEASONAL ROADSIDE"
    )
    for kind, names in ((EdgeTag, edges), (NodeTag, "TRAILHEAD GATE FORD")):
        assert all(kind[name] == 1 << bit for bit, name in enumerate(names.split()))
