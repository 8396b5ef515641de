"""Sun times, against the sunrise equation worked here without the library."""

from datetime import UTC, date, datetime, timedelta
from math import acos, asin, cos, degrees, radians, sin

import pytest

from trailtext.conditions.sun_and_ground import sun_days
from trailtext.domain.extent import Point

NOON_2000 = datetime(2000, 1, 1, 12, tzinfo=UTC)
SUNSET_DEGREES, DUSK_DEGREES = -0.833, -6


def sun_at(altitude, day, latitude, longitude):
    """When it rises and sets through that altitude."""
    days = (day - NOON_2000.date()).days - longitude / 360
    anomaly = radians(357.529 + 0.98560028 * days)
    mean = radians(280.459 + 0.98564736 * days)
    ecliptic = mean + radians(1.915 * sin(anomaly) + 0.02 * sin(2 * anomaly))
    noon = days + 0.0053 * sin(anomaly) - 0.0069 * sin(2 * ecliptic)
    tilt, north = asin(sin(ecliptic) * sin(radians(23.44))), radians(latitude)
    hour_angle = acos((sin(radians(altitude)) - sin(north) * sin(tilt)) / (cos(north) * cos(tilt)))
    return [NOON_2000 + timedelta(noon + side * degrees(hour_angle) / 360) for side in (-1, 1)]


@pytest.mark.parametrize("month", [3, 6, 12])
@pytest.mark.parametrize(
    ("latitude", "longitude"), [(47.43, -121.41), (32.59, -116.47), (44.11, -73.92)]
)
def test_each_time_is_within_three_minutes(latitude, longitude, month):
    here = Point(latitude=latitude, longitude=longitude)
    for day in sun_days(here, datetime(2026, month, 5, 18, tzinfo=UTC)):  # March has a clock change
        worked = [
            moment
            for altitude in (SUNSET_DEGREES, DUSK_DEGREES)
            for moment in sun_at(altitude, day.day, latitude, longitude)
        ]
        given = (day.sunrise, day.sunset, day.dawn, day.dusk)
        errors = [abs(one - other) for one, other in zip(given, worked, strict=True)]
        assert max(errors) < timedelta(minutes=3)


@pytest.mark.parametrize(("longitude", "utc_offset_hours"), [(-111.9, -7), (-106.6, -6)])
def test_the_day_and_the_clock_are_local(longitude, utc_offset_hours):
    """Arizona keeps no summer time, and New Mexico does."""
    today = sun_days(Point(latitude=34, longitude=longitude), datetime(2026, 7, 2, 1, tzinfo=UTC))[
        0
    ]
    assert today.day == date(2026, 7, 1)
    assert today.sunset.utcoffset() == timedelta(hours=utc_offset_hours)


@pytest.mark.parametrize(("month", "stays"), [(6, "up"), (12, "down")])
def test_in_the_far_north_it_may_neither_rise_nor_set(month, stays):
    today = sun_days(Point(latitude=71.3, longitude=-156.8), datetime(2026, month, 21, tzinfo=UTC))[
        0
    ]
    assert (today.stays, today.sunrise, today.sunset) == (stays, None, None)
