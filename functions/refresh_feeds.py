"""Keeps the snapshots fresh, on a schedule, so that no hiker waits for an upstream."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from functions import _aws, _sources
from functions._telemetry import count, hiding_error_text, logger
from trailtext.domain.gaps import FIRE_LISTS
from trailtext.hazards.match import refresh_match
from trailtext.sources.refresh import FeedStatus, refresh_hazards, refresh_lines
from trailtext.sources.snapshots import Feed

WRAP_UP_S = 10


@hiding_error_text
def handler(event: dict[str, Any], lambda_context: LambdaContext) -> dict[str, Any]:
    sources = _sources.sources(_aws.deadline(lambda_context).leaving(WRAP_UP_S), is_patient=True)
    statuses = refresh_hazards(sources.snapshots)
    of_fires = {feed: status for feed, status in statuses.items() if feed.provides in FIRE_LISTS}
    count("StaleFireFeeds", _overdue(of_fires))
    try:
        refresh_match(sources.snapshots)
    finally:
        statuses |= refresh_lines(sources.snapshots)  # last, so that no fire waits for a trail
        others = {feed: status for feed, status in statuses.items() if feed not in of_fires}
        count("StaleOtherFeeds", _overdue(others))
    return {"feeds": {feed.key: status.to_json() for feed, status in statuses.items()}}


def _overdue(statuses: dict[Feed, FeedStatus]) -> int:
    """How many are, once each one's age and faults have been logged."""
    for feed, status in statuses.items():
        if status.age_minutes is not None:
            count("FeedAgeMinutes", status.age_minutes, feed=feed.key)
        if status.reason or status.caveats:
            logger.warning(
                "Feed is unwell", feed=feed.key, reason=status.reason, gaps=status.caveats
            )
    return sum(status.is_overdue(feed) for feed, status in statuses.items())
