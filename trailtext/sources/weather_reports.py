"""A forecast and a list of alerts, whoever issued them. In Fahrenheit and mph."""

from datetime import timedelta

from pydantic import AwareDatetime

from trailtext.domain.gaps import DataKind
from trailtext.sources.reports import Report, Service


class ForecastPeriod(Report):
    starts: AwareDatetime  # with the local offset
    ends: AwareDatetime
    daytime: bool
    temperature_f: int | None
    summary: str
    wind_from: str | None
    wind_mph: int | None  # the top of the range
    gust_mph: int | None
    precipitation_percent: int | None
    timing: str | None


class Forecast(Report):
    issued_at: AwareDatetime | None  # a model's output has none
    elevation_feet: int | None
    periods: list[ForecastPeriod]


class Notice(Report):
    event: str
    starts: AwareDatetime | None
    ends: AwareDatetime | None
    expires: AwareDatetime | None = None  # if it stays in force past its expected end


class Notices(Report):
    notices: list[Notice]  # the most severe first


FORECAST = Service(DataKind.FORECAST, Forecast, timedelta(minutes=30), timedelta(days=3))
ALERTS = Service(DataKind.ALERTS, Notices, timedelta(minutes=5), timedelta(hours=3))
