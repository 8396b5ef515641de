"""The feeds at one moment, read once and shared by every watch in a batch."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from layers_store.features import Features, Floats, Indices, unproject
from trailtext.domain.extent import Bounds
from trailtext.hazards.surroundings import Readings
from trailtext.sources import red_flags
from trailtext.sources.closures import CLOSURES
from trailtext.sources.firms import COVERAGE
from trailtext.sources.snapshots import Feed
from trailtext.sources.sources import Sources
from trailtext.sources.wfigs import INCIDENTS, PERIMETERS
from trailtext.state.watches import Fires


class Nearby(NamedTuple):
    fires: Features
    hotspots: Features
    closures: Features
    red_flags: Features


@dataclass(frozen=True)
class FeedsNow:
    readings: Readings
    red_flag_feed: Feed

    @classmethod
    def read(cls, sources: Sources, keys: set[str]) -> Self:
        flags = red_flags.red_flags(sources.cache)
        every = (PERIMETERS, INCIDENTS, *COVERAGE, CLOSURES, flags)
        return cls(Readings.take(sources, [feed for feed in every if feed.key in keys]), flags)

    @property
    def now(self) -> datetime:
        return self.readings.now

    def readings_for(self, task: Fires) -> Readings:
        feeds = (*self.readings.snapshots, *self.readings.failures)
        return self.readings.only([feed for feed in feeds if feed.key in task.feeds])

    def near(self, reach: Bounds) -> Nearby | None:
        """By boxes alone, which spares most watches any geometry at all."""
        chosen = [_overlapping(boxes, reach) for boxes in self._boxes]
        if not any(map(len, chosen)):
            return None
        return Nearby(*(all_.take(some) for all_, some in zip(self._all, chosen, strict=True)))

    def down_for(self, task: Fires) -> dict[str, datetime]:
        """The feeds that leave this watch blind, by name, with when each was last good."""
        readings = self.readings_for(task)
        down = {str(gap.provides): gap.as_of or self.now for gap in readings.gaps()}
        flags = readings.snapshots.get(self.red_flag_feed)
        if flags and any(one.state in (None, *task.states) for one in flags.caveats):
            down.setdefault(red_flags.NAME, self.now)
        return down

    @cached_property
    def _all(self) -> Nearby:
        readings = self.readings
        flags = readings.features(self.red_flag_feed)
        current = [row["endsAt"] > self.now.timestamp() for row in flags.properties]
        return Nearby(
            readings.fires(),
            readings.hotspots(),
            readings.closures(),
            flags.take(np.flatnonzero(current)),
        )

    @cached_property
    def _boxes(self) -> list[Floats]:
        """The west, north, east and south of each feature."""
        return [
            np.hstack([unproject(each.boxes[:, :2]), unproject(each.boxes[:, 2:])]).T.copy()
            for each in self._all
        ]


def _overlapping(boxes: Floats, reach: Bounds) -> Indices:
    west, north, east, south = boxes
    across = (east >= reach.west) & (west <= reach.east)
    across |= (east >= reach.west + 360) | (west <= reach.east - 360)  # past the antimeridian
    return np.flatnonzero(across & (north >= reach.south) & (south <= reach.north))
