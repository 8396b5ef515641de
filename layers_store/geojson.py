"""GeoJSON in and out of `Features`."""

import struct
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, pairwise
from typing import Any

import numpy as np

from layers_store.features import (
    Features,
    Floats,
    GeometryKind,
    Indices,
    offsets,
    project,
    unproject,
)
from layers_store.rings import regroup

Ring = list[list[float]]
Part = list[Ring]
_KINDS = {
    "Point": GeometryKind.POINT,
    "LineString": GeometryKind.LINE,
    "Polygon": GeometryKind.POLYGON,
}


class InvalidGeometry(ValueError):
    """Not GeoJSON in degrees."""


def from_geojson(features: Iterable[Mapping[str, Any]]) -> Features:
    """Read features, regrouping polygons' rings. One with no geometry is left out."""
    try:
        shapes = [
            (kind, parts, {**(feature.get("properties") or {})})
            for feature in features
            for kind, parts in _shapes(feature["geometry"])
        ]
        parts = [part for _, own_parts, _ in shapes for part in own_parts]
        rings = list(chain.from_iterable(parts))
        ring_offsets = offsets([len(ring) for ring in rings])
        lonlat = _coordinates(rings, ring_offsets)
    except (
        AttributeError,
        LookupError,
        OverflowError,
        TypeError,
        ValueError,
        struct.error,
    ) as error:
        raise InvalidGeometry(f"malformed GeoJSON: {error!r}") from error
    longitudes, latitudes = lonlat.T
    if not (_is_within(longitudes, 360) and _is_within(latitudes, 90)):
        raise InvalidGeometry("coordinates are not longitude and latitude in degrees")
    longitudes[longitudes > 180] -= 360
    longitudes[longitudes < -180] += 360

    ring_order: list[int] = []
    part_lengths: list[int] = []
    feature_lengths = []
    for _, own_parts, _ in shapes:
        parts_before = len(part_lengths)
        for part in own_parts:
            first = len(ring_order)
            ends = ring_offsets[first : first + len(part) + 1]
            groups = (
                [[0]]
                if len(part) == 1
                else regroup(_unwrapped(lonlat[ends[0] : ends[-1]]), ends - ends[0])
            )
            ring_order += (first + ring for group in groups for ring in group)
            part_lengths += map(len, groups)
        feature_lengths.append(len(part_lengths) - parts_before)
    xy, spans = project(lonlat), list(pairwise(ring_offsets.tolist()))
    reordered = [xy[slice(*spans[ring])] for ring in ring_order]
    return Features(
        np.concatenate([xy[:0], *reordered]),
        offsets([len(ring) for ring in reordered]),
        offsets(part_lengths),
        offsets(feature_lengths),
        np.array([kind for kind, _, _ in shapes], np.uint8),
        [properties for _, _, properties in shapes],
    )


def to_geojson(features: Features, decimals: int = 6, near_longitude: float = 0) -> dict[str, Any]:
    """A FeatureCollection. Six decimals are about 10 cm.

    Longitudes lie within 180 degrees of `near_longitude`, so a shape there is in one piece.
    """
    lonlat = unproject(features.xy)
    lonlat[:, 0] -= 360 * np.round((lonlat[:, 0] - near_longitude) / 360)
    points = lonlat.round(decimals).tolist()
    rings = [points[start:end] for start, end in pairwise(features.ring_offsets.tolist())]
    parts = [rings[start:end] for start, end in pairwise(features.part_offsets.tolist())]
    spans = pairwise(features.feature_offsets.tolist())
    return {
        "type": "FeatureCollection",
        "features": [
            {
                "type": "Feature",
                "properties": row,
                "geometry": _geometry(GeometryKind(kind), parts[start:end]),
            }
            for (start, end), kind, row in zip(
                spans, features.kinds, features.properties, strict=True
            )
        ],
    }


def _geometry(kind: GeometryKind, parts: list[Part]) -> dict[str, Any]:
    name = list(_KINDS)[kind]
    each: list[Any] = parts
    if kind is not GeometryKind.POLYGON:
        each = [ring if kind is GeometryKind.LINE else ring[0] for (ring,) in parts]
    if len(each) == 1:
        return {"type": name, "coordinates": each[0]}
    return {"type": f"Multi{name}", "coordinates": each}


def _shapes(geometry: Mapping[str, Any] | None) -> Iterator[tuple[GeometryKind, list[Part]]]:
    if geometry is None:
        return
    if geometry["type"] == "GeometryCollection":
        for member in geometry["geometries"]:
            yield from _shapes(member)
        return
    kind = _KINDS[geometry["type"].removeprefix("Multi")]
    coordinates = geometry["coordinates"] or []
    members = coordinates if geometry["type"].startswith("Multi") else [coordinates]
    if parts := [part for member in members if member and (part := _rings(kind, member))]:
        yield kind, parts


def _rings(kind: GeometryKind, member: Any) -> Part:
    """A shape that has collapsed still marks a place, so it is padded and not dropped."""
    if kind is GeometryKind.POINT:
        return [[member]]
    if kind is GeometryKind.LINE:
        return [member if len(member) > 1 else member * 2]
    return [
        ring
        if len(ring) > 3 and ring[0] == ring[-1]
        else [*ring, *[ring[0]] * max(1, 4 - len(ring))]
        for ring in member
        if ring
    ]


def _coordinates(rings: list[Ring], ring_offsets: Indices) -> Floats:
    """Drops elevations and takes only numbers. `struct` reads lists faster than numpy does."""
    both = np.empty((2, ring_offsets[-1]))
    for ring, (start, end) in zip(rings, pairwise(ring_offsets.tolist()), strict=True):
        pack = struct.Struct(f"{len(ring)}d").pack
        for axis in (0, 1):
            both[axis, start:end] = np.frombuffer(pack(*[point[axis] for point in ring]))
    return both.T


def _is_within(degrees: Floats, limit: float) -> bool:
    return bool(-limit <= degrees.min(initial=0) and degrees.max(initial=0) <= limit)


def _unwrapped(lonlat: Floats) -> Floats:
    """The same points with no jump at the antimeridian."""
    if np.ptp(lonlat[:, 0]) <= 180:
        return lonlat
    return np.stack([lonlat[:, 0] % 360, lonlat[:, 1]], 1)
