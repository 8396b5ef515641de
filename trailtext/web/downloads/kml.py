"""A map's layers as KML that a trail app can import.

Such apps drop folders, and may keep only one part of a MultiGeometry. So each part is a placemark,
whose name and description stand alone.
"""

import html
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring
from zoneinfo import ZoneInfo

from layers_store.geojson import Ring
from layers_store.layer import Layer, SavedMap
from trailtext.maps.captions import local_time
from trailtext.web.downloads.geometry import DECIMALS, Feature, parts_of
from trailtext.web.downloads.marks import details, mark_of

_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_FILL_ALPHA = "55"


def kml_file(saved: SavedMap, by_layer: Mapping[str, Sequence[Feature]], tolerance_m: int) -> bytes:
    zone = ZoneInfo(saved.time_zone)
    folders = [
        _folder(saved, layer, by_layer.get(layer.id, ()))
        for layer in saved.layers
        if layer.type != "satellite" and not _repeats_hotspots(layer, saved)
    ]
    root = Element("kml", xmlns="http://www.opengis.net/kml/2.2")
    document = SubElement(root, "Document")
    about = [
        f"Made {local_time(saved.made_at, zone)}, and not updated. Ages count from then.",
        *saved.data_times,
        f"Outlines are simplified by up to {tolerance_m} m." if tolerance_m else "",
        ", ".join(saved.credits),
    ]
    _describe(document, f"{saved.label} {saved.title or 'Map'}".strip(), about)
    used = {str(one.text) for folder in folders for one in folder.iter("styleUrl")}
    document.extend([*map(_style, sorted(used)), *folders])
    body: bytes = tostring(root, "UTF-8", xml_declaration=True)
    return body


def _repeats_hotspots(layer: Layer, saved: SavedMap) -> bool:
    """A heatmap is made of the same points, and an app may limit their number."""
    search = ("hotspots", layer.subject, layer.radius_miles, layer.feature_count)
    return layer.type == "heatmap" and any(
        (one.type, one.subject, one.radius_miles, one.feature_count) == search
        for one in saved.layers
    )


def _folder(saved: SavedMap, layer: Layer, features: Sequence[Feature]) -> Element:
    zone = ZoneInfo(saved.time_zone)
    # A trail has no time of its own, but its closed and burning stretches are as old as the rest.
    times = [one.as_of for one in saved.layers if one.as_of and one.type != "smoke"]
    oldest = min([*times, layer.queued_at or saved.made_at])
    dated = [
        f"{saved.label}: not live data." if saved.label else "",
        f"As of {local_time(layer.as_of or oldest, zone)}.",
        layer.note,
    ]
    folder = Element("Folder")
    _describe(folder, (layer.noun or layer.type).capitalize(), dated)
    for feature in features:
        row, (kind, parts) = feature["properties"], parts_of(feature["geometry"])
        if not (mark := mark_of(layer, row)):
            continue
        name = f"{mark.kind}: {mark.name}" if mark.name else mark.kind
        said = [*details(layer, row, kind == "Polygon", zone), *dated]
        for number, part in enumerate(parts, 1):
            placemark = SubElement(folder, "Placemark")
            _describe(placemark, f"{name} ({number}/{len(parts)})" if parts[1:] else name, said)
            _text(placemark, "styleUrl", mark.color.replace("#", "#rgb"))
            _shape(placemark, kind, part)
    return folder


def _shape(placemark: Element, kind: str, part: Any) -> None:
    shape = SubElement(placemark, kind)
    if kind == "Polygon":
        for at, ring in enumerate(part):
            boundary = SubElement(shape, "innerBoundaryIs" if at else "outerBoundaryIs")
            _coordinates(SubElement(boundary, "LinearRing"), ring)
    elif kind == "LineString":
        _text(shape, "tessellate", "1")  # so that it follows the ground
        _coordinates(shape, part)
    else:
        _coordinates(shape, [part])


def _coordinates(parent: Element, ring: Ring) -> None:
    pairs = (f"{x:.{DECIMALS}f},{y:.{DECIMALS}f}" for x, y in ring)
    SubElement(parent, "coordinates").text = " ".join(pairs)


def _style(url: str) -> Element:
    """`url` ends with its color."""
    blue_green_red = bytes.fromhex(url[-6:])[::-1].hex()
    style = Element("Style", id=url.removeprefix("#"))
    for name, alpha in (("IconStyle", "ff"), ("LineStyle", "ff"), ("PolyStyle", _FILL_ALPHA)):
        _text(part := SubElement(style, name), "color", alpha + blue_green_red)
        if name == "LineStyle":
            _text(part, "width", "3")
    return style


def _describe(parent: Element, name: str, sentences: Iterable[str]) -> None:
    """A description is read as HTML once it is out of the XML, so it is escaped for both."""
    _text(parent, "name", name)
    _text(parent, "description", html.escape(" ".join(filter(None, sentences)), quote=False))


def _text(parent: Element, tag: str, text: str) -> None:
    SubElement(parent, tag).text = _NOT_XML.sub(" ", text)
