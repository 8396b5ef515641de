"""Drawing lines that look surveyed, from a few points. Arrays end in (longitude, latitude)."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import shapely
from numpy.random import Generator
from numpy.typing import ArrayLike
from shapely.geometry import mapping
from shapely.geometry.base import BaseGeometry

from layers_store.features import Floats
from trailtext.domain.units import ACRES_PER_SQUARE_MILE

MILES_PER_DEGREE = np.array([46.8, 69.1])  # east and north, at the demo's latitude

Feature = dict[str, Any]


def roughen(lonlat: ArrayLike, rng: Generator, roughness: Sequence[float]) -> Floats:
    """Halve every segment once for each roughness, pushing the midpoint aside by that share."""
    points = np.asarray(lonlat, float) * MILES_PER_DEGREE
    for share in roughness:
        padded = np.vstack([points[0], points, points[-1]])
        middles = (9 * (padded[1:-2] + padded[2:-1]) - padded[:-3] - padded[3:]) / 16  # on a curve
        aside = np.diff(points, axis=0)[:, ::-1] * (1, -1)
        middles += aside * rng.uniform(-share, share, (len(middles), 1))
        points = np.insert(points, np.arange(1, len(points)), middles, axis=0)
    return np.asarray(points / MILES_PER_DEGREE)


def outline(corners: ArrayLike, rng: Generator, roughness: Sequence[float]) -> shapely.Polygon:
    """A rough polygon that passes through every corner."""
    ring = np.asarray(corners, float)
    whole = shapely.Polygon(roughen(np.vstack([ring, ring[0]]), rng, roughness)).buffer(0)
    return shapely.Polygon(max(shapely.get_parts(whole), key=shapely.area).exterior)


def blob(
    center: ArrayLike, acres: float, rng: Generator, roughness: Sequence[float] = (0.25,) * 4
) -> shapely.Polygon:
    angles = np.linspace(0, 2 * np.pi, 6, endpoint=False) + rng.uniform(0, 1)
    spokes = np.stack([np.cos(angles), np.sin(angles)], 1) * rng.uniform(0.55, 1.3, (6, 1))
    shape = outline(spokes / MILES_PER_DEGREE, rng, roughness)
    scale = (acres / acres_of(shape)) ** 0.5
    return shapely.transform(shape, lambda points: points * scale + np.asarray(center))


def acres_of(shape: BaseGeometry) -> float:
    return float(shape.area * MILES_PER_DEGREE.prod() * ACRES_PER_SQUARE_MILE)


def feature(shape: BaseGeometry | None, properties: Mapping[str, Any]) -> Feature:
    geometry = None if shape is None else mapping(shapely.transform(shape, lambda at: at.round(6)))
    return {"type": "Feature", "geometry": geometry, "properties": dict(properties)}


def collection(features: Sequence[Feature]) -> Feature:
    return {"type": "FeatureCollection", "features": features}
