"""A line or bar chart that can be read on a phone."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from PIL import Image, ImageDraw

from trailtext.errors import Invalid
from trailtext.render.jpeg import encode_jpeg
from trailtext.render.text import INK, Font, Pen, Rgb, text_width, wrap

WIDTH, HEIGHT, MARGIN = 1024, 768, 32
OVERSAMPLING = 2  # Pillow's lines have no smoothing of their own
MAX_POINTS, MAX_BARS, MAX_BANDS_NAMED = 5000, 24, 6
MAX_MAGNITUDE = 1e15
MUTED, ALERT, GRID = (85, 85, 85), (176, 0, 32), "#dddddd"
BAND = (176, 0, 32, 36)  # thin, so that an overlap shows
MIDDLE, END = 0.5, 1  # of a text, to be at its position
COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")  # apart with any colour blindness

Scale = Callable[[float], float]


class Band(NamedTuple):
    """A span of a line chart's x that is marked as a warning."""

    start: float
    end: float
    name: str


@dataclass(frozen=True)
class Chart:
    kind: Literal["line", "bar"]
    x: Sequence[float] | Sequence[str]
    series: Mapping[str, Sequence[float | None]]  # None is unknown, which is not zero
    title: str = ""
    x_label: str = ""
    y_label: str = ""
    label: str = ""  # of a replay
    bands: Sequence[Band] = ()
    credit: str = ""

    @property
    def values(self) -> list[float]:
        return [value for values in self.series.values() for value in values if value is not None]

    @property
    def names(self) -> list[str]:
        return [x if isinstance(x, str) else _figure(x) for x in self.x]


class _Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


def draw_chart(chart: Chart) -> bytes:
    """A JPEG. Bars lie on their sides, which leaves room for names."""
    _check(chart)
    page = _Page()
    stamp_width = page.width(chart.label, 30) + MARGIN if chart.label else 0
    page.text(MARGIN, 48, chart.title, 38, room=WIDTH - 2 * MARGIN - stamp_width)
    page.text(WIDTH - MARGIN, 48, chart.label, 30, END, ALERT)
    page.text(WIDTH - MARGIN, 136, chart.credit, 20, END, MUTED)
    _draw_legend(page, chart)
    (_draw_lines if chart.kind == "line" else _draw_bars)(page, chart)
    return page.jpeg()


