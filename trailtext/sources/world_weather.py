"""A forecast for anywhere, from Open-Meteo's hourly model output, in half days like the US's."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from itertools import groupby
from statistics import median_high
from typing import Any, NamedTuple

from trailtext.domain.compass import compass_point
from trailtext.domain.extent import Point
from trailtext.domain.units import METRES_PER_FOOT
from trailtext.errors import Unavailable
from trailtext.geo.time_zones import time_zone_at
from trailtext.sources import open_meteo
from trailtext.sources.reports import Fetched
from trailtext.sources.sources import Sources
from trailtext.sources.weather_reports import FORECAST, Forecast, ForecastPeriod

DAY_STARTS, NIGHT_STARTS = 6, 18
GUSTY_MPH = 20  # weaker gusts are not worth the room
LEAST_CHANCE_PERCENT = 10
_HOUR = timedelta(hours=1)
# In the order of `_Hour`'s fields, each with the unit that the answer must be in.
_VARIABLES = {
    "temperature_2m": "°F",
    "weather_code": "wmo code",
    "wind_speed_10m": "mp/h",
    "wind_direction_10m": "°",
    "wind_gusts_10m": "mp/h",
    "precipitation_probability": "%",
}
# WMO codes. Of each kind of weather the worst, which is the last, speaks for the half day.
_FALLING = (
    {51: "Drizzle", 53: "Drizzle", 55: "Drizzle", 61: "Light Rain", 80: "Rain Showers"}
    | {81: "Rain Showers", 63: "Rain", 65: "Heavy Rain", 82: "Heavy Rain"}
    | dict.fromkeys((95, 96, 97, 99), "Showers And Thunderstorms"),
    dict.fromkeys((56, 57, 66, 67), "Freezing Rain"),
    {77: "Light Snow", 71: "Light Snow", 85: "Snow Showers", 73: "Snow"}
    | {75: "Heavy Snow", 86: "Heavy Snow"},
)
_DRY = {0: "Clear", 1: "Mostly Clear", 2: "Partly Cloudy", 3: "Cloudy", 45: "Fog", 48: "Fog"}


class _Hour(NamedTuple):
    at: datetime  # local
    temperature_f: float
    code: int
    wind_mph: float
    wind_degrees: float | None
    gust_mph: float | None
    precipitation_percent: float | None


def forecast(sources: Sources, point: Point) -> Fetched[Forecast]:
    upstream = sources.upstream
    url, key = open_meteo.host_and_key(upstream, upstream.addresses.world_weather_url)
    # Temperatures are corrected to the height of the very spot, so it is not rounded far.
    latitude, longitude = f"{point.latitude:.3f}", f"{point.longitude:.3f}"
    parameters = {
        "latitude": latitude,
        "longitude": longitude,
        "hourly": ",".join(_VARIABLES),
        "temperature_unit": "fahrenheit",
        "wind_speed_unit": "mph",
        "timezone": "auto",
        "forecast_days": "8",
    }

    def fetch() -> Forecast:
        answer = upstream.http.json(FORECAST.name, url, parameters | key)
        return read_forecast(answer, time_zone_at(point), upstream.now)

    return FORECAST.ask(sources.cache, f"world forecast v1 {url} {latitude} {longitude}", fetch)


def read_forecast(answer: Any, zone: tzinfo, now: datetime) -> Forecast:
    if any(answer["hourly_units"][name] != unit for name, unit in _VARIABLES.items()):
        raise ValueError("other units than those asked for")
    periods = []
    for starts, group in groupby(_hours(answer, zone, now), key=lambda one: _half_day(one.at)):
        hours, ends = list(group), starts + timedelta(hours=12)
        if hours[-1].at + _HOUR >= ends:  # part of one could miss its storm, or its low
            periods.append(_period(hours, ends))
    if not periods:
        raise Unavailable(FORECAST.name, "out of date")
    metres = answer.get("elevation")
    feet = None if metres is None else round(metres / METRES_PER_FOOT)
    return Forecast(issued_at=None, elevation_feet=feet, periods=periods)


def _hours(answer: Any, zone: tzinfo, now: datetime) -> Iterator[_Hour]:
    """From this one on, as far as the model reaches. All of its times have today's offset."""
    offset = timezone(timedelta(seconds=answer["utc_offset_seconds"]))
    columns = (answer["hourly"][name] for name in ("time", *_VARIABLES))
    for time, *values in zip(*columns, strict=True):
        at = datetime.fromisoformat(time).replace(tzinfo=offset).astimezone(UTC)
        if at + _HOUR <= now:
            continue
        if None in values[:3]:
            return
        yield _Hour(at.astimezone(zone), *values)


def _half_day(at: datetime) -> datetime:
    """When it starts."""
    dawn = (at - DAY_STARTS * _HOUR).replace(hour=DAY_STARTS, minute=0)
    return dawn if DAY_STARTS <= at.hour < NIGHT_STARTS else dawn.replace(hour=NIGHT_STARTS)


def _period(hours: Sequence[_Hour], ends: datetime) -> ForecastPeriod:
    daytime, windiest = ends.hour == NIGHT_STARTS, max(hours, key=lambda one: one.wind_mph)
    gust_mph = max(one.gust_mph or 0 for one in hours)
    chance = max(one.precipitation_percent or 0 for one in hours)
    return ForecastPeriod(
        starts=hours[0].at,
        ends=ends,
        daytime=daytime,
        temperature_f=round((max if daytime else min)(one.temperature_f for one in hours)),
        summary=_summary([one.code for one in hours], daytime),
        wind_from=None if windiest.wind_degrees is None else compass_point(windiest.wind_degrees),
        wind_mph=round(windiest.wind_mph),
        gust_mph=round(gust_mph) if gust_mph >= max(GUSTY_MPH, windiest.wind_mph) else None,
        precipitation_percent=round(chance) if chance >= LEAST_CHANCE_PERCENT else None,
        timing=None,
    )


def _summary(codes: Sequence[int], daytime: bool) -> str:
    """All that falls, in the order that it begins. Or else the usual sky."""
    if {*codes}.difference(_DRY, *_FALLING):
        raise ValueError("an unknown kind of weather")
    begun = (kind for code in codes for kind in _FALLING if code in kind)
    worst = (kind[max({*codes} & {*kind}, key=[*kind].index)] for kind in begun)
    sky = " then ".join(dict.fromkeys(worst)) or _DRY[median_high(codes)]
    return sky.replace("Clear", "Sunny") if daytime else sky
