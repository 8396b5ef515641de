"""How long a walk takes."""

from trailtext.domain.units import KM_PER_MILE, METRES_PER_FOOT

# Naismith's rule, which counts no rests, pack or smoke, and so is the least that a walk takes.
KM_AN_HOUR = 5
METRES_UP_AN_HOUR = 600
SLOWEST_OVER_FASTEST = 1.6  # just under 2 mph on the flat


def walking_hours(miles: float, climb_feet: float | None) -> tuple[float, float]:
    climb_metres = (climb_feet or 0) * METRES_PER_FOOT
    fastest = miles * KM_PER_MILE / KM_AN_HOUR + climb_metres / METRES_UP_AN_HOUR
    return fastest, fastest * SLOWEST_OVER_FASTEST
