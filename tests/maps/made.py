"""Layers laid out in miles east and north of one spot."""

import math
from itertools import count

from layers_store.geojson import from_geojson
from layers_store.layer import Layer
from trailtext.domain.extent import Bounds, Point
from trailtext.maps.framing import Loaded

SPOT = Point(latitude=47.43, longitude=-121.41)
_numbers = count()


def share_of_world(latitude, longitude):
    return longitude / 360 + 0.5, 0.5 - math.asinh(math.tan(math.radians(latitude))) / math.tau


def at(east, north, origin=SPOT):
    longitude = origin.longitude + east / 69.17 / math.cos(math.radians(origin.latitude))
    return Point(latitude=origin.latitude + north / 69.09, longitude=(longitude + 180) % 360 - 180)


def extent(west, south, east, north):
    low, high = at(west, south), at(east, north)
    return Bounds(west=low.longitude, south=low.latitude, east=high.longitude, north=high.latitude)


def _lonlats(miles, origin):
    return [[point.longitude, point.latitude] for point in (at(*one, origin) for one in miles)]


def fire(east, north, radius=1, name="Alder", origin=SPOT):
    corners = [
        (east + radius * x, north + radius * y) for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1))
    ]
    geometry = {"type": "Polygon", "coordinates": [_lonlats(corners, origin)]}
    return {"geometry": geometry, "properties": {"name": name}}


def heat(east, north, **properties):
    geometry = {"type": "Point", "coordinates": _lonlats([(east, north)], SPOT)[0]}
    return {"geometry": geometry, "properties": properties}


def line(*miles, **properties):
    geometry = {"type": "LineString", "coordinates": _lonlats(miles, SPOT)}
    return {"geometry": geometry, "properties": {"name": "PCT", "role": "trail"} | properties}


def loaded(layer_type, subject, *features, **fields):
    layer = Layer(
        type=layer_type.name,
        number=next(_numbers),
        descriptor=layer_type.descriptor,
        feature_count=len(features),
        noun=layer_type.noun,
        frames_nearest=layer_type.frames_nearest,
        subject=Bounds.of(subject) if isinstance(subject, Point) else subject,
        **fields,
    )
    return Loaded(layer, from_geojson(features))
