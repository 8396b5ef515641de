"""Fires, hotspots and closures as things that a way must keep from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from math import inf

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from layers_store.features import Features, Floats, GeometryKind, unproject
from trailtext.domain.extent import Bounds
from trailtext.domain.units import circle_radius_miles
from trailtext.geo.clusters import cluster_labels
from trailtext.geo.inside import covering
from trailtext.geo.nearest import SAME_LINE_MILES
from trailtext.geo.plane import ORIGIN, Plane, Shapes
from trailtext.geo.shapes import grown
from trailtext.hazards.fires import acres_of
from trailtext.hazards.readings import Readings
from trailtext.hazards.rows import CLUSTER_LINK_MILES
from trailtext.hazards.surroundings import Surroundings
from trailtext.routing.network import EdgeTag
from trailtext.sources.properties import ClosureProperties, FireProperties, HotspotProperties
from trailtext.tools.ways_out import MARGIN_MILES, Burning

KEPT_OFF_MILES = MARGIN_MILES * 1.025  # with what the plane may err by
# From inside the margin a way must lead away, but no trail does so at every bend.
NEARER_THAN_THE_START_MILES = 0.05
NEARER_AT_A_BEND_MILES = 0.1
CLOSED_SITE_MILES = 0.1
ALONG_A_CLOSED_WAY_MILES = 0.15  # a way that only crosses one is beside it for less
_SAMPLE_MILES = 0.02


@dataclass(frozen=True, eq=False)
class Danger:
    """A fire, or a cluster of hotspots that no outline explains. The hiker is at the origin."""

    what: Burning
    shape: BaseGeometry  # its edge, or its points
    box: Bounds
    radius_miles: float = 0  # round the point of a fire that has no outline
    holds_the_hiker: bool = False

    def __post_init__(self) -> None:
        shapely.prepare(self.shape)

    @cached_property
    def start_miles(self) -> float:
        return float(self.miles_from(ORIGIN))

    @property
    def is_at_hand(self) -> bool:
        return self.holds_the_hiker or self.start_miles < KEPT_OFF_MILES

    def reach(self, miles: float) -> Bounds:
        return grown(self.box, miles + self.radius_miles)

    def miles_from(self, shapes: Shapes | BaseGeometry) -> Floats:
        """Negative within the radius. Unlike `distance`, this uses the prepared shape's index."""
        nearest = shapely.shortest_line(self.shape, _points_for_dots(shapes))
        return np.asarray(shapely.length(nearest)) - self.radius_miles

    def is_within(self, shapes: Shapes | BaseGeometry, miles: float) -> np.ndarray:
        reach_miles = miles + self.radius_miles
        return np.asarray(shapely.dwithin(self.shape, _points_for_dots(shapes), reach_miles))

    def exposure(self, lines: Shapes) -> Floats:
        """The miles of each line in the margin, forward and back. Infinite if it is barred."""
        miles = np.zeros((len(lines), 2))
        is_near = self.is_within(lines, KEPT_OFF_MILES)
        miles[is_near] = self._leaving(lines[is_near]) if self.is_at_hand else inf
        return miles

    def _leaving(self, lines: Shapes) -> Floats:
        least = self.miles_from(lines)[:, None]
        entered = np.stack([self.miles_from(shapely.get_point(lines, at)) for at in (0, -1)], 1)
        leads_away = (
            (entered < KEPT_OFF_MILES)
            & (least >= entered - NEARER_AT_A_BEND_MILES)
            & (least >= self.start_miles - NEARER_THAN_THE_START_MILES)
            & (least + self.radius_miles > 0)
        )
        return np.where(leads_away, shapely.length(lines)[:, None], inf)


@dataclass(frozen=True, eq=False)
class Order:
    """What one closure order closes."""

    name: str
    area: BaseGeometry
    ways: BaseGeometry
    sites: BaseGeometry
    box: Bounds
    is_an_evacuation: bool = False

    def __post_init__(self) -> None:
        shapely.prepare([self.area, self.ways, self.sites])

    def holds(self, spot: shapely.Point, way: shapely.LineString) -> bool:
        """Whether someone at that spot of that way is in it."""
        is_on_it = self.ways.dwithin(spot, SAME_LINE_MILES) and self._closes(way)
        return bool(is_on_it or self.area.intersects(spot))

    def closes_the_site(self, spot: shapely.Point) -> bool:
        return bool(self.area.intersects(spot) or self.sites.dwithin(spot, CLOSED_SITE_MILES))

    def closed_miles(self, lines: Shapes, tags: np.ndarray) -> Floats:
        """An area's order does not close a highway that runs through it, or along its edge."""
        miles = np.zeros(len(lines))
        is_in = shapely.intersects(self.area, lines) & ((tags & EdgeTag.MAIN_ROAD) == 0)
        miles[is_in] = shapely.length(lines[is_in])
        is_partly = is_in & ~shapely.contains_properly(self.area, lines)
        miles[is_partly] = shapely.length(shapely.intersection(self.area, lines[is_partly]))
        for at in np.flatnonzero(shapely.dwithin(self.ways, lines, SAME_LINE_MILES)):
            if self._closes(lines[at]):
                miles[at] = lines[at].length
        return miles

    def _closes(self, line: shapely.LineString) -> bool:
        """Whether it runs along a closed trail or road, which another survey drew."""
        samples = np.asarray(
            shapely.points(shapely.get_coordinates(line.segmentize(_SAMPLE_MILES)))
        )
        beside = samples[shapely.dwithin(self.ways, samples, SAME_LINE_MILES)]
        if not len(beside):
            return False
        on_it = shapely.get_coordinates(shapely.shortest_line(self.ways, beside))[::2]
        enough = min(ALONG_A_CLOSED_WAY_MILES, 0.7 * line.length, 0.7 * self.ways.length)
        return bool(np.hypot(*np.ptp(on_it, axis=0)) >= enough)


