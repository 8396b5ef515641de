"""What a hiker has to know, apart from any wording, so that it can be remembered as told."""

from typing import Self

from pydantic import BaseModel, ConfigDict

CLOSER_BY_SHARE = 0.2
CLOSER_BY_MILES = 0.25
SAME_TRAIL_MILES = 0.5


class MustTell(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    about: str  # the thing, and whatever of it would be news if it changed
    trail_miles: tuple[float, float] | None = None
    distance_miles: float | None = None

    def covers(self, other: Self) -> bool:
        """Whether someone who knows this would learn nothing from `other`."""
        return self.about == other.about and not (
            self._is_shorter(other) or self._is_further(other)
        )

    def _is_shorter(self, other: Self) -> bool:
        if not (self.trail_miles and other.trail_miles):
            return False
        (start, end), (other_start, other_end) = self.trail_miles, other.trail_miles
        return max(start - other_start, other_end - end) > SAME_TRAIL_MILES

    def _is_further(self, other: Self) -> bool:
        was, now = self.distance_miles, other.distance_miles
        if was is None or now is None:
            return False
        return now == 0 < was or was - now >= max(CLOSER_BY_MILES, was * CLOSER_BY_SHARE)
