"""A flat map in miles round one point, where shapely can measure."""

from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from layers_store.features import Features, Floats, Indices, unproject
from trailtext.domain.extent import Point
from trailtext.geo.earth import ECCENTRICITY_SQUARED, EQUATOR_RADIUS_MILES

Shapes = NDArray[np.object_]
ORIGIN = shapely.Point(0, 0)


@dataclass(frozen=True)
class Plane:
    """Sinusoidal. Within 100 miles of the origin, and below 60 degrees, it errs by under 2.5%."""

    origin: Point

    def xy(self, lonlat: Floats) -> Floats:
        east = np.radians((lonlat[:, 0] - self.origin.longitude + 180) % 360 - 180)
        north = np.radians(lonlat[:, 1] - self.origin.latitude)
        squash = 1 - ECCENTRICITY_SQUARED * np.sin(np.radians(self.origin.latitude)) ** 2
        across = EQUATOR_RADIUS_MILES / np.sqrt(squash) * np.cos(np.radians(lonlat[:, 1]))
        along = EQUATOR_RADIUS_MILES * (1 - ECCENTRICITY_SQUARED) / squash**1.5
        return np.stack([east * across, north * along], 1)

    def line(self, lonlat: Floats) -> shapely.LineString:
        return shapely.LineString(self.xy(lonlat))

    def lines(self, lonlat: Floats, vertex_offsets: Indices) -> Shapes:
        kind = shapely.GeometryType.LINESTRING
        return shapely.from_ragged_array(kind, self.xy(lonlat), (vertex_offsets,))

    def points(self, features: Features) -> shapely.MultiPoint:
        return shapely.MultiPoint(self.xy(unproject(features.xy)))

    def rings(self, features: Features) -> shapely.MultiLineString:
        """The lines, or the edges of the polygons."""
        return shapely.MultiLineString([*self.lines(unproject(features.xy), features.ring_offsets)])

    def area(self, polygons: Features) -> BaseGeometry:
        levels = (polygons.ring_offsets, polygons.part_offsets)
        xy = self.xy(unproject(polygons.xy))
        parts = shapely.from_ragged_array(shapely.GeometryType.POLYGON, xy, levels)
        return shapely.union_all(shapely.make_valid(parts))
