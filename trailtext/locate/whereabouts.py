"""Settling which of several places is meant, from where the hiker is and what they just asked."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple, Self

from shapely.geometry.base import BaseGeometry

from trailtext.domain.extent import Point
from trailtext.domain.phrase import Phrase
from trailtext.domain.thresholds import MILES_A_DAY, REACH_MILES
from trailtext.geo.shapes import box, rough_miles, spot
from trailtext.tools.call import Context
from trailtext.wording import notes

RECENT = timedelta(days=7)
SAME_SPOT_MILES = 3
CLEARLY_FARTHER = 3  # times as far


class Clue(NamedTuple):
    shape: BaseGeometry
    drift_miles: float  # how far the hiker may have walked since
    reason: Phrase


class Settled(NamedTuple):
    choice: int
    reason: Phrase


@dataclass(frozen=True)
class Whereabouts:
    position: Point | None  # only if it is recent
    clues: list[Clue]

    @classmethod
    def of(cls, context: Context, now: datetime) -> Self:
        clues = [Clue(box(area), 0, notes.NEAR_THE_AREA) for area in context.earlier_areas]
        hiker = context.hiker
        age = max(now - (hiker.positioned_at or now), timedelta(0))
        if not hiker.position or age > RECENT:
            return cls(None, clues)
        drift_miles = age / timedelta(days=1) * MILES_A_DAY
        own = Clue(spot(hiker.position), drift_miles, notes.NEAR_THE_HIKER)
        return cls(hiker.position, [own, *clues])

    def settle(self, candidates: Sequence[BaseGeometry]) -> Settled | None:
        """The one candidate that a clue points to, unless another clue points to another."""
        votes: dict[int, Phrase] = {}
        for clue in self.clues:
            ranked = sorted((rough_miles(clue.shape, one), at) for at, one in enumerate(candidates))
            (nearest, choice), (second, _) = ranked[:2]
            doubt_miles = max(nearest, SAME_SPOT_MILES) * CLEARLY_FARTHER + 2 * clue.drift_miles
            if nearest <= REACH_MILES and second > doubt_miles:
                votes.setdefault(choice, clue.reason)
        return Settled(*votes.popitem()) if len(votes) == 1 else None

    def miles_from(self, shape: BaseGeometry) -> float:
        return min((rough_miles(clue.shape, shape) for clue in self.clues), default=math.inf)

    def is_far_from(self, shape: BaseGeometry) -> bool:
        """With no recent position, nothing is."""
        return self.position is not None and self.miles_from(shape) > REACH_MILES
