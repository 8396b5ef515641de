"""Queries against an ArcGIS layer, which WFIGS, PCTA, USFS and USGS all publish."""

from collections.abc import Sequence
from typing import Any

from trailtext.domain.extent import Bounds
from trailtext.errors import Unavailable
from trailtext.sources.http import Http, parse_json

MAX_PAGES = 50


def query(
    http: Http,
    source: str,
    layer_url: str,
    *,
    where: str = "1=1",
    fields: Sequence[str] = ("*",),
    order_by: str = "OBJECTID",
    within: Bounds | None = None,
    page_size: int = 2000,
    page_timeout_s: float = 10,
) -> list[dict[str, Any]]:
    """Every matching GeoJSON feature, or `Unavailable`. Part of an answer is never returned."""
    parameters: dict[str, str | int] = {
        "f": "geojson",
        "where": where,
        "outFields": ",".join(fields),
        "outSR": 4326,
        "orderByFields": order_by,
        "resultRecordCount": page_size,
    }
    if within:
        parameters |= {
            "geometry": f"{within.west},{within.south},{within.east},{within.north}",
            "geometryType": "esriGeometryEnvelope",
            "inSR": 4326,
            "spatialRel": "esriSpatialRelIntersects",
        }
    features: list[dict[str, Any]] = []
    for _ in range(MAX_PAGES):
        parameters["resultOffset"] = len(features)
        body = http.download(source, f"{layer_url}/query", parameters, silence_s=page_timeout_s)
        page = parse_json(source, body)
        received = _features(source, page)
        features += received
        if not _has_more(page):
            return features
        if not received:
            break
    raise Unavailable(source, "incomplete answer")


def quoted(text: str) -> str:
    """`text` as a string literal in a `where` clause."""
    return "'" + text.replace("'", "''") + "'"


def _has_more(page: dict[str, Any]) -> bool:
    """Servers differ on where they put the flag."""
    places = (page, page.get("properties"))
    return any(isinstance(at, dict) and at.get("exceededTransferLimit") for at in places)


def _features(source: str, page: Any) -> list[dict[str, Any]]:
    """ArcGIS reports errors, its quota included, under HTTP 200."""
    match page:
        case {"error": {"code": int(code)}}:
            raise Unavailable(source, f"service error {code}")
        case {"features": list(features)} if "error" not in page:
            return features
    raise Unavailable(source, "unreadable answer")
