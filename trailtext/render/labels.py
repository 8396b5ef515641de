"""Symbol layers. A label goes where it hides least, or is left out; it never touches another."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from PIL.Image import Image

from layers_store.features import Floats, GeometryKind
from layers_store.rings import contains
from trailtext.render.drawing import Drawing
from trailtext.render.expressions import Inputs
from trailtext.render.room import Room
from trailtext.render.shapes import Rings, on_picture
from trailtext.render.style import Style, rgb
from trailtext.render.text import Font, Pen, text_width, wrap
from trailtext.render.view import SIZE_PX

MAX_LABELS = 20  # of one style layer; more would be a page of text
MAX_TRIES = 60
WEIGHED_AT_ONCE = 12  # saves calls to numpy, and little is wasted once the map is full
MAX_WIDTH_PX = 330
MARKED_UNDER_PX = 18  # a smaller feature is labelled as a point
HIDDEN_UNDER_PX = 60
ANCHORS = 12  # places along an outline to try
LEADING = 1.05

# Which way a label lies from its anchor, in order of preference.
_SIDES = np.array([(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (1, 1), (-1, -1), (-1, 1)], float)
_DIRECTIONS = _SIDES / np.linalg.norm(_SIDES, axis=1, keepdims=True)
_SIDE_DOUBTS = np.array([0, 1, 2, 2, 3, 3, 4, 4]) * 0.002
_OUTLINE_GAPS = 6 * _DIRECTIONS
_POINT_GAPS_PX = np.array([1, 5, 11])[:, None, None]
_POINT_DOUBTS = np.concatenate([_SIDE_DOUBTS + doubt for doubt in (0, 0.004, 0.01)])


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
    group: int  # the same for all of one style layer's
    style: Style
    subject: Inputs
    drawing: Drawing
    ring: int


def labelled_marks(drawings: Sequence[Drawing]) -> Floats:
    """The centers of the features that are so small that a label could hide them."""
    marks = [np.empty((0, 2))]
    for drawing, style in _symbol_styles(drawings):
        shapes, rings = drawing.shapes, drawing.rings(style)
        marks.append(shapes.centers[rings[shapes.extents_px[rings] < HIDDEN_UNDER_PX]])
    return np.vstack(marks)


def place_labels(drawings: Sequence[Drawing], room: Room) -> list[Label]:
    """Sort keys are compared across layers, so a fire's name can outrank a trail's miles."""
    wishes = [wish for pair in _symbol_styles(drawings) for wish in _wishes(*pair)]
    wishes.sort(key=lambda wish: wish.rank)
    labels, placed = [], Counter[int]()
    for first in range(0, len(wishes), WEIGHED_AT_ONCE):
        batch = [w for w in wishes[first : first + WEIGHED_AT_ONCE] if placed[w.group] < MAX_LABELS]
        for group, lines, boxes, costs in _weighed(batch, room):
            if placed[group] < MAX_LABELS and (box := room.take_cheapest(boxes, costs)) is not None:
                labels.append(Label(lines, box))
                placed[group] += 1
    return labels


def _symbol_styles(drawings: Sequence[Drawing]) -> list[tuple[Drawing, Style]]:
    return [(one, style) for one in drawings for style in one.styles if style.type == "symbol"]


def _wishes(drawing: Drawing, style: Style) -> Iterator[_Wish]:
    shapes, rings = drawing.shapes, drawing.rings(style)
    rings = rings[shapes.visible[shapes.feature[rings]]]
    subjects = [drawing.subjects[feature] for feature in shapes.feature[rings].tolist()]
    ranks = [style.value("symbol-sort-key", subject) for subject in subjects]
    named_lines = set()
    for index in sorted(range(len(ranks)), key=ranks.__getitem__)[:MAX_TRIES]:
        ring, subject = int(rings[index]), subjects[index]
        if shapes.kind[ring] == GeometryKind.LINE:
            if (name := style.value("text-field", subject)) in named_lines:
                continue  # another piece of the same trail
            named_lines.add(name)
        yield _Wish(ranks[index], hash((drawing, id(style))), style, subject, drawing, ring)


def _weighed(wishes: list[_Wish], room: Room) -> Iterator[tuple[int, list[Line], Floats, Floats]]:
    """Each label's group and lines, the boxes where it could go, and what each would cost."""
    options = []
    for wish in wishes:
        if lines := _lines(wish.style.values(wish.subject)):
            half = _size(lines) / 2
            centers, doubts = _candidates(wish, 2 * half)
            boxes = np.concatenate([centers - half, centers + half], 1)
            options.append((wish.group, lines, boxes, doubts))
    costs = room.costs(np.concatenate([np.empty((0, 4)), *(option[2] for option in options)]))
    for group, lines, boxes, doubts in options:
        yield group, lines, boxes, costs[: len(boxes)] + doubts
        costs = costs[len(boxes) :]


