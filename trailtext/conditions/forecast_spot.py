"""A forecast is for one spot and in local time, whatever was asked about."""

from datetime import datetime, timedelta
from typing import NamedTuple

from trailtext.domain.extent import Point
from trailtext.errors import Ambiguous
from trailtext.geo.earth import miles_between
from trailtext.geo.time_zones import time_zone_at
from trailtext.locate.area import Area

WIDEST_MILES = 80  # corner to corner; most of a trail's sections are within it


class Spot(NamedTuple):
    point: Point
    name: str
    assumption: str | None


def forecast_spot(area: Area) -> Spot:
    """The middle of an extent, and the result says so. A large one has no single forecast."""
    if area.point:
        return Spot(area.point, area.name, area.assumption)
    box, trail = area.bounds, area.trail
    too_wide = miles_between((box.west, box.south), (box.east, box.north)) > WIDEST_MILES
    if trail:
        middle = (trail.first_mile + trail.last_mile) / 2
        if too_wide:
            miles = (trail.first_mile, middle, trail.last_mile)
            raise Ambiguous(
                f"{area.name} is too long for one forecast. Which mile or place?",
                [f"{trail.name} mile {round(mile, 1):g}" for mile in miles],
            )
        point, name = trail.point_at(middle), f"{trail.name} mile {middle:.0f}"
    elif too_wide:
        raise Ambiguous(f"{area.name} is too large for one forecast. Which place?", [])
    else:
        inside = area.shape.representative_point()
        point = Point(latitude=inside.y, longitude=inside.x)
        name = str(point)
    return Spot(point, name, sentences(area.assumption, f"Used the middle of {area.name}."))


def sentences(*each: str | None) -> str | None:
    return " ".join(filter(None, each)) or None


def local_time(moment: datetime, point: Point, now: datetime) -> str:
    """Such as "Fri 8pm", with the date once a weekday would be ambiguous."""
    local = moment.astimezone(time_zone_at(point))
    day = f"{local:%a}" if abs(moment - now) < timedelta(days=6) else f"{local:%b} {local.day}"
    minutes = f":{local:%M}" if local.minute else ""
    return f"{day} {local.hour % 12 or 12}{minutes}{'am' if local.hour < 12 else 'pm'}"
