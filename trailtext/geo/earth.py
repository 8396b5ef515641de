"""Distances and bearings on the WGS 84 ellipsoid. Arrays end in (longitude, latitude)."""

import numpy as np
from numpy.typing import ArrayLike

from layers_store.features import Floats
from trailtext.domain.units import METRES_PER_MILE

EQUATOR_RADIUS_MILES = 6_378_137 / METRES_PER_MILE
MEAN_RADIUS_MILES = 6_371_008.8 / METRES_PER_MILE
ECCENTRICITY_SQUARED = 6.69437999014e-3


def to_space(lonlat: ArrayLike) -> Floats:
    """Earth-centred x, y and z in miles, where neither a pole nor the antimeridian is special."""
    radians = np.radians(np.asarray(lonlat, float))
    longitude, latitude = radians[..., 0], radians[..., 1]
    normal = EQUATOR_RADIUS_MILES / np.sqrt(1 - ECCENTRICITY_SQUARED * np.sin(latitude) ** 2)
    ring = normal * np.cos(latitude)
    height = normal * (1 - ECCENTRICITY_SQUARED) * np.sin(latitude)
    return np.stack([ring * np.cos(longitude), ring * np.sin(longitude), height], -1)


def to_lonlat(space: Floats) -> Floats:
    """The reverse of `to_space`, for points on or near the surface."""
    x, y, z = space[..., 0], space[..., 1], space[..., 2]
    latitude = np.arctan2(z, (1 - ECCENTRICITY_SQUARED) * np.hypot(x, y))
    return np.stack([np.degrees(np.arctan2(y, x)), np.degrees(latitude)], -1)


def chord_to_miles(chord_miles: ArrayLike) -> Floats:
    """Bend a straight line back onto the surface."""
    half = np.minimum(np.asarray(chord_miles, float) / (2 * MEAN_RADIUS_MILES), 1)
    miles: Floats = 2 * MEAN_RADIUS_MILES * np.arcsin(half)
    return miles


def miles_between(start: ArrayLike, end: ArrayLike) -> Floats:
    """Within 0.01 mile of the geodesic up to 500 miles."""
    return chord_to_miles(np.linalg.norm(to_space(end) - to_space(start), axis=-1))


def bearing_degrees(start: ArrayLike, end: ArrayLike) -> float:
    """Clockwise from true north, as seen from `start`."""
    longitude, latitude = np.radians(np.asarray(start, float))
    x, y, z = to_space(end) - to_space(start)
    east = y * np.cos(longitude) - x * np.sin(longitude)
    north = z * np.cos(latitude) - (x * np.cos(longitude) + y * np.sin(longitude)) * np.sin(
        latitude
    )
    return float(np.degrees(np.arctan2(east, north)) % 360)
