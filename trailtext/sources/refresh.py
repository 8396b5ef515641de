"""Refreshing the feeds that are on the schedule."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial
from typing import Literal

from trailtext.domain.shape import Shape
from trailtext.errors import Unavailable
from trailtext.sources.catalogue import scheduled
from trailtext.sources.snapshots import Feed, Snapshots

MISSED_REFRESHES = 6
LONGEST_WAIT = timedelta(days=14)


class FeedStatus(Shape):
    status: Literal["ok", "unavailable"]
    reason: str | None = None
    age_minutes: float | None = None  # of the snapshot that now stands, if there is one
    feature_count: int | None = None
    caveats: tuple[str, ...] = ()

    def is_overdue(self, feed: Feed) -> bool:
        """Too old to be put down to one bad fetch."""
        every = feed.refresh_every
        wait = max(min(MISSED_REFRESHES * every, LONGEST_WAIT), 2 * every)
        return self.age_minutes is None or timedelta(minutes=self.age_minutes) >= wait


def refresh_all(snapshots: Snapshots) -> dict[Feed, FeedStatus]:
    """Refresh whichever are due. Each runs to its end whatever becomes of the others."""
    feeds = scheduled()
    with ThreadPoolExecutor(len(feeds)) as pool:
        statuses = pool.map(partial(_refresh, snapshots), feeds)
        return dict(zip(feeds, statuses, strict=True))


def _refresh(snapshots: Snapshots, feed: Feed) -> FeedStatus:
    try:
        snapshot, reason = snapshots.refresh_if_due(feed), None
    except Unavailable as error:
        if (stored := snapshots.stored(feed)) is None:
            return FeedStatus(status="unavailable", reason=error.reason)
        snapshot, reason = stored, error.reason
    if snapshot.stale and not reason:
        reason = "another fetch is under way or has just failed"
    return FeedStatus(
        status="unavailable" if reason else "ok",
        reason=reason,
        age_minutes=round((snapshots.upstream.now - snapshot.fetched_at).total_seconds() / 60, 1),
        feature_count=len(snapshot.features),
        caveats=tuple(caveat.text for caveat in snapshot.caveats),
    )
