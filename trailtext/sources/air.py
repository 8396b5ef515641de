"""The US AQI from Open-Meteo. It is a model on a coarse grid, not a measurement."""

from datetime import datetime, timedelta, timezone
from typing import Any

from pydantic import AwareDatetime

from trailtext.domain.extent import Point
from trailtext.domain.gaps import DataKind
from trailtext.errors import Unavailable
from trailtext.sources import open_meteo
from trailtext.sources.fields import quantity
from trailtext.sources.reports import Fetched, Report, Service
from trailtext.sources.sources import Sources

FORECAST_DAYS = 3


class AirForecast(Report):
    aqi_by_hour: dict[AwareDatetime, int]  # with the local offset


AIR = Service(DataKind.AIR, AirForecast, timedelta(minutes=30), timedelta(hours=24))


def air_forecast(sources: Sources, point: Point) -> Fetched[AirForecast]:
    url, key = open_meteo.host_and_key(sources.upstream, sources.upstream.addresses.air_quality_url)
    # The model's cells are larger than this, so neighbours can share one call.
    latitude, longitude = f"{point.latitude:.1f}", f"{point.longitude:.1f}"
    parameters: dict[str, str | int] = {
        "latitude": latitude,
        "longitude": longitude,
        "current": "us_aqi",
        "hourly": "us_aqi",
        "timezone": "auto",
        "forecast_days": FORECAST_DAYS,
    }
    return AIR.ask(
        sources.cache,
        f"air v1 {url} {latitude} {longitude}",
        lambda: read_air(sources.upstream.http.json(AIR.name, url, parameters | key)),
    )


def read_air(answer: Any) -> AirForecast:
    """Times come local but unmarked, and any value may be null."""
    zone = timezone(timedelta(seconds=answer["utc_offset_seconds"]))
    hourly, current = answer.get("hourly", {}), answer.get("current", {})
    values = [(current.get("time"), current.get("us_aqi"))]
    if "us_aqi" in hourly:
        values[:0] = zip(hourly["time"], hourly["us_aqi"], strict=True)
    known = {
        datetime.fromisoformat(time).replace(tzinfo=zone): round(aqi)
        for time, value in values
        if (aqi := quantity(value)) is not None
    }
    if not known:
        raise Unavailable(AIR.name, "no values")
    return AirForecast(aqi_by_hour=known)
