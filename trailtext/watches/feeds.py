"""The feeds at one moment, read once and shared by every watch in a batch."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple, Self

from layers_store.features import Features, Floats
from trailtext.domain.extent import Bounds
from trailtext.domain.gaps import HAZARD_DATA, DataKind, Gap
from trailtext.geo.shapes import boxes_in_degrees, overlapping
from trailtext.hazards.readings import Readings
from trailtext.sources.catalogue import providing
from trailtext.sources.properties import (
    ClosureProperties,
    FireProperties,
    HotspotProperties,
    RedFlagProperties,
)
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
        return cls(Readings.take(sources, feeds))

    @property
    def now(self) -> datetime:
        return self.readings.now

    def readings_for(self, task: Fires) -> Readings:
        feeds = (*self.readings.snapshots, *self.readings.failures)
        return self.readings.only([feed for feed in feeds if feed.key in task.feeds])

    def near(self, reach: Bounds) -> Nearby | None:
        """By boxes alone, which spares most watches any geometry at all."""
        chosen = [overlapping(boxes, reach) for boxes in self._boxes]
        if not any(map(len, chosen)):
            return None
        every: Sequence[Features] = self._all
        return Nearby(*(all_.take(some) for all_, some in zip(every, chosen, strict=True)))

    def down_for(self, task: Fires) -> dict[str, datetime]:
        """The feeds that leave this watch blind, by name, with when each was last good."""
        readings = self.readings_for(task)
        down = {str(gap.provides): gap.as_of or self.now for gap in readings.gaps()}
        if Gap(provides=DataKind.RED_FLAGS, state="incomplete") in readings.gaps(task.states):
            down.setdefault(DataKind.RED_FLAGS, self.now)
        return down

    @cached_property
    def _all(self) -> Nearby:
        read = self.readings
        return Nearby(read.fires(), read.hotspots(), read.closures(), read.red_flags())

    @cached_property
    def _boxes(self) -> list[Floats]:
        every: Sequence[Features] = self._all
        return [*map(boxes_in_degrees, every)]
