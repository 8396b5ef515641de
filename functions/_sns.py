"""Reads the carrier's notifications out of an SNS event."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, Generic, NamedTuple, TypeVar
from uuid import uuid4

from functions._telemetry import count, log_failure
from trailtext.clock import real_now
from trailtext.sms.notifications import Notification

N = TypeVar("N", bound=Notification)


class Published(NamedTuple, Generic[N]):
    notification: N
    id: str
    at: datetime


def published(event: dict[str, Any], kind: type[N]) -> Iterator[Published[N]]:
    """A malformed record is counted and passed over, since no retry could mend it."""
    records = event.get("Records") if isinstance(event, dict) else None
    for record in records if isinstance(records, list) else [event]:
        try:
            sns = record["Sns"]
            notification = kind.model_validate(json.loads(sns["Message"]))
        except (LookupError, RecursionError, TypeError, ValueError) as error:
            log_failure(error)
            count("MalformedEvents")
            continue
        yield Published(notification, str(sns.get("MessageId") or uuid4())[:200], _time(sns))


def _time(sns: dict[str, Any]) -> datetime:
    try:
        return datetime.fromisoformat(sns["Timestamp"]).astimezone(UTC)
    except (KeyError, OverflowError, TypeError, ValueError):
        return real_now()
