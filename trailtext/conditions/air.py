"""The air at a place: the modelled AQI at the ground, and smoke seen from above."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import cast

import numpy as np

from trailtext.conditions.forecast_spot import forecast_spot, gaps_of, sentences
from trailtext.domain.extent import Point
from trailtext.domain.gaps import DataKind
from trailtext.errors import Unavailable
from trailtext.geo.inside import covering
from trailtext.locate.area import Area
from trailtext.sources.air import AIR, FORECAST_DAYS, AirForecast, air_forecast
from trailtext.sources.catalogue import providing
from trailtext.sources.properties import Density
from trailtext.sources.reports import Fetched
from trailtext.sources.shapes import gathered
from trailtext.sources.snapshots import Snapshot
from trailtext.sources.sources import Sources
from trailtext.sources.upstream import side_by_side
from trailtext.tools.conditions import AirDay, AirQuality
from trailtext.wording.conditions import air_category

CURRENT_FOR = timedelta(hours=3)

_DENSEST_FIRST: tuple[Density, ...] = ("heavy", "medium", "light")


def air_quality(sources: Sources, area: Area) -> AirQuality:
    spot, now = forecast_spot(area), sources.upstream.now
    assert spot.point
    fetches: list[Callable[[], object]] = [
        partial(air_forecast, sources, spot.point),
        *(partial(sources.snapshots.read, feed) for feed in providing(DataKind.SMOKE)),
    ]
    first, *others = side_by_side(fetches)
    air = cast(Fetched[AirForecast] | Unavailable, first)
    smoke = cast(list[Snapshot | Unavailable], others)
    plumes = [one for one in smoke if isinstance(one, Snapshot)]
    by_hour = air.report.aqi_by_hour if isinstance(air, Fetched) else {}
    hour = _current_hour(by_hour, now)
    overhead = _overhead(plumes, spot.point)
    if not hour and not isinstance(air, Unavailable):
        air = Unavailable(AIR.name, "out of date")
    if isinstance(air, Unavailable) and not overhead:
        raise air

    caveats = [caveat for one in plumes for caveat in one.caveats if overhead]
    return AirQuality(
        status="ok",
        place=spot.name,
        assumption=spot.assumption,
        as_of=hour,
        aqi=by_hour[hour] if hour else None,
        category=category(by_hour[hour]) if hour else None,
        basis="modelled",
        days=_days(by_hour, hour, now) if hour else [],
        smoke_overhead=overhead,
        gaps=gaps_of({AIR.name: air})
        + [gap for one in smoke for gap in gaps_of({DataKind.SMOKE: one})],
        message=sentences(*(caveat.text for caveat in caveats)),
    )


def category(aqi: int) -> str:
    return str(air_category(aqi))


def _current_hour(by_hour: Mapping[datetime, int], now: datetime) -> datetime | None:
    """The latest hour that has begun, else the next, if either is close enough to now."""
    close = [hour for hour in by_hour if abs(now - hour) <= CURRENT_FOR]
    return min(close, key=lambda hour: (hour > now, abs(now - hour)), default=None)


def _days(by_hour: Mapping[datetime, int], current: datetime, now: datetime) -> list[AirDay]:
    """The worst hour still to come on each day."""
    today, worst = now.astimezone(current.tzinfo).date(), dict[int, int]()
    for hour, aqi in sorted(by_hour.items()):
        days_ahead = (hour.date() - today).days
        if hour > current and 0 <= days_ahead < FORECAST_DAYS:
            floor = by_hour[current] if days_ahead == 0 else 0
            worst[days_ahead] = max(aqi, worst.get(days_ahead, floor))
    return [
        AirDay(days_ahead=days, day=today + timedelta(days), max_aqi=aqi, category=category(aqi))
        for days, aqi in worst.items()
    ]


def _overhead(smoke: Sequence[Snapshot], point: Point) -> Density | None:
    plumes = gathered([one.features for one in smoke])
    above = covering(plumes, np.array([point.lonlat]))
    densities = {plumes.properties[index]["density"] for index in above}
    return next((density for density in _DENSEST_FIRST if density in densities), None)
