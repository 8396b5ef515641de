"""A route as the few numbers of a small SVG, north up."""

from typing import NamedTuple

import numpy as np
import shapely

from layers_store.features import Floats
from trailtext.domain.extent import Point
from trailtext.geo.shapes import flattened
from trailtext.geo.trail import Trail

WIDTH, HEIGHT, MARGIN = 360, 300, 26
MOST_POINTS = 1500
MOST_MARKS = 10
MARKS_APART = 24
_SPACINGS_MILES = (1, 2, 5, 10, 25, 50, 100, 250, 500, 1000)


class Mark(NamedTuple):
    mile: int
    x: int
    y: int


class Sketch(NamedTuple):
    path: str
    start: Mark
    end: Mark
    marks: list[Mark]
    starts_at: Point
    width: int = WIDTH
    height: int = HEIGHT


def sketch_of(trail: Trail) -> Sketch:
    wraps = np.ptp(trail.lonlat[:, 0]) > 180

    def plane(lonlat: Floats) -> Floats:
        xy = flattened(lonlat) * (1, -1)
        xy[:, 0] += 360 * (wraps & (xy[:, 0] < 0))
        return xy

    every = plane(trail.lonlat)
    low, high = every.min(0), every.max(0)
    size = np.array([WIDTH, HEIGHT])
    scale = ((size - 2 * MARGIN) / np.maximum(high - low, 1e-9)).min()

    def placed(lonlat: Floats) -> Floats:
        xy: Floats = (plane(lonlat) - (low + high) / 2) * scale + size / 2
        return xy

    spacing = next(one for one in _SPACINGS_MILES if trail.last_mile <= one * (MOST_MARKS + 1))
    miles = np.append([0, trail.last_mile], np.arange(spacing, trail.last_mile, spacing))
    start, end, *marks = (
        Mark(round(mile), round(x), round(y))
        for mile, (x, y) in zip(miles, placed(trail.lonlat_at(miles)), strict=True)
    )
    path = _path([placed(piece) for piece in trail.pieces()])
    return Sketch(path, start, end, _spaced(marks, [start, end]), trail.point_at(0))


def _path(pieces: list[Floats]) -> str:
    lines, tolerance = np.array([shapely.LineString(piece) for piece in pieces]), 0.4
    while True:
        lines = shapely.simplify(lines, tolerance, preserve_topology=False)
        if shapely.get_num_coordinates(lines).sum() <= MOST_POINTS + 2 * len(lines):
            break
        tolerance *= 2
    return "".join("M" + " ".join(f"{x:.1f} {y:.1f}" for x, y in line.coords) for line in lines)


def _spaced(marks: list[Mark], taken: list[Mark]) -> list[Mark]:
    kept: list[Mark] = []
    for mark in marks:
        if all(np.hypot(mark.x - one.x, mark.y - one.y) >= MARKS_APART for one in taken + kept):
            kept.append(mark)
    return kept