def ticks(low: float, high: float) -> list[float]:
    """Three to seven round numbers, from at or below `low` to at or above `high`."""
    if high - low <= max(abs(low), abs(high), 1) * 1e-9:
        high = low + max(abs(low), 1)
    rough = (high - low) / 5
    power = 10.0 ** math.floor(math.log10(rough))
    step = next((power * factor for factor in (1, 2, 5) if power * factor >= rough), power * 10)
    return [step * n for n in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _check(chart: Chart) -> None:
    if not 1 <= len(chart.series) <= len(COLORS):
        raise Invalid(f"A chart holds 1 to {len(COLORS)} series.")
    if any(len(values) != len(chart.x) for values in chart.series.values()):
        raise Invalid("x and y must be the same length.")
    if not chart.values:
        raise Invalid("There are no values to chart.")
    numbers = [*chart.values, *(x for x in chart.x if not isinstance(x, str))]
    if not all(abs(number) < MAX_MAGNITUDE for number in numbers):
        raise Invalid("A value is too large to chart.")
    limit, what = (MAX_BARS, "bars") if chart.kind == "bar" else (MAX_POINTS, "points")
    if len(chart.x) * len(chart.series) > limit:
        raise Invalid(f"A chart holds {limit:,} {what}. Keep the ones that matter.")


def _draw_legend(page: "_Page", chart: Chart) -> None:
    left: float = MARGIN
    for name, color in zip(filter(None, chart.series), COLORS, strict=False):
        page.rectangle(_Box(left, 88, left + 22, 110), color)
        page.text(left + 30, 99, name, 26, room=190)
        left += min(page.width(name, 26), 190) + 50


def _draw_lines(page: "_Page", chart: Chart) -> None:
    y_ticks = ticks(min(chart.values), max(chart.values))
    left = MARGIN + 12 + max(page.width(_figure(tick), 26) for tick in y_ticks)
    box = _Box(left, 170, WIDTH - 2 * MARGIN, HEIGHT - 100)
    xs = [x if isinstance(x, int | float) else at for at, x in enumerate(chart.x)]
    if isinstance(chart.x[0], str):
        marks = dict(list(zip(xs, chart.names, strict=True))[:: math.ceil(len(xs) / 6)])
        to_x = _scale(-0.3, xs[-1] + 0.3, box.left, box.right)
    else:
        marks = {tick: _figure(tick) for tick in ticks(min(xs), max(xs))}
        to_x = _scale(min(marks), max(marks), box.left, box.right)
    to_y = _scale(y_ticks[0], y_ticks[-1], box.bottom, box.top)
    _draw_bands(page, chart.bands, to_x, box)
    for tick in y_ticks:
        page.line([(box.left, to_y(tick)), (box.right, to_y(tick))], GRID, 1.5)
        page.text(box.left - 12, to_y(tick), _figure(tick), 26, END, MUTED)
    for x, name in marks.items():
        page.text(to_x(x), box.bottom + 28, name, 26, MIDDLE, MUTED, room=140)
    page.text(MARGIN, 136, chart.y_label, 26, color=MUTED)
    page.text((box.left + box.right) / 2, HEIGHT - 32, chart.x_label, 26, MIDDLE, MUTED)
    for values, color in zip(chart.series.values(), COLORS, strict=False):
        in_order = sorted(zip(xs, values, strict=True), key=lambda pair: pair[0])
        for _, run in groupby(in_order, lambda pair: pair[1] is None):  # a gap stays a gap
            points = [(to_x(x), to_y(y)) for x, y in run if y is not None]
            page.line(points, color, 4)
            for point in points if len(xs) <= 60 or len(points) == 1 else ():
                page.dot(point, color)


def _draw_bands(page: "_Page", bands: Sequence[Band], to_x: Scale, box: _Box) -> None:
    """Each name has a row of its own, and a rule as long as its band."""
    for row, band in enumerate(bands):
        left, right, y = to_x(band.start) - 2, to_x(band.end) + 2, box.top + 34 * (row + 1)
        page.rectangle(_Box(left, box.top, right, box.bottom), BAND)
        if row < MAX_BANDS_NAMED:
            page.rectangle(_Box(left, y, right, y + 3), ALERT)
            fits = left + page.width(band.name, 24) < WIDTH - MARGIN
            page.text(left if fits else right, y - 15, band.name, 24, 0 if fits else END, ALERT)


def _draw_bars(page: "_Page", chart: Chart) -> None:
    """They start at zero and carry their own figures, so they need no axis."""
    names_width = min(max(page.width(name, 24) for name in chart.names), 300)
    figures = ["unknown", *map(_figure, chart.values)]
    right = WIDTH - MARGIN - 8 - max(page.width(figure, 24) for figure in figures)
    low, high = min(0, *chart.values), max(0, *chart.values)
    to_x = _scale(low, high if high > low else 1, MARGIN + names_width + 12, right)
    top, bottom = 160, HEIGHT - MARGIN
    pitch = min((bottom - top) / len(chart.x), 70 * len(chart.series))
    thickness = pitch * 0.8 / len(chart.series)
    page.text(MARGIN + names_width, 136, chart.x_label, 24, END, MUTED, room=names_width + 16)
    page.text(to_x(low), 136, chart.y_label, 24, color=MUTED, room=right - to_x(low))
    for row, name in enumerate(chart.names):
        page.text(MARGIN + names_width, top + pitch * (row + 0.4), name, 24, END, room=300)
        for place, (values, color) in enumerate(zip(chart.series.values(), COLORS, strict=False)):
            value, upper = values[row], top + pitch * row + thickness * place
            start, end = sorted((to_x(0), to_x(value or 0)))
            if value is not None:
                page.rectangle(_Box(start, upper, end, upper + thickness - 1), color)
            figure = "unknown" if value is None else _figure(value)
            page.text(end + 8, upper + thickness / 2, figure, 24)


def _scale(low: float, high: float, start: float, end: float) -> Scale:
    return lambda value: start + (value - low) / (high - low) * (end - start)


def _figure(number: float) -> str:
    """With no comma under 10,000, where years and trail miles are."""
    return f"{number:,.0f}" if abs(number) >= 10_000 else f"{number + 0:.6g}"


def _font(size: int) -> Font:
    return Font(size * OVERSAMPLING, "Semibold")


class _Page:
    """Takes the finished picture's pixels."""

    def __init__(self) -> None:
        self._image = Image.new("RGB", (WIDTH * OVERSAMPLING, HEIGHT * OVERSAMPLING), "white")
        self._draw = ImageDraw.Draw(self._image, "RGBA")

    def width(self, text: str, size: int) -> float:
        return text_width(text[:100], _font(size)) / OVERSAMPLING

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: int,
        align: float = 0,
        color: Rgb = INK,
        room: float = WIDTH - 2 * MARGIN,
    ) -> None:
        pen = Pen(_font(size), color)
        for line in wrap(text[:100], pen.font, round(room * OVERSAMPLING), max_lines=1):
            pen.write(self._image, x * OVERSAMPLING, y * OVERSAMPLING, line, align)

    def line(self, points: Sequence[tuple[float, float]], color: str, width: float) -> None:
        if len(points) > 1:
            scaled = [(x * OVERSAMPLING, y * OVERSAMPLING) for x, y in points]
            self._draw.line(scaled, color, round(width * OVERSAMPLING), "curve")

    def dot(self, point: tuple[float, float], color: str) -> None:
        self._draw.circle([axis * OVERSAMPLING for axis in point], 6 * OVERSAMPLING, color)

    def rectangle(self, box: _Box, color: str | tuple[int, ...]) -> None:
        self._draw.rectangle([edge * OVERSAMPLING for edge in box], color)

    def jpeg(self) -> bytes:
        return encode_jpeg(self._image.reduce(OVERSAMPLING))
