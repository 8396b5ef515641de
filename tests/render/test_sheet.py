from io import BytesIO
from itertools import combinations

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from pyproj import Geod

from tests.render.helpers import VIEW, box, drawing, feature, point_at
from trailtext.domain.extent import Point
from trailtext.maps import descriptors
from trailtext.render.canvas import Canvas
from trailtext.render.compass import scale_bars
from trailtext.render.jpeg import MAX_BYTES
from trailtext.render.legend import legend_rows
from trailtext.render.mosaic import plain_base
from trailtext.render.sheet import MARGIN_PX, Sheet, draw_map, draw_sheet, render
from trailtext.render.text import Font, printable, text_width, wrap
from trailtext.render.view import View


def fire(x, y, side, name="Alder", **properties):
    return feature("Polygon", [box(x, y, x + side, y + side)], name=name, **properties)


def sheet_of(*fires, **words):
    return Sheet(VIEW, plain_base(), [drawing(descriptors.WILDFIRES, *fires)], **words)


def labels_of(sheet):
    return draw_map(Canvas.blank(1024, 1024), sheet)


places = st.integers(-100, 1100)
fires = st.tuples(places, places, st.sampled_from([0, 5, 30, 200, 900]), st.text(max_size=60))


@settings(max_examples=30)
@given(st.lists(fires, max_size=25))
def test_labels_never_collide_leave_the_map_or_cover_a_small_fire(rows):
    boxes = [
        shapely.box(*label.box) for label in labels_of(sheet_of(*(fire(*row) for row in rows)))
    ]
    small = [shapely.Point(x + side / 2, y + side / 2) for x, y, side, _ in rows if side < 50]
    assert all(shapely.box(0, 0, 1024, 1024).contains(one) for one in boxes)
    assert all((one & other).area == 0 for one, other in combinations(boxes, 2))
    assert not any(one.contains(center) for one in boxes for center in small)


def test_a_label_is_written_inside_its_box():
    (label,) = labels_of(sheet_of(fire(500, 500, 5, "Cañon Quigley", acres=14820.6)))
    assert [line.text for line in label.lines] == ["Cañon Quigley", "14,821 acres"]
    label.write(image := Image.new("RGB", (1024, 1024)))
    assert np.abs(image.getbbox() - label.box).max() <= 5


@pytest.mark.parametrize(("x", "y"), [(1, 300), (1022, 300), (300, 1), (300, 1022)])
def test_a_fire_at_the_edge_is_still_named(x, y):
    (label,) = labels_of(sheet_of(fire(x, y, 0)))
    assert shapely.box(*label.box).distance(shapely.Point(x, y)) < 25


def test_a_fire_that_fills_the_view_is_named_inside_it():
    (label,) = labels_of(sheet_of(fire(-5000, -5000, 9000)))
    assert shapely.box(*label.box).contains(shapely.Point(512, 512))


def test_a_label_clears_its_own_mark():
    you = drawing(descriptors.POSITIONS, feature("Point", (500, 500), name="You"))
    (label,) = labels_of(Sheet(VIEW, plain_base(), [you]))
    assert 17 < shapely.box(*label.box).distance(shapely.Point(500, 500)) < 25


def test_a_label_keeps_off_the_trail():
    trail = drawing(descriptors.TRAIL, feature("LineString", [(540, 0), (540, 1024)]))
    sheet = Sheet(VIEW, plain_base(), [drawing(descriptors.WILDFIRES, fire(500, 500, 0)), trail])
    (label,) = labels_of(sheet)
    assert label.box[2] < 540


def test_when_there_are_too_many_names_the_nearest_are_kept():
    grid = [
        fire(80 + n % 7 * 140, 130 + n // 7 * 190, 0, str(n), distanceMiles=n) for n in range(35)
    ]
    named = {int(label.lines[0].text) for label in labels_of(sheet_of(*grid[::-1]))}
    assert named == set(range(20))


def test_the_legend_lists_only_what_shows():
    shown = drawing(descriptors.WILDFIRES, fire(100, 100, 99), fire(-60, 9, 0, kind="prescribed"))
    assert [[key.label for key in row] for row in legend_rows([shown, shown], 1000)] == [["Fire"]]


def test_long_words_around_the_map_wrap_and_keep_to_the_margins():
    short = draw_sheet(sheet_of(credits=["NIFC"]))
    long = draw_sheet(
        sheet_of(credits=["Agency"] * 90 + ["x" * 300], title="Long " * 99, stamp="D")
    )
    assert len(long.pixels) > len(short.pixels) + 100
    assert (long.pixels[1100:, -MARGIN_PX + 2 :] == 255).all()


@given(st.text(), st.integers(60, 400))
def test_wrapped_lines_fit_and_lose_nothing(text, width_px):
    lines = wrap(text, Font(24), width_px)
    assert all(text_width(line, Font(24)) <= width_px for line in lines)
    assert "".join("".join(lines).split()) == "".join(printable(text).split())


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("Can\u0303on", "Cañon"),
        ("Puʻu Kīlauea Tsé Łigai", "Puʻu Kīlauea Tsé Łigai"),
        ("a\0\n火", "a ?"),
    ],
)
def test_accents_are_printed_and_what_the_font_lacks_is_marked(text, printed):
    assert printable(text) == printed


@given(st.floats(-70, 70), st.floats(7, 18))
def test_the_scale_bar_is_true(latitude, zoom):
    view = View.at(Point(latitude=latitude, longitude=10), zoom)
    for text, length_px in scale_bars(view):
        west, east = (point_at(view, 512 + side * length_px / 2, 512) for side in (-1, 1))
        metres = Geod(ellps="WGS84").inv(
            west.longitude, west.latitude, east.longitude, east.latitude
        )[2]
        number, unit = text.replace(",", "").split()
        unit_metres = {"mi": 1609.344, "ft": 0.3048, "km": 1000, "m": 1}[unit]
        assert float(number) * unit_metres == pytest.approx(metres, rel=0.005)


def test_the_noisiest_base_still_fits_a_picture_message():
    noise = np.random.default_rng(0).integers(0, 2, (1024, 1024, 3), np.uint8) * 255
    jpeg = render(Sheet(VIEW, Image.fromarray(noise), []))
    assert len(jpeg) <= MAX_BYTES == 600_000
    assert Image.open(BytesIO(jpeg)).width == 1024
