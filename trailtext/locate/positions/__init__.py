"""Positions as people write them, found anywhere in a text. Pure, and free of numpy."""

from trailtext.locate.positions.found import Found
from trailtext.locate.positions.map_links import find_link
from trailtext.locate.positions.plus_codes import find_short_plus_code
from trailtext.locate.positions.search import find_position, has_position
from trailtext.locate.positions.trail_miles import TrailMile, find_trail_mile
from trailtext.locate.positions.unread import find_unread

__all__ = [
    "Found",
    "TrailMile",
    "find_link",
    "find_position",
    "find_short_plus_code",
    "find_trail_mile",
    "find_unread",
    "has_position",
]
