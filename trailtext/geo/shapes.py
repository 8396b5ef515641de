"""Small operations on shapes in degrees of longitude and latitude."""

import math

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from layers_store.features import Features, Floats, Indices, unproject
from layers_store.geojson import from_geojson, to_geojson
from trailtext.domain.extent import Bounds, Point
from trailtext.domain.units import MILES_PER_DEGREE
from trailtext.geo.earth import miles_between

SHORTEST_DEGREE_MILES = 68.7  # of latitude, at the equator


def spot(point: Point) -> shapely.Point:
    return shapely.Point(point.lonlat)


def as_point(shape: shapely.Point) -> Point:
    return Point(latitude=shape.y, longitude=shape.x)


def as_features(shape: BaseGeometry) -> Features:
    return from_geojson([{"geometry": shape.__geo_interface__}])


def as_shapes(features: Features, decimals: int = 6) -> list[BaseGeometry]:
    each = to_geojson(features, decimals)["features"]
    return [shapely.geometry.shape(one["geometry"]) for one in each]


def box(bounds: Bounds) -> BaseGeometry:
    """In two parts, if it crosses the antimeridian."""
    corners = [(bounds.west, bounds.south), (bounds.east, bounds.south)]
    corners += [(bounds.east, bounds.north), (bounds.west, bounds.north)]
    return on_the_globe(shapely.MultiPoint(corners).convex_hull)


def on_the_globe(shape: BaseGeometry) -> BaseGeometry:
    """Bring whatever lies beyond 180 degrees, east or west, round to the other side."""
    west, _, east, _ = shape.bounds
    if west >= -180 and east <= 180:
        return shape
    world = shapely.box(-180, -90, 180, 90)
    turns = [shapely.transform(shape, np.array([turn, 0]).__add__) for turn in (-360, 0, 360)]
    return shapely.union_all([part for part in shapely.intersection(turns, world) if part])


def bounds_of(shape: BaseGeometry) -> Bounds:
    west, south, east, north = shape.bounds
    if east - west > 180:
        longitudes = shapely.get_coordinates(shape)[:, 0] % 360
        if np.ptp(longitudes) < east - west:
            west, east = longitudes.min(), longitudes.max()
    return Bounds(west=west, south=south, east=east, north=north)


def grown(bounds: Bounds, miles: float) -> Bounds:
    """A box that holds everything within `miles`. It may run past 180 degrees either way."""
    rise = miles / SHORTEST_DEGREE_MILES
    south, north = max(bounds.south - rise, -89), min(bounds.north + rise, 89)
    run = min(rise / math.cos(math.radians(max(-south, north))), 180)
    return Bounds(west=bounds.west - run, south=south, east=bounds.east + run, north=north)


def boxes_in_degrees(features: Features) -> Floats:
    """Rows of west, north, east and south, with a column for each feature."""
    return np.hstack([unproject(features.boxes[:, :2]), unproject(features.boxes[:, 2:])]).T.copy()


def overlapping(boxes: Floats, reach: Bounds) -> Indices:
    """Which of `boxes_in_degrees` do."""
    west, north, east, south = boxes
    across = (east >= reach.west) & (west <= reach.east)
    across |= (east >= reach.west + 360) | (west <= reach.east - 360)  # past the antimeridian
    return np.flatnonzero(across & (north >= reach.south) & (south <= reach.north))


def widened(shape: BaseGeometry, miles: float) -> BaseGeometry:
    """Everything within about `miles`. For rough outlines, not for measuring."""
    scale = _miles_per_degree(shape.centroid.y)
    flat = shapely.transform(shape, lambda lonlat: lonlat * scale).buffer(miles, quad_segs=4)
    return on_the_globe(shapely.transform(flat, lambda xy: xy / scale))


def rough_miles(one: BaseGeometry, other: BaseGeometry) -> float:
    """Between two shapes, closely enough to tell near from far."""
    start, end = shapely.get_coordinates(shapely.shortest_line(one, other))
    return float(miles_between(start, end))


def miles_along(line: Floats) -> Floats:
    """How far each vertex is from the first."""
    return np.append(0, np.cumsum(miles_between(line[:-1], line[1:])))


def flattened(lonlat: Floats) -> Floats:
    """On a plane that keeps angles, so that the nearest point there is the nearest."""
    northing = np.degrees(np.arcsinh(np.tan(np.radians(lonlat[:, 1]))))
    return np.stack([lonlat[:, 0], northing], 1)


def _miles_per_degree(latitude: float) -> Floats:
    return np.array([math.cos(math.radians(latitude)) * MILES_PER_DEGREE, MILES_PER_DEGREE])
