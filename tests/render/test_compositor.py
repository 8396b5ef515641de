import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from layers_store.features import Features
from tests.render.helpers import (
    BLACK,
    BLUE,
    RED,
    VIEW,
    WHITE,
    box,
    color_at,
    draw,
    drawing,
    feature,
    inked,
    style,
)
from trailtext.domain.extent import Point
from trailtext.maps import descriptors
from trailtext.render.drawing import Drawing
from trailtext.render.style import parse_descriptor
from trailtext.render.view import View

FILL = [style("fill", {"fill-color": "red"})]
LINE = [style("line", {"line-color": "blue", "line-width": 6}, layout={"line-join": "round"})]
ALEUTIANS = View.at(Point(latitude=52, longitude=179.99), 9)


@pytest.mark.parametrize("hole", [box(200, 200, 400, 400), box(200, 200, 400, 400)[::-1]])
def test_a_hole_stays_open_and_an_island_in_it_is_filled(hole):
    rings = [box(280, 280, 320, 320), box(100, 100, 500, 500), hole]
    picture = draw(drawing(FILL, feature("Polygon", rings)))
    assert [color_at(picture, x, 300) for x in (50, 150, 250, 300)] == [WHITE, RED, WHITE, RED]


@pytest.mark.parametrize("zoom", [8, 9.37, 10, 11.5, 12])
def test_a_hole_stays_open_at_every_zoom(zoom):
    ring = feature("Polygon", [box(312, 312, 712, 712), box(480, 480, 544, 544)])
    picture = draw(drawing(FILL, ring, view=View.at(VIEW.center, zoom)))
    beside_hole = 512 + round(100 * 2 ** (zoom - 11))
    assert (color_at(picture, 512, 512), color_at(picture, beside_hole, 512)) == (WHITE, RED)


def test_overlapping_parts_do_not_cancel():
    parts = [[box(100, 100, 300, 300)], [box(200, 200, 400, 400)]]
    assert color_at(draw(drawing(FILL, feature("MultiPolygon", parts))), 250, 250) == RED


def test_layers_stack_in_order():
    fire = drawing(FILL, feature("Polygon", [box(100, 100, 500, 500)]))
    trail = drawing(LINE, feature("LineString", [(0, 300), (1000, 300)]))
    assert color_at(draw(fire, trail), 300, 300) == BLUE
    assert color_at(draw(trail, fire), 300, 300) == RED


def test_a_line_that_crosses_itself_after_a_fill_has_no_gap():
    fire = drawing(FILL, feature("Polygon", [box(10, 10, 50, 50)]))
    loop = feature("LineString", [(100, 100), (500, 500), (500, 100), (100, 500)])
    assert color_at(draw(fire, drawing(LINE, loop)), 300, 300) == BLUE


def test_edges_are_anti_aliased():
    picture = draw(drawing(LINE, feature("LineString", [(100, 100), (900, 333)])))
    assert len(np.unique(picture[..., 0])) > 50


def test_a_style_with_nothing_to_show_leaves_no_line():
    unseen = [style("fill", {"fill-opacity": 0}), style("line", {"line-width": 0})]
    shapes = [feature("Polygon", [box(9, 9, side, side)]) for side in (9.1, 500)]
    assert (draw(drawing(unseen, *shapes)) == 255).all()


def test_dashes_are_measured_in_line_widths():
    dashed = [style("line", {"line-width": 10, "line-dasharray": [3, 1]})]
    picture = draw(drawing(dashed, feature("LineString", [(100, 300), (900, 300)])))
    assert [color_at(picture, x, 300) for x in (115, 135, 155)] == [BLACK, WHITE, BLACK]


@pytest.mark.parametrize("reach_px", [30_000, 100_000, 1e6, 1e7])
def test_a_close_view_inside_a_huge_fire_is_all_fire(reach_px):
    view = View.at(VIEW.center, 18)
    fire = feature("Polygon", [box(-reach_px, -reach_px, reach_px, reach_px)], view)
    shown = drawing([*FILL, *LINE], fire, view=view)
    assert (draw(shown) == RED).all()
    assert shown.shapes.visible.all()


def test_a_view_inside_a_hole_shows_no_fire():
    shown = drawing(FILL, feature("Polygon", [box(-9e3, -9e3, 9e3, 9e3), box(-50, -50, 2e3, 2e3)]))
    assert (draw(shown) == 255).all()
    assert not shown.shapes.visible.any()


def test_shapes_cross_the_antimeridian_the_short_way():
    fire = feature("Polygon", [box(400, 400, 700, 600)], ALEUTIANS)
    trail = feature("LineString", [(300, 800), (800, 800)], ALEUTIANS)
    picture = draw(drawing(FILL, fire, view=ALEUTIANS), drawing(LINE, trail, view=ALEUTIANS))
    assert inked(picture).sum() == pytest.approx(300 * 200 + 500 * 6, rel=0.02)
    assert (color_at(picture, 650, 500), color_at(picture, 650, 800)) == (RED, BLUE)


