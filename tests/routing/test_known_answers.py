"""Ways out of the Adirondack High Peaks, against answers that were worked out independently."""

import re

import pytest
import shapely

from infra.network.build import build
from infra.network.climb import no_heights
from infra.network.files import open_extract
from tests.hazards.made import GEOD, MILE_M, perimeter
from tests.routing.made import BUILT_AT
from tests.routing.walks import ways_out
from trailtext.routing.tile_format import unpack
from trailtext.routing.tiles import joined


@pytest.fixture(scope="module")
def high_peaks(shared_data):
    extract = open_extract(shared_data / "networks/adirondack_high_peaks.json.gz")
    *tiles, _ = build([extract], no_heights, BUILT_AT)
    return joined([unpack(body) for _, body in tiles])


@pytest.fixture(scope="module")
def answers(shared_data):
    """The rows of the table in the data's own notes."""
    lines = (shared_data / "SOURCES-trails.md").read_text().splitlines()
    rows = [line.split("|")[1:-1] for line in lines if re.match(r"\| [\w ]+ \(44\.", line)]
    assert len(rows) == 6
    return [[[*map(float, re.findall(r"-?\d+\.\d+", cell))] for cell in row] for row in rows]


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
        fire = perimeter("Made-up", shapely.box(*edges).__geo_interface__)
        found = ways_out(high_peaks, start[::-1], fires=[fire])
        if not first:
            assert (found.status, found.reason) == ("empty", "near_fire")
            continue
        assert is_listed(found.exits, *first), start
        assert is_listed(found.exits, *second), start
