"""A place and a radius, and what the feeds know about them."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Self

import shapely

from layers_store.features import Features
from layers_store.geojson import from_geojson
from trailtext.domain.extent import Bounds
from trailtext.domain.gaps import DataKind, Gap
from trailtext.errors import Unavailable
from trailtext.geo.borders import BORDERS
from trailtext.geo.nearest import Contact, Target
from trailtext.hazards.fires import known_fires
from trailtext.locate.area import Area
from trailtext.locate.regions import states_in
from trailtext.sources import closures, firms
from trailtext.sources.snapshots import Feed, Snapshot
from trailtext.sources.sources import Sources
from trailtext.sources.wfigs import INCIDENTS, PERIMETERS

NOTHING = Features.points([], [])
MAX_CAVEATS = 3
_MILES_PER_DEGREE = 68.7  # of latitude, at its shortest


@dataclass(frozen=True, eq=False)
class Surroundings:
    area: Area
    radius_miles: float

    def __str__(self) -> str:
        return f"within {self.radius_miles:g} mi of {self.area.name}"

    def contacts(self, features: Features) -> list[Contact]:
        return self.target.contacts(features, self.radius_miles)

    @cached_property
    def target(self) -> Target:
        if self.area.trail and not self.area.point:
            return Target.of_trail(self.area.trail)
        return Target.of_features(from_geojson([{"geometry": self.area.shape.__geo_interface__}]))

    @cached_property
    def states(self) -> set[str]:
        """Those that the place itself is in. There are none if it is abroad."""
        return states_in(self.area.shape)

    @cached_property
    def states_in_reach(self) -> set[str]:
        reach = self.reach
        return self.states | states_in(
            shapely.box(reach.west, reach.south, reach.east, reach.north)
        )

    def countries_in_reach(self) -> list[str]:
        near = self.target.edges_near(BORDERS, self.radius_miles)
        return list(dict.fromkeys(BORDERS.properties[index]["country"] for index in near))

    def reaches(self, box: Bounds) -> bool:
        reach = self.reach
        return (reach.south <= box.north and reach.north >= box.south) and any(
            reach.west + turn <= box.east and reach.east + turn >= box.west
            for turn in (-360, 0, 360)
        )

    def hotspot_feeds(self) -> list[Feed]:
        return [feed for feed, box in firms.COVERAGE.items() if self.reaches(box)]

    def closure_feeds(self) -> list[Feed]:
        return [closures.CLOSURES] if self.states_in_reach & closures.STATES else []

    @cached_property
    def reach(self) -> Bounds:
        """A box that holds everything within the radius."""
        box, rise = self.area.bounds, self.radius_miles / _MILES_PER_DEGREE
        south, north = max(box.south - rise, -89), min(box.north + rise, 89)
        run = min(rise / math.cos(math.radians(max(-south, north))), 180)
        return Bounds(west=box.west - run, south=south, east=box.east + run, north=north)


@dataclass(frozen=True)
class Readings:
    """Some feeds as they stand. One that is down has no features, and is named as unavailable."""

    snapshots: dict[Feed, Snapshot]
    failures: dict[Feed, Unavailable]
    now: datetime

    @classmethod
    def take(cls, sources: Sources, feeds: Sequence[Feed]) -> Self:
        results = sources.snapshots.read_each(feeds).items()
        return cls(
            {feed: each for feed, each in results if isinstance(each, Snapshot)},
            {feed: each for feed, each in results if isinstance(each, Unavailable)},
            sources.upstream.now,
        )

    def only(self, feeds: Sequence[Feed]) -> Self:
        return type(self)(
            {feed: each for feed, each in self.snapshots.items() if feed in feeds},
            {feed: each for feed, each in self.failures.items() if feed in feeds},
            self.now,
        )

    def features(self, feed: Feed) -> Features:
        return self.snapshots[feed].features if feed in self.snapshots else NOTHING

    def fires(self) -> Features:
        return known_fires(self.features(PERIMETERS), self.features(INCIDENTS))

    def hotspots(self) -> Features:
        return firms.recent(Features.concatenate(*map(self.features, firms.COVERAGE)), self.now)

    def closures(self) -> Features:
        return closures.in_force(self.features(closures.CLOSURES), self.now)

    def as_of(self, feeds: Sequence[Feed]) -> datetime | None:
        """When the oldest of them was fetched. None if all of them are down."""
        times = [self.snapshots[feed].fetched_at for feed in feeds if feed in self.snapshots]
        return min(times, default=None)

    def gaps(self, states: Collection[str] | None = None) -> list[Gap]:
        """With `states`, also the feeds that lost records which may lie in them."""
        down = dict.fromkeys(feed.name for feed in self.failures)
        read = self.snapshots.items()
        stale = {feed.name: each.fetched_at for feed, each in read if each.stale}
        incomplete = dict.fromkeys(
            feed.name
            for feed, each in read
            if states is not None and any(one.state in (None, *states) for one in each.caveats)
        )
        return [
            *(Gap(provides=kind, state="unavailable") for kind in down),
            *(Gap(provides=kind, state="stale", as_of=at) for kind, at in stale.items()),
            *(Gap(provides=kind, state="incomplete") for kind in incomplete),
        ]

    @property
    def unavailable(self) -> list[DataKind]:
        return list(dict.fromkeys(feed.name for feed in self.failures))

    def caveats(self, states: set[str]) -> list[str]:
        """Those about these states in particular come first."""
        every = [caveat for each in self.snapshots.values() for caveat in each.caveats]
        every.sort(key=lambda caveat: caveat.state is None)
        texts = list(dict.fromkeys(text for text, state in every if not state or state in states))
        if len(texts) <= MAX_CAVEATS:
            return texts
        return [*texts[:MAX_CAVEATS], f"The data has {len(texts) - MAX_CAVEATS} more such gaps."]
