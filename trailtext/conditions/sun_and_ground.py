"""When it gets light and dark at a place, over a level horizon, and how high the place is."""

from collections.abc import Callable
from datetime import date, datetime, timedelta
from math import isnan
from zoneinfo import ZoneInfo

from astral import Observer, sun

from trailtext.domain.extent import Point
from trailtext.errors import NotCovered
from trailtext.geo.time_zones import time_zone_at
from trailtext.sources.terrain import heights_feet
from trailtext.sources.upstream import Upstream
from trailtext.tools.places import Located, SunDay
from trailtext.wording import notes

DAYS = 8  # so that any weekday can be asked about, and the morning after it


def with_sun(place: Located, upstream: Upstream) -> Located:
    point = Point(latitude=place.latitude, longitude=place.longitude)
    return place.model_copy(update={"sun": sun_days(point, upstream.now)})


def with_elevation(place: Located, upstream: Upstream) -> Located:
    (feet,) = heights_feet(upstream, [(place.longitude, place.latitude)])
    if isnan(feet):
        raise NotCovered(notes.NO_TERRAIN(place=place.name))
    return place.model_copy(update={"elevation_feet": round(feet)})


def sun_days(point: Point, now: datetime) -> list[SunDay]:
    """From today on."""
    zone, observer = time_zone_at(point), Observer(point.latitude, point.longitude)
    today = now.astimezone(zone).date()
    return [_day(observer, today + timedelta(ahead), zone) for ahead in range(DAYS)]


def _day(observer: Observer, day: date, zone: ZoneInfo) -> SunDay:
    def moment_of(event: Callable[..., datetime]) -> datetime | None:
        try:
            moment = event(observer, day, tzinfo=zone)
        except ValueError:  # in the far north it may not happen on that day
            return None
        return (moment + timedelta(seconds=30)).replace(second=0, microsecond=0)

    sunrise, sunset = moment_of(sun.sunrise), moment_of(sun.sunset)
    noon_degrees = sun.elevation(observer, sun.noon(observer, day), with_refraction=False)
    return SunDay(
        day=day,
        dawn=moment_of(sun.dawn),
        sunrise=sunrise,
        sunset=sunset,
        dusk=moment_of(sun.dusk),
        stays=None if sunrise or sunset else "up" if noon_degrees > 0 else "down",
    )