def test_a_shape_on_the_far_side_of_the_world_does_not_streak_across():
    fire = feature("Polygon", [box(400, 400, 700, 600)], ALEUTIANS)
    europe = View.at(Point(latitude=52, longitude=0), 9)
    assert (draw(drawing([*FILL, *LINE], fire, view=europe)) == 255).all()


views = st.builds(
    View.at,
    st.builds(
        Point, latitude=st.floats(-70, 70), longitude=st.sampled_from([-180, -121.3, 0, 180])
    ),
    st.floats(9, 18),
)
pixels = st.one_of(st.floats(-200, 1200), st.floats(-9000, 9000))
paths = st.lists(st.tuples(pixels, pixels), min_size=3, max_size=9)
PROBES = np.random.default_rng(0).integers(0, 1024, (400, 2))


@settings(max_examples=60)
@given(views, paths)
def test_any_ring_in_any_view_fills_as_the_even_odd_rule_says(view, ring):
    picture = draw(drawing(FILL, feature("Polygon", [ring], view), view=view))
    x, y = PROBES.T + 0.5
    inside = np.zeros(len(x), bool)
    for (x0, y0), (x1, y1) in zip(ring, [*ring[1:], ring[0]], strict=True):
        inside ^= ((y0 > y) != (y1 > y)) & (
            ((x1 - x0) * (y - y0) > (x - x0) * (y1 - y0)) == (y1 > y0)
        )
    clear = shapely.distance(shapely.LineString([*ring, ring[0]]), shapely.points(x, y)) > 2.5
    assert (inked(picture[*PROBES.T]) == inside)[clear].all()


@settings(max_examples=40)
@given(views, st.lists(paths, min_size=1, max_size=3))
def test_any_lines_in_any_view_are_drawn_where_they_are(view, lines):
    wide = [style("line", {"line-width": 60}, layout={"line-join": "round", "line-cap": "round"})]
    picture = draw(drawing(wide, feature("MultiLineString", lines, view), view=view))
    apart = shapely.distance(shapely.MultiLineString(lines), shapely.points(PROBES + 0.5))
    assert (inked(picture[*PROBES.T]) == (apart < 30))[abs(apart - 30) > 2.5].all()


def test_a_line_too_long_for_one_path_is_drawn_to_its_end():
    zigzag = [(1000 * (index % 2), 100 + index / 50) for index in range(5000)]
    picture = draw(drawing(LINE, feature("LineString", [*zigzag, (500, 900)])))
    assert color_at(picture, 502, 897) == BLUE


def test_a_layer_with_no_features_draws_nothing():
    every = [descriptors.WILDFIRES, descriptors.TRAIL, descriptors.HOTSPOTS, descriptors.HEATMAP]
    empty = [Drawing(parse_descriptor(one), Features.points([], []), VIEW) for one in every]
    assert (draw(*empty) == 255).all()


@pytest.mark.parametrize(
    "fire", [feature("Polygon", [box(300, 300, 300.01, 300.01)]), feature("Point", (300, 300))]
)
def test_a_fire_too_small_to_see_gets_a_marker(fire):
    assert inked(draw(drawing(descriptors.WILDFIRES, fire)))[290:310, 290:310].sum() > 200


def test_hotspots_fade_with_age_and_the_newest_is_on_top():
    spots = [feature("Point", (100 + 10 * age, 100), ageHours=age) for age in (1, 13, 40)]
    stacked = [feature("Point", (100, 500), ageHours=age) for age in (1, 40)]
    picture = draw(drawing(descriptors.HOTSPOTS, *spots, *stacked))
    new, middle, old = (color_at(picture, x, 100) for x in (110, 230, 500))
    assert new[1] > middle[1] + 25 > old[1] + 50  # lightness, which every eye can tell
    assert color_at(picture, 100, 500) == new


def test_a_heatmap_follows_power_and_reaches_in_from_beyond_the_edge():
    points = [((300, 300), 5), ((700, 300), 900), ((-10, 700), 900)]
    picture = draw(
        drawing(descriptors.HEATMAP, *(feature("Point", at, frpMw=mw) for at, mw in points))
    )
    assert 255 > picture[300, 300, 1] > picture[700, 300, 1] + 80
    assert color_at(picture, 2, 700) != color_at(picture, 500, 700) == WHITE


def test_a_translucent_raster_is_blended_in_its_turn():
    veil = [style("raster", {"raster-opacity": 0.4}, source="night")]
    picture = draw(drawing(veil, night=Image.new("RGB", (1024, 1024))))
    assert color_at(picture, 5, 5) == (153, 153, 153)
