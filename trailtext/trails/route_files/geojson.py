"""The lines in GeoJSON."""

import json
from collections.abc import Iterator
from typing import Any

from trailtext.errors import Invalid
from trailtext.trails.route_files.tracks import Document, Listing, Points
from trailtext.trails.route_files.unwrapping import FORMATS


def read_geojson(content: bytes) -> Document:
    text = content.decode(json.detect_encoding(content), "replace")  # only a name can suffer
    try:
        root = json.loads(text, parse_int=float)  # unlike orjson, it takes a height of NaN
        features = root if isinstance(root, list) else root.get("features", [root])
        listings = [
            Listing(_title(one), [list(line) for line in _lines(one.get("geometry", one))])
            for one in features
        ]
        name = _title(root) if isinstance(root, dict) else ""
    except json.JSONDecodeError as error:
        raise Invalid(
            f"The file's JSON is broken or cut short at line {error.lineno}. Export it again."
        ) from None
    except (AttributeError, LookupError, RecursionError, TypeError):
        raise Invalid(f"The file is JSON but not GeoJSON. Export the route as {FORMATS}.") from None
    return Document(name, [one for one in listings if one.lines])


def _title(feature: dict[str, Any]) -> str:
    fields = {key.lower(): value for key, value in (feature.get("properties") or feature).items()}
    names = (fields.get(key) for key in ("name", "title"))
    return next((name for name in names if name and isinstance(name, str)), "")


def _lines(geometry: dict[str, Any] | None) -> Iterator[Points]:
    if geometry is None:
        return
    if geometry["type"] == "LineString":
        yield geometry["coordinates"] or []
    elif geometry["type"] == "MultiLineString":
        yield from geometry["coordinates"] or []
    elif geometry["type"] == "GeometryCollection":
        for member in geometry["geometries"]:
            yield from _lines(member)
