"""The forecast and alerts for a place. Either may be down without the other."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple, cast

from trailtext.conditions.forecast_spot import forecast_spot, gaps_of, local, sentences
from trailtext.domain.extent import Point
from trailtext.domain.gaps import DataKind, Gap
from trailtext.errors import NotCovered, Unavailable
from trailtext.geo.countries import US, country_at, country_by_time_zone
from trailtext.locate.area import Area
from trailtext.sources import canada_alerts, nws, world_weather
from trailtext.sources.reports import Fetched
from trailtext.sources.served import RegionKey, served
from trailtext.sources.sources import Sources
from trailtext.sources.upstream import side_by_side
from trailtext.sources.weather_reports import Forecast, ForecastPeriod, Notices
from trailtext.tools.conditions import Alert, Period, Weather
from trailtext.wording import notes
from trailtext.wording.ages import age_in_words
from trailtext.wording.voice import Voice

OLD_FROM = timedelta(hours=18)  # offices issue at least twice a day
DAWN_HOUR = 6


class _Provider(NamedTuple):
    forecast: Callable[[Sources, Point], Fetched[Forecast]]
    alerts: Callable[[Sources, Point], Fetched[Notices] | None]  # None: they are not covered


_PROVIDERS: dict[RegionKey, _Provider] = {
    "us": _Provider(nws.forecast, nws.alerts),
    "canada": _Provider(world_weather.forecast, canada_alerts.alerts),
    "world": _Provider(world_weather.forecast, lambda sources, point: None),
}
_Both = tuple[Fetched[Forecast] | Unavailable, Fetched[Notices] | Unavailable | None]


def forecast_region(point: Point) -> RegionKey:
    if region := served().region_of(country_at(point)):
        return region
    raise NotCovered(notes.NO_FORECAST_ABROAD if served().regions == {"us"} else notes.NO_FORECAST)


def forecast_for(sources: Sources, point: Point) -> Fetched[Forecast]:
    return _PROVIDERS[forecast_region(point)].forecast(sources, point)


def weather(sources: Sources, area: Area) -> Weather:
    spot, now = forecast_spot(area), sources.upstream.now
    assert spot.point
    forecast, notices = _fetch(sources, spot.point, forecast_region(spot.point))
    if isinstance(forecast, Fetched) and not periods_ahead(forecast.report, now):
        forecast = Unavailable(DataKind.FORECAST, "out of date")
    alerts = alerts_ahead(notices.report, spot.point, now) if isinstance(notices, Fetched) else []
    uncovered = [Gap(provides=DataKind.ALERTS, state="not_covered")]
    gaps = gaps_of({DataKind.FORECAST: forecast})
    gaps += uncovered if notices is None else gaps_of({DataKind.ALERTS: notices})
    if isinstance(forecast, Unavailable) and not alerts:
        if isinstance(notices, Unavailable):
            kinds = (gap.provides for gap in gaps)
            raise Unavailable("weather forecast and alerts", forecast.reason, *kinds)
        raise forecast

    report = forecast.report if isinstance(forecast, Fetched) else None
    return Weather(
        status="ok",
        place=spot.name,
        assumption=spot.assumption,
        as_of=report.issued_at if report else None,
        elevation_feet=report.elevation_feet if report else None,
        periods=periods_ahead(report, now) if report else [],
        alerts=alerts,
        basis="modelled" if report and not report.issued_at else None,
        gaps=gaps,
        message=sentences(
            _age_warning(report, now) if report else None,
            "Alerts could not be checked." if isinstance(notices, Unavailable) else None,
            "Alerts are not covered here, so there may be some." if notices is None else None,
        ),
    )


def _fetch(sources: Sources, point: Point, region: RegionKey) -> _Both:
    fetches: list[Callable[[], object]] = [
        partial(one, sources, point) for one in _PROVIDERS[region]
    ]
    try:
        return cast(_Both, side_by_side(fetches))
    except NotCovered:  # offshore, or a step over the border from where our outline has it
        country = country_by_time_zone(point)
        other = served().region_of(None if country == US else country)
        if other is None or other == region:
            raise
        return _fetch(sources, point, other)


def periods_ahead(forecast: Forecast, now: datetime) -> list[Period]:
    return [_period(period, now) for period in forecast.periods if period.ends > now]


def alerts_ahead(report: Notices, point: Point, now: datetime) -> list[Alert]:
    alerts = []
    for one in report.notices:
        ends = [moment for moment in (one.ends, one.expires) if moment]
        end = next((moment for moment in ends if moment > now), None)
        if end or not ends:
            alerts.append(alert_of(one.event, one.starts, end, point, now))
    return list(dict.fromkeys(alerts))


def alert_of(
    event: str, starts: datetime | None, ends: datetime | None, point: Point, now: datetime
) -> Alert:
    starts_at, ends_at = (
        local(starts if starts and starts > now else None, point),
        local(ends, point),
    )
    english = Voice(now)
    return Alert(
        event=event,
        starts_at=starts_at,
        ends_at=ends_at,
        starts=english.time(starts_at) if starts_at else None,
        until=english.time(ends_at) if ends_at else None,
    )


def _period(period: ForecastPeriod, now: datetime) -> Period:
    """Named afresh, because an old forecast's "Tonight" is not tonight."""
    start = max(period.starts, now.astimezone(period.starts.tzinfo))
    days_ahead = (start.date() - now.astimezone(start.tzinfo).date()).days
    if period.daytime:
        name = f"{start:%A}" if days_ahead else "Today"
    elif start.hour < DAWN_HOUR:
        name = "Overnight"
    else:
        name = f"{start:%A} Night" if days_ahead else "Tonight"
    forecast = period.model_dump(exclude={"starts", "ends"})
    return Period(name=name, days_ahead=days_ahead, day=start.date(), **forecast)


def _age_warning(forecast: Forecast, now: datetime) -> str | None:
    age = now - (forecast.issued_at or now)
    return f"This forecast is {age_in_words(age)} old." if age >= OLD_FROM else None
