"""Fires, hotspots and closures around a place, as the rows of a result. Pure."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from functools import cached_property
from typing import Generic, NamedTuple, TypedDict, TypeVar
from zoneinfo import ZoneInfo

import numpy as np

from layers_store.features import Features, GeometryKind, Indices, P
from trailtext.domain.compass import compass_point
from trailtext.domain.hazards import Closure, Crossing, Fire, Hazard, HotspotCluster
from trailtext.geo.clusters import cluster_labels
from trailtext.geo.nearest import Contact, Distances, Target, joined
from trailtext.geo.time_zones import time_zone_at
from trailtext.hazards.fires import acres_of
from trailtext.hazards.match import NO_MATCH, Match
from trailtext.hazards.surroundings import Surroundings
from trailtext.sources.properties import ClosureProperties, FireProperties, HotspotProperties

CLUSTER_LINK_MILES = 2.0

H = TypeVar("H", bound=Hazard)


class Sighting(NamedTuple, Generic[P]):
    row: P
    from_place: Contact
    from_trail: Contact | None


class PositionFields(TypedDict):
    distance_miles: float
    bearing: str | None
    nearest_mile: float | None
    crossings: list[Crossing] | None
    position: str | None


@dataclass(frozen=True, eq=False)
class Survey:
    around: Surroundings
    with_bearings: bool
    match: Match = NO_MATCH

    def fires(self, fires: Features[FireProperties]) -> tuple[list[Fire], Features]:
        """The rows, and the outlines among them."""
        seen = sorted(  # in a region, every fire is at zero miles
            self.sightings(fires),
            key=lambda each: (
                each.from_place.distance_miles,
                each.from_place.mile,
                -(acres_of(each.row) or 0),
            ),
        )
        rows = [
            Fire(
                **self._whereabouts([each]),
                name=each.row["name"],
                acres=acres_of(each.row),
                percent_contained=each.row.get("percentContained"),
                as_of=_moment(
                    each.row.get("mappedAt")
                    or each.row.get("reportedAt")
                    or each.row.get("discoveredAt")
                ),
                mapped_acres=each.row.get("mappedAcres"),
                no_outline=bool(fires.kinds[each.from_place.feature] != GeometryKind.POLYGON),
                kind=each.row["kind"],
                part_of=each.row.get("partOf"),
                number=each.row.get("number"),
                stage=each.row.get("stage"),
                estimated_outline=each.row.get("isEstimated", False),
                discovered=_moment(each.row.get("discoveredAt")),
            )
            for each in seen
        ]
        found = np.array([each.from_place.feature for each in seen], np.int64)
        return rows, fires.take(found[fires.kinds[found] == GeometryKind.POLYGON])

    def hotspots(
        self, hotspots: Features[HotspotProperties], outlines: Features
    ) -> list[HotspotCluster]:
        """Heat that none of the outlines explains."""
        boxed = self.around.boxed(hotspots)
        unexplained = boxed.take(self.match.beyond(boxed, outlines))
        if not unexplained:
            return []
        measured = self.around.target.distances(unexplained, self.around.radius_miles)
        near = unexplained.take(measured.points)
        labels = cluster_labels(near, CLUSTER_LINK_MILES)
        leading = self._leading(near, measured, labels)
        leaders: dict[int, list[Sighting]] = defaultdict(list)
        for each in self.sightings(near.take(leading)):
            leaders[labels[leading[each.from_place.feature]]].append(each)
        members: dict[int, list[HotspotProperties]] = defaultdict(list)
        for label, row in zip(labels.tolist(), near.properties, strict=True):
            members[label].append(row)
        return [self._cluster(members[label], some) for label, some in leaders.items()]

    def closures(self, closures: Features[ClosureProperties]) -> list[Closure]:
        """One row for each order, which may close areas, trails, roads and sites."""
        orders: dict[str, list[Sighting[ClosureProperties]]] = defaultdict(list)
        for each in self.sightings(closures):
            orders[each.row["order"]].append(each)
        return [
            Closure(
                **self._whereabouts(parts),
                name=parts[0].row["name"],
                evacuation=parts[0].row.get("evacuation"),
                until=_moment(parts[0].row["endsAt"]),
                description=parts[0].row["description"],
                agency=parts[0].row.get("agency"),
                notice_source=parts[0].row.get("noticeSource"),
                first_day=self._day(parts[0].row["startsAt"], parts[0].row.get("timeZone")),
                last_day=self._day(parts[0].row["endsAt"], parts[0].row.get("timeZone")),
            )
            for parts in orders.values()
        ]

    def _day(self, epoch_s: int | None, zone_name: str | None) -> date | None:
        """A date with no time is stored as the midnight, in UTC, at which that day begins."""
        if not (moment := _moment(epoch_s)):
            return None
        if moment.time() == time():
            return moment.date()
        zone = ZoneInfo(zone_name) if zone_name else time_zone_at(self.around.area.bounds.center)
        return moment.astimezone(zone).date()

    def _leading(self, near: Features, measured: Distances, labels: Indices) -> Indices:
        """Of each cluster, the nearest to the place and to the trail, and the two at its ends."""
        ranks, beside = np.arange(len(near)), measured
        if self._trail_underfoot:
            beside = self._trail_underfoot.distances(near, np.inf)
        in_order = beside.points if self._trail_underfoot else ranks
        by_mile = in_order[np.argsort(beside.trail_miles, kind="stable")]
        orders = (ranks, in_order, by_mile, by_mile[::-1])
        firsts = [order[np.unique(labels[order], return_index=True)[1]] for order in orders]
        return np.unique(firsts)

    def _cluster(
        self, members: Sequence[HotspotProperties], leaders: Sequence[Sighting]
    ) -> HotspotCluster:
        miles = [
            each.from_trail.mile
            for each in leaders
            if each.from_trail and each.from_trail.mile is not None
        ]
        return HotspotCluster(
            **self._whereabouts(leaders),
            count=len(members),
            as_of=datetime.fromtimestamp(max(row["seenAt"] for row in members), UTC),
            low_confidence=all(row["confidence"] == "low" for row in members),
            from_mile=round(min(miles), 1) if miles else None,
            to_mile=round(max(miles), 1) if miles else None,
        )

    def sightings(self, features: Features[P]) -> list[Sighting[P]]:
        contacts = self.around.contacts(features)
        from_trail = dict(enumerate(contacts)) if self.around.area.trail else {}
        if contacts and self._trail_underfoot:
            near = features.take([each.feature for each in contacts])
            from_trail = {at.feature: at for at in self._trail_underfoot.contacts(near, np.inf)}
        return [
            Sighting(features.properties[each.feature], each, from_trail.get(rank))
            for rank, each in enumerate(contacts)
        ]

    @cached_property
    def _trail_underfoot(self) -> Target | None:
        area = self.around.area
        return Target.of_trail(area.trail) if area.trail and area.point else None

    def _whereabouts(self, parts: Sequence[Sighting]) -> PositionFields:
        """Of one hazard, whose parts come nearest first."""
        nearest = parts[0].from_place
        degrees = nearest.bearing_degrees if self.with_bearings else None
        where = PositionFields(
            distance_miles=rounded_miles(nearest.distance_miles),
            bearing=None if degrees is None else compass_point(degrees),
            nearest_mile=None,
            crossings=None,
            position=None,
        )
        area = self.around.area
        if not (area.point or area.trail or nearest.distance_miles):
            longitude, latitude = nearest.on_feature
            where["position"] = f"{latitude:.2f}, {longitude:.2f}"
        if on_trail := [each.from_trail for each in parts if each.from_trail]:
            spans = joined(span for each in on_trail for span in each.crossings)
            mile = min(on_trail, key=lambda each: each.distance_miles).mile
            if spans:  # every mile of a crossing is as near as any other, so give the first met
                here = area.mile or 0
                entries = (min(max(here, start), end) for start, end in spans)
                mile = min(entries, key=lambda entry: abs(entry - here))
            where["nearest_mile"] = None if mile is None else round(mile, 2)
            where["crossings"] = [self._crossing(start, end) for start, end in spans]
        return where

    def _crossing(self, start: float, end: float) -> Crossing:
        stretch = self.around.area.stretch
        is_cut = stretch and min(start - stretch.first_mile, stretch.last_mile - end) < 0.01
        return Crossing(from_mile=round(start, 2), to_mile=round(end, 2), may_continue=bool(is_cut))


def capped(rows: Sequence[H], max_rows: int) -> list[H]:
    """The nearest, and any other that covers the trail."""
    return [row for rank, row in enumerate(rows) if rank < max_rows or row.crossings]


def rounded_miles(miles: float) -> float:
    """Zero is kept for "inside"."""
    return max(round(miles, 2), 0.01) if miles else 0


def one_of_each_cluster(hotspots: Features, among: Indices) -> Indices:
    labels = cluster_labels(hotspots.take(among), CLUSTER_LINK_MILES)
    return among[np.unique(labels, return_index=True)[1]]


def _moment(epoch_s: int | None) -> datetime | None:
    return datetime.fromtimestamp(epoch_s, UTC) if epoch_s else None
