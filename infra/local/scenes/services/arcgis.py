"""An ArcGIS layer's `query`: SQL filters, fields, pages, simplifying, and errors under HTTP 200."""

import re
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from functools import cached_property
from threading import Lock
from typing import Any, Literal
from urllib.parse import parse_qsl

import numpy as np
import orjson
import shapely

from infra.local.server import HttpRequest, HttpResponse

Feature = Mapping[str, Any]
Box = tuple[float, float, float, float]

MAX_RECORD_COUNT = 2000
# What ArcGIS calls standardized queries allow, of the functions that SQLite has.
_FUNCTIONS = {"abs", "coalesce", "like", "lower", "nullif", "round", "substring", "trim", "upper"}
_LITERAL = re.compile(r"(?:\b(?:DATE|TIMESTAMP)\s*'([^']*)')|'(?:[^']|'')*'", re.IGNORECASE)
_ORDER = re.compile(r"\s*(\w+)(?:\s+(ASC|DESC))?\s*", re.IGNORECASE)


def error(code: int, message: str, *details: str) -> HttpResponse:
    return HttpResponse.json({"error": {"code": code, "message": message, "details": details}})


class ArcGisLayer:
    """`schema` lists fields that the real layer has; those that the features lack are null."""

    def __init__(
        self,
        features: Sequence[Feature],
        schema: Iterable[str] = (),
        *,
        appears_at: str | None = None,
        max_record_count: int = MAX_RECORD_COUNT,
        encoding: Literal["geojson", "json"] = "geojson",  # "json" is for points only
    ) -> None:
        self._rows = [feature.get("properties") or {} for feature in features]
        self._geometries = [_compact(feature["geometry"]) for feature in features]
        names = ["OBJECTID", *sorted(set[str]().union(*self._rows)), *schema]
        self._fields: dict[str, str] = {name.lower(): name for name in reversed(names)}
        self._appears_at = appears_at  # a date field; a row is hidden until then
        self._max_record_count = max_record_count
        self._encoding = encoding
        self._lock = Lock()

    def query(self, request: HttpRequest, now: datetime) -> HttpResponse:
        given = request.query | dict(parse_qsl(request.body.decode(errors="replace")))
        try:
            return HttpResponse(200, self._page(given, now), {"Content-Type": "application/json"})
        except (ValueError, OverflowError, sqlite3.Error) as fault:
            return error(400, "Cannot perform query. Invalid query parameters.", str(fault))

    def _page(self, given: Mapping[str, str], now: datetime) -> bytes:
        if given.get("f", "").lower() != self._encoding or given.get("outSR", "4326") != "4326":
            raise ValueError(f"a scene serves this layer only as f={self._encoding} in outSR=4326")
        fields = self._out_fields(given.get("outFields", ""))
        found = self._select(given)
        if self._appears_at:
            found = [index for index in found if self._has_appeared(index, now)]
        if "objectIds" in given:
            wanted = {int(number) - 1 for number in given["objectIds"].split(",")}
            found = [index for index in found if index in wanted]
        if "geometry" in given:
            box = _envelope(given)
            found = [index for index in found if _overlap(self._boxes[index], box)]
        if given.get("returnCountOnly") == "true":
            return orjson.dumps({"type": "FeatureCollection", "properties": {"count": len(found)}})
        offset = int(given.get("resultOffset", 0))
        count = min(int(given.get("resultRecordCount", 1 << 30)), self._max_record_count)
        if offset < 0 or count < 1:
            raise ValueError("'resultOffset' or 'resultRecordCount' is invalid")
        features = [self._feature(at, fields, given) for at in found[offset:][:count]]
        more = {"exceededTransferLimit": True} if len(found) > offset + count else {}
        if self._encoding == "json":
            return orjson.dumps({"features": [*map(_as_esri, features)], **more})
        page = {"type": "FeatureCollection", "features": features}
        return orjson.dumps(page | ({"properties": more} if more else {}))

    def _feature(self, index: int, fields: Sequence[str], given: Mapping[str, str]) -> Feature:
        row = {**self._rows[index], "OBJECTID": index + 1}
        geometry = self._geometries[index] if given.get("returnGeometry") != "false" else None
        if isinstance(geometry, bytes) and given.keys() & {
            "maxAllowableOffset",
            "geometryPrecision",
        }:
            tolerance = float(given.get("maxAllowableOffset", 0))
            geometry = _simplified(geometry, tolerance, int(given.get("geometryPrecision", 15)))
        return {
            "type": "Feature",
            "id": index + 1,
            "geometry": orjson.Fragment(geometry) if isinstance(geometry, bytes) else geometry,
            "properties": {name: row.get(name) for name in fields},
        }

    def _has_appeared(self, index: int, now: datetime) -> bool:
        at_ms = self._rows[index].get(self._appears_at)
        return not isinstance(at_ms, int | float) or at_ms <= now.timestamp() * 1000

    def _out_fields(self, listed: str) -> list[str]:
        if listed.strip() == "*":
            return list(self._fields.values())
        return [self._field(name) for name in listed.split(",") if name]

    def _field(self, name: str) -> str:
        try:
            return self._fields[name.strip().lower()]
        except KeyError:
            raise ValueError(f"Invalid field: {name}") from None

    def _select(self, given: Mapping[str, str]) -> list[int]:
        if not given.get("where") and "geometry" not in given:
            raise ValueError("'where' parameter is required")
        order = []
        for term in filter(None, given.get("orderByFields", "").split(",")):
            if not (parts := _ORDER.fullmatch(term)):
                raise ValueError("'orderByFields' parameter is invalid")
            order.append(f"{self._field(parts[1])} {parts[2] or ''}")
        where = _LITERAL.sub(_date_as_milliseconds, given.get("where") or "1=1")
        sql = f"SELECT OBJECTID - 1 FROM layer WHERE ({where}) ORDER BY {','.join([*order, '1'])}"
        with self._lock:
            return [index for (index,) in self._database.execute(sql)]

    @cached_property
    def _database(self) -> sqlite3.Connection:
        names = [name for name in self._fields.values() if name.isidentifier()]
        names.remove("OBJECTID")
        database = sqlite3.connect(":memory:", check_same_thread=False)
        database.execute("PRAGMA case_sensitive_like = ON")
        columns = "".join(f", [{name}]" for name in names)
        database.execute(f"CREATE TABLE layer (OBJECTID INTEGER PRIMARY KEY{columns})")
        database.executemany(
            f"INSERT INTO layer VALUES (NULL{', ?' * len(names)})",
            (tuple(map(row.get, names)) for row in self._rows),
        )
        database.set_authorizer(_only_reading)
        return database

    @cached_property
    def _boxes(self) -> list[Box | None]:
        return [_box(geometry) for geometry in self._geometries]


