"""The forecast and alerts for a place. Either may be down without the other."""

from datetime import datetime, timedelta
from functools import partial
from typing import cast

from trailtext.conditions.forecast_spot import forecast_spot, gaps_of, local, sentences
from trailtext.domain.extent import Point
from trailtext.errors import Unavailable
from trailtext.locate.area import Area
from trailtext.sources import nws
from trailtext.sources.reports import Fetched
from trailtext.sources.sources import Sources
from trailtext.sources.upstream import side_by_side
from trailtext.tools.conditions import Alert, Period, Weather
from trailtext.wording.ages import age_in_words
from trailtext.wording.voice import Voice

OLD_FROM = timedelta(hours=18)  # offices issue at least twice a day
DAWN_HOUR = 6

_Both = tuple[Fetched[nws.NwsForecast] | Unavailable, Fetched[nws.Notices] | Unavailable]


def weather(sources: Sources, area: Area) -> Weather:
    spot, now = forecast_spot(area), sources.upstream.now
    assert spot.point
    fetches = [partial(fetch, sources, spot.point) for fetch in (nws.forecast, nws.alerts)]
    forecast, notices = cast(_Both, side_by_side(fetches))
    if isinstance(forecast, Fetched) and not periods_ahead(forecast.report, now):
        forecast = Unavailable(nws.FORECAST.name, "out of date")
    alerts = alerts_ahead(notices.report, spot.point, now) if isinstance(notices, Fetched) else []
    gaps = gaps_of({nws.FORECAST.name: forecast, nws.ALERTS.name: notices})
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
        gaps=gaps,
        message=sentences(
            _age_warning(report, now) if report else None,
            "Alerts could not be checked." if isinstance(notices, Unavailable) else None,
        ),
    )


def periods_ahead(forecast: nws.NwsForecast, now: datetime) -> list[Period]:
    return [_period(period, now) for period in forecast.periods if period.ends > now]


def alerts_ahead(report: nws.Notices, point: Point, now: datetime) -> list[Alert]:
    current = [one for one in report.notices if not one.ends or one.ends > now]
    alerts = (alert_of(one.event, one.starts, one.ends, point, now) for one in current)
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


def _period(period: nws.ForecastPeriod, now: datetime) -> Period:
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


def _age_warning(forecast: nws.NwsForecast, now: datetime) -> str | None:
    age = now - forecast.issued_at
    return f"This forecast is {age_in_words(age)} old." if age >= OLD_FROM else None
