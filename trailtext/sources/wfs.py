"""Queries against a GeoServer layer, as Natural Resources Canada publishes."""

from collections.abc import Iterator
from typing import Any

from trailtext.errors import Unavailable
from trailtext.sources.http import Http, parse_json

MAX_PAGES = 100


def query(
    http: Http, source: str, url: str, layer: str, *, where: str, sort_by: str, page_size: int
) -> Iterator[dict[str, Any]]:
    """Every matching GeoJSON feature, a page at a time. Raises `Unavailable` if it stops short."""
    parameters = {
        "service": "WFS",
        "version": "2.0.0",
        "request": "GetFeature",
        "typeNames": layer,
        "outputFormat": "application/json",
        "srsName": "EPSG:4326",
        "CQL_FILTER": where,
        "sortBy": sort_by,  # a layer with no primary key cannot be paged without it
    }
    count, last = 0, None
    for _ in range(MAX_PAGES):
        paging = {"count": page_size, "startIndex": count}
        page = parse_json(source, http.download(source, url, {**parameters, **paging}))
        features, matched = page["features"], page["numberMatched"]
        if not isinstance(features, list) or not isinstance(matched, int):
            raise Unavailable(source, "unreadable answer")
        if features and features[-1] == last:  # the server has ignored `startIndex`
            break
        yield from features
        count += len(features)
        if count >= matched:
            return
        if not features:
            break
        last = features[-1]
    raise Unavailable(source, "incomplete answer")
