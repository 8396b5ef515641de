"""Refreshing the feeds that are on the schedule."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial
from typing import Literal

from trailtext.domain.shape import Shape
from trailtext.errors import Unavailable
from trailtext.sources.catalogue import scheduled
from trailtext.sources.long_trails import TRAIL_FEEDS
from trailtext.sources.snapshots import Feed, Snapshots

MISSED_REFRESHES = 6
LONGEST_WAIT = timedelta(days=14)
A_LINE_NEEDS_S = 120  # with less left, it waits for the next run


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


def refresh_hazards(snapshots: Snapshots) -> dict[Feed, FeedStatus]:
    """Refresh whichever are due. Each runs to its end whatever becomes of the others."""
    feeds = [feed for feed in scheduled() if feed not in TRAIL_FEEDS.values()]
    with ThreadPoolExecutor(max(len(feeds), 1)) as pool:
        statuses = pool.map(partial(_refresh, snapshots), feeds)
        return dict(zip(feeds, statuses, strict=True))


def refresh_lines(snapshots: Snapshots) -> dict[Feed, FeedStatus]:
    """One at a time, as Overpass requires, and so that memory holds one answer and not ten."""
    deadline = snapshots.upstream.http.deadline
    return {
        feed: _refresh(snapshots, feed, has_time=deadline.remaining_s >= A_LINE_NEEDS_S)
        for feed in TRAIL_FEEDS.values()
        if feed.is_on
    }


def _refresh(snapshots: Snapshots, feed: Feed, has_time: bool = True) -> FeedStatus:
    try:
        snapshot = snapshots.refresh_if_due(feed) if has_time else snapshots.stored(feed)
        if snapshot is None or (snapshot.stale and not has_time):
            raise Unavailable(feed.provides, "left for the next run")
        reason = None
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
