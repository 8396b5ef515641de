"""Queries against an ArcGIS layer, which WFIGS, PCTA, USFS and USGS all publish."""

from collections.abc import Iterator, Sequence
from typing import Any

from trailtext.domain.extent import Bounds
from trailtext.errors import Unavailable
from trailtext.sources.http import Http, Parameters, parse_json

MAX_PAGES = 200
REREAD_ONE_IN = 20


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
) -> Iterator[dict[str, Any]]:
    """Every matching GeoJSON feature, a page at a time. It raises `Unavailable` if it stops short.

    A record that is deleted meanwhile moves the rest up, so each page starts inside the last one.
    """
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
    offset = 0
    reread: list[dict[str, Any]] = []
    for _ in range(MAX_PAGES):
        asked = parameters | {"resultOffset": offset}
        received, has_more = _page(http, source, f"{layer_url}/query", asked, page_timeout_s)
        yield from (one for one in received if one not in reread)
        if not has_more:
            return
        if not received:
            break
        step = len(received) - len(received) // REREAD_ONE_IN
        offset, reread = offset + step, received[step:]
        received.clear()  # or two pages would be in memory at once
    raise Unavailable(source, "incomplete answer")


def quoted(text: str) -> str:
    """`text` as a string literal in a `where` clause."""
    return "'" + text.replace("'", "''") + "'"


def _page(
    http: Http, source: str, url: str, parameters: Parameters, silence_s: float
) -> tuple[list[dict[str, Any]], bool]:
    page = parse_json(source, http.download(source, url, parameters, silence_s=silence_s))
    return _features(source, page), _has_more(page)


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
