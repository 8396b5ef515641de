"""The fast path from stored geometry to pixels: thin, cull and clip, all rings at once."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from layers_store.features import WORLD_UNITS, Features, Floats, GeometryKind, Indices, children
from trailtext.render.view import SIZE_PX, View

REACH_PX = 128  # the widest mark, a heatmap's, shows this far from its point
CLIP_MARGIN_PX = 40  # more than half the widest line, so that cut edges are never seen
TOLERANCE_PX = 0.35  # how far from the line between its neighbours a vertex can be, and not show
_SIMPLIFYING_PASSES = 3
_FEWEST_TO_SIMPLIFY = 7  # so that a ring keeps an inside
_VERTICES_AT_ONCE = 100_000  # which stay in the processor's cache

Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Rings:
    """The rings in or near a view. All but `xy`, `offsets` and `sizes_px` have an entry a ring."""

    xy: Floats  # pixels
    offsets: Indices
    part: Indices
    feature: Indices
    kind: NDArray[np.uint8]
    is_hole: Flags
    boxes: Floats  # before clipping: left, top, right, bottom
    sizes_px: Floats  # of each feature's largest ring, in view or not

    def ring(self, index: int) -> Floats:
        return self.xy[self.offsets[index] : self.offsets[index + 1]]

    def outlines(self, rings: Indices) -> list[Floats]:
        """Those rings for the rasteriser, whose time goes by the vertex."""
        xy, offsets = self._simplified
        spans = zip(offsets[rings].tolist(), offsets[rings + 1].tolist(), strict=True)
        return [xy[start:end] for start, end in spans]

    @cached_property
    def _simplified(self) -> tuple[Floats, Indices]:
        return simplify(self.xy, self.offsets)

    @cached_property
    def extents_px(self) -> Floats:
        return np.maximum(self.boxes[:, 2] - self.boxes[:, 0], self.boxes[:, 3] - self.boxes[:, 1])

    @cached_property
    def centers(self) -> Floats:
        return (self.boxes[:, :2] + self.boxes[:, 2:]) / 2

    @cached_property
    def marked_rings(self) -> Indices:
        """Where circles go: every point, and the largest ring of any other feature."""
        by_size = np.lexsort((-self.extents_px, self.feature))
        marked = self.kind == GeometryKind.POINT
        marked[by_size[np.diff(self.feature[by_size], prepend=-1) != 0]] = True
        return np.flatnonzero(marked)

    @cached_property
    def visible(self) -> Flags:
        """Which features show in the picture itself."""
        shows = np.zeros(len(self.sizes_px), bool)
        whole = on_picture(self.boxes[:, :2]) & on_picture(self.boxes[:, 2:])
        shows[self.feature[whole]] = True
        covered_px = np.zeros(len(shows))
        for index in np.flatnonzero(~shows[self.feature]).tolist():
            ring = self.ring(index)
            if on_picture(ring).any() or on_picture((ring[1:] + ring[:-1]) / 2).any():
                shows[self.feature[index]] = True
            elif self.kind[index] == GeometryKind.POLYGON:  # it may surround the view
                x, y = ring.clip(0, SIZE_PX).T
                area = abs(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2
                covered_px[self.feature[index]] += -area if self.is_hole[index] else area
        return shows | (covered_px > 1)


def on_picture(xy: Floats) -> Flags:
    x, y = xy.T
    inside: Flags = (x >= 0) & (x <= SIZE_PX) & (y >= 0) & (y <= SIZE_PX)
    return inside


def shapes_in_view(features: Features, view: View) -> Rings:
    x, y, offsets = _thinned(features, view)
    boxes = _ring_boxes(x, y, offsets, WORLD_UNITS / view.units_per_px)
    extents = np.maximum(boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1])
    first_rings = features.part_offsets[features.feature_offsets[:-1]]

    rings = np.flatnonzero(
        (boxes[:, 2:] >= -REACH_PX).all(1) & (boxes[:, :2] <= SIZE_PX + REACH_PX).all(1)
    )
    part = np.searchsorted(features.part_offsets, rings, "right") - 1
    feature = np.searchsorted(first_rings, rings, "right") - 1
    vertices, offsets = children(offsets, rings)
    xy, offsets = clip(np.stack([x[vertices], y[vertices]], 1), offsets)
    return Rings(
        xy=xy,
        offsets=offsets,
        part=part,
        feature=feature,
        kind=features.kinds[feature],
        is_hole=rings != features.part_offsets[part],
        boxes=boxes[rings],
        sizes_px=np.maximum.reduceat(extents, first_rings),
    )


def _thinned(features: Features, view: View) -> tuple[Floats, Floats, Indices]:
    """Keep a vertex when it enters a new cell of about a pixel. Kept vertices are not moved."""
    mask = WORLD_UNITS - (1 << round(math.log2(view.units_per_px)))
    both = np.ascontiguousarray(features.xy).view(np.uint64).ravel()
    keep = np.empty(len(both), bool)
    for start in range(0, len(both), _VERTICES_AT_ONCE):
        cells = both[start : start + _VERTICES_AT_ONCE + 1] & np.uint64(mask << 32 | mask)
        np.not_equal(cells[1:], cells[:-1], out=keep[start + 1 : start + len(cells)])
    keep[features.ring_offsets[:-1]] = keep[features.ring_offsets[1:] - 1] = True
    kept = np.flatnonzero(keep)
    units = both.take(kept).view(np.uint32).reshape(-1, 2)
    center_x, center_y = view.center_units
    # Unsigned subtraction wraps round, just as longitude does.
    x = (units[:, 0] - np.uint32(center_x)).view(np.int32) / view.units_per_px + SIZE_PX / 2
    y = (units[:, 1] - float(center_y)) / view.units_per_px + SIZE_PX / 2
    return x, y, np.searchsorted(kept, features.ring_offsets)


def _ring_boxes(x: Floats, y: Floats, offsets: Indices, world_px: float) -> Floats:
    """A ring on the far side of the world is torn in two by now. That is mended in place."""
    extremes = (np.minimum, np.maximum)
    boxes = np.stack([f.reduceat(axis, offsets[:-1]) for f in extremes for axis in (x, y)], 1)
    for index in np.flatnonzero(boxes[:, 2] - boxes[:, 0] > world_px / 2):
        ring = x[offsets[index] : offsets[index + 1]]
        ring[:] = np.unwrap(ring, period=world_px)
        ring -= world_px * round((ring.min() + ring.max() - SIZE_PX) / 2 / world_px)
        boxes[index, ::2] = ring.min(), ring.max()
    return boxes


def clip(xy: Floats, offsets: Indices) -> tuple[Floats, Indices]:
    """Cut edges where they leave the margin, and press what lies beyond flat against it.

    The rasteriser drops or crashes on far coordinates. This needs no valid topology, and a closed
    ring stays closed.
    """
    far = SIZE_PX + CLIP_MARGIN_PX
    for axis, side, limit in (
        (0, -1, -CLIP_MARGIN_PX),
        (1, -1, -CLIP_MARGIN_PX),
        (0, 1, far),
        (1, 1, far),
    ):
        beyond = side * (xy[:, axis] - limit)
        outside = beyond > 0
        if not outside.any():
            continue
        crosses = outside[1:] != outside[:-1]
        crosses[offsets[1:-1] - 1] = False  # from one ring to the next is not an edge
        edges = np.flatnonzero(crosses)
        share = beyond[edges] / (beyond[edges] - beyond[edges + 1])
        cuts = xy[edges] + (xy[edges + 1] - xy[edges]) * share[:, None]
        keep = ~outside
        keep[offsets[:-1]] = keep[offsets[1:] - 1] = True
        kept = np.flatnonzero(keep)
        xy = np.insert(xy.take(kept, 0), np.searchsorted(kept, edges, "right"), cuts, 0)
        xy[:, axis] = side * np.minimum(side * xy[:, axis], side * limit)
        offsets = np.searchsorted(kept, offsets) + np.searchsorted(edges, offsets)
    return xy, offsets


def simplify(xy: Floats, offsets: Indices) -> tuple[Floats, Indices]:
    """Each pass drops every other vertex, where its two neighbours draw the same line."""
    points = np.ascontiguousarray(xy).view(np.complex128).ravel()
    for _ in range(_SIMPLIFYING_PASSES):
        before = points[:-2:2]
        step, chord = points[1:-1:2] - before, points[2::2] - before
        along = (step * chord.conj()).real / ((chord * chord.conj()).real + 1e-9)
        aside = step - chord * along.clip(0, 1)
        lengths = offsets[1:] - offsets[:-1]
        keep = np.repeat(lengths < _FEWEST_TO_SIMPLIFY, lengths)
        keep[1:-1:2] |= (aside * aside.conj()).real > TOLERANCE_PX**2
        keep[::2] = keep[offsets[:-1]] = keep[offsets[1:] - 1] = True
        kept = np.flatnonzero(keep)
        points, offsets = points.take(kept), np.searchsorted(kept, offsets)
    return points.view(np.float64).reshape(-1, 2), offsets
