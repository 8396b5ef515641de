"""National feeds, fetched once for everyone and kept in S3, so load does not grow with hikers."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache

from layers_store.features import Features
from layers_store.packing import pack, unpack
from layers_store.storage import Blob, Bucket, Key, Record, Table
from trailtext.errors import Unavailable
from trailtext.sources.upstream import Upstream, reading

FOLDER = "feeds/v1/"
REST_AFTER_FAILURE = timedelta(seconds=60)  # what ArcGIS asks for when its quota is spent
POLL_S = 0.1
SUSPECT_EMPTYING_FROM = 5  # features; in winter a feed may go from a handful to none
SUSPECT_EMPTYING_FOR = timedelta(hours=24)


@dataclass(frozen=True)
class Feed:
    key: str  # "perimeters"
    name: str  # as a hiker reads it: "fire perimeters"
    credit: str
    refresh_every: timedelta
    fetch: Callable[[Upstream], Features]


@dataclass(frozen=True)
class Snapshot:
    features: Features  # the same object until the feed changes, so it can key a cache
    fetched_at: datetime
    stale: bool  # the feed should have been refreshed since, and could not be


class Lease(Record):
    failure: str | None = None  # None while its holder is fetching


_held: dict[tuple[str, str], Blob] = {}  # what this process last read; S3 confirms it by ETag
_unpack_once = lru_cache(maxsize=8)(unpack)


@dataclass(frozen=True)
class Snapshots:
    upstream: Upstream
    bucket: Bucket
    leases: Table  # on the real clock

    def read(self, feed: Feed) -> Snapshot:
        """The feed as last fetched. Raises `Unavailable` only if it has never been."""
        stored = self._load(feed)
        if stored and not stored.stale:
            return stored
        try:
            return self._refresh_once(feed, stored)
        except Unavailable:
            if stored:
                return stored
            raise

    def refresh_if_due(self, feed: Feed) -> Snapshot:
        """For the schedule, which fires a little early or late."""
        stored = self._load(feed)
        if stored and self.upstream.now - stored.fetched_at < feed.refresh_every * 0.8:
            return stored
        return self._refresh_once(feed, stored)

    def _refresh_once(self, feed: Feed, stored: Snapshot | None) -> Snapshot:
        key = Key(f"feed#{feed.key}", "lease")
        held_for = timedelta(seconds=self.upstream.http.deadline.remaining_s + 5)
        if not self.leases.put_new(key, Lease(), held_for):
            return stored or self._wait_for_holder(feed, key)
        try:
            fresh = self._fetch(feed, stored)
        except Unavailable as error:
            self.leases.put(key, Lease(failure=error.reason), REST_AFTER_FAILURE)
            raise
        self.leases.delete(key)
        return fresh

    def _wait_for_holder(self, feed: Feed, key: Key) -> Snapshot:
        while lease := self.leases.get(key, Lease):
            if lease.failure or self.upstream.http.deadline.passed:
                raise Unavailable(feed.name, lease.failure or "timed out")
            time.sleep(POLL_S)
        return self._load(feed) or self._refresh_once(feed, None)

    def _fetch(self, feed: Feed, stored: Snapshot | None) -> Snapshot:
        now = self.upstream.now
        with reading(feed.name):
            features = feed.fetch(self.upstream)
        if (
            stored
            and not features
            and len(stored.features) >= SUSPECT_EMPTYING_FROM
            and now - stored.fetched_at < SUSPECT_EMPTYING_FOR
        ):
            raise Unavailable(feed.name, "suddenly empty")
        # The time is in the body, so that fetching unchanged data still changes the ETag.
        body = now.isoformat().encode() + b"\n" + pack(features)
        return self._open(feed, self.bucket.put(FOLDER + feed.key, body))

    def _load(self, feed: Feed) -> Snapshot | None:
        blob = self.bucket.get(FOLDER + feed.key, _held.get((self.bucket.name, feed.key)))
        return self._open(feed, blob) if blob else None

    def _open(self, feed: Feed, blob: Blob) -> Snapshot:
        _held[self.bucket.name, feed.key] = blob
        stamp, _, packed = blob.body.partition(b"\n")
        fetched_at = datetime.fromisoformat(stamp.decode())
        stale = self.upstream.now - fetched_at > 2 * feed.refresh_every
        return Snapshot(_unpack_once(packed), fetched_at, stale)
