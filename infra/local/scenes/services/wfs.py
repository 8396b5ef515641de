"""A GeoServer layer's `GetFeature`: comparisons of times, sorting, pages, and errors as XML."""

import operator
import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from infra.local.server import HttpRequest, HttpResponse

Feature = Mapping[str, Any]

_FIXED = {
    "service": "WFS",
    "version": "2.0.0",
    "request": "GetFeature",
    "outputFormat": "application/json",
    "srsName": "EPSG:4326",
}
_FREE = {"typeNames", "CQL_FILTER", "sortBy", "count", "startIndex"}
_COMPARISON = re.compile(r"\s*(\S+?)\s*(>=|<=)\s*(\S+)\s*")
_OPERATORS = {">=": operator.ge, "<=": operator.le}


def exception_report(status: int, text: str) -> HttpResponse:
    body = (
        f"<ows:ExceptionReport><ows:ExceptionText>{text}</ows:ExceptionText></ows:ExceptionReport>"
    )
    return HttpResponse(status, body.encode(), {"Content-Type": "application/xml"})


def get_feature(
    layer: str, features: Sequence[Feature], request: HttpRequest, now: datetime
) -> HttpResponse:
    given = request.query
    try:
        if given.keys() - _FREE - _FIXED.keys() or not _FIXED.items() <= given.items():
            raise ValueError("a scene serves only GeoJSON in EPSG:4326, by WFS 2.0.0")
        if given["typeNames"] != layer:
            raise ValueError("Feature type unknown")
        found = [one for one in features if _meets(one, given.get("CQL_FILTER", ""), now)]
        if "startIndex" in given or "sortBy" in given:
            order = given["sortBy"].split(",")
            found.sort(key=lambda one: [one["properties"][name] for name in order])
        page = found[int(given.get("startIndex", 0)) :][: int(given.get("count", len(found)))]
    except (KeyError, TypeError, ValueError) as fault:
        return exception_report(400, repr(fault))
    counts = {"numberMatched": len(found), "numberReturned": len(page)}
    return HttpResponse.json({"type": "FeatureCollection", "features": page, **counts})


def _meets(feature: Feature, where: str, now: datetime) -> bool:
    def time(term: str) -> datetime:
        if term == "now()":
            return now
        return datetime.fromisoformat(term if term[0].isdigit() else feature["properties"][term])

    def holds(clause: str) -> bool:
        if not (parts := _COMPARISON.fullmatch(clause)):
            raise ValueError("a scene's filters only compare times")
        return bool(_OPERATORS[parts[2]](time(parts[1]), time(parts[3])))

    return all(map(holds, filter(None, where.split(" AND "))))
