"""What is done for speed must draw what the slow way would."""

import numpy as np
import pytest
import shapely
from PIL import Image

from layers_store.features import offsets
from trailtext.render.brush import brushed
from trailtext.render.canvas import Canvas
from trailtext.render.shapes import TOLERANCE_PX, simplify

ROWS, COLUMNS = 90, 120
PIXEL_CENTERS = shapely.points(*np.meshgrid(np.arange(COLUMNS) + 0.5, np.arange(ROWS) + 0.5))


def wandering(seed, count, step_px):
    random = np.random.default_rng(seed)
    return random.uniform(0, ROWS, 2) + random.normal(0, step_px, (count, 2)).cumsum(0)


@pytest.mark.parametrize("step_px", [0.2, 1, 30])
def test_a_simplified_line_keeps_its_ends_and_its_place(step_px):
    lines = [wandering(seed, 2 + 7 * seed, step_px) for seed in range(30)]
    xy, ends = simplify(np.concatenate(lines), offsets([len(line) for line in lines]))
    for line, short in zip(lines, np.split(xy, ends[1:-1]), strict=True):
        assert (short[[0, -1]] == line[[0, -1]]).all()
        assert shapely.LineString(short).distance(shapely.points(line)).max() < 2 * TOLERANCE_PX


def test_simplifying_drops_most_of_a_straight_line_but_not_a_spur_along_it():
    out = np.column_stack([np.arange(200.0), np.zeros(200)])
    xy, _ = simplify(np.vstack([out, out[-2::-1]]), np.array([0, 399]))
    assert len(xy) < 60
    assert xy[:, 0].max() == 199


@pytest.mark.parametrize("count", [4, 7, 9, 20])
def test_a_sliver_keeps_an_inside(count):
    turns = np.linspace(0, 2 * np.pi, count)
    xy, _ = simplify(np.column_stack([np.cos(turns), np.sin(turns) / 10]), np.array([0, count]))
    assert shapely.Polygon(xy).area > 0.05


@pytest.mark.parametrize("width_px", [1, 1.5, 2])
@pytest.mark.parametrize("step_px", [1, 40])
def test_the_brush_covers_what_lies_within_half_a_width_of_the_lines(width_px, step_px):
    lines = [wandering(seed, 30, step_px) for seed in range(5)]  # the long steps leave the picture
    apart = shapely.distance(shapely.MultiLineString(lines), PIXEL_CENTERS)
    wanted = (width_px / 2 + 0.5 - apart).clip(0, 1)
    covered = brushed(lines, width_px, 1, (ROWS, COLUMNS)) / 255
    assert np.abs(covered - wanted).max() < 0.4
    assert covered.sum() == pytest.approx(wanted.sum(), rel=0.07)


def test_a_brushed_line_is_blended_once_and_drawn_to_its_end():
    to_and_fro = [(10 + 100 * (index % 2), 20.5) for index in range(1001)]
    canvas = Canvas.blank(COLUMNS, ROWS)
    canvas.stroke([np.array([*to_and_fro, (10.5, 80)])], (0, 0, 1, 0.6), 2)
    assert canvas.pixels[[20, 75, 50], [60, 10, 60], :3].tolist() == [
        [102, 102, 255],
        [102, 102, 255],
        [255, 255, 255],
    ]


@pytest.mark.parametrize("center", [(40, 40), (40.3, 39.6), (40.74, 40.5)])
@pytest.mark.parametrize("radius", [0.75, 4.4, 17])
def test_a_dot_lies_within_a_quarter_pixel_of_its_place(center, radius):
    canvas = Canvas.blank(COLUMNS, ROWS)
    canvas.dots(np.array([center, (-100.0, 5000)]), radius, (0, 0, 0, 1))
    ink = 1 - canvas.pixels[..., 0] / 255
    middle = np.average(shapely.get_coordinates(PIXEL_CENTERS), 0, ink.ravel())
    assert middle == pytest.approx(center, abs=0.25)
    assert np.sqrt(ink.sum() / np.pi) == pytest.approx(radius + 0.5, abs=0.15)


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "L", "P"])
def test_a_base_of_any_mode_covers_the_canvas(mode):
    canvas = Canvas.blank(COLUMNS, ROWS)
    canvas.cover(Image.new("RGB", (COLUMNS, ROWS), (51, 51, 51)).convert(mode))
    assert (canvas.pixels[..., :3] == 51).all()
