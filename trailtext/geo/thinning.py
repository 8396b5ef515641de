"""Leaving out the stretches of large shapes that cannot be their nearest to a target.

An outline may have 100,000 vertices, and putting one on the globe costs more than searching it.
So runs of vertices are first searched by their ends and their sizes alone.
"""

from dataclasses import replace

import numpy as np

from layers_store.features import WORLD_UNITS, Features, Floats, Indices, offsets, spans, unproject
from trailtext.geo.earth import EQUATOR_RADIUS_MILES
from trailtext.geo.segments import Segments, close_pairs

RUN_EDGES = 32
WORTH_THINNING_FROM = 5_000  # vertices
_LONGEST_UNIT_MILES = 1.01 * 2 * np.pi * EQUATOR_RADIUS_MILES / WORLD_UNITS


def edges_that_matter(
    features: Features, target: Segments, limit_miles: Floats
) -> tuple[Segments, Indices]:
    """And the offsets that divide them among the features. They `measure` as all the edges do."""
    if len(features.xy) < WORTH_THINNING_FROM:
        return Segments.of(unproject(features.xy), features.ring_offsets), features.vertex_offsets
    starts, lasts = _runs(features.ring_offsets)
    run_offsets = np.searchsorted(starts, features.vertex_offsets)
    _, close, _ = close_pairs(_rough(features, starts, lasts), 2 * run_offsets, target, limit_miles)
    kept = np.unique(close // 2)
    vertices, line_offsets = spans(starts[kept], lasts[kept] + 1)
    edges = Segments.of(unproject(features.xy[vertices]), line_offsets)
    return edges, line_offsets[np.searchsorted(kept, run_offsets)]


def _runs(ring_offsets: Indices) -> tuple[Indices, Indices]:
    """The first and last vertex of each. Within a ring, one ends where the next starts."""
    counts = -(-np.diff(ring_offsets) // RUN_EDGES)
    rings = np.repeat(np.arange(len(counts)), counts)
    starts = ring_offsets[rings] + (np.arange(len(rings)) - offsets(counts)[rings]) * RUN_EDGES
    return starts, np.minimum(starts + RUN_EDGES, ring_offsets[rings + 1] - 1)


def _rough(features: Features, starts: Indices, lasts: Indices) -> Segments:
    """One segment for each run, said to be so long that all of the run is within its reach."""
    sides = [
        np.maximum(np.maximum.reduceat(axis, starts), axis[lasts])
        - np.minimum(np.minimum.reduceat(axis, starts), axis[lasts])
        for axis in features.xy.T
    ]
    ends = features.xy[np.stack([starts, lasts], 1).ravel()]
    rough = Segments.of(unproject(ends), np.arange(0, len(ends) + 1, 2))
    steps = np.diff(rough.walked, prepend=0)
    steps[1::2] = np.hypot(*sides) * _LONGEST_UNIT_MILES
    return replace(rough, walked=np.cumsum(steps))
