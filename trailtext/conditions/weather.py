"""The forecast and alerts for a place. Either may be down without the other."""

from datetime import datetime, timedelta
from functools import partial
from typing import cast

from trailtext.conditions.forecast_spot import forecast_spot, local_time, sentences
from trailtext.domain.extent import Point
from trailtext.errors import Unavailable
from trailtext.locate.area import Area
from trailtext.sources import nws
from trailtext.sources.reports import Fetched
from trailtext.sources.sources import Sources
from trailtext.sources.upstream import side_by_side
from trailtext.tools.conditions import Alert, Period, Weather

OLD_FROM = timedelta(hours=18)  # offices issue at least twice a day
DAWN_HOUR = 6

_Both = tuple[Fetched[nws.Forecast] | Unavailable, Fetched[nws.Notices] | Unavailable]


def weather(sources: Sources, area: Area, max_periods: int) -> Weather:
    spot, now = forecast_spot(area), sources.upstream.now
    fetches = [partial(fetch, sources, spot.point) for fetch in (nws.forecast, nws.alerts)]
    forecast, notices = cast(_Both, side_by_side(fetches))
    if isinstance(forecast, Fetched) and not periods_ahead(forecast.report, now):
        forecast = Unavailable(nws.FORECAST.name, "out of date")
    alerts = alerts_ahead(notices.report, spot.point, now) if isinstance(notices, Fetched) else []
    if isinstance(forecast, Unavailable) and not alerts:
        both = isinstance(notices, Unavailable)
        raise Unavailable("weather forecast and alerts", forecast.reason) if both else forecast

    report = forecast.report if isinstance(forecast, Fetched) else None
    feeds = {nws.FORECAST.name: forecast, nws.ALERTS.name: notices}
    return Weather(
        status="ok",
        place=spot.name,
        assumption=spot.assumption,
        as_of=report.issued_at if report else None,
        elevation_feet=report.elevation_feet if report else None,
        periods=periods_ahead(report, now)[:max_periods] if report else [],
        alerts=alerts,
        unavailable=[name for name, got in feeds.items() if isinstance(got, Unavailable)],
        stale={
            name: got.fetched_at
            for name, got in feeds.items()
            if isinstance(got, Fetched) and got.stale
        },
        message=sentences(
            _age_warning(report, now) if report else None,
            "Alerts could not be checked." if isinstance(notices, Unavailable) else None,
        ),
    )


def periods_ahead(forecast: nws.Forecast, now: datetime) -> list[Period]:
    return [_period(period, now) for period in forecast.periods if period.ends > now]


def alerts_ahead(report: nws.Notices, point: Point, now: datetime) -> list[Alert]:
    alerts = (
        Alert(
            event=event.event,
            until=local_time(event.ends, point, now) if event.ends else None,
            starts=local_time(at, point, now) if (at := event.starts) and at > now else None,
        )
        for event in report.notices
        if not event.ends or event.ends > now
    )
    return list(dict.fromkeys(alerts))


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
    return Period(name=name, days_ahead=days_ahead, **period.model_dump(exclude={"starts", "ends"}))


def _age_warning(forecast: nws.Forecast, now: datetime) -> str | None:
    age = now - forecast.issued_at
    return f"This forecast is {age // timedelta(hours=1)}h old." if age >= OLD_FROM else None
