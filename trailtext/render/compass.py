"""The scale bar, the north arrow and the wind, each in the corner where it hides least."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from layers_store.features import Floats
from trailtext.domain.units import FEET_PER_MILE, METRES_PER_MILE
from trailtext.render.canvas import Canvas
from trailtext.render.room import Room
from trailtext.render.style import Color
from trailtext.render.text import Font, Pen, text_width
from trailtext.render.view import SIZE_PX, View

MAX_BAR_PX = 250
INSET_PX = 14
_PEN = Pen(Font(25, "Semibold"), halo_px=3)
_INK: Color = (0.1, 0.1, 0.12, 1)
_PAPER: Color = (1, 1, 1, 1)
_BOTTOM_LEFT, _BOTTOM_RIGHT, _TOP_RIGHT, _TOP_LEFT = (0, 1), (1, 1), (1, 0), (0, 0)
_WIND_PEN = Pen(Font(27, "Bold"), halo_px=3)
_WIND_DETAIL_PEN = Pen(Font(22, "Semibold"), halo_px=3)
_DIAL_PX = 38  # its radius
_WIND_ARROW = np.array([(30, 0), (6, 18), (6, 6), (-28, 6), (-28, -6), (6, -6), (6, -18), (30, 0)])


class WindArrow(NamedTuple):
    toward_degrees: float  # clockwise from north
    title: str
    details: Sequence[str]


def scale_bars(view: View) -> list[tuple[str, float]]:
    """A round distance and its length in pixels, in US units and then in metric."""
    miles = MAX_BAR_PX * view.miles_per_px
    metres = miles * METRES_PER_MILE
    us = (miles, "mi") if miles >= 0.5 else (miles * FEET_PER_MILE, "ft")
    metric = (metres / 1000, "km") if metres >= 1000 else (metres, "m")
    bars = []
    for most, unit in (us, metric):
        power = 10 ** math.floor(math.log10(most))
        length = max(step * power for step in (1, 2, 5) if step * power <= most)
        bars.append((f"{length:,g} {unit}", MAX_BAR_PX * length / most))
    return bars


def draw_scale_bar(canvas: Canvas, view: View, room: Room) -> None:
    bars = scale_bars(view)
    width = max(length for _, length in bars)
    corners = [_BOTTOM_LEFT, _BOTTOM_RIGHT, _TOP_LEFT, _TOP_RIGHT]
    left, top = _take_corner(room, (width + 12, 70), corners)
    left, y = round(left) + 6.5, round(top) + 35.5
    lines = [np.array([(left, y - 13), (left, y + 13)])]
    for (text, length), side in zip(bars, (-1, 1), strict=True):
        lines.append(np.array([(left, y), (left + length, y), (left + length, y + 13 * side)]))
        _PEN.write(canvas.image, left + length - 8, y + 18 * side, text, align=1)
    canvas.stroke(lines, _PAPER, 8, cap="square", join="miter")
    canvas.stroke(lines, _INK, 3, cap="square", join="miter")


def draw_north_arrow(canvas: Canvas, room: Room) -> None:
    left, top = _take_corner(room, (44, 78), [_TOP_RIGHT, _TOP_LEFT, _BOTTOM_RIGHT, _BOTTOM_LEFT])
    needle = np.array([(0, 0), (-14, 42), (0, 32), (14, 42), (0, 0)]) + np.array(
        [left + 22, top + 31]
    )
    canvas.stroke([needle], _PAPER, 8, closed=True)
    canvas.fill([[needle]], _PAPER)
    canvas.fill([[needle[:3]]], _INK)
    canvas.stroke([needle], _INK, 2, closed=True)
    Pen(Font(26, "Bold"), halo_px=3).write(canvas.image, left + 22, top + 14, "N", align=0.5)


def draw_wind(canvas: Canvas, wind: WindArrow, room: Room) -> None:
    lines = [(wind.title, _WIND_PEN), *((text, _WIND_DETAIL_PEN) for text in wind.details)]
    indent = 2 * _DIAL_PX + 12
    width = indent + max(text_width(text, pen.font) for text, pen in lines) + 4
    height = max(sum(pen.font.size_px + 3 for _, pen in lines), 2 * _DIAL_PX + 4)
    corners = [_TOP_LEFT, _BOTTOM_RIGHT, _BOTTOM_LEFT, _TOP_RIGHT]
    left, top = _take_corner(room, (width, height), corners)
    center = np.array([[left + _DIAL_PX + 2, top + height / 2]])
    canvas.dots(center, _DIAL_PX + 2, _INK)
    canvas.dots(center, _DIAL_PX, _PAPER)
    turn = math.radians(wind.toward_degrees)
    x, y = math.sin(turn), -math.cos(turn)
    canvas.fill([[center + _WIND_ARROW @ np.array([(x, y), (-y, x)])]], _INK)
    for text, pen in lines:
        pen.write(canvas.image, left + indent, top + pen.font.size_px / 2, text)
        top += pen.font.size_px + 3


def _take_corner(room: Room, size: tuple[float, float], corners: list[tuple[int, int]]) -> Floats:
    """Its left and top. Where a corner is taken, the spot just inside it will do."""
    span = SIZE_PX - 2 * INSET_PX - np.array(size)
    starts = INSET_PX + np.array(corners) * span
    starts = np.vstack([starts, starts - (np.array(corners) - 0.5) * (0, 120)])
    boxes = np.hstack([starts, starts + size])
    # On a crowded map every corner has a mark in it, and one of them has to give.
    costs = np.minimum(room.costs(boxes), 1) + 0.003 * np.arange(len(boxes))
    box = room.take_cheapest(boxes, costs)
    assert box is not None, "at most two other corners are taken"
    return box[:2]