def _lines(look: Mapping[str, Any]) -> list[Line]:
    """Each section of a formatted text starts a line."""
    halo_px = round(look["text-halo-width"]) if look["text-halo-color"][3] else 0
    lines = []
    for text, scale in look["text-field"]:
        font = Font(round(look["text-size"] * scale), look["text-font"])
        pen = Pen(font, rgb(look["text-color"]), halo_px, rgb(look["text-halo-color"]))
        lines += [Line(line, pen) for line in wrap(text, font, MAX_WIDTH_PX, max_lines=2)]
    return lines


def _size(lines: list[Line]) -> Floats:
    width = max(text_width(text, pen.font) for text, pen in lines)
    height = sum(pen.font.size_px * LEADING for _, pen in lines)
    halo = 2 * lines[0].pen.halo_px
    return np.array([width + halo, height + halo])


def _candidates(wish: _Wish, size: Floats) -> tuple[Floats, Floats]:
    """Centers for a label, and the doubt about each."""
    shapes, ring = wish.drawing.shapes, wish.ring
    if shapes.extents_px[ring] < MARKED_UNDER_PX:
        gaps = _DIRECTIONS * (_mark_radius_px(wish) + _POINT_GAPS_PX)
        return (shapes.centers[ring] + _SIDES * size / 2 + gaps).reshape(-1, 2), _POINT_DOUBTS
    anchors, doubts = _along(shapes, ring)
    centers = (anchors[:, None] + _SIDES * size / 2 + _OUTLINE_GAPS).reshape(-1, 2)
    doubts = (doubts[:, None] + _SIDE_DOUBTS).ravel()
    if shapes.kind[ring] != GeometryKind.POLYGON:
        return centers, doubts
    inner, inner_doubts = _within(shapes, ring, size)
    return np.vstack([inner, centers]), np.append(inner_doubts - _allowance(wish), doubts)


def _allowance(wish: _Wish) -> float:
    """What a label may hide for the sake of lying inside its polygon.

    It is more than the polygon's own fill costs. A fire within a pale closure costs more still.
    """
    drawing, feature = wish.drawing, wish.drawing.shapes.feature[wish.ring]
    opacities = [
        style.value("fill-opacity", wish.subject)
        for style in drawing.styles
        if style.type == "fill" and drawing.accepted(style)[feature]
    ]
    return float(0.02 + 2 * max(opacities, default=0) ** 2)


def _mark_radius_px(wish: _Wish) -> float:
    drawing, feature = wish.drawing, wish.drawing.shapes.feature[wish.ring]
    radii = [
        style.value("circle-radius", wish.subject)
        + style.value("circle-stroke-width", wish.subject)
        for style in drawing.styles
        if style.type == "circle" and drawing.accepted(style)[feature]
    ]
    return float(max([MARKED_UNDER_PX / 2 - 1, *radii]))


def _along(shapes: Rings, ring: int) -> tuple[Floats, Floats]:
    """Places on an outline. Those near its middle, and far from other features, are best."""
    points = shapes.ring(ring)
    if len(points) < 4 * ANCHORS:  # long edges may have no vertex on the picture
        points = np.linspace(points[:-1], points[1:], 4, endpoint=False, axis=1).reshape(-1, 2)
    points = points[on_picture(points)]
    if not len(points):
        return points, np.empty(0)
    anchors = points[((np.arange(ANCHORS) + 0.5) / ANCHORS * len(points)).astype(int)]
    off_center = np.hypot(*(anchors - anchors.mean(0)).T) / shapes.extents_px[ring]
    others = (shapes.feature != shapes.feature[ring]) & (shapes.kind == shapes.kind[ring])
    left, top, right, bottom = shapes.boxes[others & (shapes.extents_px >= MARKED_UNDER_PX)].T
    x, y = anchors.T[:, :, None]
    shared = ((x > left - 12) & (x < right + 12) & (y > top - 12) & (y < bottom + 12)).any(1)
    return anchors, 0.03 * off_center + 0.1 * shared


def _within(shapes: Rings, ring: int, size: Floats) -> tuple[Floats, Floats]:
    """Places wholly inside a large polygon. The middle is best."""
    low, high = shapes.boxes[ring].clip(0, SIZE_PX).reshape(2, 2)
    if (high - low < 1.3 * size).any():
        return np.empty((0, 2)), np.empty(0)
    shares = np.linspace(-1, 1, 7)
    spread = np.stack(np.meshgrid(shares, shares), 2).reshape(-1, 2)
    centers = (low + high) / 2 + spread * (high - low - 1.2 * size) / 2
    probes = (centers[:, None] + np.vstack([_SIDES, (0, 0)]) * size / 2).reshape(-1, 2)
    inside = np.zeros(len(probes), bool)
    for other in np.flatnonzero((shapes.part == shapes.part[ring]) & (shapes.extents_px > 20)):
        inside ^= contains(*shapes.ring(int(other)).T, *probes.T)
    fits = inside.reshape(len(centers), -1).all(1)
    return centers[fits], 0.02 * np.abs(spread[fits]).sum(1)
