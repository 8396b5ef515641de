"""How far features are from a place, and where they cover a trail."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple, Self

import numpy as np

from layers_store.features import (
    WORLD_UNITS,
    Features,
    Floats,
    GeometryKind,
    Indices,
    offsets,
    unproject,
)
from trailtext.geo.densify import densified
from trailtext.geo.earth import bearing_degrees, miles_between, to_lonlat
from trailtext.geo.inside import covered, covering
from trailtext.geo.segments import Segments, Spots, measure
from trailtext.geo.thinning import edges_that_matter
from trailtext.geo.trail import Trail

JOIN_GAPS_UNDER_MILES = 0.25  # nobody can use an unburned stretch this short
SAME_LINE_MILES = 0.05  # two surveys of one trail differ by up to this much
_SAMPLE_MILES = 0.02

Span = tuple[float, float]


class Contact(NamedTuple):
    """Where one feature comes nearest to a target."""

    feature: int
    distance_miles: float  # 0 if either is inside the other
    on_feature: Floats
    on_target: Floats
    mile: float | None  # these two if the target is a trail
    crossings: list[Span]

    @property
    def bearing_degrees(self) -> float | None:
        return bearing_degrees(self.on_target, self.on_feature) if self.distance_miles else None


class Distances(NamedTuple):
    """Of points, as columns: for more of them than are worth a `Contact` each."""

    points: Indices
    distance_miles: Floats
    trail_miles: Floats  # 0 if the target is no trail


@dataclass(frozen=True, eq=False)
class Target:
    """What distances are measured from."""

    edges: Segments
    line_starts: Indices
    interior: Features | None = None
    trail: Trail | None = None

    @classmethod
    def of_features(cls, features: Features) -> Self:
        features = densified(features)
        return cls(_edges(features), features.ring_offsets[:-1], interior=features)

    @staticmethod
    @lru_cache(maxsize=4)
    def of_trail(trail: Trail) -> "Target":
        starts = np.append(0, np.flatnonzero(np.diff(trail.miles) == 0) + 1)
        edges = Segments.of(trail.lonlat, np.append(starts, len(trail.miles)))
        return Target(edges, starts, trail=trail)

    def contacts(self, features: Features, within_miles: float) -> list[Contact]:
        """The features within that distance, nearest first."""
        candidates = self._candidates(features, within_miles)
        if not len(candidates):
            return []
        near = densified(features.take(candidates))
        enclosed = self._enclosed(near)
        limits = np.full(len(near), within_miles, float)
        limits[list(enclosed)] = -np.inf  # these need no search
        edges, shape_offsets = edges_that_matter(near, self.edges, limits)
        nearest, cuts = measure(edges, shape_offsets, self.edges, limits)
        rows = zip(
            nearest.shapes.tolist(),
            nearest.miles.tolist(),
            to_lonlat(edges.between(edges.space, *nearest.on_shape)),
            to_lonlat(self.edges.between(self.edges.space, *nearest.on_target)),
            self._miles(nearest.on_target),
            strict=True,
        )
        found = {row[0]: Contact(*row, []) for row in rows}
        found |= enclosed | self._enclosing(near)
        if self.trail:
            cut_miles = self.edges.between(self.trail.miles, *cuts.on_target)
            touching = (one for one in found.values() if one.distance_miles <= SAME_LINE_MILES)
            for contact in touching:
                own_cuts = cut_miles[cuts.shapes == contact.feature]
                if spans := self._crossings(self.trail, near, contact, own_cuts):
                    found[contact.feature] = contact._replace(
                        distance_miles=0.0, mile=spans[0][0], crossings=spans
                    )
        indices = candidates.tolist()
        contacts = [Contact(indices[at], *each[1:]) for at, each in found.items()]
        return sorted(contacts, key=attrgetter("distance_miles", "mile", "feature"))

    def distances(self, points: Features, within_miles: float) -> Distances:
        """The points within that distance, in the order of `contacts`."""
        lonlat, each = unproject(points.xy), np.arange(len(points) + 1)
        inside = np.unique(self._inside(lonlat))
        limits = np.full(len(points), within_miles, float)
        limits[inside] = -np.inf
        nearest, _ = measure(Segments.of(lonlat, each), each, self.edges, limits)
        found, miles = np.append(nearest.shapes, inside), np.pad(nearest.miles, (0, len(inside)))
        along = np.zeros(len(found))
        if self.trail:
            along = self.edges.between(self.trail.miles, *nearest.on_target)
        order = np.lexsort((found, along, miles))
        return Distances(found[order], miles[order], along[order])

    def edges_near(self, features: Features, within_miles: float) -> Indices:
        """Which features have an edge that near to one of the target's. Quicker than `contacts`."""
        features = densified(features)
        return measure(_edges(features), features.vertex_offsets, self.edges, within_miles)[
            0
        ].shapes

    def _candidates(self, features: Features, within_miles: float) -> Indices:
        """Judged by their boxes, which spares reading the vertices of most of a national feed."""
        if len(features.xy) == len(features):  # points, which are their own boxes
            return np.arange(len(features))
        boxes = features.boxes.astype(float)
        centers = unproject((boxes[:, :2] + boxes[:, 2:]) / 2)
        corners = np.stack([unproject(boxes[:, :2]), unproject(boxes[:, 2:])])
        reach = miles_between(centers, corners).max(0) * 1.01
        reach[boxes[:, 2] - boxes[:, 0] > WORLD_UNITS / 4] = np.inf  # across the antimeridian
        each = np.arange(len(features) + 1)
        nearest, _ = measure(Segments.of(centers, each), each, self.edges, within_miles + reach)
        return np.union1d(nearest.shapes, self._inside(centers))

    def _inside(self, lonlat: Floats) -> Indices:
        covers = covering(self.interior, lonlat).values() if self.interior else ()
        return np.concatenate([np.empty(0, np.int64), *covers])

    def _enclosed(self, features: Features) -> dict[int, Contact]:
        """Features with a part inside the target, which their edges need not touch."""
        if not self.interior:
            return {}
        starts = unproject(features.xy[features.ring_offsets[features.part_offsets[:-1]]])
        parts = self._inside(starts)
        owners = np.searchsorted(features.feature_offsets, parts, "right") - 1
        return {
            owner: Contact(owner, 0.0, start, start, None, [])
            for owner, start in zip(owners.tolist(), starts[parts], strict=True)
        }

    def _enclosing(self, features: Features) -> dict[int, Contact]:
        """Features with a part of the target inside them."""
        starts = self.edges.lonlat[self.line_starts]
        miles = self._miles(Spots(self.line_starts, np.zeros(len(starts))))
        return {
            index: Contact(index, 0.0, starts[first], starts[first], miles[first], [])
            for index, (first, *_) in covering(features, starts).items()
        }

    def _miles(self, spots: Spots) -> list[float] | list[None]:
        if self.trail is None:
            return [None] * len(spots.segments)
        miles: list[float] = self.edges.between(self.trail.miles, *spots).tolist()
        return miles

    def _crossings(
        self, trail: Trail, features: Features, contact: Contact, cut_miles: Floats
    ) -> list[Span]:
        kind = features.kinds[contact.feature]
        if kind == GeometryKind.LINE:
            return self._shared_miles(trail, features.take([contact.feature]))
        if kind != GeometryKind.POLYGON or contact.distance_miles > 0:
            return []
        bounds = np.unique([*cut_miles, *trail.miles[self.line_starts], trail.last_mile])
        if len(bounds) == 1:  # a stretch of no length
            return [(trail.last_mile, trail.last_mile)]
        inside = covered(features, contact.feature, trail.lonlat_at((bounds[:-1] + bounds[1:]) / 2))
        return joined(zip(bounds[:-1][inside].tolist(), bounds[1:][inside].tolist(), strict=True))

    def _shared_miles(self, trail: Trail, line: Features) -> list[Span]:
        """Where a line runs along the trail. A road that only crosses it shares nothing."""
        edges = _edges(line)
        lengths = edges.walked[edges.ends] - edges.walked
        counts = (lengths / _SAMPLE_MILES).astype(np.int64) + 1
        segments = np.repeat(np.arange(len(counts)), counts)
        shares = (np.arange(len(segments)) - offsets(counts)[segments]) / counts[segments]
        samples = to_lonlat(edges.between(edges.space, segments, shares))
        each = np.arange(len(samples) + 1)
        nearest, _ = measure(Segments.of(samples, each), each, self.edges, SAME_LINE_MILES)
        miles = self.edges.between(trail.miles, *nearest.on_target).tolist()
        shortest = min(JOIN_GAPS_UNDER_MILES, (trail.last_mile - trail.first_mile) / 2)
        spans = joined(zip(miles, miles, strict=True))
        return [(start, end) for start, end in spans if end - start >= shortest]


def joined(spans: Iterable[Span]) -> list[Span]:
    """In order, with those that overlap or nearly touch made one."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start - result[-1][1] < JOIN_GAPS_UNDER_MILES:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        else:
            result.append((start, end))
    return result


def _edges(features: Features) -> Segments:
    return Segments.of(unproject(features.xy), features.ring_offsets)
