"""A line with a mile at every vertex."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from layers_store.features import Floats
from trailtext.domain.extent import Point
from trailtext.geo.earth import chord_to_miles, to_space


class TrailPoint(NamedTuple):
    mile: float
    off_trail_miles: float


@dataclass(frozen=True, eq=False)
class Trail:
    """Miles never fall. Two vertices at the same mile are the ends of a gap, which is not trail."""

    name: str  # as a reply puts it before a mile: "PCT"
    lonlat: Floats
    miles: Floats
    credit: str

    @property
    def first_mile(self) -> float:
        return float(self.miles[0])

    @property
    def last_mile(self) -> float:
        return float(self.miles[-1])

    @property
    def middle_mile(self) -> float:
        return (self.first_mile + self.last_mile) / 2

    def point_at(self, mile: float) -> Point:
        longitude, latitude = self.lonlat_at(np.array([mile]))[0]
        return Point(latitude=latitude, longitude=longitude)

    def lonlat_at(self, miles: Floats) -> Floats:
        return np.stack([np.interp(miles, self.miles, axis) for axis in self.lonlat.T], 1)

    def stretch(self, from_mile: float, to_mile: float) -> Self:
        """The part between two miles, given in either order."""
        ends = np.clip(sorted((from_mile, to_mile)), self.first_mile, self.last_mile)
        between = (self.miles > ends[0]) & (self.miles <= ends[1])
        between[1:] &= self.miles[:-1] < ends[1]  # stop short of a gap at the far end
        inner, miles = self.lonlat[between], self.miles[between]
        start, end = self.lonlat_at(ends)
        if not len(miles) or miles[-1] < ends[1]:
            inner, miles = np.vstack([inner, end]), np.append(miles, ends[1])
        return replace(self, lonlat=np.vstack([start, inner]), miles=np.append(ends[0], miles))

    def pieces(self) -> list[Floats]:
        """The unbroken lines that make it up."""
        lines = np.split(self.lonlat, np.flatnonzero(np.diff(self.miles) == 0) + 1)
        return [line for line in lines if len(line) > 1] or [self.lonlat]

    def nearest(self, point: Point) -> TrailPoint:
        starts = self._space[:-1] - to_space(point.lonlat)
        walked = np.diff(self.miles)
        steps = np.diff(self._space, axis=0) * (walked > 0)[:, None]
        squared = np.maximum(np.einsum("ij,ij->i", steps, steps), 1e-18)
        along = np.clip(-np.einsum("ij,ij->i", starts, steps) / squared, 0, 1)
        chords = np.linalg.norm(starts + along[:, None] * steps, axis=1)
        best = int(chords.argmin())
        mile = self.miles[best] + along[best] * walked[best]
        return TrailPoint(float(mile), float(chord_to_miles(chords[best])))

    @cached_property
    def _space(self) -> Floats:
        return to_space(self.lonlat)
