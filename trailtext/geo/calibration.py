"""Gives every vertex of a centerline its official mile.

A centerline's own length will not do: the PCT's measures 47 miles less than its markers.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from layers_store.features import Floats, Indices
from trailtext.geo.earth import miles_between
from trailtext.geo.shapes import flattened, miles_along

SNAP_MILES = 0.25  # a marker farther than this from the line belongs to a part that we lack
AT_THE_END_MILES = 0.02
ALMOST_JOINED_DEGREES = 0.0004  # 30 to 40 m
LONGEST_HOLE_MILES = 3  # bridged by a straight line, where neither line nor markers say more
MILE_STEP = 1e-5  # vertices closer than this are one; two at the same mile would mean a gap


class Calibrated(NamedTuple):
    lonlat: Floats
    miles: Floats


def calibrate(pieces: Sequence[Floats], markers: Calibrated) -> Calibrated:
    """Join `pieces`, given in any order and direction. Raises `ValueError` if they do not fit."""
    order = np.argsort(markers.miles)
    markers = Calibrated(markers.lonlat[order], markers.miles[order])
    lines = _merged(pieces)
    lines = _merged([*lines, *_bridges(lines)])
    runs = [run for run in _runs(lines, markers) if run]
    if not runs:
        raise ValueError("no two mile markers lie on the centerline")
    runs.sort(key=lambda run: run.miles[0])
    parts = [runs[0]]
    for run in runs[1:]:  # where the line has a hole, the markers trace the way
        in_hole = (markers.miles > parts[-1].miles[-1]) & (markers.miles < run.miles[0])
        parts += [Calibrated(markers.lonlat[in_hole], markers.miles[in_hole]), run]
    lonlat, miles = (np.concatenate(column) for column in zip(*parts, strict=True))
    reached = np.maximum.accumulate(miles)
    if any(_is_hole(before, after, markers) for before, after in pairwise(runs)):
        raise ValueError("part of the centerline is missing, and so are its markers")
    onward = np.append(True, miles[1:] >= reached[:-1] + MILE_STEP)
    return Calibrated(lonlat[onward], miles[onward])


def _merged(pieces: Sequence[Floats]) -> list[Floats]:
    merged = shapely.line_merge(shapely.MultiLineString([shapely.LineString(p) for p in pieces]))
    return [shapely.get_coordinates(line) for line in shapely.get_parts(merged)]


def _bridges(lines: list[Floats]) -> list[Floats]:
    """Between ends that all but meet. A piece too short for two markers would be lost alone."""
    if len(lines) < 2:
        return []
    ends = np.concatenate([line[[0, -1]] for line in lines])
    points = np.asarray(shapely.points(flattened(ends)))
    pairs = shapely.STRtree(points).query(points, "dwithin", distance=ALMOST_JOINED_DEGREES).T
    pairs = pairs[pairs[:, 0] // 2 < pairs[:, 1] // 2]  # each once, and of two lines
    taken: set[int] = set()
    bridges = []
    for pair in pairs[np.argsort(miles_between(ends[pairs[:, 0]], ends[pairs[:, 1]]))].tolist():
        if taken.isdisjoint(pair):
            taken.update(pair)
            bridges += [ends[pair]] if (ends[pair[0]] != ends[pair[1]]).any() else []
    return bridges


def _is_hole(before: Calibrated, after: Calibrated, markers: Calibrated) -> bool:
    start, end = before.miles[-1], after.miles[0]
    known = markers.miles[(markers.miles > start) & (markers.miles < end)]
    return bool(np.diff([start, *known, end]).max() > LONGEST_HOLE_MILES)


def _runs(lines: list[Floats], markers: Calibrated) -> list[Calibrated | None]:
    """Snap each marker to the nearest line, and calibrate each line by its own markers."""
    starts = np.concatenate([line[:-1] for line in lines])
    ends = np.concatenate([line[1:] for line in lines])
    first_segments = np.cumsum([0, *(len(line) - 1 for line in lines)])
    flat_starts, flat_ends, flat = flattened(starts), flattened(ends), flattened(markers.lonlat)
    tree = shapely.STRtree(np.asarray(shapely.linestrings(np.stack([flat_starts, flat_ends], 1))))
    _, segments = tree.query_nearest(shapely.points(flat), all_matches=False)
    steps = flat_ends[segments] - flat_starts[segments]
    reach = ((flat - flat_starts[segments]) * steps).sum(1) / np.maximum((steps**2).sum(1), 1e-18)
    share = np.clip(reach, 0, 1)
    snapped = starts[segments] + (ends - starts)[segments] * share[:, None]
    off_miles = miles_between(snapped, markers.lonlat)
    runs = []
    for line, first in zip(lines, first_segments, strict=False):
        places = segments - first + share  # as a fractional vertex number
        last = len(line) - 1
        at_an_end = (places == 0) | (places == last)
        own = (segments >= first) & (segments < first + last)
        own &= off_miles <= np.where(at_an_end, AT_THE_END_MILES, SNAP_MILES)
        runs.append(_run(line, places[own], markers.miles[own]) if own.sum() > 1 else None)
    return runs


def _run(line: Floats, places: Floats, miles: Floats) -> Calibrated | None:
    if np.median(np.diff(places)) < 0:
        line, places = line[::-1], len(line) - 1 - places
    walked = miles_along(line)
    at = np.interp(places, np.arange(len(line)), walked)
    kept = _longest_rise(at)  # a marker may snap to the wrong leg of a switchback
    at, miles = at[kept], miles[kept]
    if len(at) < 2:
        return None
    scale = (miles[-1] - miles[0]) / (at[-1] - at[0])
    every = np.union1d(walked, at)
    official = np.interp(every, at, miles) + (every - np.clip(every, at[0], at[-1])) * scale
    lonlat = np.stack([np.interp(every, walked, axis) for axis in line.T], 1)
    return Calibrated(lonlat, np.maximum(official, 0))


def _longest_rise(values: Floats) -> Indices:
    """The indices of the longest strictly increasing subsequence."""
    tops: list[float] = []
    top_indices: list[int] = []
    before = []
    for index, value in enumerate(values.tolist()):
        length = bisect_left(tops, value)
        before.append(top_indices[length - 1] if length else -1)
        tops[length : length + 1] = [value]
        top_indices[length : length + 1] = [index]
    chain = [top_indices[-1]]
    while before[chain[-1]] >= 0:
        chain.append(before[chain[-1]])
    return np.array(chain[::-1])
