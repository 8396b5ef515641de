"""Small route files. A leg is (name, points), and a point is (longitude, latitude)."""

import io
import json
import struct
import zipfile
from xml.sax.saxutils import escape

from fitdecode.utils import compute_crc

A, B, C, D = (-121.41, 47.43), (-121.40, 47.45), (-121.35, 47.47), (-121.30, 47.44)
FAR, FARTHER = (-121.20, 47.60), (-121.18, 47.62)
WALK = ("Cañon walk", [A, B, C, D])


def gpx(*legs, tag="trk", height=""):
    def line(name, points):
        inner = "".join(f'<{tag}pt lat="{y}" lon="{x}">{height}</{tag}pt>\n' for x, y in points)
        inner = f"<trkseg>{inner}</trkseg>" if tag == "trk" else inner
        return f"<{tag}><name>{escape(name)}</name>{inner}</{tag}>\n"

    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<gpx xmlns="http://www.topografix.com/GPX/1/1">\n'
        f'<wpt lat="40" lon="-100"/>{"".join(line(*leg) for leg in legs)}</gpx>'
    )


def kml(*legs, comma=",", height=""):
    marks = "".join(
        f"<Placemark><name>{escape(name)}</name><LineString><coordinates>\n"
        + " ".join(f"{x}{comma}{y}{height}" for x, y in points)
        + "\n</coordinates></LineString></Placemark>"
        for name, points in legs
    )
    return f'<kml xmlns="http://www.opengis.net/kml/2.2"><Folder>{marks}</Folder></kml>'


def geojson(*legs, height=()):
    features = [
        {
            "type": "Feature",
            "properties": {"name": name},
            "geometry": {"type": "LineString", "coordinates": [[*one, *height] for one in points]},
        }
        for name, points in legs
    ]
    return json.dumps({"type": "FeatureCollection", "features": features}, ensure_ascii=False)


def tcx(name, *laps):
    """A lap is its tracks. None is a point with no fix."""

    def point(at):
        fix = at and (
            f"<Position><LatitudeDegrees>{at[1]}</LatitudeDegrees>"
            f"<LongitudeDegrees>{at[0]}</LongitudeDegrees></Position>"
        )
        return f"<Trackpoint>{fix or ''}</Trackpoint>"

    inner = "".join(
        f"<Lap>{''.join('<Track>' + ''.join(map(point, one)) + '</Track>' for one in lap)}</Lap>"
        for lap in laps
    )
    return (
        f"<TrainingCenterDatabase><Activities><Activity><Name>{escape(name)}</Name>{inner}"
        "</Activity></Activities></TrainingCenterDatabase>"
    )


def fit(name, points):
    """A course message, then a record for each point. None is a point with no fix."""
    title = name.encode() + b"\0"
    body = struct.pack("<BxxHB3B", 0x40, 31, 1, 5, len(title), 0x07) + b"\0" + title
    body += struct.pack("<BxxHB6B", 0x41, 20, 2, 1, 4, 0x85, 0, 4, 0x85)
    semicircles = ([round(x * 2**31 / 180) for x in at] if at else [2**31 - 1] * 2 for at in points)
    body += b"".join(struct.pack("<Bii", 1, *fix) for fix in semicircles)
    file = struct.pack("<BBHI4s", 12, 0x10, 2100, len(body), b".FIT") + body
    return file + struct.pack("<H", compute_crc(file))


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()
