"""Whether two lines follow the same path, in time linear in their length however they tangle."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Self

import numpy as np

from layers_store.features import Floats
from trailtext.geo.earth import to_space
from trailtext.geo.shapes import miles_along

# Two drawings of one trail stay close for nearly all of its length, and never stray far.
CLOSE_MILES = 0.03
CLOSE_SHARE = 0.9
STRAY_MILES = 0.16

_AXES = (1, 1 << 20, 1 << 40)
_NEIGHBOURS = [int(np.dot(step, _AXES)) for step in product((-1, 0, 1), repeat=3)]


@dataclass
class Ground:
    """The cubes of space that a line passes through, in two sizes."""

    small: set[int] = field(default_factory=set)
    large: set[int] = field(default_factory=set)

    @classmethod
    def at(cls, lonlat: Floats) -> Self:
        space = to_space(lonlat)
        return cls(_cubes(space, CLOSE_MILES), _cubes(space, STRAY_MILES))

    @classmethod
    def along(cls, lines: Sequence[Floats]) -> Self:
        return cls.at(np.vstack([_sampled(line) for line in lines]))

    def add(self, other: "Ground") -> None:
        self.small |= other.small
        self.large |= other.large

    def lies_on(self, other: "Ground") -> bool:
        if not all(_beside(cube, other.large) for cube in self.large - other.large):
            return False
        apart = sum(not _beside(cube, other.small) for cube in self.small - other.small)
        return apart <= (1 - CLOSE_SHARE) * len(self.small)


def _beside(cube: int, others: set[int]) -> bool:
    return any(cube + step in others for step in _NEIGHBOURS)


def _sampled(line: Floats) -> Floats:
    miles = miles_along(line)
    stops = np.append(np.arange(0, miles[-1], CLOSE_MILES / 2), miles[-1])
    return np.stack([np.interp(stops, miles, axis) for axis in line.T], 1)


def _cubes(space: Floats, side_miles: float) -> set[int]:
    return set((np.floor(space / side_miles).astype(np.int64) @ _AXES).tolist())
