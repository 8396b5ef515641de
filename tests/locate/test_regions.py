import tomllib

import pytest
import shapely

from trailtext.domain.extent import Point
from trailtext.geo.shapes import bounds_of, box
from trailtext.geo.states import STATE_NAMES, in_united_states, state_at
from trailtext.locate.regions import REGIONS_FILE, find_region, states_in


@pytest.mark.parametrize(
    ("latitude", "longitude", "state"),
    [
        (48.985, -120.8, "WA"),  # a mile inside each border
        (32.605, -116.467, "CA"),
        (31.35, -110.28, "AZ"),
        (48.98, -123.06, "WA"),  # Point Roberts
        (47.9, -124.75, "WA"),  # just offshore
        (24.55, -81.8, "FL"),
        (48.0, -88.8, "MI"),  # Isle Royale
        (52.9, 173.1, "AK"),  # Attu
        (63.07, -151.0, "AK"),
        (19.8, -155.5, "HI"),
        (47.68, -116.78, "ID"),
        (45.18, -113.9, "ID"),
        (44.03, -116.96, "OR"),
        (36.73, -110.25, "AZ"),  # Kayenta
        (31.78, -106.45, "TX"),
        (29.27, -103.3, "TX"),
        (44.08, -103.2, "SD"),
        (36.16, -86.78, "TN"),
        (35.71, -83.51, "TN"),
        (49.015, -120.8, None),  # a mile outside each
        (32.575, -116.467, None),
        (48.43, -123.37, None),  # Victoria
        (43.65, -79.38, None),
        (47.4, 121.4, None),
        (-90, 180, None),
    ],
)
def test_the_state_of_a_point(latitude, longitude, state):
    point = Point(latitude=latitude, longitude=longitude)
    assert state_at(point) == state
    assert in_united_states(point) == (state is not None)
    assert states_in(shapely.Point(longitude, latitude)) == ({state} if state else set())


def test_every_state_has_an_outline():
    for code, name in STATE_NAMES.items():
        inside = find_region(name).shape.representative_point()
        point = Point(latitude=inside.y, longitude=inside.x)
        assert state_at(point) == code


def test_every_listed_name_finds_its_own_outline():
    for name, entry in tomllib.loads(REGIONS_FILE.read_text())["regions"].items():
        for one in (name, *entry.get("also", ())):
            region = find_region(one)
            assert (region.name, region.shape.is_valid) == (name, True)
        assert states_in(region.shape)


@pytest.mark.parametrize(
    ("text", "inside", "outside"),
    [
        ("the Cascade Mountains", (48.9, -120.8), (38.3, -119.6)),
        ("Cascades", (40.49, -121.5), (47.8, -123.7)),
        ("Oregon Cascades", (43.7, -122.1), (47.4, -121.4)),
        ("Cascades in WA", (47.4, -121.4), (43.7, -122.1)),
        ("southern Sierra", (36.58, -118.29), (39.3, -120.3)),
        ("SoCal", (32.6, -116.5), (37.7, -119.5)),
        ("NorCal", (41.9, -124.1), (34.0, -118.2)),
        ("southwest Colorado", (37.3, -107.9), (40.6, -105.1)),
        ("Colorado Rockies", (39.1, -106.4), (43.7, -110.8)),
        ("Yosemite National Park", (37.88, -119.35), (36.58, -118.29)),
        ("Goat Rocks Wilderness", (46.49, -121.41), (46.85, -121.76)),
        ("washington state", (47.7, -117.4), (45.5, -122.7)),
    ],
)
def test_a_region_holds_what_it_should(text, inside, outside):
    shape = find_region(text).shape
    assert shapely.contains_xy(shape, *inside[::-1])
    assert not shapely.contains_xy(shape, *outside[::-1])


@pytest.mark.parametrize(
    "text", ["Washington Pass", "Cascade Locks", "South Lake Tahoe", "Zion, IL", "Colorado Trail"]
)
def test_a_name_that_only_contains_a_regions_is_not_it(text):
    assert find_region(text) is None


def test_alaska_is_not_the_width_of_the_globe():
    bounds = bounds_of(find_region("AK").shape)
    assert (round(bounds.west), round(bounds.east)) == (172, 230)
    assert shapely.contains_xy(box(bounds), [173, -150, 0], 60).tolist() == [True, True, False]
