"""Keeps the snapshots fresh, on a schedule, so that no hiker waits for an upstream."""

from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext

from functions import _aws, _sources
from functions._telemetry import count, hiding_error_text, logger
from trailtext.domain.gaps import FIRE_LISTS
from trailtext.hazards.match import refresh_match
from trailtext.sources.refresh import refresh_all

WRAP_UP_S = 10


@hiding_error_text
def handler(event: dict[str, Any], lambda_context: LambdaContext) -> dict[str, Any]:
    sources = _sources.sources(_aws.deadline(lambda_context).leaving(WRAP_UP_S), is_patient=True)
    statuses = refresh_all(sources.snapshots)
    for feed, status in statuses.items():
        if status.age_minutes is not None:
            count("FeedAgeMinutes", status.age_minutes, feed=feed.key)
        if status.reason or status.caveats:
            logger.warning(
                "Feed is unwell", feed=feed.key, reason=status.reason, gaps=status.caveats
            )
    overdue = [feed for feed, status in statuses.items() if status.is_overdue(feed)]
    of_fires = sum(feed.provides in FIRE_LISTS for feed in overdue)
    count("StaleFireFeeds", of_fires)
    count("StaleOtherFeeds", len(overdue) - of_fires)
    refresh_match(sources.snapshots)
    return {"feeds": {feed.key: status.to_json() for feed, status in statuses.items()}}