def _as_esri(feature: Feature) -> Feature:
    at = feature["geometry"]["coordinates"]
    is_one = feature["geometry"]["type"] == "Point"
    geometry = {"x": at[0], "y": at[1]} if is_one else {"points": at}
    return {"attributes": feature["properties"], "geometry": geometry}


def _simplified(whole: bytes, tolerance_degrees: float, decimals: int) -> bytes | None:
    """By Douglas and Peucker. At its harshest: a ring that collapses is dropped."""
    geometry = orjson.loads(whole)
    kind = geometry["type"].removeprefix("Multi")
    fewest = 4 if kind == "Polygon" else 2

    def simpler(lines: list[list[list[float]]]) -> list[Any]:
        paths = [shapely.linestrings(line) for line in lines if len(line) >= fewest]
        paths = shapely.simplify(paths, tolerance_degrees, preserve_topology=False).tolist()
        vertices = (np.round(shapely.get_coordinates(path), decimals) for path in paths)
        return [one for one in vertices if len(one) >= fewest]

    try:
        parts = [geometry["coordinates"]] if geometry["type"] == kind else geometry["coordinates"]
        kept = [*filter(None, map(simpler, parts))] if kind == "Polygon" else simpler(parts)
    except (KeyError, TypeError, ValueError, shapely.errors.ShapelyError):
        return whole  # a scene may hold a damaged shape on purpose
    if not kept:
        return None
    geometry["coordinates"] = kept[0] if geometry["type"] == kind else kept
    return orjson.dumps(geometry, option=orjson.OPT_SERIALIZE_NUMPY)


def _only_reading(action: int, _: str | None, name: str | None, *__: str | None) -> int:
    allowed = action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ) or (
        action == sqlite3.SQLITE_FUNCTION and name in _FUNCTIONS
    )
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


def _date_as_milliseconds(literal: re.Match[str]) -> str:
    if literal[1] is None:
        return literal[0]
    return str(int(datetime.fromisoformat(literal[1]).replace(tzinfo=UTC).timestamp() * 1000))


def _envelope(given: Mapping[str, str]) -> Box:
    if given.get("geometryType", "esriGeometryEnvelope") != "esriGeometryEnvelope":
        raise ValueError("a scene filters only by esriGeometryEnvelope")
    if given.get("inSR") != "4326":  # the real layer would read degrees as its own metres
        raise ValueError("'inSR' must be 4326")
    west, south, east, north = map(float, given["geometry"].split(","))
    return west, south, east, north


def _compact(geometry: Feature | None) -> Feature | bytes | None:
    """Outlines are kept as text: millions of small lists would slow every garbage collection."""
    return geometry if not geometry or "Point" in geometry["type"] else orjson.dumps(geometry)


def _box(geometry: Feature | bytes | None) -> Box | None:
    whole = orjson.loads(geometry) if isinstance(geometry, bytes) else geometry
    points: list[Any] = [whole.get("coordinates")] if whole else []
    while points and points[0] and isinstance(points[0][0], list):
        points = [inner for outer in points for inner in outer]
    if not points or not points[0]:
        return None
    if len(points) == 1:
        return (*points[0][:2], *points[0][:2])
    longitudes, latitudes = [point[0] for point in points], [point[1] for point in points]
    return min(longitudes), min(latitudes), max(longitudes), max(latitudes)


def _overlap(one: Box | None, other: Box) -> bool:
    return one is not None and (
        one[0] <= other[2] and one[2] >= other[0] and one[1] <= other[3] and one[3] >= other[1]
    )
