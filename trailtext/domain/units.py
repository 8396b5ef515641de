"""How units convert."""

from math import pi, sqrt

METRES_PER_MILE = 1609.344
KM_PER_MILE = 1.609344
MILES_PER_DEGREE = 69.05  # of latitude, in the middle latitudes
FEET_PER_MILE = 5280
METRES_PER_FOOT = 0.3048
HECTARES_PER_ACRE = 0.40468564
ACRES_PER_SQUARE_MILE = 640


def circle_radius_miles(acres: float) -> float:
    """How far a fire with no outline is taken to reach from where it started."""
    return sqrt(acres / ACRES_PER_SQUARE_MILE / pi)
