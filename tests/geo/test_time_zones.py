import subprocess
import sys
from datetime import datetime, timedelta
from importlib.resources import files

import pytest
import tzfpy

from trailtext.domain.extent import Point
from trailtext.geo.time_zones import time_zone_at

SUMMER = datetime(2022, 8, 1, 12)  # noqa: DTZ001 - a time on the wall
PLACES = {
    "Manning Park": (49.064, -120.78, -7),
    "Waterton": (49.05, -113.91, -6),
    "the Selway, by the Montana line": (46.1, -114.55, -7),
    "the Bitterroot, across that line": (46.25, -114.16, -6),
    "Denali": (63.07, -151.0, -8),
    "off Kodiak": (57.5, -155.0, -8),
    "the Chilkoot Trail in Alaska": (59.6, -135.33, -8),
    "the Chilkoot Trail at Bennett": (59.84, -135.0, -7),
    "Attu": (52.9, 173.1, -9),
    "the Grand Canyon": (36.06, -112.14, -7),
    "Kayenta": (36.73, -110.25, -6),
    "the open sea": (30, -140, -9),
}


@pytest.mark.parametrize(("latitude", "longitude", "hours"), PLACES.values(), ids=PLACES)
def test_summer_time(latitude, longitude, hours):
    zone = time_zone_at(Point(latitude=latitude, longitude=longitude))
    assert zone.utcoffset(SUMMER) == timedelta(hours=hours)


@pytest.mark.parametrize("latitude", [-90, 0, 90])
@pytest.mark.parametrize("longitude", [-180, 0, 180])
def test_the_edges_of_the_map_have_a_zone(latitude, longitude):
    assert time_zone_at(Point(latitude=latitude, longitude=longitude)).key


def test_tzdata_has_every_zone_that_can_be_found():
    assert set(tzfpy.timezonenames()) <= set(files("tzdata").joinpath("zones").read_text().split())


def test_a_zone_is_found_without_numpy():
    code = (
        "import sys; sys.modules['numpy'] = None; from trailtext.geo.time_zones import *;"
        "print(time_zone_at(Point(latitude=49.05, longitude=-113.91)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "America/Edmonton\n"
