"""Positions as people write them, found anywhere in a text. Pure, and free of numpy."""

from trailtext.geo.positions.found import Found
from trailtext.geo.positions.map_links import find_link
from trailtext.geo.positions.plus_codes import find_short_plus_code
from trailtext.geo.positions.search import find_position
from trailtext.geo.positions.trail_miles import TrailMile, find_trail_mile

__all__ = [
    "Found",
    "TrailMile",
    "find_link",
    "find_position",
    "find_short_plus_code",
    "find_trail_mile",
]
