"""Refreshing the feeds that are on the schedule."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Literal

from trailtext.domain.shape import Shape
from trailtext.errors import Unavailable
from trailtext.sources.catalogue import scheduled
from trailtext.sources.snapshots import Feed, Snapshots


class FeedStatus(Shape):
    status: Literal["ok", "unavailable"]
    reason: str | None = None
    age_minutes: float | None = None  # of the snapshot that now stands, if there is one
    feature_count: int | None = None
    caveats: tuple[str, ...] = ()


def refresh_all(snapshots: Snapshots) -> dict[str, FeedStatus]:
    """Refresh whichever are due. Each runs to its end whatever becomes of the others."""
    feeds = scheduled()
    with ThreadPoolExecutor(len(feeds)) as pool:
        statuses = pool.map(partial(_refresh, snapshots), feeds)
        return {feed.key: status for feed, status in zip(feeds, statuses, strict=True)}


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
