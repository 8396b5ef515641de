"""Closures that the operator has posted, for places that no feed covers.

They are no feed: they cover no ground, so the lack of one says nothing.
"""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from pydantic import BaseModel, Field, ValidationError

from layers_store.features import Features
from layers_store.packing import unpack_text
from trailtext.errors import Invalid
from trailtext.sources.properties import ClosureProperties
from trailtext.sources.shapes import gathered
from trailtext.storage import Blob, Bucket, Record

KEY = "notices/v1"
HELD_FOR = timedelta(minutes=1)


class Notice(BaseModel, frozen=True):
    number: int
    title: str
    place: str  # as it was understood: "PCT miles 1420-1435"
    source: str  # who says so
    last_day: date
    shape: str  # packed


class Notices(Record):
    each: list[Notice] = Field(default=[])
    last_number: int = 0  # none is used twice, or a watch would take a new notice for a told one


class _Held(NamedTuple):
    at: datetime
    blob: Blob | None
    closures: Features[ClosureProperties] | None


_held: dict[str, _Held] = {}  # what this process last read, by bucket


def posted_closures(bucket: Bucket, now: datetime) -> Features[ClosureProperties] | None:
    """Ended ones too. None if they cannot be read."""
    held = _held.get(bucket.name)
    if not (held and timedelta() <= now - held.at < HELD_FOR):
        blob = bucket.get(KEY, held.blob if held else None)
        closures = held.closures if held and blob is held.blob else _closures(blob)
        held = _held[bucket.name] = _Held(now, blob, closures)
    return held.closures


def stored_notices(bucket: Bucket) -> Notices:
    return _opened(bucket.get(KEY))


def was_posted(bucket: Bucket, number: int) -> bool:
    """False if the list has been lost since, which is not the same as taking a notice down."""
    return stored_notices(bucket).last_number >= number


def change_notices(bucket: Bucket, change: Callable[[Notices], Notices]) -> Notices:
    """S3 refuses the write if someone else has made a change meanwhile."""
    blob = bucket.get(KEY)
    changed = change(_opened(blob))
    bucket.replace(KEY, changed.model_dump_json().encode(), blob)
    _held.pop(bucket.name, None)
    return changed


def as_closure(notice: Notice) -> Features[ClosureProperties]:
    shape = unpack_text(notice.shape)
    row = ClosureProperties(
        order=f"notice {notice.number}",
        name=notice.title,
        description=None,
        startsAt=None,
        endsAt=int(datetime.combine(notice.last_day, time(), UTC).timestamp()),
        noticeSource=notice.source,
        noticeNumber=notice.number,
    )
    return replace(shape, properties=[row] * len(shape))


def _opened(blob: Blob | None) -> Notices:
    try:
        return Notices.model_validate_json(blob.body) if blob else Notices()
    except ValidationError:
        raise Invalid(f"{KEY} in the bucket is damaged. Delete it, and post them again.") from None


def _closures(blob: Blob | None) -> Features[ClosureProperties] | None:
    try:
        return gathered([*map(as_closure, _opened(blob).each)])
    except (Invalid, ValueError):
        return None
