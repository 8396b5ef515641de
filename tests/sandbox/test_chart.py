from io import BytesIO

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageColor

from trailtext.errors import Invalid
from trailtext.render.chart import COLORS, Chart, draw_chart, ticks

numbers = st.floats(-1e14, 1e14)


def inked(chart):
    """Where the first series was drawn, below the legend."""
    pixels = np.asarray(Image.open(BytesIO(draw_chart(chart))), int)[150:]
    return np.abs(pixels - ImageColor.getrgb(COLORS[0])).max(2) < 40


def test_bars_are_as_long_as_their_values_and_unknown_has_none():
    widths = inked(Chart("bar", ["a", "b", "c"], {"": [300, None, 100]})).sum(1)
    bars = np.split(widths, np.flatnonzero(np.diff(widths > 50)) + 1)[1::2]
    long, short = map(np.median, bars)
    assert long / short == pytest.approx(3, rel=0.02)


def test_a_line_breaks_where_a_value_is_unknown():
    columns = inked(Chart("line", [0, 1, 2, 3, 4], {"": [1, 2, None, 2, 1]})).any(0)
    assert np.count_nonzero(np.diff(columns)) == 4


@given(numbers, numbers)
def test_ticks_cover_the_range(one, other):
    low, high = sorted((one, other))
    marks = ticks(low, high)
    slack = (marks[1] - marks[0]) * 1e-6
    assert 2 <= len(marks) <= 7
    assert marks[0] - slack <= low <= high <= marks[-1] + slack


@settings(max_examples=12)
@given(
    st.sampled_from(["line", "bar"]),
    st.lists(st.tuples(st.text(), numbers), min_size=1, max_size=5),
    st.text(),
)
def test_any_words_and_numbers_can_be_drawn(kind, pairs, title):
    names, values = zip(*pairs, strict=True)
    assert draw_chart(Chart(kind, names, {title: values}, title)).startswith(b"\xff\xd8")


@pytest.mark.parametrize("values", [[None], [1e300], list(range(25))])
def test_what_cannot_be_read_is_refused(values):
    with pytest.raises(Invalid):
        draw_chart(Chart("bar", range(len(values)), {"": values}))