def obstacles_in(
    readings: Readings, around: Surroundings, plane: Plane
) -> tuple[list[Danger], list[Order]]:
    fires, hotspots = around.boxed(readings.fires()), around.boxed(readings.hotspots())
    outlines = fires.take(np.flatnonzero(fires.kinds == GeometryKind.POLYGON))
    unexplained = hotspots.take(readings.match.beyond(hotspots, outlines))
    dangers = [*fire_dangers(fires, plane), *hotspot_dangers(unexplained, plane)]
    return dangers, list(orders(_barring(around.boxed(readings.closures()), plane), plane))


def _barring(closures: Features[ClosureProperties], plane: Plane) -> Features[ClosureProperties]:
    """Someone who is ordered to evacuate may leave by any way."""
    rows, holding = closures.properties, covering(closures, np.array([plane.origin.lonlat]))
    own = {rows[at]["order"] for at in holding if "evacuation" in rows[at]}
    return closures.take([at for at, row in enumerate(rows) if row["order"] not in own])


def fire_dangers(fires: Features[FireProperties], plane: Plane) -> Iterator[Danger]:
    holding = covering(fires, np.array([plane.origin.lonlat]))
    with_members = {row["partOf"].casefold() for row in fires.properties if "partOf" in row}
    for index, row in enumerate(fires.properties):
        one, has_outline = fires.take([index]), fires.kinds[index] == GeometryKind.POLYGON
        at = row.get("mappedAt") or row.get("reportedAt") or row.get("discoveredAt")
        what = Burning(
            name=row["name"],
            kind=row["kind"],
            as_of=_moment(at),
            no_outline=not has_outline,
            estimated_outline=row.get("isEstimated", False),
        )
        if has_outline:
            yield Danger(what, plane.rings(one), _box(one), holds_the_hiker=index in holding)
        else:  # a complex's acres are its members', which are here themselves
            acres = 0 if row["name"].casefold() in with_members else acres_of(row) or 0
            yield Danger(what, plane.points(one), _box(one), circle_radius_miles(acres))


def _points_for_dots(shapes: Shapes | BaseGeometry) -> Shapes | BaseGeometry:
    """GEOS crashes on the distance from a prepared shape to a line of no length."""
    is_dot = (shapely.get_dimensions(shapes) == 1) & (shapely.length(shapes) == 0)
    if not np.any(is_dot):
        return shapes
    each = np.asarray(shapes, object)
    return np.where(is_dot, np.asarray(shapely.get_point(each, 0), object), each)


def hotspot_dangers(unexplained: Features[HotspotProperties], plane: Plane) -> Iterator[Danger]:
    labels = cluster_labels(unexplained, CLUSTER_LINK_MILES) if unexplained else np.empty(0)
    for label in np.unique(labels):
        some = unexplained.take(np.flatnonzero(labels == label))
        seen = _moment(max(row["seenAt"] for row in some.properties))
        yield Danger(
            Burning(name=None, kind="hotspots", as_of=seen), plane.points(some), _box(some)
        )


def orders(closures: Features[ClosureProperties], plane: Plane) -> Iterator[Order]:
    parts: dict[str, list[int]] = defaultdict(list)
    for index, row in enumerate(closures.properties):
        parts[row["order"]].append(index)
    for indices in parts.values():
        every = closures.take(indices)
        sites, ways, areas = (every.take(np.flatnonzero(every.kinds == it)) for it in GeometryKind)
        row = every.properties[0]
        shapes = plane.area(areas), plane.rings(ways), plane.points(sites)
        yield Order(row["name"], *shapes, _box(every), is_an_evacuation="evacuation" in row)


def nearest(dangers: Sequence[Danger], shape: BaseGeometry) -> tuple[float, Danger] | None:
    each = ((float(one.miles_from(shape)), one) for one in dangers)
    return min(each, key=lambda pair: pair[0], default=None)


def _box(features: Features) -> Bounds:
    (west, north), (east, south) = unproject(np.stack([features.xy.min(0), features.xy.max(0)]))
    return Bounds(west=west, south=south, east=east, north=north)


def _moment(epoch_s: int | None) -> datetime | None:
    return datetime.fromtimestamp(epoch_s, UTC) if epoch_s else None
