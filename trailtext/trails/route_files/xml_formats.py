"""The lines in GPX, TCX and KML.

Each is read in the order written and not by its nesting, which one missing tag would change.
"""

from collections.abc import Iterator

import numpy as np

from trailtext.errors import Invalid
from trailtext.trails.route_files.tracks import NOT_DEGREES, Document, Listing, Points
from trailtext.trails.route_files.xml_tree import Element, Xml

MOST_DEGREES_APART = 1  # for figures in a row to be believed as one point and the next


def read_xml(xml: Xml) -> Document | None:
    """None if it is some other XML."""
    root = xml.root
    if root.tag == "gpx":
        name, listings = root.findtext("metadata/name") or root.findtext("name"), _gpx(root)
    elif root.tag == "trainingcenterdatabase":
        name, listings = "", _tcx(root)
    elif root.tag in ("kml", "document", "folder", "placemark"):
        name, listings = root.findtext("document/name") or root.findtext("name"), _kml(xml)
    else:
        return None
    listings = [one for one in listings if one.lines]
    last_line = listings[-1].lines[-1] if listings else []
    if xml.is_cut_short and last_line and sum(map(bool, last_line[-1][:2])) < 2:
        last_line.pop()
    return Document(name or "", listings, xml.is_cut_short)


def _gpx(root: Element) -> list[Listing]:
    """Garmin keeps the way between two route points in an extension, as `rpt`."""
    listings = [Listing()]
    for element in root.iter("trk", "rte", "trkseg", "trkpt", "rtept", "rpt"):
        if element.tag in ("trk", "rte"):
            listings.append(Listing(element.findtext("name", ""), is_plan=element.tag == "rte"))
        elif element.tag == "trkseg":
            listings[-1].lines.append([])
        else:
            _open_line(listings).append((element.get("lon"), element.get("lat")))
    return listings


def _tcx(root: Element) -> list[Listing]:
    """A new lap carries the line on. A second track in one lap follows a pause."""
    listings = [Listing()]
    for element in root.iter("course", "activity", "track", "trackpoint"):
        if element.tag in ("course", "activity"):
            listings.append(Listing(element.findtext("name", "")))
        elif element.tag == "track":
            if (before := element.getprevious()) is not None and before.tag == "track":
                listings[-1].lines.append([])
        elif (fix := element.find("position")) is not None:
            point = (fix.findtext("longitudedegrees"), fix.findtext("latitudedegrees"))
            _open_line(listings).append(point)
    return listings


def _open_line(listings: list[Listing]) -> Points:
    if not (lines := listings[-1].lines):
        lines.append([])
    return lines[-1]


def _kml(xml: Xml) -> list[Listing]:
    listings = [Listing()]
    for element in xml.root.iter("placemark", "networklink", "linestring", "track", "coord"):
        if element.tag == "placemark":
            listings.append(Listing(element.findtext("name", "")))
        elif element.tag == "networklink":  # it is not followed, so it counts as a line unread
            listings.append(Listing(lines=[[]]))
        elif element.tag == "track":
            listings[-1].lines.append([])
        elif element.tag == "linestring":
            text = "".join(text for one in element.iter("coordinates") for text in one.itertext())
            listings[-1].lines.append(list(_coordinates(text, xml.is_cut_short)))
        elif element.text:
            _open_line(listings).append(element.text.split())
    return listings


def _coordinates(text: str, may_be_cut: bool) -> Iterator[list[str]]:
    """Spaces should part the points, but some exports put them beside commas or use none."""
    for word in ",".join(map(str.strip, text.split(","))).split():
        figures = word.strip(",").split(",")
        yield from [figures] if len(figures) <= 3 else _parted(figures, may_be_cut)


def _parted(figures: list[str], may_be_cut: bool) -> list[list[str]]:
    """In threes if there are heights and else in twos: whichever keeps the points together."""
    for size in (3, 2):
        points = [figures[at : at + size] for at in range(0, len(figures), size)]
        if len(points[-1]) < size and not may_be_cut:
            continue
        try:
            lonlat = np.array([point[:2] for point in points if len(point) > 1], float)
        except ValueError:
            continue
        apart = np.abs(np.diff(lonlat, axis=0)).max(1) if np.isfinite(lonlat).all() else []
        if len(apart) and np.median(apart) < MOST_DEGREES_APART:
            return points
    raise Invalid(f"{NOT_DEGREES}: {','.join(figures[:6])[:60]}. Export it again.")
