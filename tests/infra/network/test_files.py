import os
from datetime import date
from importlib.util import find_spec

import numpy as np
import pytest

from infra.network.build import build
from infra.network.climb import no_heights
from infra.network.extracts import CannotBuild
from infra.network.files import open_extract
from tests.extras import need_extra
from tests.infra.network.made import write_pbf
from tests.routing.made import BUILT_AT, built, node, way

LINE = [(-121.4 + step / 1000, 47.4) for step in range(5)]
ELEMENTS = [
    node(LINE[1], barrier="gate"),
    node((-121.4, 47.4001), highway="trailhead", name="Añil"),
    way(*LINE, name="Fern Trail"),
    way((-121.3975, 47.39), (-121.3975, 47.41), waterway="stream"),
]


def test_a_pbf_makes_the_same_tiles_as_json(tmp_path):
    extract = open_extract(write_pbf(tmp_path / "a.osm.pbf", ELEMENTS))
    tile, _ = build([extract], no_heights, BUILT_AT)
    assert tile.body == built(ELEMENTS)[0].body


def test_a_node_that_the_file_lacks_has_no_position(tmp_path):
    path = write_pbf(tmp_path / "a.osm.pbf", ELEMENTS[2:3], without=[node(LINE[2])["id"]])
    [element] = open_extract(path).elements()
    assert element.lonlat[2] is None
    assert np.allclose(element.lonlat[3:], LINE[3:], rtol=0, atol=1e-7)


@pytest.mark.parametrize(
    ("stamp", "edited", "mapped_on"),
    [
        ("2026-08-01T20:21:44Z", "2020-01-02T00:00:00Z", date(2026, 8, 1)),
        ("", "2020-01-02T00:00:00Z", date(2020, 1, 2)),
        ("", None, date(2001, 9, 9)),
    ],
)
def test_the_date_is_the_headers_or_the_last_edits_or_the_files(tmp_path, stamp, edited, mapped_on):
    path = write_pbf(tmp_path / "a.osm.pbf", ELEMENTS, stamp, edited)
    os.utime(path, (1e9, 1e9))
    assert open_extract(path).mapped_on == mapped_on


@pytest.mark.parametrize("damage", [lambda body: body[:-9], lambda _: b"<html>", lambda _: b""])
def test_a_damaged_pbf_is_named(tmp_path, damage):
    path = write_pbf(tmp_path / "a.osm.pbf", ELEMENTS)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(CannotBuild, match=r"a\.osm\.pbf: not a whole"):
        list(open_extract(path).elements())


def test_xml_with_a_position_that_is_no_number_is_named(tmp_path):
    need_extra(find_spec("osmium"), "osmium", "run")
    (tmp_path / "a.osm").write_text('<osm version="0.6"><node id="1" lat="x" lon="2"/></osm>')
    with pytest.raises(CannotBuild, match=r"a\.osm: not a whole"):
        list(open_extract(tmp_path / "a.osm").elements())
