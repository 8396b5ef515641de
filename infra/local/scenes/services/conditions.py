"""NOAA smoke, the National Weather Service, Open-Meteo and avalanche.org.

A scene has one file for each, which answers for every place that the real service covers.
"""

import re
from collections.abc import Callable
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

import shapely
from shapely.geometry import shape

from infra.local.scenes.files import read_features, read_json, read_utf8
from infra.local.server import HttpRequest, HttpResponse
from trailtext.clock import Clock
from trailtext.domain.extent import Point
from trailtext.geo.states import in_united_states

_NWS = "https://api.weather.gov"
_POINT = re.compile(r"(-?\d+(?:\.(\d+))?),(-?\d+(?:\.(\d+))?)")
_GRID_CELLS_PER_DEGREE = 40
_ALERT_PARAMETERS = {"point", "status", "message_type", "event", "severity", "urgency", "certainty"}
_AIR_VARIABLES = {"us_aqi", "european_aqi", "pm2_5", "pm10", "ozone", "carbon_monoxide", "uv_index"}


def smoke(file: Path, scene_day: date, clock: Clock, path: str, _: HttpRequest) -> HttpResponse:
    """The file is the analysis of the scene's day. Other days have none."""
    published = f"/{scene_day:%Y/%m/hms_smoke%Y%m%d}.kml"
    if path != published or clock().astimezone(UTC).date() < scene_day:
        return HttpResponse(404, b"<html><body>Not Found</body></html>")
    return HttpResponse(
        200, read_utf8(file), {"Content-Type": "application/vnd.google-earth.kml+xml"}
    )


def nws_problem(status: int, kind: str, detail: str) -> HttpResponse:
    problem = {"type": f"{_NWS}/problems/{kind}", "title": kind, "status": status, "detail": detail}
    return HttpResponse.json(problem, status)


def forecast(file: Path, path: str, request: HttpRequest) -> HttpResponse:
    if refusal := _nws_refusal(request, {"units"}):
        return refusal
    if not re.fullmatch(r"/[A-Z]{3}/\d+,\d+/forecast", path):
        return nws_problem(404, "NotFound", "Not Found")
    return HttpResponse.json(read_json(file))


def grid_cell(path: str, request: HttpRequest) -> HttpResponse:
    if refusal := _nws_refusal(request, set()):
        return refusal
    if not (point := _POINT.fullmatch(path.removeprefix("/"))):
        return nws_problem(404, "NotFound", "Not Found")
    latitude, longitude = float(point[1]), float(point[3])
    if max(len(point[2] or ""), len(point[4] or "")) > 4:
        return HttpResponse(301, headers={"Location": f"{latitude:.4f},{longitude:.4f}"})
    if not _nws_covers(longitude, latitude):
        return nws_problem(404, "InvalidPoint", "Unable to provide data for requested point")
    x, y = (int(degrees % 5 * _GRID_CELLS_PER_DEGREE) for degrees in (longitude, latitude))
    url = f"{_NWS}/gridpoints/SEW/{x},{y}/forecast"
    cell = {"gridId": "SEW", "gridX": x, "gridY": y, "forecast": url}
    return HttpResponse.json({"type": "Feature", "properties": cell})


def alerts(file: Path, clock: Clock, path: str, request: HttpRequest) -> HttpResponse:
    if refusal := _nws_refusal(request, _ALERT_PARAMETERS):
        return refusal
    issued = [
        alert
        for alert in read_features(file)
        if datetime.fromisoformat(alert["properties"].get("sent") or "1970-01-01T00:00Z") <= clock()
        and request.query.get("event") in (None, alert["properties"].get("event"))
    ]
    if not path and "point" not in request.query:
        return HttpResponse.json({"type": "FeatureCollection", "features": [*map(_zoned, issued)]})
    if path or not (point := _POINT.fullmatch(request.query["point"])):
        return nws_problem(400, "InvalidParameter", "A scene serves active alerts, or by point")
    latitude, longitude = float(point[1]), float(point[3])
    if not _nws_covers(longitude, latitude):
        return nws_problem(400, "InvalidParameter", 'Parameter "point" is invalid: out of bounds')

    def applies(alert: dict[str, Any]) -> bool:
        area = alert.get("geometry")
        return not area or bool(shapely.intersects_xy(shape(area), longitude, latitude))

    return HttpResponse.json({"type": "FeatureCollection", "features": [*filter(applies, issued)]})


def zone(path: str, request: HttpRequest) -> HttpResponse:
    """An alert with no geometry holds everywhere in a scene, so every zone covers the country."""
    if refusal := _nws_refusal(request, set()):
        return refusal
    if not re.fullmatch(r"/(fire|forecast|county)/[A-Z]{2}[CZ]\d{3}", path):
        return nws_problem(404, "NotFound", "Not Found")
    outline = shapely.box(-170, 17, -64, 72).__geo_interface__
    return HttpResponse.json({"type": "Feature", "geometry": outline, "properties": {}})


def _zoned(alert: dict[str, Any]) -> dict[str, Any]:
    """The real service gives every alert a geometry or zones."""
    zones = [] if alert.get("geometry") else [f"{_NWS}/zones/fire/WAZ659"]
    return alert | {"properties": {"affectedZones": zones} | alert["properties"]}


def _nws_refusal(request: HttpRequest, parameters: set[str]) -> HttpResponse | None:
    if not request.headers.get("user-agent"):
        return HttpResponse(403, b"<html><body>Access Denied</body></html>")
    if unknown := request.query.keys() - parameters:
        return nws_problem(400, "BadRequest", f"Query parameter {min(unknown)} is not recognized")
    return None


def _nws_covers(longitude: float, latitude: float) -> bool:
    return in_united_states(Point(latitude=latitude, longitude=longitude))


def air_quality(file: Path, _: str, request: HttpRequest) -> HttpResponse:
    """Of a file that holds several locations, the nearest."""
    given = request.query
    variables = {name for key in ("current", "hourly") for name in given.get(key, "").split(",")}
    try:
        latitude, longitude = float(given["latitude"]), float(given["longitude"])
        valid = abs(latitude) <= 90 and 0 <= int(given.get("forecast_days", 5)) <= 7
    except (KeyError, ValueError):
        valid = False
    if not valid or variables - _AIR_VARIABLES - {""}:
        return HttpResponse.json({"error": True, "reason": "Invalid parameter"}, 400)
    answer = read_json(file)
    if isinstance(answer, list):
        answer = min(
            answer, key=lambda at: abs(at["latitude"] - latitude) + abs(at["longitude"] - longitude)
        )
    return HttpResponse.json(answer)


def keyed(
    free: Callable[[str, HttpRequest], HttpResponse], path: str, request: HttpRequest
) -> HttpResponse:
    """One of Open-Meteo's paid hosts."""
    if not request.query.get("apikey"):
        return HttpResponse.json({"error": True, "reason": "An API key is required"}, 401)
    return free(path, request)


def avalanche(file: Path, path: str, _: HttpRequest) -> HttpResponse:
    center = path.strip("/")
    zones = [
        zone for zone in read_features(file) if center in ("", zone["properties"].get("center_id"))
    ]
    return HttpResponse.json({"type": "FeatureCollection", "features": zones})
