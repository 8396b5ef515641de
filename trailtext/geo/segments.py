"""The shortest distance from each of many shapes to one other, on the ellipsoid.

All of the shapes are searched at once. A run of segments lies within its own length of its middle
vertex, so a pair of runs that cannot beat the best distance yet found is dropped, and the rest are
cut until single segments are left. The work is in earth-centred coordinates, so no projection
can favour the wrong candidate, and a shape need not be valid.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from layers_store.features import Floats, Indices
from trailtext.geo.earth import MEAN_RADIUS_MILES, chord_to_miles, to_space

_LONG_MILES = 0.1
_SHAPES_AT_ONCE = 1000  # each may have hundreds of pairs in play
_PAIRS_A_ROUND, _MOST_PIECES = 2000, 8


@dataclass(frozen=True, eq=False)
class Segments:
    """Segment `i` runs from vertex `i` to vertex `ends[i]`: the next, or itself if a line ends."""

    lonlat: Floats
    space: Floats
    ends: Indices
    walked: Floats  # miles from the first vertex, counting the jumps between lines

    @classmethod
    def of(cls, lonlat: Floats, line_offsets: Indices) -> Self:
        space = to_space(lonlat)
        ends = np.arange(1, len(lonlat) + 1)
        ends[line_offsets[1:] - 1] -= 1
        walked = np.cumsum(_lengths(np.diff(space, axis=0, prepend=space[:1])))
        return cls(lonlat, space, ends, walked)

    def between(self, values: Floats, segments: Indices, shares: Floats) -> Floats:
        """Interpolate a value that each vertex has."""
        start, end = values[segments], values[self.ends[segments]]
        along: Floats = start + (shares * (end - start).T).T
        return along


class Spots(NamedTuple):
    """Places on segments: how far along each, from 0 to 1."""

    segments: Indices
    shares: Floats


class Nearest(NamedTuple):
    """One row for each shape that is within its limit, in the shapes' order."""

    shapes: Indices
    miles: Floats
    on_shape: Spots
    on_target: Spots


class Cuts(NamedTuple):
    """One row for each place where a shape's edge crosses the target."""

    shapes: Indices
    on_target: Spots


def measure(
    shapes: Segments, shape_offsets: Indices, target: Segments, limit_miles: Floats | float
) -> tuple[Nearest, Cuts]:
    """`shape_offsets` divides the vertices into shapes. Interiors are not considered."""
    limits = np.full(len(shape_offsets) - 1, limit_miles, float)
    owner, own, other = close_pairs(shapes, shape_offsets, target, limits)
    chords, own_share, other_share = _closest_approach(shapes, own, target, other)
    crossed, own_cut, other_cut = _crossings(shapes, own, target, other)
    chords[crossed], own_share[crossed], other_share[crossed] = 0, own_cut, other_cut

    order = np.lexsort((other, chords, owner))
    best = order[np.diff(owner[order], prepend=-1) != 0]
    best = best[chord_to_miles(chords[best]) <= limits[owner[best]]]
    nearest = Nearest(
        owner[best],
        chord_to_miles(chords[best]),
        Spots(own[best], own_share[best]),
        Spots(other[best], other_share[best]),
    )
    return nearest, Cuts(owner[crossed], Spots(other[crossed], other_cut))


