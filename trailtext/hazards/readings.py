"""What some feeds hold at one moment, by the kind of data."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self

from layers_store.features import Features
from trailtext.domain.extent import Bounds
from trailtext.domain.gaps import DataKind, Gap
from trailtext.errors import Unavailable
from trailtext.hazards.fires import known_fires
from trailtext.hazards.match import NO_MATCH, WORTH_STORING_FROM, Match, stored_match
from trailtext.sources import closures, firms
from trailtext.sources.cells import opened
from trailtext.sources.notices import posted_closures
from trailtext.sources.properties import (
    ClosureProperties,
    FireProperties,
    HotspotProperties,
    RedFlagProperties,
    SmokeProperties,
)
from trailtext.sources.shapes import gathered
from trailtext.sources.snapshots import Feed, Snapshot
from trailtext.sources.sources import Sources

MAX_CAVEATS = 3
NO_NOTICES: Features[ClosureProperties] = gathered([])


@dataclass(frozen=True)
class Readings:
    """Some feeds as they stand. One that is down has no features, and is named as unavailable."""

    snapshots: dict[Feed, Snapshot]
    failures: dict[Feed, Unavailable]
    now: datetime
    match: Match = NO_MATCH
    notices: Features[ClosureProperties] | None = NO_NOTICES  # None if they cannot be read
    states: Collection[str] | None = None  # these two are of the place, if there is just one
    reach: Bounds | None = None

    @classmethod
    def take(cls, sources: Sources, feeds: Sequence[Feed]) -> Self:
        results = sources.snapshots.read_each(feeds).items()
        read = cls(
            {feed: each for feed, each in results if isinstance(each, Snapshot)},
            {feed: each for feed, each in results if isinstance(each, Unavailable)},
            sources.upstream.now,
            notices=posted_closures(sources.snapshots.bucket, sources.upstream.now),
        )
        hotspot_count = sum(map(len, read._features(DataKind.HOTSPOTS)))
        if hotspot_count < WORTH_STORING_FROM or not read.of_kind(DataKind.PERIMETERS):
            return read
        return replace(read, match=stored_match(sources.snapshots.bucket))

    def only(self, feeds: Sequence[Feed]) -> Self:
        return replace(
            self,
            snapshots={feed: each for feed, each in self.snapshots.items() if feed in feeds},
            failures={feed: each for feed, each in self.failures.items() if feed in feeds},
        )

    def seen_from(self, states: Collection[str], reach: Bounds) -> Self:
        """A feed that is down across the border then leaves this side's answer standing."""
        return replace(self, states=states, reach=reach)

    def fires(self) -> Features[FireProperties]:
        return known_fires(self._features(DataKind.PERIMETERS), self._features(DataKind.INCIDENTS))

    def hotspots(self) -> Features[HotspotProperties]:
        each = [
            opened(snapshot.features, self.reach) if feed.is_in_cells else snapshot.features
            for feed, snapshot in self.of_kind(DataKind.HOTSPOTS).items()
        ]
        return firms.recent(each, self.now)

    def closures(self) -> Features[ClosureProperties]:
        """Whatever bars the way, as an evacuation order does."""
        every = self.closures_and_alerts()
        rows = enumerate(every.properties)
        return every.take([at for at, row in rows if row.get("evacuation") != "alert"])

    def closures_and_alerts(self) -> Features[ClosureProperties]:
        each = [
            replace(
                found,
                properties=[
                    row | {"agency": row.get("agency", feed.credit), "timeZone": feed.time_zone}
                    for row in found.properties
                ],
            )
            for feed, snapshot in self.of_kind(DataKind.CLOSURES, DataKind.EVACUATIONS).items()
            if (found := snapshot.features)
        ]
        return closures.in_force(gathered([*each, *filter(None, [self.notices])]), self.now)

    def smoke(self) -> Features[SmokeProperties]:
        return gathered(self._features(DataKind.SMOKE))

    def red_flags(self) -> Features[RedFlagProperties]:
        """Those that have not ended."""
        flags, now = gathered(self._features(DataKind.RED_FLAGS)), self.now.timestamp()
        return flags.take([at for at, row in enumerate(flags.properties) if row["endsAt"] > now])

    def of_kind(self, *kinds: DataKind) -> dict[Feed, Snapshot]:
        return {feed: each for feed, each in self.snapshots.items() if feed.provides in kinds}

    def as_of(self, *kinds: DataKind) -> datetime | None:
        """When the oldest feed of these kinds was fetched. None if all of them are down."""
        return min((each.fetched_at for each in self.of_kind(*kinds).values()), default=None)

    def failure(self, kind: DataKind) -> Unavailable | None:
        return next((why for feed, why in self._own_failures() if feed.provides is kind), None)

    def gaps(self, states: Collection[str] | None = None) -> list[Gap]:
        """With `states`, also the feeds that lost records which may lie in them."""
        read = self.snapshots.items()
        stale: dict[DataKind, datetime] = {}
        for feed, each in read:
            if each.stale:
                stale[feed.provides] = min(each.fetched_at, stale.get(feed.provides, self.now))
        incomplete = dict.fromkeys(
            feed.provides
            for feed, each in read
            if states is not None and any(one.state in (None, *states) for one in each.caveats)
        )
        return [
            *(Gap(provides=kind, state="unavailable") for kind in self.unavailable),
            *(
                Gap(provides=kind, state="unavailable", country=country)
                for kind, country in dict.fromkeys(
                    (feed.provides, self._country_of(feed)) for feed in self.failures
                )
                if country
            ),
            *(Gap(provides=kind, state="stale", as_of=at) for kind, at in stale.items()),
            *(Gap(provides=kind, state="incomplete") for kind in incomplete),
        ]

    @property
    def unavailable(self) -> list[DataKind]:
        unread = [DataKind.CLOSURES] if self.notices is None else []
        return list(dict.fromkeys([*(feed.provides for feed, _ in self._own_failures()), *unread]))

    def caveats(self, states: set[str]) -> list[str]:
        """Those about these states in particular come first."""
        every = [caveat for each in self.snapshots.values() for caveat in each.caveats]
        every.sort(key=lambda caveat: caveat.state is None)
        texts = list(dict.fromkeys(text for text, state in every if not state or state in states))
        if len(texts) <= MAX_CAVEATS:
            return texts
        return [*texts[:MAX_CAVEATS], f"The data has {len(texts) - MAX_CAVEATS} more such gaps."]

    def _own_failures(self) -> list[tuple[Feed, Unavailable]]:
        return [(feed, why) for feed, why in self.failures.items() if not self._country_of(feed)]

    def _country_of(self, feed: Feed) -> str | None:
        return None if self.states is None else feed.covers.across_the_border(self.states)

    def _features(self, kind: DataKind) -> tuple[Features, ...]:
        return tuple(each.features for each in self.of_kind(kind).values())
