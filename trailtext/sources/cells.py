"""A feed of the whole world's points, kept in cells so that a question opens only its own.

Each cell is one feature: a line across its points' box, with the points packed in a property.
"""

from collections.abc import Callable
from typing import TypedDict

import numpy as np

from layers_store.features import Features, Floats, Indices
from layers_store.packing import pack_as_text, unpack_text
from trailtext.domain.extent import Bounds
from trailtext.geo.shapes import boxes_in_degrees, overlapping
from trailtext.sources.shapes import gathered

CELL_DEGREES = 3


class Cell(TypedDict):
    points: str


def in_cells(lonlat: Floats, points: Callable[[Indices], Features]) -> Features[Cell]:
    """`points` makes the features of one cell, so that all of them never exist at once."""
    column, row = (lonlat // CELL_DEGREES).astype(np.int64).T
    keys = row * 1000 + column
    order = np.argsort(keys, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(order) else []
    return Features.lines(
        [np.stack([lonlat[some].min(0), lonlat[some].max(0)]) for some in groups],
        [Cell(points=pack_as_text(points(some))) for some in groups],
    )


def opened(cells: Features[Cell], reach: Bounds | None = None) -> Features:
    """The points of the cells that `reach` touches, or of all."""
    near = cells.take(overlapping(boxes_in_degrees(cells), reach)) if cells and reach else cells
    return gathered([unpack_text(cell["points"]) for cell in near.properties])
