from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from layers_store.layer import SavedMap
from tests.maps.made import SPOT, at, extent, fire, heat, line, loaded
from tests.render.helpers import pixel_of
from trailtext.domain.extent import Bounds, Point
from trailtext.maps import captions
from trailtext.maps.camera import aim
from trailtext.maps.framing import Focus
from trailtext.maps.layer_types import (
    CLOSURES,
    COMPUTED,
    HOTSPOTS,
    SMOKE,
    TRAIL,
    WAY_OUT,
    WILDFIRES,
)
from trailtext.render.view import View
from trailtext.tools.maps import MapRequest

NOW = datetime(2026, 8, 14, 22, tzinfo=UTC)
SECTION, REGION = extent(0, 0, 15, 40), extent(-100, -400, 100, 100)
STRETCH = loaded(TRAIL, SECTION, line(*((step * 15 / 40, step) for step in range(41))))
WHOLE_TRAIL = loaded(TRAIL, extent(-80, -900, 150, 100), line((150, -900), (-80, 100)))


def view_of(*layers, hiker=None, **request):
    def locate(name):
        return Focus(Bounds.of(at(-3, 4)), "Located")

    return aim(MapRequest(**request), layers, None, hiker, locate).view


def shows(view, *points):
    return all(0 < pixel < 1024 for point in points for pixel in pixel_of(view, point))


def width_miles(view):
    return 1024 * view.miles_per_px


def test_a_section_is_large_with_its_near_fires_and_without_the_far_one():
    view = view_of(loaded(WILDFIRES, SECTION, fire(-10, 30), fire(20, 50), fire(0, -48)), STRETCH)
    assert shows(view, at(0, 0), at(15, 40), at(-11, 30), at(20, 51))
    assert width_miles(view) < 70


def test_the_nearest_fire_is_shown_however_far_it_is():
    assert shows(view_of(loaded(WILDFIRES, SPOT, fire(200, 0))), SPOT, at(200, 0))


def test_far_fires_do_not_push_nearer_heat_out_of_the_view():
    fires = loaded(WILDFIRES, SPOT, fire(-33, -10), fire(0, -40))
    assert shows(view_of(fires, loaded(HOTSPOTS, SPOT, heat(3, 9))), at(3, 9), at(-32, -10))


def test_a_way_out_is_large_with_the_fire_beside_it():
    way = loaded(WAY_OUT, extent(0, -4, 1, 0), line((0, 0), (1, -4)))
    view = view_of(loaded(WILDFIRES, SPOT, fire(2, 1), fire(-12, -12)), way)
    assert shows(view, SPOT, at(1, -4), at(2, 1))
    assert width_miles(view) < 10


def test_a_huge_fire_or_plume_does_not_shrink_the_spot():
    view = view_of(loaded(SMOKE, SPOT, fire(0, 0, 500)), loaded(WILDFIRES, SPOT, fire(63, 0, 60)))
    assert shows(view, SPOT, at(3, 0))
    assert width_miles(view) < 40


def test_a_region_gives_way_to_a_section_and_a_whole_trail_to_a_spot():
    assert width_miles(view_of(loaded(WILDFIRES, REGION, fire(0, -300), fire(9, 9)), STRETCH)) < 90
    assert width_miles(view_of(loaded(WILDFIRES, SPOT), WHOLE_TRAIL)) == pytest.approx(12, abs=0.1)


def test_a_region_alone_fits_what_was_found_in_it():
    view = view_of(loaded(WILDFIRES, REGION, fire(0, 0), fire(30, 40), fire(140, 0)))
    assert shows(view, at(-1, 0), at(30, 41))
    assert width_miles(view) < 60


def test_an_empty_region_and_a_whole_trail_are_shown_whole():
    assert shows(view_of(loaded(WILDFIRES, REGION)), at(-100, -400), at(100, 100))
    fires = loaded(WILDFIRES, WHOLE_TRAIL.layer.subject, fire(0, 0))
    assert shows(view_of(fires, WHOLE_TRAIL), at(150, -900), at(-80, 100))


def test_the_hiker_is_taken_in_only_if_near():
    assert shows(view_of(STRETCH, hiker=at(0, -15)), at(0, -15))
    assert view_of(STRETCH, hiker=at(0, -900)) == view_of(STRETCH)


def test_points_that_nearly_coincide_do_not_zoom_without_end():
    assert width_miles(view_of(loaded(COMPUTED, None, line((0, 0), (1e-5, 0))))) > 3


@given(st.floats(-75, 75), st.sampled_from([-180, -179.99, 0, 179.9]), st.floats(-45, 45))
def test_a_spot_and_its_fire_fit_anywhere_on_earth(latitude, longitude, east):
    spot = Point(latitude=latitude, longitude=longitude)
    view = view_of(loaded(WILDFIRES, spot, fire(east, 2, origin=spot)))
    assert shows(view, spot, at(east, 2, spot))
    assert width_miles(view) < 65


def test_zooming_in_keeps_a_spot_or_goes_to_where_fire_and_trail_meet():
    close = view_of(loaded(WILDFIRES, SPOT, fire(20, 0)), zoom=18)
    assert pixel_of(close, SPOT) == pytest.approx((512, 512), abs=1)
    layers = loaded(WILDFIRES, SECTION, fire(-3, 3), fire(20, 50)), STRETCH
    closer = view_of(*layers, zoom_by=2)
    assert closer.zoom == pytest.approx(view_of(*layers).zoom + 2)
    assert shows(closer, at(-3, 3), at(1, 3))


