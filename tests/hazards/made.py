"""Small synthetic inputs, in the upstreams' own shapes. All are model-written."""

from datetime import UTC, datetime

import numpy as np
import shapely
from pyproj import Geod

from layers_store.features import Features
from layers_store.geojson import from_geojson
from trailtext.domain.extent import Bounds, Point
from trailtext.geo.trail import Trail
from trailtext.locate.area import Area

NOW = datetime(2026, 8, 14, 22, tzinfo=UTC)
GEOD = Geod(ellps="WGS84")
MILE_M = 1609.344
HOME = (-121.0, 47.0)


def at(east=0.0, north=0.0, origin=HOME):
    """The point so many miles north and then east of `origin`."""
    longitude, latitude, _ = GEOD.fwd(*origin, 0, north * MILE_M)
    return list(GEOD.fwd(longitude, latitude, 90, east * MILE_M)[:2])


def ring(west, south, east, north, origin=HOME):
    corners = [(west, south), (west, north), (east, north), (east, south), (west, south)]
    return [at(*corner, origin) for corner in corners]


def polygon(*rings):
    return {"type": "Polygon", "coordinates": list(rings)}


def box(*edges, origin=HOME):
    return polygon(ring(*edges, origin))


def point(east, north):
    return {"type": "Point", "coordinates": at(east, north)}


def line(*places):
    return {"type": "LineString", "coordinates": [at(*place) for place in places]}


def features(*geometries):
    return from_geojson([{"geometry": geometry} for geometry in geometries])


def record(geometry, **fields):
    return {"type": "Feature", "geometry": geometry, "properties": fields}


def perimeter(name, geometry, **fields):
    fields = {"IncidentName": name, "IrwinID": f"{{{name}}}", **fields}
    return record(geometry, **{k if "poly_" in k else f"attr_{k}": v for k, v in fields.items()})


def incident(name, geometry, **fields):
    return record(geometry, **{"IncidentName": name, "IrwinID": f"{{{name}}}", **fields})


def ms(moment):
    return int(moment.timestamp() * 1000)


def hotspots(*places, seen=NOW, confidence="nominal"):
    row = {"seenAt": int(seen.timestamp()), "confidence": confidence, "frpMw": 5, "pixelMiles": 0.3}
    return Features.points([at(*place) for place in places], [row] * len(places))


def north_trail(length=100):
    """Due north from HOME, which is mile 1000."""
    north = np.arange(length + 1.0)
    return Trail("PCT", np.array([at(0, each) for each in north]), 1000 + north, "made up")


def area_of(shape, **more):
    west, south, east, north = shape.bounds
    return Area("Here", shape, Bounds(west=west, south=south, east=east, north=north), **more)


def spot(longitude=HOME[0], latitude=HOME[1], **more):
    here = Point(latitude=latitude, longitude=longitude)
    return area_of(shapely.Point(longitude, latitude), point=here, **more)


def along(trail):
    return area_of(shapely.LineString(trail.lonlat), trail=trail)
