"""What a map says beside its layers: ages, insets, the wind, and which way to walk."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from layers_store.layer import SavedMap
from tests.maps.made import SPOT, at, extent, fire, heat, line, loaded
from tests.render.helpers import color_at, draw, need_maplibre
from trailtext.domain.place import OWN_ROUTE
from trailtext.domain.wind import Wind
from trailtext.maps import descriptors, making
from trailtext.maps.base_maps import BaseMaps, BaseMapSettings
from trailtext.maps.camera import Camera, aim
from trailtext.maps.layer_types import CLOSURES, HEATMAP, HOTSPOTS, SMOKE, TRAIL, WAY_OUT, WILDFIRES
from trailtext.maps.sheet import Cartographer
from trailtext.maps.stacking import stack_layers
from trailtext.maps.wind import wind_arrow, wind_for
from trailtext.render.canvas import Canvas
from trailtext.render.compositor import composite
from trailtext.render.inset import HIGH_PX, INSET_PX, LOW_PX, draw_inset
from trailtext.render.maplibre import draw_with_maplibre
from trailtext.render.sheet import draw_map, draw_sheet, render
from trailtext.render.view import View
from trailtext.settings import ReplaySettings
from trailtext.tools.call import Hiker
from trailtext.tools.maps import MapRequest

NOW = datetime(2022, 10, 21, 2, tzinfo=UTC)
NOBODY = Hiker()
SECTION = extent(0, -25, 0, 25)
NORTHWARD = [(0, step / 10) for step in range(-250, 251)]
PCT = loaded(TRAIL, SECTION, line(*NORTHWARD), heat(0, 25, role="mile", mile=50))
WIND = Wind(place="Camp", at=SPOT, blows_from="NE", mph=15, gust_mph=30, period="Fri night")


def sheet_of(*layers, hiker=NOBODY, zoom=None, wind=None, now=NOW):
    camera = aim(MapRequest(), layers, None, hiker.position, None)
    camera = camera._replace(view=View.at(SPOT, zoom)) if zoom else camera
    cartographer = Cartographer(BaseMaps(None, BaseMapSettings()), ReplaySettings(), hiker, now)
    return cartographer.sheet(layers, "plain", camera, wind)


def saved_map(*layers, **fields):
    layers = [one.layer for one in layers]
    return SavedMap(id="", conversation_id="", made_at=NOW, layers=layers, **fields)


def labels_of(sheet):
    labels = draw_map(Canvas.blank(1024, 1024), sheet)
    return [" / ".join(line.text for line in label.lines) for label in labels]


def with_look(sheet, descriptor):
    return [one for one in sheet.drawings if [s.source for s in one.styles] == descriptor]


def mapped(one, hours_ago, **more):
    moment = (NOW - timedelta(hours=hours_ago)).isoformat()
    return one | {"properties": one["properties"] | {"mappedAt": moment, **more}}


def test_each_fire_has_its_own_age_which_grows_when_the_map_is_drawn_again():
    fires = loaded(
        WILDFIRES,
        SPOT,
        mapped(fire(7, 0, name="Irving"), 29 * 24),
        mapped(fire(-7, 0, name="Bolt"), 5, estimatedOutline=True),
        heat(0, 7, name="Birch"),
        as_of=NOW,
    )
    sheet = sheet_of(fires)
    assert {*labels_of(sheet)} == {
        "Irving / mapped 29 days ago",
        "Bolt / estimated 5h ago",
        "Birch / no outline yet",
    }
    assert sheet.data_times == [
        "Fires checked Oct 20, 2022, 7:00 PM PDT.",
        "Fire outlines mapped 5h to 29 days ago.",
    ]
    picture = draw(*sheet.drawings)
    old, new = (sheet.view.pixel_of(at(east, 0.5)).astype(int) for east in (7.5, -7.5))
    assert color_at(picture, *old) == (27, 27, 31) != color_at(picture, *new)
    later = sheet_of(fires, now=NOW + timedelta(days=1))
    assert "Bolt / estimated 29h ago" in labels_of(later)
    assert "Ages count from Oct 21, 2022, 7:00 PM PDT." in later.data_times


def test_an_outline_with_no_date_does_not_borrow_the_lists():
    sheet = sheet_of(loaded(WILDFIRES, SPOT, fire(7, 0), as_of=NOW))
    assert labels_of(sheet) == ["Alder / outline undated"]
    assert sheet.data_times[-1] == "Fire outlines may be much older."


def test_hotspots_grow_older_on_a_map_that_is_drawn_again():
    hotspots = loaded(HOTSPOTS, SPOT, heat(7, 0, ageHours=2), queued_at=NOW)
    (drawn,) = with_look(sheet_of(hotspots, now=NOW + timedelta(hours=20)), descriptors.HOTSPOTS)
    assert drawn.features.properties == [{"ageHours": 22}]


def in_the_inset(sheet, *points):
    view = sheet.inset.drawings[0].view
    return all(LOW_PX < pixel < HIGH_PX for point in points for pixel in view.pixel_of(point))


def test_heat_beside_the_hiker_is_drawn_large_and_the_far_fire_is_in_the_inset():
    layers = loaded(WILDFIRES, SPOT, fire(-11, 5)), loaded(HOTSPOTS, SPOT, heat(0.3, 0)), PCT
    sheet = sheet_of(*layers, hiker=Hiker(position=SPOT))
    assert sheet.view.width_miles == pytest.approx(3, abs=0.1)
    assert sheet.view.shows(SPOT)
    assert sheet.view.shows(at(0.3, 0))
    assert sheet.inset.title.startswith("Wider view")
    assert in_the_inset(sheet, SPOT, at(-11, 5))


@pytest.mark.parametrize("wash", [SMOKE, HEATMAP])
def test_a_map_of_smoke_or_a_heatmap_is_not_narrowed_to_the_nearest_fire(wash):
    layers = loaded(wash, SPOT, heat(9, 9)), loaded(WILDFIRES, SPOT, fire(2, 0), fire(-11, 5))
    assert sheet_of(*layers).view.shows(at(-11, 5))


def test_a_section_stays_whole_and_heat_beside_the_hiker_gets_a_close_up():
    layers = loaded(HOTSPOTS, SECTION, heat(0.3, 9)), PCT
    sheet = sheet_of(*layers, hiker=Hiker(position=at(0, 9)))
    assert sheet.view.width_miles > 50
    assert sheet.inset.title == "Close-up, 1.2 mi across"
    assert in_the_inset(sheet, at(0, 9), at(0.3, 9))
    assert sheet_of(*layers).inset is None


def test_a_close_look_at_a_spot_keeps_its_fire_in_the_inset():
    sheet = sheet_of(loaded(WILDFIRES, SPOT, fire(20, 0)), zoom=15)
    assert in_the_inset(sheet, SPOT, at(19, 0))


@pytest.mark.parametrize("renderer", [composite, draw_with_maplibre])
def test_an_inset_lies_below_the_map_and_covers_none_of_it(renderer):
    if renderer is draw_with_maplibre:
        need_maplibre()
    sheet = sheet_of(loaded(WILDFIRES, SPOT, fire(20, 0, 3)), zoom=15)
    page, without = (
        draw_sheet(one, renderer).pixels for one in (sheet, replace(sheet, inset=None))
    )
    assert np.array_equal(page[:1088, :, :3], without[:1088, :, :3])
    inset = np.asarray(draw_inset(sheet.inset, renderer))[..., :3]
    assert np.array_equal(page[1130 : 1130 + INSET_PX, -INSET_PX:, :3], inset)
    assert (inset[..., 0].astype(int) - inset[..., 2] > 80).sum() > 1000  # the fire's red


def test_a_close_view_shows_the_ground_that_the_heat_may_be_in():
    hotspots = loaded(HOTSPOTS, SPOT, heat(0.3, 0, name="Heat", pixelMiles=1))
    sheet = sheet_of(hotspots)
    (footprint,) = with_look(sheet, descriptors.FOOTPRINTS)
    assert footprint.shapes.extents_px * sheet.view.miles_per_px == pytest.approx([1], abs=0.01)
    assert not with_look(sheet_of(hotspots, zoom=10), descriptors.FOOTPRINTS)


def test_the_ground_under_neighbouring_heat_is_one_shape():
    both = heat(0.3, 0, name="Heat", pixelMiles=1), heat(0.8, 0, pixelMiles=1)
    sheet = sheet_of(loaded(HOTSPOTS, SPOT, *both), zoom=14)
    (footprint,) = with_look(sheet, descriptors.FOOTPRINTS)
    assert footprint.shapes.extents_px * sheet.view.miles_per_px == pytest.approx([1.5], abs=0.01)


def test_imagery_names_towns_and_passes_and_the_place_asked_about_once(demo, monkeypatch):
    sheets = []
    monkeypatch.setattr(making, "render", lambda *given: sheets.append(given[0]) or render(*given))
    demo.call(
        ("retrieve_wildfire_layer", {"location": "Stevens Pass"}),
        ("generate_map", {"style": "satellite"}),
    )
    labels = labels_of(*sheets)
    assert "Skykomish" in labels
    assert [one for one in labels if "Stevens" in one] == ["Stevens Pass, WA"]


def test_a_fires_edge_shows_through_a_carpet_of_hotspots():
    carpet = [heat(x / 10, y / 10) for x in range(-20, 21) for y in range(-20, 21)]
    fires, hotspots = loaded(WILDFIRES, SECTION, fire(0, 0)), loaded(HOTSPOTS, SECTION, *carpet)
    sheet = sheet_of(fires, hotspots, zoom=11)
    x, y = sheet.view.pixel_of(at(0.5, 0.5)).astype(int)
    assert color_at(draw(*sheet.drawings), x, y) == pytest.approx((156, 18, 6), abs=40)


@pytest.mark.parametrize(
    ("restored", "queued", "stacked"),
    [
        ([WILDFIRES, TRAIL], [SMOKE, HEATMAP], "smoke heatmap wildfires trail"),
        ([SMOKE, WILDFIRES], [HEATMAP, HOTSPOTS], "smoke heatmap wildfires hotspots"),
        ([HEATMAP, WILDFIRES], [SMOKE], "smoke heatmap wildfires"),
        ([WILDFIRES], [TRAIL, SMOKE], "trail smoke wildfires"),
        ([HOTSPOTS, TRAIL], [WILDFIRES], "wildfires hotspots trail"),
        ([WILDFIRES, WAY_OUT], [CLOSURES, TRAIL], "closures wildfires trail wayout"),
        ([], [WILDFIRES, SMOKE, TRAIL], "wildfires smoke trail"),
    ],
)
def test_added_layers_go_under_what_they_would_hide_and_call_order_holds(restored, queued, stacked):
    earlier = saved_map(*(loaded(kind, SPOT) for kind in restored))
    stack = stack_layers(earlier, [loaded(kind, SPOT).layer for kind in queued], [], None)
    assert [layer.type for layer in stack.layers] == stacked.split()


@pytest.mark.parametrize(("direction", "north"), [("nobo", 1), ("sobo", -1)])
def test_the_heading_points_along_the_trail(direction, north):
    sheet = sheet_of(PCT, hiker=Hiker(position=SPOT, direction=direction), zoom=12)
    (pointer,) = with_look(sheet, descriptors.HEADING)
    assert pointer.shapes.xy[1] == pytest.approx((512, 512 - 48 * north), abs=1)
    assert f"You, {'north' if north > 0 else 'south'}bound" in labels_of(sheet)


@pytest.mark.parametrize(
    ("known", "layers"),
    [
        ({"direction": None}, [PCT]),
        ({"direction": "clockwise"}, [PCT]),
        ({"position": at(2, 0)}, [PCT]),
        ({"positioned_at": NOW - timedelta(hours=5)}, [PCT]),
        ({"is_doubted": True}, [PCT]),
        ({"trail": "CDT"}, [PCT]),
        ({}, [loaded(TRAIL, SECTION, line(*NORTHWARD))]),  # with no miles, it may run either way
        ({}, [PCT, loaded(WAY_OUT, SECTION, line((0, 0), (0, -3), role="way"))]),
    ],
)
def test_a_heading_that_is_not_known_is_not_shown(known, layers):
    hiker = Hiker(**{"position": SPOT, "direction": "nobo"} | known)
    assert not with_look(sheet_of(*layers, hiker=hiker, zoom=12), descriptors.HEADING)


@pytest.mark.parametrize("zoom", [10, 18])
@pytest.mark.parametrize(
    ("kind", "row", "look"),
    [
        (TRAIL, {"name": OWN_ROUTE}, descriptors.ROUTE_ARROWS),
        (WAY_OUT, {"role": "way"}, descriptors.WAY_ARROWS),
    ],
)
def test_arrows_point_the_way_that_a_line_is_walked(kind, row, look, zoom):
    eastward = loaded(kind, SECTION, line((-9, 0), (9, 0), **row))
    (arrows,) = with_look(sheet_of(eastward, zoom=zoom), look)
    wing, tip, other_wing = arrows.shapes.xy.reshape(-1, 3, 2).transpose(1, 0, 2)
    assert len(tip) > 1
    assert np.abs(tip - (wing + other_wing) / 2 - (11, 0)).max() < 0.5
    assert not with_look(sheet_of(PCT, zoom=zoom), descriptors.ROUTE_ARROWS)


def test_the_wind_is_dated_and_its_arrow_points_downwind():
    assert wind_arrow(WIND, metric=True) == (
        225,
        "Wind from NE",
        ("24 km/h, gusts 48", "forecast, Fri night"),
    )
    sheet = sheet_of(PCT, wind=WIND)
    assert sheet.data_times == ["Wind is the forecast for Camp, and may turn."]
    draw_map(canvas := Canvas.blank(1024, 1024), sheet)
    barb, beside_the_tail = canvas.pixels[52, 39, 0], canvas.pixels[56, 69, 0]
    assert (barb < 60, beside_the_tail) == (True, 255)


def test_a_wind_is_shown_only_near_its_spot_and_its_time():
    view, earlier = View.at(SPOT, 11), saved_map(wind=WIND, wind_at=NOW)
    other = WIND.model_copy(update={"at": at(9, 0), "blows_from": "W"})
    assert wind_for(view, [other, WIND], None, NOW) == (WIND, NOW)
    assert wind_for(view, [], earlier, NOW + timedelta(hours=1)) == (WIND, NOW)
    assert wind_for(view, [], earlier, NOW + timedelta(hours=3)) is None
    assert wind_for(View.at(at(40, 0), 11), [WIND], earlier, NOW) is None
    assert wind_for(View.at(SPOT, 7), [WIND], earlier, NOW) is None


def test_a_map_without_fires_says_so():
    assert sheet_of(PCT).warnings == ["Does not show fires."]
    assert sheet_of(loaded(WILDFIRES, SECTION), PCT).warnings == []


@pytest.mark.parametrize(("subject", "title"), [(SPOT, "Camp"), (SECTION, "Section J")])
def test_a_view_that_has_left_its_place_says_where_that_is(subject, title):
    layers = [loaded(WILDFIRES, subject, fire(6, 0), title=title), PCT]
    cartographer = Cartographer(BaseMaps(None, BaseMapSettings()), ReplaySettings(), NOBODY, NOW)

    def warnings(center, zoom, name=""):
        return cartographer.sheet(layers, "plain", Camera(View.at(center, zoom), name)).warnings

    assert warnings(at(5, 0), 15) == [f"{title} is off this map, 5 mi W of its center."]
    assert warnings(at(5, 0), 11) == warnings(SPOT, 18) == warnings(at(5, 0), 15, "Alder") == []


def test_smoke_leaves_the_title_alone():
    layers = [loaded(kind, SPOT, fire(3, 0), title="Camp") for kind in (SMOKE, WILDFIRES)]
    trail = loaded(TRAIL, SECTION, line(*NORTHWARD), title="Section J")
    assert sheet_of(*layers, trail).title == "Camp"


def test_a_closures_name_does_not_cover_the_fire_within_it():
    closure = loaded(CLOSURES, SPOT, fire(0, 0, radius=3.2, name="Alder Fire Closure"))
    sheet = sheet_of(closure, loaded(WILDFIRES, None, fire(0, 0, radius=2.2)), zoom=11.5)
    labels = draw_map(Canvas.blank(1024, 1024), sheet)
    (box,) = [one.box for one in labels if one.lines[0].text == "Alder Fire Closure"]
    nearest = np.clip(512, box[:2], box[2:])
    assert np.abs(nearest - 512).sum() * sheet.view.miles_per_px > 2
