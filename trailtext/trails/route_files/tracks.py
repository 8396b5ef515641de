"""From the points that a file lists to lines that can be measured, whatever its format."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from layers_store.features import Floats
from trailtext.errors import Invalid
from trailtext.trails.route_files.strays import without_stray_ends, without_strays
from trailtext.trails.route_files.unwrapping import SIMPLIFY

MAX_LINES = 2000
MAX_POINTS = 500_000
NOT_DEGREES = "The file has a point that is not a longitude and latitude in degrees"

Points = list[Sequence[Any]]  # each a longitude, a latitude and whatever else, as written


@dataclass
class Listing:
    """A track as its file lists it."""

    name: str = ""
    lines: list[Points] = field(default_factory=list)
    is_plan: bool = False  # a GPX route, whose few points may only sketch a track beside it


class Document(NamedTuple):
    name: str
    listings: list[Listing]
    is_cut_short: bool = False


class Track(NamedTuple):
    name: str
    segments: list[Floats]  # with a gap between each and the next
    is_plan: bool
    unread_lines: int
    stray_points: int


def check_size(documents: Sequence[Document]) -> None:
    lines = [line for one in documents for listing in one.listings for line in listing.lines]
    check_line_count(len(lines))
    if sum(map(len, lines)) > MAX_POINTS:
        raise Invalid(f"The file has over {MAX_POINTS:,} points. {SIMPLIFY}")


def check_line_count(count: int) -> None:
    if count > MAX_LINES:
        raise Invalid(f"The file has over {MAX_LINES:,} lines. Export only the route.")


def track_of(listing: Listing) -> Track:
    segments, unread_lines, stray_points = [], 0, 0
    for line in listing.lines:
        lonlat = _degrees(line)
        lonlat = _without_repeats(lonlat[lonlat.any(1)])  # 0, 0 is a receiver with no fix
        kept = lonlat if listing.is_plan else without_strays(lonlat)
        stray_points += len(lonlat) - len(kept)
        pieces = [one for one in _cut_at_the_antimeridian(_without_repeats(kept)) if len(one) > 1]
        segments += pieces
        unread_lines += not pieces
    kept_segments = segments if listing.is_plan else without_stray_ends(segments)
    stray_points += sum(map(len, segments)) - sum(map(len, kept_segments))
    return Track(listing.name, kept_segments, listing.is_plan, unread_lines, stray_points)


def _degrees(points: Points) -> Floats:
    try:
        lonlat = np.array([(_number(lon), _number(lat)) for lon, lat, *_ in points]).reshape(-1, 2)
    except (TypeError, ValueError):
        raise Invalid(f"{NOT_DEGREES}. Export it again.") from None
    inside = (np.abs(lonlat) <= (180, 90)).all(1)
    if not inside.all():
        longitude, latitude = lonlat[inside.argmin()]
        raise Invalid(f"{NOT_DEGREES}: {longitude:g}, {latitude:g}. Export it in WGS 84.")
    return lonlat


def _number(value: Any) -> float:
    """Some locales export a decimal comma."""
    return float(value.replace(",", ".") if isinstance(value, str) else value)


def _without_repeats(lonlat: Floats) -> Floats:
    moves: Floats = lonlat[np.diff(lonlat, axis=0, prepend=np.nan).any(1)]
    return moves


def _cut_at_the_antimeridian(lonlat: Floats) -> list[Floats]:
    cuts = np.flatnonzero(np.abs(np.diff(lonlat[:, 0])) > 180) + 1
    check_line_count(len(cuts))
    return np.split(lonlat, cuts)