def zoomed_in(*layers, times, hiker=None):
    view = view_of(*layers, hiker=hiker)
    for _ in range(times):
        known = {"layers": [one.layer for one in layers], "center": view.center, "zoom": view.zoom}
        earlier = SavedMap(id="", conversation_id="", made_at=NOW, **known)
        yield (view := aim(MapRequest(zoom_by=1), layers, earlier, hiker, None).view)


@given(st.floats(-17, 17), st.floats(-17, 17), st.floats(0.1, 3), st.booleans())
def test_zooming_in_again_and_again_never_leaves_the_fire(east, north, radius, on_a_trail):
    fires = loaded(WILDFIRES, SECTION if on_a_trail else SPOT, fire(east, north, radius))
    corners = [
        at(east + radius * x, north + radius * y) for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1))
    ]
    for view in zoomed_in(fires, *([STRETCH] if on_a_trail else []), times=5):
        assert any(map(view.shows, corners))


def test_zooming_in_goes_to_the_most_pressing_hazard():
    fires, closures = (
        loaded(WILDFIRES, SECTION, fire(25, 40)),
        loaded(CLOSURES, SECTION, fire(1, 0)),
    )
    hotspots = loaded(HOTSPOTS, SECTION, heat(12, 32), heat(2, 8))
    *_, view = zoomed_in(closures, fires, hotspots, STRETCH, times=3)
    assert shows(view, at(12, 32))
    *_, view = zoomed_in(closures, fires, hotspots, STRETCH, times=3, hiker=at(3, 8))
    assert shows(view, at(3, 8), at(2, 8))


def test_zooming_in_stays_with_a_spot_far_from_any_fire_or_with_a_way_out():
    *_, view = zoomed_in(loaded(WILDFIRES, SPOT, fire(45, 0)), times=3)
    assert shows(view, SPOT)
    way = loaded(WAY_OUT, extent(0, -4, 1, 0), line((0, 0), (1, -4), role="way"))
    *_, view = zoomed_in(loaded(WILDFIRES, SPOT, fire(4, 1)), way, times=3)
    assert shows(view, SPOT, at(0.1, -0.4))


@pytest.mark.parametrize(
    ("name", "east", "north"),
    [("bolt ck", 20, 50), ("the Bolt Creek Fire", 20, 50), ("the fire", -3, 3), ("Bolt", -3, 4)],
)
def test_a_center_is_a_name_on_the_map_or_else_is_located(name, east, north):
    closure = loaded(CLOSURES, SECTION, fire(9, 9, name="Bolt Creek"))
    fires = loaded(WILDFIRES, SECTION, fire(-3, 3), fire(20, 50, name="Bolt Creek"))
    view = view_of(closure, fires, STRETCH, center=name)
    assert pixel_of(view, at(east, north)) == pytest.approx((512, 512), abs=1)


@pytest.mark.parametrize("request_", [{"center": "Hook"}, {}])
def test_the_closest_view_of_a_crescent_is_inside_it(request_):
    crescent = line((0, 0), (9, 0), (9, 2), (2, 2), (2, 7), (9, 7), (9, 9), (0, 9), (0, 0))
    ring = crescent["geometry"]["coordinates"]
    crescent = {
        "geometry": {"type": "Polygon", "coordinates": [ring]},
        "properties": {"name": "Hook"},
    }
    center = view_of(loaded(WILDFIRES, REGION, crescent), zoom=18, **request_).center
    assert (
        shapely.Polygon(ring)
        .buffer(-0.002)
        .contains(shapely.Point(center.longitude, center.latitude))
    )


def searched(layer_type, *features, hours_ago=0, **fields):
    as_of = NOW - timedelta(hours=hours_ago)
    return loaded(layer_type, SPOT, *features, as_of=as_of, radius_miles=10, **fields).layer


def test_a_view_beyond_the_search_says_where_knowledge_ends():
    layers = [searched(WILDFIRES, title="Camp"), searched(HOTSPOTS, title="Camp")]
    assert captions.warnings(layers, View.at(SPOT, 13), NOW, metric=False) == []
    for view in (View.at(SPOT, 9), View.at(at(30, 0), 13)):
        said = captions.warnings(layers, view, NOW, metric=True)
        assert said == ["Shows fires and hotspots only within 16 km of Camp."]


def test_each_layer_keeps_its_own_time_and_old_data_is_flagged():
    layers = [searched(WILDFIRES, hours_ago=50), searched(HOTSPOTS)]
    assert captions.data_times(layers, ZoneInfo("America/Los_Angeles"), False, NOW) == [
        "Fires within 10 mi checked Aug 12, 2026, 1:00 PM PDT.",
        "Hotspots within 10 mi checked Aug 14, 2026, 3:00 PM PDT.",
    ]
    said = captions.warnings(layers, View.at(SPOT, 13), NOW, metric=False)
    assert said == ["Data on fires is 2 days old."]


def test_nothing_found_nothing_known_and_nothing_in_view_read_differently():
    blind = loaded(WILDFIRES, SPOT, radius_miles=10, note="No fire data").layer
    cases = [searched(WILDFIRES), blind, searched(WILDFIRES, fire(9, 0))]
    said = [captions.what_is_not_seen([captions.Shown(layer, 0)]) for layer in cases]
    assert said == ["No fires reported.", "", "Beyond this view: 1 fire."]
    assert captions.warnings([blind], View.at(SPOT, 13), NOW, metric=False) == ["No fire data."]
