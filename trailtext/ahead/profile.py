"""The rise and fall of the ground along a walk."""

from dataclasses import dataclass
from math import ceil
from typing import Self

import numpy as np

from layers_store.features import Floats
from trailtext.ahead.walks import Walk
from trailtext.domain.units import METRES_PER_MILE
from trailtext.sources.terrain import heights_feet
from trailtext.sources.upstream import Upstream
from trailtext.tools.ahead import Heading, Heights

SAMPLE_MILES = 100 / METRES_PER_MILE  # any closer, and the terrain's noise would count as climb


@dataclass(frozen=True, eq=False)
class Profile:
    miles: Floats  # from the start of the walk
    feet: Floats  # NaN where there is no terrain

    @classmethod
    def of(cls, walk: Walk, upstream: Upstream) -> Self:
        miles = np.linspace(0, walk.miles, max(1, ceil(walk.miles / SAMPLE_MILES)) + 1)
        return cls(miles, heights_feet(upstream, walk.lonlat_at(miles)))

    def up_and_down_feet(self, miles: float) -> tuple[int, int] | None:
        """Over the first `miles`. A sum with a part missing would pass for the whole."""
        steps = np.diff(self.feet[: int(np.abs(self.miles - miles).argmin()) + 1])
        if miles > self.miles[-1] + SAMPLE_MILES or np.isnan([self.feet[0], *steps]).any():
            return None
        return round(steps[steps > 0].sum()), round(-steps[steps < 0].sum())

    def heights(self, most: int, direction: Heading) -> Heights:
        """Evenly spaced, with both ends."""
        kept = np.unique(np.linspace(0, len(self.miles) - 1, most).round().astype(int))
        return Heights(
            direction=direction,
            miles=self.miles[kept].round(2).tolist(),
            feet=self.feet[kept].round().tolist(),
        )