def close_pairs(
    shapes: Segments, shape_offsets: Indices, target: Segments, limit_miles: Floats
) -> Indices:
    """Rows of shape, its segment and the target's, for the pairs that may cross or be nearest."""
    # A column for each pair of runs: the shape, its run's start and stop, and the target's.
    runs = np.zeros((5, len(limit_miles)), np.int64)
    runs[0], runs[1], runs[2] = np.arange(len(limit_miles)), shape_offsets[:-1], shape_offsets[1:]
    runs[4] = len(target.ends)
    runs, best = runs.compress(runs[1] < runs[2], 1), limit_miles.copy()
    batches = np.array_split(runs, runs.shape[1] // _SHAPES_AT_ONCE + 1, 1)
    return np.concatenate([_narrowed(batch, shapes, target, best) for batch in batches], 1)


def _narrowed(runs: Indices, shapes: Segments, target: Segments, best: Floats) -> Indices:
    """`best` is lowered to the least distance seen for each shape."""
    finished = [np.empty((3, 0), np.int64)]
    while runs.size:
        own_middle, own_reach = _ball(shapes, runs[1], runs[2])
        other_middle, other_reach = _ball(target, runs[3], runs[4])
        own_whole, other_whole = runs[2] - runs[1] == 1, runs[4] - runs[3] == 1
        middles = shapes.space.take(own_middle, 0)
        apart = _lengths(middles - target.space.take(other_middle, 0))
        # A long segment cannot be cut, and its ball would keep the whole of a small shape in.
        if len(long := np.flatnonzero(other_whole & (other_reach > _LONG_MILES))):
            starts = other_middle[long]
            ends = target.ends[starts]
            apart[long], _ = _to_segment(middles[long], target.space[starts], target.space[ends])
            other_reach[long] = other_reach[long] ** 2 / MEAN_RADIUS_MILES  # a chord strays less
        np.minimum.at(best, runs[0], apart)
        hopeful = apart - own_reach - other_reach <= best[runs[0]] + 1e-6
        single = own_whole & other_whole
        finished.append(runs.compress(hopeful & single, 1)[[0, 1, 3]])

        going_on = hopeful & ~single
        is_own_larger = other_whole | (~own_whole & (own_reach >= other_reach))
        runs = _cut(runs.compress(going_on, 1), is_own_larger[going_on])
    return np.concatenate(finished, 1)


def _cut(runs: Indices, cuts_own: NDArray[np.bool_]) -> Indices:
    """One run of each pair, in pieces. With few pairs the cost is per round, so they are many."""
    pieces = min(max(2, _PAIRS_A_ROUND // max(1, len(cuts_own))), _MOST_PIECES)
    starts, stops = np.where(cuts_own, runs[1:3], runs[3:5])
    cuts = starts + (stops - starts) * np.arange(pieces + 1)[:, None] // pieces
    spans = np.stack([cuts[:-1], cuts[1:]])
    cut = np.repeat(runs[:, None], pieces, 1)
    np.copyto(cut[1:3], spans, where=cuts_own)
    np.copyto(cut[3:5], spans, where=~cuts_own)
    return cut.reshape(5, -1).compress((spans[0] < spans[1]).ravel(), 1)


def _ball(segments: Segments, starts: Indices, stops: Indices) -> tuple[Indices, Floats]:
    middles = (starts + stops) >> 1
    walked = segments.walked
    at_middle = walked[middles]
    before, after = at_middle - walked[starts], walked[segments.ends[stops - 1]] - at_middle
    return middles, np.maximum(before, after)


def _closest_approach(a: Segments, in_a: Indices, b: Segments, in_b: Indices) -> Floats:
    """Rows of distance, share of `a` and share of `b`. It is always at an end of one of them."""
    a0, a1, b0, b1 = a.space[in_a], a.space[a.ends[in_a]], b.space[in_b], b.space[b.ends[in_b]]
    # A segment's far end is the start of the next, which is among the pairs if it matters.
    from_a, share_of_b = _to_segment(a0, b0, b1)
    from_b, share_of_a = _to_segment(b0, a0, a1)
    start = np.zeros(len(in_a))
    return np.where(from_a <= from_b, (from_a, start, share_of_b), (from_b, share_of_a, start))


def _to_segment(point: Floats, start: Floats, end: Floats) -> tuple[Floats, Floats]:
    step, offset = end - start, point - start
    share = np.clip(_dot(offset, step) / np.maximum(_dot(step, step), 1e-24), 0, 1)
    return _lengths(offset - share[:, None] * step), share


def _crossings(
    a: Segments, in_a: Indices, b: Segments, in_b: Indices
) -> tuple[Indices, Floats, Floats]:
    """The pairs that cross, and at what share of each. Edges are straight in degrees."""
    along_a = _step(a.lonlat[in_a], a.lonlat[a.ends[in_a]])
    along_b = _step(b.lonlat[in_b], b.lonlat[b.ends[in_b]])
    a_to_b = _step(a.lonlat[in_a], b.lonlat[in_b])
    with np.errstate(divide="ignore", invalid="ignore"):  # parallel segments do not cross
        shares = np.stack([_cross(a_to_b, along_b), _cross(a_to_b, along_a)])
        shares /= _cross(along_a, along_b)
    crossed = np.flatnonzero((np.abs(shares - 0.5) <= 0.5 + 1e-9).all(0))
    return crossed, shares[0, crossed].clip(0, 1), shares[1, crossed].clip(0, 1)


def _step(start: Floats, end: Floats) -> Floats:
    """In degrees, by the short way round."""
    step = end - start
    step[:, 0] -= 360 * np.round(step[:, 0] / 360)
    return step


def _cross(u: Floats, v: Floats) -> Floats:
    return u[:, 0] * v[:, 1] - u[:, 1] * v[:, 0]


def _dot(u: Floats, v: Floats) -> Floats:
    products: Floats = np.einsum("ij,ij->i", u, v)
    return products


def _lengths(vectors: Floats) -> Floats:
    return np.sqrt(_dot(vectors, vectors))
