"""Queries against an ArcGIS layer, which WFIGS, PCTA, USFS and USGS all publish."""

from collections.abc import Sequence
from typing import Any

from layers_store.extent import Bounds
from trailtext.errors import Unavailable
from trailtext.sources.http import Http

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
        page = http.json(source, f"{layer_url}/query", parameters, timeout_s=page_timeout_s)
        received = _features(source, page)
        features += received
        # Servers differ on where they put the flag.
        if not any(at.get("exceededTransferLimit") for at in (page, page.get("properties") or {})):
            return features
        if not received:
            break
    raise Unavailable(source, "incomplete answer")


def quoted(text: str) -> str:
    """`text` as a string literal in a `where` clause."""
    return "'" + text.replace("'", "''") + "'"


def _features(source: str, page: Any) -> list[dict[str, Any]]:
    """ArcGIS reports errors, its quota included, under HTTP 200."""
    match page:
        case {"error": {"code": int(code)}}:
            raise Unavailable(source, f"service error {code}")
        case {"features": list(features)} if "error" not in page:
            return features
    raise Unavailable(source, "unreadable answer")
