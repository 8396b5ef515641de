"""Geometry as flat arrays: parsed once, cheap to store, and ready to draw or measure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Any, Generic, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import TypeVar

WORLD_UNITS = 2**32  # one unit is under a centimetre
MAX_LATITUDE = 85.0511287798  # where the Web Mercator square ends
_SLICED_FROM_VERTICES = 100  # in the average feature; an index of each would outweigh them
_PROJECTED_AT_ONCE = 16_000  # vertices, which stay in the processor's cache

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
Properties = dict[str, Any]
P = TypeVar("P", bound=Mapping[str, Any], default=Any)  # the schema of a feature's properties


class GeometryKind(IntEnum):
    POINT = 0
    LINE = 1
    POLYGON = 2


@dataclass(frozen=True, eq=False)
class Features(Generic[P]):
    """Features hold parts, parts hold rings, and rings hold vertices.

    A polygon part is its outline and then its holes, each closed. A line or a point is a part of
    one ring. Each offsets array has one more entry than there are things, and none is empty.
    """

    xy: NDArray[np.uint32]  # (vertices, 2) Web Mercator units; y grows southward
    ring_offsets: Indices  # into xy
    part_offsets: Indices  # into rings
    feature_offsets: Indices  # into parts
    kinds: NDArray[np.uint8]
    properties: list[P]

    def __len__(self) -> int:
        return len(self.properties)

    @classmethod
    def points(cls, lonlat: ArrayLike, properties: list[P]) -> Self:
        each = np.arange(len(properties) + 1)
        kinds = np.full(len(properties), GeometryKind.POINT, np.uint8)
        return cls(
            project(np.asarray(lonlat, float).reshape(-1, 2)), each, each, each, kinds, properties
        )

    @classmethod
    def lines(cls, lonlats: Sequence[Floats], properties: list[P]) -> Self:
        each = np.arange(len(properties) + 1)
        kinds = np.full(len(properties), GeometryKind.LINE, np.uint8)
        xy = project(np.concatenate([np.empty((0, 2)), *lonlats]))
        return cls(xy, offsets([len(line) for line in lonlats]), each, each, kinds, properties)

    @classmethod
    def polygons(cls, outlines: Sequence[Floats], properties: list[P]) -> Self:
        """Each is one closed ring."""
        kinds = np.full(len(properties), GeometryKind.POLYGON, np.uint8)
        return replace(cls.lines(outlines, properties), kinds=kinds)

    @classmethod
    def concatenate(cls, first: "Features[P]", *others: "Features[P]") -> Self:
        every = (first, *others)
        return cls(
            np.concatenate([one.xy for one in every]),
            offsets(np.concatenate([np.diff(one.ring_offsets) for one in every])),
            offsets(np.concatenate([np.diff(one.part_offsets) for one in every])),
            offsets(np.concatenate([np.diff(one.feature_offsets) for one in every])),
            np.concatenate([one.kinds for one in every]),
            [row for one in every for row in one.properties],
        )

    @cached_property
    def vertex_offsets(self) -> Indices:
        """Where each feature starts in `xy`."""
        return self.ring_offsets[self.part_offsets[self.feature_offsets]]

    @cached_property
    def boxes(self) -> NDArray[np.uint32]:
        """Each feature's min x, min y, max x and max y, over all of its rings."""
        starts = self.vertex_offsets[:-1]
        extremes = (np.minimum, np.maximum)
        return np.stack(
            [f.reduceat(self.xy[:, axis], starts) for f in extremes for axis in (0, 1)], 1
        )

    def take(self, indices: ArrayLike, properties: list[P] | None = None) -> Self:
        """The features at `indices`, in that order, with new properties if given."""
        chosen = np.asarray(indices, np.int64)
        parts, feature_offsets = children(self.feature_offsets, chosen)
        rings, part_offsets = children(self.part_offsets, parts)
        ring_offsets = offsets(self.ring_offsets[rings + 1] - self.ring_offsets[rings])
        if properties is None:
            properties = [self.properties[index] for index in chosen.tolist()]
        starts, stops = self.vertex_offsets[chosen], self.vertex_offsets[chosen + 1]
        if ring_offsets[-1] > _SLICED_FROM_VERTICES * len(chosen):
            xy = np.concatenate([self.xy[at] for at in map(slice, starts, stops)])
        else:
            xy = self.xy.take(spans(starts, stops)[0], 0)
        return type(self)(
            xy, ring_offsets, part_offsets, feature_offsets, self.kinds[chosen], properties
        )


def offsets(lengths: ArrayLike) -> Indices:
    counts = np.asarray(lengths, np.int64)
    starts = np.zeros(len(counts) + 1, np.int64)
    np.add.accumulate(counts, out=starts[1:])
    return starts


def children(starts: Indices, parents: Indices) -> tuple[Indices, Indices]:
    """The indices that `parents` span in the next array down, and their offsets once gathered."""
    return spans(starts[parents], starts[parents + 1])


def spans(starts: Indices, stops: Indices) -> tuple[Indices, Indices]:
    """The indices from each start up to its stop, and their offsets once gathered."""
    gathered = offsets(stops - starts)
    indices = np.repeat(starts - gathered[:-1], stops - starts)
    indices += np.arange(gathered[-1])
    return indices, gathered


def project(lonlat: Floats) -> NDArray[np.uint32]:
    xy = np.empty(lonlat.shape, np.uint32)
    for start in range(0, len(xy), _PROJECTED_AT_ONCE):
        block = slice(start, start + _PROJECTED_AT_ONCE)
        latitude = np.minimum(np.maximum(lonlat[block, 1], -MAX_LATITUDE), MAX_LATITUDE)
        x = lonlat[block, 0] / 360 + 0.5
        y = 0.5 - np.log(np.tan(latitude * (np.pi / 360) + np.pi / 4)) / (2 * np.pi)
        for axis, share in enumerate((x, y)):
            xy[block, axis] = np.minimum(np.maximum(share * WORLD_UNITS + 0.5, 0), WORLD_UNITS - 1)
    return xy


def unproject(xy: NDArray[np.uint32] | Floats) -> Floats:
    longitude = xy[:, 0] * (360 / WORLD_UNITS) - 180
    latitude = np.degrees(np.arctan(np.sinh(np.pi - xy[:, 1] * (2 * np.pi / WORLD_UNITS))))
    return np.stack([longitude, latitude], 1)
