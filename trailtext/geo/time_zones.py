"""Local time anywhere, from the boundaries that tzfpy carries."""

from zoneinfo import ZoneInfo

import tzfpy

from trailtext.domain.extent import Point


def time_zone_at(point: Point) -> ZoneInfo:
    """A process's first call unpacks the boundaries, which is slow: ask only for a time to show."""
    return ZoneInfo(tzfpy.get_tz(point.longitude, point.latitude))
