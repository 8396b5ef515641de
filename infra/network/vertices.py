"""The ways around a cell, as one row for each vertex."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from infra.network.parts import Way
from layers_store.features import Floats, Indices, offsets
from trailtext.routing.tile_format import UNITS_PER_DEGREE

LONGEST_STEP_DEGREES = 0.0025  # a sixth of a mile, and well within a cell's halo

_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xD6E8FEB86659FD93], np.uint64)


class Vertices(NamedTuple):
    node_ids: Indices
    lonlat: Floats
    way: Indices


def vertices_of(ways: Sequence[Way]) -> Vertices:
    """A long straight step is given vertices of its own, so that it can be cut like any other."""
    node_ids = np.fromiter(chain.from_iterable(way.node_ids for way in ways), np.int64)
    lonlat = np.array([at for way in ways for at in way.lonlat], float).reshape(-1, 2)
    way = np.repeat(np.arange(len(ways)), [len(way.node_ids) for way in ways])
    following = np.arange(len(way)) + (np.diff(way, append=-1) == 0)
    step = lonlat[following] - lonlat
    pieces = np.ceil(abs(step).max(axis=1) / LONGEST_STEP_DEGREES).clip(1).astype(np.int64)
    source = np.repeat(np.arange(len(way)), pieces)
    piece = np.arange(len(source)) - offsets(pieces)[source]
    lonlat = lonlat[source] + step[source] * (piece / pieces[source])[:, None]
    made_ids = _made_ids(node_ids[source], node_ids[following[source]], piece)
    return Vertices(
        np.where(piece == 0, node_ids[source], made_ids),
        np.round(lonlat * UNITS_PER_DEGREE) / UNITS_PER_DEGREE,
        way[source],
    )


def _made_ids(*numbers: Indices) -> Indices:
    """The same in every cell, and far below any id that a file may use."""
    mixed = np.stack(numbers, 1).view(np.uint64) @ _MIXERS
    return np.asarray((mixed >> np.uint64(2)).astype(np.int64) + np.iinfo(np.int64).min)
