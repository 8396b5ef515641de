"""Queries against an ArcGIS layer, which WFIGS, PCTA, USFS and USGS all publish."""

from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from functools import partial
from typing import Any, Literal

from trailtext.domain.extent import Bounds
from trailtext.errors import Unavailable
from trailtext.retries import retry
from trailtext.sources.http import RETRY_PAUSE_S, Http, Parameters, parse_json

MAX_PAGES = 200
REREAD_ONE_IN = 20
DECIMALS = 6  # of a simplified shape's degrees: about 10 cm
QUOTA_SPENT = 429

Feature = dict[str, Any]
_Page = tuple[list[Feature], bool]  # and whether more follow


class _Passing(Unavailable):
    """An error of the service's that another try may not meet."""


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
    tolerance_degrees: float | None = None,
    encoding: Literal["geojson", "json"] = "geojson",
) -> Iterator[Feature]:
    """Every matching GeoJSON feature, a page at a time. It raises `Unavailable` if it stops short.

    A record that is deleted meanwhile moves the rest up, so each page starts inside the last one.
    With a tolerance, the server simplifies each shape by that much. "json" suits only points.
    """
    parameters: dict[str, str | int] = {
        "f": encoding,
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
    ask = partial(_page, http, source, f"{layer_url}/query", http.allowing(page_timeout_s))
    read = partial(_simplified, ask, tolerance_degrees) if tolerance_degrees else ask
    offset = 0
    reread: list[Feature] = []
    for _ in range(MAX_PAGES):
        received, has_more = read(parameters | {"resultOffset": offset})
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


def last_edited(http: Http, source: str, layer_url: str) -> datetime | None:
    """None if the layer does not say."""
    match http.json(source, layer_url, {"f": "json"}):
        case {"editingInfo": {"dataLastEditDate": int(at_ms)} | {"lastEditDate": int(at_ms)}}:
            return datetime.fromtimestamp(at_ms / 1000, UTC)
    return None


def _simplified(
    ask: Callable[[Parameters], _Page], tolerance_degrees: float, parameters: Parameters
) -> _Page:
    """A shape no wider than the tolerance may come with no geometry. It is then fetched whole."""
    simpler: Parameters = {
        "maxAllowableOffset": f"{tolerance_degrees:f}",
        "geometryPrecision": DECIMALS,
    }
    features, has_more = ask({**parameters, **simpler})
    if lost := {one["id"]: one for one in features if "id" in one and not _has_shape(one)}:
        ids = ",".join(map(str, lost))
        for whole in ask({**parameters, "objectIds": ids, "resultOffset": 0})[0]:
            one = lost.get(whole.get("id"))
            if one and one["properties"] == whole["properties"]:  # or the id has passed to another
                one["geometry"] = whole["geometry"]
    return features, has_more


def _has_shape(feature: Feature) -> bool:
    inner = (feature.get("geometry") or {}).get("coordinates")
    while inner and isinstance(inner, list):
        inner = inner[0]
    return isinstance(inner, int | float)


def _page(http: Http, source: str, url: str, silence_s: float, parameters: Parameters) -> _Page:
    def attempt() -> _Page:
        page = parse_json(source, http.download(source, url, parameters, silence_s=silence_s))
        return _features(source, page), _has_more(page)

    return retry(attempt, _Passing, [RETRY_PAUSE_S], deadline=http.deadline)


def _has_more(page: dict[str, Any]) -> bool:
    """Servers differ on where they put the flag."""
    places = (page, page.get("properties"))
    return any(isinstance(at, dict) and at.get("exceededTransferLimit") for at in places)


def _features(source: str, page: Any) -> list[Feature]:
    """ArcGIS reports errors, its quota included, under HTTP 200."""
    match page:
        case {"error": {"code": int(code)}}:
            raise (Unavailable if code == QUOTA_SPENT else _Passing)(
                source, f"service error {code}"
            )
        case {"features": list(features)} if "error" not in page:
            return list(map(_as_geojson, features))
    raise Unavailable(source, "unreadable answer")


def _as_geojson(feature: Feature) -> Feature:
    match feature:
        case {"attributes": fields, "geometry": {"x": float(x) | int(x), "y": y}}:
            return {"properties": fields, "geometry": {"type": "Point", "coordinates": [x, y]}}
        case {"attributes": fields, "geometry": {"points": points}}:
            return {"properties": fields, "geometry": {"type": "MultiPoint", "coordinates": points}}
        case {"attributes": fields}:
            return {"properties": fields, "geometry": None}
    return feature
