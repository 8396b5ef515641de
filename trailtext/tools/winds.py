"""The winds that a turn has already looked up, so that its map need not ask again."""

from collections.abc import Iterator, Sequence

from trailtext.domain.compass import POINTS
from trailtext.domain.gaps import DataKind
from trailtext.domain.place import Spot
from trailtext.domain.wind import Wind
from trailtext.tools.call import Step
from trailtext.tools.conditions import GET_WEATHER, Period, Weather


def winds_in(steps: Sequence[Step]) -> Iterator[Wind]:
    """Only from a working feed, for a spot, and for the present."""
    for step in (one for one in steps if one.name == GET_WEATHER.name):
        weather, spot = step.result, step.place
        if not (isinstance(weather, Weather) and isinstance(spot, Spot) and weather.periods):
            continue
        now = weather.periods[0]
        is_current = not now.days_ahead and all(
            gap.provides != DataKind.FORECAST for gap in weather.gaps
        )
        if is_current and now.wind_mph and now.wind_from and now.wind_from in POINTS:
            yield Wind(
                place=spot.name,
                at=spot.point,
                blows_from=now.wind_from,
                mph=now.wind_mph,
                gust_mph=now.gust_mph,
                period=f"{now.day:%a} {_part_of_day(now)}",
            )


def _part_of_day(period: Period) -> str:
    if period.daytime:
        return "daytime"
    return "before dawn" if period.name == "Overnight" else "night"
