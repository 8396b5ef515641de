"""The National Weather Service's forecast and alerts for a point, in Fahrenheit and mph."""

import re
from datetime import timedelta
from typing import Any

from pydantic import Field

from trailtext.domain.extent import Point
from trailtext.domain.units import KM_PER_MILE, METRES_PER_FOOT
from trailtext.errors import NotCovered, Unavailable
from trailtext.sources.fields import plain_name, quantity
from trailtext.sources.http import Parameters, parse_json
from trailtext.sources.reports import Fetched, Report, Service
from trailtext.sources.sources import Sources
from trailtext.sources.upstream import Upstream
from trailtext.sources.weather_reports import (
    ALERTS,
    FORECAST,
    Forecast,
    ForecastPeriod,
    Notice,
    Notices,
)
from trailtext.wording import notes

_MPH_PER = {"mph": 1, "km/h": 1 / KM_PER_MILE, "kt": 1.150779}
_SPEED = r"(\d+) (mph|km/h|kt)"
_GUST = re.compile(rf"\bgust[^.,]*?{_SPEED}", re.IGNORECASE)
_COMPASS = re.compile(r"[NESW]{1,3}")
_HOUR = r"(?:\d{1,2}[ap]m|noon|midnight)"
_WHEN = re.compile(rf"\b(?:before|after) {_HOUR}|\bbetween {_HOUR} and {_HOUR}")
_FALLING = re.compile(r"rain|snow|shower|storm|drizzle|sleet|hail", re.IGNORECASE)
_OUT_OF_AREA = re.compile(rb"InvalidPoint|MarineForecastNotSupported|out of bounds")
_SEVERITIES = ("Extreme", "Severe", "Moderate", "Minor")


class Cell(Report):
    office: str = Field(pattern=r"^[A-Z]{3}$")
    x: int
    y: int


_CELL = Service(FORECAST.name, Cell, timedelta(days=1), timedelta(days=30))  # they get renumbered


def forecast(sources: Sources, point: Point) -> Fetched[Forecast]:
    upstream = sources.upstream
    base = upstream.addresses.weather_url
    cell_url = f"{base}/points/{_spelt(point)}"

    def fetch_cell() -> Cell:
        found = _get(upstream, FORECAST.name, cell_url)["properties"]
        if found["gridId"] is None:
            raise _not_covered()
        return Cell(office=found["gridId"], x=found["gridX"], y=found["gridY"])

    def fetch() -> Forecast:
        report = read_forecast(_get(upstream, FORECAST.name, url))
        if not any(period.ends > upstream.now for period in report.periods):
            raise Unavailable(FORECAST.name, "out of date")  # and not fit to replace a good copy
        return report

    cell = _CELL.ask(sources.cache, f"nws cell v1 {cell_url}", fetch_cell).report
    # The answer links to the forecast, but only the configured address is ever called.
    url = f"{base}/gridpoints/{cell.office}/{cell.x},{cell.y}/forecast"
    return FORECAST.ask(sources.cache, f"nws forecast v1 {url}", fetch)


def alerts(sources: Sources, point: Point) -> Fetched[Notices]:
    """Asked by point, because most alerts have no geometry."""
    url = f"{sources.upstream.addresses.weather_url}/alerts/active"
    parameters = {"point": _spelt(point), "status": "actual"}
    return ALERTS.ask(
        sources.cache,
        f"nws alerts v1 {url} {_spelt(point)}",
        lambda: read_alerts(_get(sources.upstream, ALERTS.name, url, parameters)),
    )


def read_forecast(answer: Any) -> Forecast:
    found = answer["properties"]
    metres = (found.get("elevation") or {}).get("value")
    return Forecast(
        issued_at=found["updateTime"],  # `generatedAt` is recent even when the forecast is not
        elevation_feet=None if metres is None else round(metres / METRES_PER_FOOT),
        periods=[_period(period) for period in found["periods"]],
    )


def read_alerts(answer: Any) -> Notices:
    if not isinstance(answer["features"], list):
        raise TypeError("no list of alerts")
    live = [
        alert
        for alert in (feature["properties"] for feature in answer["features"])
        if alert.get("status", "Actual") == "Actual" and alert.get("messageType") != "Cancel"
    ]
    ranks = {severity: rank for rank, severity in enumerate(_SEVERITIES)}
    live.sort(key=lambda alert: ranks.get(alert.get("severity"), len(ranks)))
    return Notices(
        notices=[
            Notice(
                event=plain_name(alert["event"]) or "Weather Alert",
                starts=alert.get("onset"),
                # `expires` is only when the bulletin will be reissued, often hours sooner.
                ends=alert.get("ends") or alert.get("expires"),
            )
            for alert in live
        ]
    )


def _period(period: Any) -> ForecastPeriod:
    words, degrees = period.get("detailedForecast") or "", period["temperature"]
    if degrees is not None:
        degrees = round({"F": degrees, "C": degrees * 1.8 + 32}[period["temperatureUnit"]])
    chance = quantity((period.get("probabilityOfPrecipitation") or {}).get("value"), 100)
    wind_from = str(period.get("windDirection"))
    return ForecastPeriod(
        starts=period["startTime"],
        ends=period["endTime"],
        daytime=period["isDaytime"],
        temperature_f=degrees,
        summary=plain_name(period["shortForecast"], 90) or "",
        wind_from=wind_from if _COMPASS.fullmatch(wind_from) else None,
        wind_mph=_top_mph(re.findall(_SPEED, period.get("windSpeed") or "")),
        gust_mph=_top_mph(_GUST.findall(words)),
        precipitation_percent=None if chance is None else round(chance),
        timing=_timing(words),
    )


def _top_mph(speeds: list[tuple[str, str]]) -> int | None:
    return max((round(int(speed) * _MPH_PER[unit.lower()]) for speed, unit in speeds), default=None)


def _timing(words: str) -> str | None:
    """Only where one time holds for all that falls. "Rain before 11am, then storms" has none."""
    wet = [
        sentence
        for sentence in words.split(". ")
        if _FALLING.search(sentence) and not sentence.startswith(("New ", "Little ", "Total "))
    ]
    if len(wet) != 1 or re.search(r"\b(then|mainly)\b", wet[0]):
        return None
    times = _WHEN.findall(wet[0])
    return times[0] if len(times) == 1 and wet[0].rstrip(".").endswith(times[0]) else None


def _spelt(point: Point) -> str:
    """More than four decimals, or a trailing zero, costs a redirect."""
    return f"{round(point.latitude, 4):.7g},{round(point.longitude, 4):.7g}"


def _get(upstream: Upstream, name: str, url: str, parameters: Parameters | None = None) -> Any:
    # Its intermittent 500s often clear only at the third try.
    status, _, body = upstream.http.request(name, url, parameters, accept=(200, 400, 404), tries=3)
    if status == 200:
        return parse_json(name, body)
    raise _not_covered() if _OUT_OF_AREA.search(body) else Unavailable(name, f"HTTP {status}")


def _not_covered() -> NotCovered:
    return NotCovered(notes.NO_FORECAST_ABROAD)
