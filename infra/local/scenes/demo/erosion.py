"""Mountains as rivers would leave them.

Every cell drains to a lower neighbour, down a slope that eases as the area drained grows (the
stream power law, at steady state). Solving that on a coarse grid, and again each time the grid is
doubled, gives trunk valleys first and then ever smaller side valleys. Water leaves at the border.
"""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image

Grid = NDArray[np.float32]
Cells = NDArray[np.intp]

_NEIGHBOURS = [(y, x) for y in (-1, 0, 1) for x in (-1, 0, 1) if x or y]
_HILLSIDE_KM2 = 1.6  # with less catchment than this, ground is about as steep as it can stand
_CONCAVITY = 0.85


@dataclass(frozen=True)
class Land:
    metres: Grid
    drains_to: Cells  # flat indices; a border cell drains to itself
    catchment_km2: Grid


def erode(
    start: Grid, steepness: Grid, cell_km: float, passes: tuple[int, ...], rng: Generator
) -> Land:
    """`steepness` is the slope of a hillside. Each of `passes` is one size of grid."""
    land = _settle(_without_pits(start), steepness, cell_km, 1, rng)
    for doublings, count in enumerate(passes):
        metres = _doubled(land) if doublings else land.metres
        local = resized(steepness, metres.shape)
        for _ in range(count):
            land = _settle(metres, local, cell_km / 2**doublings, 0.6, rng)
            metres = land.metres
    return land


class Warp:
    """Bends the land a little at every scale, or its rivers would run straight along the grid."""

    def __init__(self, shape: tuple[int, ...], rng: Generator) -> None:
        self._down, self._across = (
            np.add.reduce([noise(shape, cells, rng) * (cells * 0.085) for cells in (48, 19, 8)])
            for _ in range(2)
        )

    def grid(self, grid: Grid) -> Grid:
        rows, columns = np.indices(grid.shape, np.float32)
        return _sample(grid, rows + self._down, columns + self._across)

    def cells(self, cells: Cells) -> Grid:
        """The column and row at which each of these comes to lie."""
        source = np.array(np.divmod(cells, self._down.shape[1]), np.float32)
        at = source.copy()
        for _ in range(12):
            at += 0.6 * (source - [_sample(way, *at) for way in (self._down, self._across)] - at)
        return at[::-1].T


def _sample(grid: Grid, rows: Grid, columns: Grid) -> Grid:
    height, width = grid.shape
    down, top = np.modf(np.clip(rows, 0, height - 1.01))
    across, left = np.modf(np.clip(columns, 0, width - 1.01))
    corner = (top * width + left).astype(np.intp)
    upper, lower = (
        grid.take(at) * (1 - across) + grid.take(at + 1) * across for at in (corner, corner + width)
    )
    return np.asarray(upper + (lower - upper) * down)


def resized(grid: Grid, shape: tuple[int, ...]) -> Grid:
    image = Image.fromarray(grid.astype(np.float32))
    return np.asarray(image.resize((shape[1], shape[0]), Image.Resampling.BICUBIC))


def noise(shape: tuple[int, ...], wavelength_cells: float, rng: Generator) -> Grid:
    coarse = [int(side / wavelength_cells) + 2 for side in shape]
    return resized(rng.standard_normal(coarse, np.float32), shape)


def _beside(grid: Grid, y: int, x: int) -> Grid:
    return grid[1 + y : grid.shape[0] - 1 + y, 1 + x : grid.shape[1] - 1 + x]


def _without_pits(metres: Grid) -> Grid:
    """Flood everything, then let the water run off at the border."""
    flooded = metres.copy()
    inner = _beside(flooded, 0, 0)
    inner[:] = np.inf
    while True:
        lowest = np.minimum.reduce([_beside(flooded, y, x) for y, x in _NEIGHBOURS])
        drained = np.maximum(_beside(metres, 0, 0), lowest + 0.5)
        if (drained == inner).all():
            return flooded
        inner[:] = drained


def _settle(metres: Grid, steepness: Grid, cell_km: float, share: float, rng: Generator) -> Land:
    """Both the old and the new heights fall along every path, so no mix of them has a pit."""
    drains_to, run_cells = _route(metres, rng)
    # Each jump reaches twice as far downstream as the last, so a whole river takes a dozen steps.
    jumps, cells = [], np.ones(metres.size)
    outlet = run_cells == 0
    moving, jump = np.flatnonzero(~outlet), drains_to.copy()
    while len(moving):
        target = jump[moving]
        jumps.append((moving, target))
        cells += np.bincount(target, cells[moving], metres.size)
        jump[moving] = jump[target]
        moving = moving[~outlet[target]]
    cells[outlet] = 1  # jumps pile up there, and count twice
    catchment_km2 = cells.astype(np.float32) * cell_km**2
    slope = steepness.ravel() * (1 + catchment_km2 / _HILLSIDE_KM2) ** -_CONCAVITY
    settled = slope * run_cells * (cell_km * 1000)
    for moving, target in jumps:
        settled[moving] += settled[target]
    settled += metres.ravel()[jump]  # by now, each cell's outlet
    mixed = metres + share * (settled.reshape(metres.shape) - metres)
    return Land(mixed.astype(np.float32), drains_to, catchment_km2.reshape(metres.shape))


def _route(metres: Grid, rng: Generator) -> tuple[Cells, Grid]:
    """Roughly the steepest way down. Chance keeps streams from running along the grid."""
    steepest = np.zeros_like(_beside(metres, 0, 0))
    choice = np.zeros(metres.shape, np.uint8)
    luck = rng.random(metres.shape, np.float32) + 0.35
    for number, (y, x) in enumerate(_NEIGHBOURS, 1):
        fall = (_beside(metres, 0, 0) - _beside(metres, y, x)) * _beside(luck, y, x)
        fall /= np.float32(np.hypot(x, y))
        np.putmask(choice[1:-1, 1:-1], fall > steepest, number)
        np.maximum(steepest, fall, out=steepest)
    steps = np.array([(0, 0), *_NEIGHBOURS])
    drains_to = np.arange(metres.size) + (steps @ (metres.shape[1], 1))[choice.ravel()]
    return drains_to, np.hypot(*steps.T).astype(np.float32)[choice.ravel()]


def _doubled(land: Land) -> Grid:
    coarse = land.metres
    rows, columns = coarse.shape
    fine = np.empty((2 * rows - 1, 2 * columns - 1), np.float32)
    fine[::2, ::2] = coarse
    fine[1::2, ::2] = (coarse[1:] + coarse[:-1]) / 2
    fine[:, 1::2] = (fine[:, 2::2] + fine[:, :-2:2]) / 2
    # Averaging would dam a stream that runs diagonally, so its bed is cut again.
    here = np.divmod(np.arange(coarse.size), columns)
    there = np.divmod(land.drains_to, columns)
    between = (here[0] + there[0]) * fine.shape[1] + here[1] + there[1]
    np.minimum.at(fine.ravel(), between, (coarse.ravel() + coarse.ravel()[land.drains_to]) / 2)
    return fine
