"""Answers to single questions (a place name, a tile, a forecast), shared through S3."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import sha256
from typing import NamedTuple

from trailtext.errors import Unavailable
from trailtext.storage import Bucket

FOLDER = "cache/v1/"


class Cached(NamedTuple):
    body: bytes
    fetched_at: datetime
    stale: bool


@dataclass(frozen=True)
class Cache:
    bucket: Bucket
    now: datetime
    is_read_only: bool = False

    def get(self, question: str, fresh_for: timedelta, fetch: Callable[[], bytes]) -> Cached:
        """`fetch` raises `Unavailable` for a bad answer, and then the last good one is served."""
        key = FOLDER + sha256(question.encode()).hexdigest()  # a question may hold a position
        stored = None
        if (blob := self.bucket.get(key)) and "fetched-at" in blob.metadata:
            fetched_at = datetime.fromisoformat(blob.metadata["fetched-at"])
            stored = Cached(blob.body, fetched_at, stale=self.now - fetched_at > fresh_for)
            if not stored.stale:
                return stored
        try:
            body = fetch()
        except Unavailable:
            if stored:
                return stored
            raise
        if not self.is_read_only:
            self.bucket.put(key, body, metadata={"fetched-at": self.now.isoformat()})
        return Cached(body, self.now, stale=False)
