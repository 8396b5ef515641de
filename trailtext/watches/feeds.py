"""The feeds at one moment, read once and shared by every watch in a batch."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import NamedTuple, Self

from layers_store.features import Features, Floats
from trailtext.domain.extent import Bounds
from trailtext.domain.gaps import HAZARD_DATA, DataKind, Gap
from trailtext.errors import Unavailable
from trailtext.geo.shapes import boxes_in_degrees, overlapping
from trailtext.hazards.readings import Readings
from trailtext.sources import catalogue
from trailtext.sources.catalogue import providing
from trailtext.sources.firms import recent
from trailtext.sources.properties import (
    ClosureProperties,
    FireProperties,
    HotspotProperties,
    RedFlagProperties,
)
from trailtext.sources.snapshots import Feed
from trailtext.sources.sources import Sources
from trailtext.state.watches import Fires

WATCHED = (*HAZARD_DATA, DataKind.RED_FLAGS)


class Nearby(NamedTuple):
    fires: Features[FireProperties]
    hotspots: Features[HotspotProperties]
    closures: Features[ClosureProperties]
    red_flags: Features[RedFlagProperties]


@dataclass(frozen=True)
class FeedsNow:
    readings: Readings

    @classmethod
    def read(cls, sources: Sources, keys: set[str]) -> Self:
        feeds = [feed for feed in providing(*WATCHED) if feed.key in keys]
        readings = Readings.take(sources, feeds)
        # Or a watch in a region that the operator has turned off would fall silent.
        off = (feed for feed in catalogue.FEEDS if feed.key in keys and not feed.is_on)
        failures = {feed: Unavailable(feed.provides, "turned off") for feed in off}
        return cls(replace(readings, failures=readings.failures | failures))

    @property
    def now(self) -> datetime:
        return self.readings.now

    def readings_for(self, task: Fires) -> Readings:
        feeds = (*self.readings.snapshots, *self.readings.failures)
        own = self.readings.only([feed for feed in feeds if feed.key in task.feeds])
        return own.seen_from(task.states, task.reach)

    def near(self, reach: Bounds, keys: Collection[str]) -> Nearby | None:
        """By boxes alone, which spares most watches any geometry at all."""
        chosen = [overlapping(boxes, reach) for boxes in self._boxes]
        in_cells = [feed for feed in self._in_cells if feed.key in keys]
        if not (in_cells or any(map(len, chosen))):
            return None
        every: Sequence[Features] = self._all
        nearby = Nearby(*(all_.take(some) for all_, some in zip(every, chosen, strict=True)))
        if in_cells:
            own = replace(self.readings.only(in_cells), reach=reach).hotspots()
            nearby = nearby._replace(hotspots=recent([nearby.hotspots, own], self.now))
        return nearby if any(nearby) else None

    def down_for(self, task: Fires) -> dict[str, datetime]:
        """The feeds that leave this watch blind, by name, with when each was last good."""
        readings = self.readings_for(task)
        down = {gap.name: gap.as_of or self.now for gap in readings.gaps()}
        if Gap(provides=DataKind.RED_FLAGS, state="incomplete") in readings.gaps(task.states):
            down.setdefault(DataKind.RED_FLAGS, self.now)
        return down

    @cached_property
    def _all(self) -> Nearby:
        read = self.readings.only([*self.readings.snapshots.keys() - self._in_cells])
        return Nearby(read.fires(), read.hotspots(), read.closures_and_alerts(), read.red_flags())

    @cached_property
    def _in_cells(self) -> list[Feed]:
        return [feed for feed in self.readings.snapshots if feed.is_in_cells]

    @cached_property
    def _boxes(self) -> list[Floats]:
        every: Sequence[Features] = self._all
        return [*map(boxes_in_degrees, every)]
