"""Symbol layers. A label goes where it hides least, or is left out; it never touches another."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PIL.Image import Image

from layers_store.features import Floats, Kind
from layers_store.rings import contains
from trailtext.render.drawing import Drawing
from trailtext.render.room import Room
from trailtext.render.shapes import Flags, Shapes, on_picture
from trailtext.render.style import Color, Style
from trailtext.render.text import Font, Pen, Rgb, text_width, wrap
from trailtext.render.view import SIZE_PX

MAX_LABELS = 20  # of one style layer; more would be a page of text
MAX_TRIES = 60
MAX_WIDTH_PX = 330
MARKED_UNDER_PX = 18  # a smaller feature is labelled as a point
ANCHORS = 12  # places along an outline to try
LEADING = 1.05

# Which way a label lies from its anchor, in order of preference.
_SIDES = np.array([(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (1, 1), (-1, -1), (-1, 1)], float)
_SIDE_COSTS = np.array([0, 1, 2, 2, 3, 3, 4, 4]) * 0.001
_DIRECTIONS = _SIDES / np.linalg.norm(_SIDES, axis=1, keepdims=True)
_POINT_GAPS_PX = np.array([9.0, 13, 19])
_OUTLINE_GAPS_PX = np.array([6.0])


class Line(NamedTuple):
    text: str
    pen: Pen


@dataclass(frozen=True)
class Label:
    lines: list[Line]
    box: Floats

    def write(self, image: Image) -> None:
        left, top, right, _ = self.box.tolist()
        top += self.lines[0].pen.halo_px
        for text, pen in self.lines:
            height = pen.font.size_px * LEADING
            pen.write(image, (left + right) / 2, top + height * 0.45, text, align=0.5)
            top += height


class _Wish(NamedTuple):
    rank: float
    drawing: Drawing
    style: Style
    ring: int


def place_labels(drawings: Sequence[Drawing], room: Room) -> list[Label]:
    """Sort keys are compared across layers, so a fire's name can outrank a trail's miles."""
    wishes = [wish for drawing in drawings for wish in _wishes(drawing, room)]
    labels, placed, named_lines = [], Counter[tuple[int, int]](), set()
    for _, drawing, style, ring in sorted(wishes, key=lambda wish: wish.rank):
        layer = (id(drawing), id(style))
        if placed[layer] == MAX_LABELS or not (lines := _lines(drawing, style, ring)):
            continue
        if drawing.shapes.kind[ring] == Kind.LINE and tuple(lines) in named_lines:
            continue  # another piece of the same trail
        if (box := _find_room(drawing.shapes, ring, _size(lines), room)) is not None:
            room.take(box)
            labels.append(Label(lines, box))
            placed[layer] += 1
            named_lines.add(tuple(lines))
    return labels


def _wishes(drawing: Drawing, room: Room) -> Iterator[_Wish]:
    for style in drawing.styles:
        if style.type != "symbol":
            continue
        shapes, rings = drawing.shapes, drawing.rings(style)
        rings = rings[shapes.visible[shapes.feature[rings]]]
        room.protect(shapes.centers[rings[shapes.extents_px[rings] < MARKED_UNDER_PX]])
        wishes = [
            _Wish(style.value("symbol-sort-key", drawing.subjects[feature]), drawing, style, ring)
            for ring, feature in zip(rings.tolist(), shapes.feature[rings].tolist(), strict=True)
        ]
        yield from sorted(wishes, key=lambda wish: wish.rank)[:MAX_TRIES]


def _lines(drawing: Drawing, style: Style, ring: int) -> list[Line]:
    """Each section of a formatted text starts a line."""
    look = style.values(drawing.subjects[int(drawing.shapes.feature[ring])])
    halo_px = round(look["text-halo-width"]) if look["text-halo-color"][3] else 0
    lines = []
    for text, scale in look["text-field"]:
        font = Font(round(look["text-size"] * scale), look["text-font"])
        pen = Pen(font, _rgb(look["text-color"]), halo_px, _rgb(look["text-halo-color"]))
        lines += [Line(line, pen) for line in wrap(text, font, MAX_WIDTH_PX, max_lines=2)]
    return lines


def _size(lines: list[Line]) -> Floats:
    width = max(text_width(text, pen.font) for text, pen in lines)
    height = sum(pen.font.size_px * LEADING for _, pen in lines)
    halo = 2 * lines[0].pen.halo_px
    return np.array([width + halo, height + halo])


def _find_room(shapes: Shapes, ring: int, size: Floats, room: Room) -> Floats | None:
    if shapes.extents_px[ring] < MARKED_UNDER_PX:
        return _beside(shapes.centers[ring : ring + 1], np.zeros(1), _POINT_GAPS_PX, size, room)
    if shapes.kind[ring] == Kind.POLYGON and (box := _within(shapes, ring, size, room)) is not None:
        return box
    points = shapes.ring(ring)
    points = np.vstack([points, (points[1:] + points[:-1]) / 2]) if len(points) < 9 else points
    points = points[on_picture(points)]
    if not len(points):
        return None
    anchors = points[((np.arange(ANCHORS) + 0.5) / ANCHORS * len(points)).astype(int)]
    off_center = np.linalg.norm(anchors - anchors.mean(0), axis=1) / shapes.extents_px[ring]
    doubts = 0.03 * off_center + 0.1 * _shared(shapes, ring, anchors)
    return _beside(anchors, doubts, _OUTLINE_GAPS_PX, size, room)


def _shared(shapes: Shapes, ring: int, anchors: Floats) -> Flags:
    """Which anchors are so near another feature that a label there could be taken for its name."""
    others = (shapes.feature != shapes.feature[ring]) & (shapes.kind == shapes.kind[ring])
    left, top, right, bottom = shapes.boxes[others].T
    x, y = anchors.T[:, :, None]
    near = (x > left - 12) & (x < right + 12) & (y > top - 12) & (y < bottom + 12)
    return np.asarray(near.any(1))


def _beside(
    anchors: Floats, doubts: Floats, gaps_px: Floats, size: Floats, room: Room
) -> Floats | None:
    shifts = _SIDES * size / 2 + _DIRECTIONS * gaps_px[:, None, None]
    boxes = _boxes((anchors[:, None, None] + shifts).reshape(-1, 2), size)
    costs = room.ink_under(boxes).reshape(len(anchors), -1, len(_SIDES))
    return room.best(
        boxes, (costs + _SIDE_COSTS + 0.001 * gaps_px[:, None] + doubts[:, None, None]).ravel()
    )


def _within(shapes: Shapes, ring: int, size: Floats, room: Room) -> Floats | None:
    """A place wholly inside a large polygon, near the middle of what shows of it."""
    low, high = shapes.boxes[ring].clip(0, SIZE_PX).reshape(2, 2)
    if (high - low < 1.3 * size).any():
        return None
    shares = np.linspace(-1, 1, 7)
    spread = np.stack(np.meshgrid(shares, shares), 2).reshape(-1, 2)
    centers = (low + high) / 2 + spread * (high - low - 1.2 * size) / 2
    probes = (centers[:, None] + np.vstack([_SIDES, (0, 0)]) * size / 2).reshape(-1, 2)
    inside = np.zeros(len(probes), bool)
    for other in np.flatnonzero((shapes.part == shapes.part[ring]) & (shapes.extents_px > 20)):
        inside ^= contains(*shapes.ring(int(other)).T, *probes.T)
    fits = inside.reshape(len(centers), -1).all(1)
    if not fits.any():
        return None
    boxes = _boxes(centers[fits], size)
    return room.best(boxes, room.ink_under(boxes) + 0.02 * np.abs(spread[fits]).sum(1))


def _boxes(centers: Floats, size: Floats) -> Floats:
    return np.hstack([centers - size / 2, centers + size / 2])


def _rgb(color: Color) -> Rgb:
    return round(color[0] * 255), round(color[1] * 255), round(color[2] * 255)
