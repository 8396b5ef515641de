"""The lines in a GPX, KML or GeoJSON document. Points, areas, times and heights are passed over."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from layers_store.features import Floats
from trailtext.errors import Invalid
from trailtext.trails.route_files.unwrapping import SIMPLIFY
from trailtext.trails.route_files.xml_tree import parse_xml

MAX_LINES = 2000
MAX_POINTS = 500_000
_FORMATS = "Export the route as GPX, KML, KMZ or GeoJSON."
_NOT_DEGREES = "The file has a point that is not a longitude and latitude in degrees"

Pairs = Sequence[Sequence[Any]]  # longitude, latitude, and whatever else


class Track(NamedTuple):
    name: str
    segments: list[Floats]  # with a gap between each and the next
    is_plan: bool = False  # a GPX route, whose few points may only sketch a track beside it


class Document(NamedTuple):
    name: str
    tracks: list[Track]


def read_document(text: str) -> Document:
    if not text:
        raise Invalid(f"The file is empty. {_FORMATS}")
    if text.startswith(("{", "[")):
        return _geojson(text)
    root = parse_xml(text) if text.startswith("<") else None
    if root is not None and root.tag == "gpx":
        return _gpx(root)
    if root is not None and root.tag in ("kml", "document", "folder", "placemark"):
        return _kml(root)
    raise Invalid(f"The file is not in a format that can be read. {_FORMATS}")


def check_line_count(count: int) -> None:
    if count > MAX_LINES:
        raise Invalid(f"The file has over {MAX_LINES:,} lines. Export only the route.")


def check_point_count(count: int) -> None:
    if count > MAX_POINTS:
        raise Invalid(f"The file has over {MAX_POINTS:,} points. {SIMPLIFY}")


def _gpx(root: Element) -> Document:
    def pairs(points: Iterable[Element]) -> Pairs:
        return [(point.get("lon"), point.get("lat")) for point in points]

    lines = [one for one in root if one.tag in ("trk", "rte")]
    check_line_count(sum(len(line.findall("trkseg")) or 1 for line in lines))
    tracks = []
    for line in lines:
        if line.tag == "rte":  # Garmin keeps the way between two route points in an extension
            parts = [pairs(one for one in line.iter() if one.tag in ("rtept", "rpt"))]
        else:
            parts = [pairs(one.findall("trkpt")) for one in (line, *line.findall("trkseg"))]
        tracks.append(_track(line.findtext("name"), parts, is_plan=line.tag == "rte"))
    return Document(root.findtext("metadata/name") or root.findtext("name") or "", tracks)


def _kml(root: Element) -> Document:
    def lines(placemark: Element) -> Iterator[Pairs]:
        for shape in _outermost(placemark, ("linestring", "track")):
            if shape.tag == "track":
                yield [one.text.split() for one in shape.findall("coord") if one.text]
            else:
                text = ",".join(map(str.strip, (shape.findtext("coordinates") or "").split(",")))
                yield [point.split(",") for point in text.split()]

    found = [(one.findtext("name"), list(lines(one))) for one in _outermost(root, ("placemark",))]
    name = root.findtext("document/name") or root.findtext("name") or ""
    return Document(name, _tracks(found))


def _outermost(root: Element, tags: tuple[str, ...]) -> Iterator[Element]:
    waiting = [root]
    while waiting:
        element = waiting.pop()
        if element.tag in tags:
            yield element
        else:
            waiting += reversed(element)


def _geojson(text: str) -> Document:
    try:
        root = json.loads(text, parse_int=float)  # unlike orjson, it takes a height of NaN
        features = root if isinstance(root, list) else root.get("features", [root])
        found = [(_title(one), list(_lines(one.get("geometry", one)))) for one in features]
    except json.JSONDecodeError as error:
        raise Invalid(f"The file's JSON is broken at line {error.lineno}. {_FORMATS}") from None
    except (AttributeError, LookupError, RecursionError, TypeError):
        raise Invalid(f"The file is JSON but not GeoJSON. {_FORMATS}") from None
    return Document(_title(root) if isinstance(root, dict) else "", _tracks(found))


def _title(feature: dict[str, Any]) -> str:
    fields = {key.lower(): value for key, value in (feature.get("properties") or feature).items()}
    names = (fields.get(key) for key in ("name", "title"))
    return next((name for name in names if name and isinstance(name, str)), "")


def _lines(geometry: dict[str, Any] | None) -> Iterator[Pairs]:
    if geometry is None:
        return
    if geometry["type"] == "LineString":
        yield geometry["coordinates"] or []
    elif geometry["type"] == "MultiLineString":
        yield from geometry["coordinates"] or []
    elif geometry["type"] == "GeometryCollection":
        for member in geometry["geometries"]:
            yield from _lines(member)


def _tracks(found: Sequence[tuple[str | None, list[Pairs]]]) -> list[Track]:
    check_line_count(sum(len(parts) for _, parts in found))
    return [_track(name, parts) for name, parts in found if parts]


def _track(name: str | None, parts: list[Pairs], is_plan: bool = False) -> Track:
    parts = [part for part in parts if part]
    check_point_count(sum(map(len, parts)))
    segments = [segment for part in parts for segment in _segments(_degrees(part))]
    return Track(name or "", [one for one in segments if len(one) > 1], is_plan)


def _degrees(points: Pairs) -> Floats:
    try:
        lonlat = np.array([(_number(lon), _number(lat)) for lon, lat, *_ in points])
    except (TypeError, ValueError):
        raise Invalid(f"{_NOT_DEGREES}. Export it again.") from None
    inside = (np.abs(lonlat) <= (180, 90)).all(1)
    if not inside.all():
        longitude, latitude = lonlat[inside.argmin()]
        raise Invalid(f"{_NOT_DEGREES}: {longitude:g}, {latitude:g}. Export it in WGS 84.")
    return lonlat


def _number(value: Any) -> float:
    """Some locales export a decimal comma."""
    return float(value.replace(",", ".") if isinstance(value, str) else value)


def _segments(lonlat: Floats) -> list[Floats]:
    """Without the 0, 0 of a receiver that has no fix, or repeats, and cut at the antimeridian."""
    lonlat = lonlat[lonlat.any(1)]
    lonlat = lonlat[np.diff(lonlat, axis=0, prepend=np.nan).any(1)]
    cuts = np.flatnonzero(np.abs(np.diff(lonlat[:, 0])) > 180) + 1
    check_line_count(len(cuts))
    return np.split(lonlat, cuts)
