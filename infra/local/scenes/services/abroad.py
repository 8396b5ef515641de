"""Canada's alerts, avalanche forecasts and names, and Open-Meteo's forecast and names."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import shapely
from shapely.geometry import shape

from infra.local.scenes.files import read_features, read_json
from infra.local.server import HttpRequest, HttpResponse
from trailtext.domain.extent import Point
from trailtext.geo.countries import CANADA, US, country_at
from trailtext.geo.lands import PROVINCE_NAMES, Land, land_named
from trailtext.geo.states import STATE_NAMES
from trailtext.sources.canada_places import CODES_OF_KIND, PROVINCE_NUMBERS
from trailtext.sources.world_places import KINDS
from trailtext.text.folding import fold

Rows = Callable[[], Sequence[Mapping[str, str]]]

_FORECAST_PARAMETERS = {"latitude", "longitude", "hourly", "timezone", "forecast_days", "apikey"}
_FORECAST_PARAMETERS |= {"temperature_unit", "wind_speed_unit"}
_BAD_REQUEST = HttpResponse.json({"error": True, "reason": "Invalid parameter"}, 400)


def canada_alerts(file: Path, _: str, request: HttpRequest) -> HttpResponse:
    """Matched by the box around each outline, which is the least that the real one does."""
    given = request.query
    if given.keys() - {"f", "bbox", "limit", "lang"} or given.get("f") != "json":
        return _BAD_REQUEST
    box = _box(given.get("bbox", "-180,-90,180,90"))
    found = [one for one in read_features(file) if shape(one["geometry"]).envelope.intersects(box)]
    page = found[: int(given.get("limit", 10))]
    counts = {"numberMatched": len(found), "numberReturned": len(page)}
    return HttpResponse.json({"type": "FeatureCollection", "features": page, **counts})


def canada_avalanche(file: Path, _: str, request: HttpRequest) -> HttpResponse:
    """The one forecast holds for all of Canada."""
    if request.query.keys() != {"lat", "long"}:
        return _BAD_REQUEST
    point = Point(latitude=float(request.query["lat"]), longitude=float(request.query["long"]))
    is_covered = country_at(point) == CANADA
    return HttpResponse.json(read_json(file) if is_covered else {"report": {"id": ""}})


def canada_places(rows: Rows, _: str, request: HttpRequest) -> HttpResponse:
    given = request.query
    if given.keys() - {"q", "province", "concise", "bbox", "num"}:
        return _BAD_REQUEST
    box, items = _box(given.get("bbox", "-180,-90,180,90")), []
    for row in (row for row in rows() if row["state"] in PROVINCE_NAMES):
        province, code = PROVINCE_NUMBERS[row["state"]], CODES_OF_KIND.get(row["kind"], ["MISC"])[0]
        latitude, longitude = float(row["latitude"]), float(row["longitude"])
        if (
            {*fold(given.get("q", "")).split()} <= {*fold(row["name"]).split()}
            and given.get("province", province) == province
            and code in given.get("concise", code).split(",")
            and shapely.intersects_xy(box, longitude, latitude)
        ):
            codes = {"concise": {"code": code}, "province": {"code": province}}
            items.append(
                {"name": row["name"], "latitude": latitude, "longitude": longitude, **codes}
            )
    return HttpResponse.json({"items": items[: int(given.get("num", 25))]})


def world_forecast(file: Path, _: str, request: HttpRequest) -> HttpResponse:
    """The one forecast holds everywhere. It has to be in the units that are asked for."""
    given, answer = request.query, read_json(file)
    if given.keys() - _FORECAST_PARAMETERS or not {"latitude", "longitude"} <= given.keys():
        return _BAD_REQUEST
    if not {*given.get("hourly", "").split(",")} <= answer["hourly"].keys():
        return _BAD_REQUEST
    return HttpResponse.json(answer)


def world_places(rows: Rows, _: str, request: HttpRequest) -> HttpResponse:
    given = request.query
    if given.keys() - {"name", "count", "countryCode", "apikey"} or "name" not in given:
        return _BAD_REQUEST
    results = [
        {
            "name": row["name"],
            "latitude": float(row["latitude"]),
            "longitude": float(row["longitude"]),
            "feature_code": next((code for code in KINDS if KINDS[code] == row["kind"]), "PPL"),
            "country_code": land.country,
            **({"admin1": land.part} if land.part else {}),
            **({"population": int(row["population"])} if row.get("population") else {}),
        }
        for row in rows()
        if fold(row["name"]).startswith(fold(given["name"]))
        if (land := _land(row["state"])) and given.get("countryCode") in (None, land.country)
    ][: int(given.get("count", 10))]
    return HttpResponse.json({**({"results": results} if results else {}), "generationtime_ms": 1})


def _land(state: str) -> Land | None:
    return Land(US, STATE_NAMES[state]) if state in STATE_NAMES else land_named(state.lower())


def _box(corners: str) -> shapely.Polygon:
    west, south, east, north = map(float, corners.split(","))
    return shapely.box(west, south, east, north)
