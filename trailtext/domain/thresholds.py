"""The distances that decide what a hiker must be told."""

URGENT_MILES = 5  # a fire, hotspots or a closure this near is told, whatever was asked
CLOSE_MILES = 10  # and so is one this near that lies across a trail
DEFAULT_RADIUS_MILES = 50
