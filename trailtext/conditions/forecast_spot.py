"""A forecast is for one spot and in local time, whatever was asked about."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from trailtext.domain.extent import Point
from trailtext.domain.gaps import DataKind, Gap
from trailtext.errors import Ambiguous, Unavailable
from trailtext.geo.earth import miles_between
from trailtext.geo.shapes import as_point
from trailtext.geo.time_zones import time_zone_at
from trailtext.locate.area import Area
from trailtext.locate.trail_areas import at_mile, mile_text
from trailtext.sources.reports import Fetched
from trailtext.sources.snapshots import Snapshot
from trailtext.wording import notes

WIDEST_MILES = 80  # corner to corner; most of a trail's sections are within it


def forecast_spot(area: Area) -> Area:
    """The middle of an extent, and the result says so. A large one has no single forecast."""
    if area.point:
        return area
    box, trail = area.bounds, area.trail
    too_wide = miles_between((box.west, box.south), (box.east, box.north)) > WIDEST_MILES
    if trail:
        middle = trail.middle_mile
        if too_wide:
            miles = (trail.first_mile, middle, trail.last_mile)
            raise Ambiguous(
                notes.TOO_LONG_FOR_FORECAST(place=area.name),
                [f"{trail.name} mile {mile_text(mile)}" for mile in miles],
            )
        spot = replace(at_mile(trail, middle), name=f"{trail.name} mile {middle:.0f}")
    elif too_wide:
        raise Ambiguous(notes.TOO_LARGE_FOR_FORECAST(place=area.name), [])
    else:
        point = as_point(area.shape.representative_point())
        spot = Area.at(str(point), point)
    return spot.assuming(*area.guesses, notes.MIDDLE(place=area.name))


def gaps_of(fetched: Mapping[DataKind, Fetched[Any] | Snapshot | Unavailable]) -> list[Gap]:
    return [
        Gap(provides=kind, state="unavailable")
        if isinstance(got, Unavailable)
        else Gap(provides=kind, state="stale", as_of=got.fetched_at)
        for kind, got in fetched.items()
        if isinstance(got, Unavailable) or got.stale
    ]


def sentences(*each: str | None) -> str | None:
    return " ".join(filter(None, each)) or None


def local(moment: datetime | None, point: Point) -> datetime | None:
    return moment.astimezone(time_zone_at(point)) if moment else None
