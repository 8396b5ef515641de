"""Ways out of the Adirondack High Peaks, against answers that were worked out independently."""

import re

import numpy as np
import pytest
import shapely

from infra.local.scenes.network import network_objects
from infra.local.scenes.scene import Scene
from tests.hazards.made import GEOD, MILE_M, perimeter
from tests.routing.made import BUILT_AT
from tests.routing.walks import ways_out
from trailtext.routing.tile_format import INDEX_KEY, unpack
from trailtext.routing.tiles import joined


@pytest.fixture(scope="module")
def high_peaks(shared_data):
    """By the real build, which reads heights from terrain tiles made of the SRTM files."""
    scene = Scene(
        label="High Peaks",
        now=BUILT_AT,
        network=shared_data / "networks/adirondack_high_peaks.json.gz",
        terrain=sorted(shared_data.glob("terrain/N4[34]W07[45].hgt.gz")),
    )
    return joined(
        [unpack(body) for key, body in network_objects(scene).items() if key != INDEX_KEY]
    )


@pytest.fixture(scope="module")
def answers(shared_data):
    """The rows of the table in the data's own notes."""
    lines = (shared_data / "SOURCES-trails.md").read_text().splitlines()
    rows = [line.split("|")[1:-1] for line in lines if re.match(r"\| [\w ]+ \(44\.", line)]
    assert len(rows) == 6
    return [[numbers_in(cell) for cell in row] for row in rows]


def numbers_in(cell):
    return [float(one.replace(",", "")) for one in re.findall(r"-?\d+(?:[.,]\d+)?", cell)]


def fire_in(edges):
    return [perimeter("Made-up", shapely.box(*edges).__geo_interface__)]


def is_listed(found, miles, latitude, longitude):
    return any(
        abs(one.walk_miles - miles) <= 0.1
        and GEOD.inv(one.longitude, one.latitude, longitude, latitude)[2] <= 0.1 * MILE_M
        for one in found
    )


def test_with_no_fire(high_peaks, answers):
    for start, nearest, *_ in answers:
        assert is_listed(ways_out(high_peaks, start[::-1]).exits[:1], *nearest), start


def test_with_a_fire(high_peaks, answers):
    for start, _, edges, first, _, second in answers:
        found = ways_out(high_peaks, start[::-1], fires=fire_in(edges))
        if not first:
            assert (found.status, found.reason) == ("empty", "near_fire")
            continue
        assert is_listed(found.exits, *first), start
        assert is_listed(found.exits, *second), start


def test_the_climb_each_way(high_peaks, answers):
    checked = 0
    for start, _, edges, first, feet, _ in (row for row in answers if row[3]):
        found = ways_out(high_peaks, start[::-1], fires=fire_in(edges))
        (way,) = (one for one in found.exits if is_listed([one], *first))
        ends = (start[::-1], (way.longitude, way.latitude))
        top, bottom = (
            high_peaks.height_feet[np.hypot(*(high_peaks.lonlat - end).T).argmin()] for end in ends
        )
        up_and_down = [way.climb_feet, way.climb_feet + top - bottom]
        assert up_and_down == pytest.approx(feet, rel=0.15, abs=100), start
        checked += 1
    assert checked == 5
