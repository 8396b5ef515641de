"""National feeds, fetched once for everyone and kept in S3, so load does not grow with hikers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

from pydantic import AwareDatetime

from layers_store.features import Features
from layers_store.packing import pack, unpack
from trailtext.domain.gaps import DataKind
from trailtext.errors import Unavailable
from trailtext.leases import Lease, Rest, leased, wait_for_holder
from trailtext.sources.addresses import Address
from trailtext.sources.coverage import NOWHERE, Coverage
from trailtext.sources.fields import plain_name
from trailtext.sources.fire_history import with_history
from trailtext.sources.properties import UNNAMED
from trailtext.sources.served import RegionKey, served
from trailtext.sources.upstream import Upstream, reading, side_by_side
from trailtext.storage import Blob, Bucket, Key, Record, Table

FOLDER = "feeds/v1/"
REST_AFTER_FAILURE = timedelta(seconds=60)  # what ArcGIS asks for when its quota is spent
OUTAGE_HELD_FOR = timedelta(seconds=20)  # by a process, before it asks the store again
POLL_S = 0.1
SUSPECT_EMPTYING_FROM = 5  # features; in winter a feed may go from a handful to none
SUSPECT_EMPTYING_FOR = timedelta(hours=24)


class Caveat(NamedTuple):
    text: str  # a sentence for a program's user, and for the log
    state: str | None = None  # "WA", if it matters only there


class WithCaveats(NamedTuple):
    """What a fetch returns when its features are usable but are not the whole story."""

    features: Features
    caveats: Sequence[Caveat]


@dataclass(frozen=True, eq=False)
class Feed:
    """An entry in the catalogue."""

    key: str  # "perimeters"; snapshots and watches store it
    provides: DataKind
    credit: str
    refresh_every: timedelta
    fetch: Callable[[Upstream], Features | WithCaveats]
    address: Address
    covers: Coverage = NOWHERE  # a trail's line is found by its name, not by a place
    region: RegionKey = "us"  # it is read only while this is on
    trail: str | None = None  # or, for a long trail's own feed, while the trail of this key is
    usable_for: timedelta = timedelta.max  # an older snapshot would mislead, even with its age
    may_empty: bool = False  # whether many features can truly become none at once
    on_schedule: bool = True  # or else it is fetched when something reads it
    rest: timedelta = REST_AFTER_FAILURE  # before the schedule tries again
    is_in_cells: bool = False  # its features are those of `cells.in_cells`
    time_zone: str | None = None  # of its dates, if they share one; it saves a slow look-up
    # For `doctor`: our properties that a sound answer fills, and the provider's field for each.
    fields: Mapping[str, str] = field(default_factory=dict)

    @property
    def is_on(self) -> bool:
        return self.trail in served().trails if self.trail else self.region in served().regions


@dataclass(frozen=True)
class Snapshot:
    features: Features  # the same object until the feed changes, so it can key a cache
    fetched_at: datetime
    stale: bool  # the feed should have been refreshed since, and could not be
    caveats: tuple[Caveat, ...] = ()


class Header(Record):
    """A stored snapshot is this as one line of JSON, and then its packed geometry."""

    fetched_at: AwareDatetime
    caveats: tuple[Caveat, ...]
    has_plain_names: bool = False  # the first release stored names much as they were typed


class _Opened(NamedTuple):
    blob: Blob  # held for its ETag, without its body
    header: Header
    features: Features


class _Outage(NamedTuple):
    """A feed has no usable copy, and is resting."""

    reason: str
    data_at: datetime
    real_at: datetime

    def holds(self, data_now: datetime, real_now: datetime) -> bool:
        return max(abs(data_now - self.data_at), real_now - self.real_at) < OUTAGE_HELD_FOR


_outages: dict[tuple[str, str], _Outage] = {}  # what this process last failed to read
_held: dict[tuple[str, str], _Opened] = {}  # what this process last read


@dataclass(frozen=True)
class Snapshots:
    upstream: Upstream
    bucket: Bucket
    leases: Table  # on the real clock

    def read(self, feed: Feed) -> Snapshot:
        """The feed as last fetched. Raises `Unavailable` only if no usable copy can be had."""
        held = _held.get((self.bucket.name, feed.key))
        if held and not self._is_due(feed, held.header.fetched_at):
            return self._hold(feed, held)  # nobody replaces a snapshot before it is due
        outage = _outages.get((self.bucket.name, feed.key))
        if outage and outage.holds(self.upstream.now, self.leases.clock()):
            raise Unavailable(feed.provides, outage.reason)
        stored = self.stored(feed)
        if stored and not stored.stale:
            return stored
        try:
            return self._refresh_once(feed, stored)
        except Unavailable:
            if stored and self._usable(feed, stored):
                return stored
            raise

    def read_as_stored(self, feed: Feed) -> Snapshot:
        """For what is slow to fetch and seldom changes: only the lack of any copy is waited for."""
        held = _held.get((self.bucket.name, feed.key))
        if held and not self._is_due(feed, held.header.fetched_at):
            return self._hold(feed, held)
        return self.stored(feed) or self._refresh_once(feed, None)

    def read_each(self, feeds: Sequence[Feed]) -> dict[Feed, Snapshot | Unavailable]:
        """Side by side, so that feeds which time out cost one wait between them."""
        results = side_by_side([partial(self.read, feed) for feed in feeds])
        return dict(zip(feeds, results, strict=True))

    def refresh_if_due(self, feed: Feed) -> Snapshot:
        stored = self.stored(feed)
        if stored and not self._is_due(feed, stored.fetched_at):
            return stored
        return self._refresh_once(feed, stored)

    def stored(self, feed: Feed) -> Snapshot | None:
        """What S3 holds, however old. A copy that cannot be read is as good as none."""
        held = _held.get((self.bucket.name, feed.key))
        blob = self.bucket.get(FOLDER + feed.key, held.blob if held else None)
        if blob is None:
            return None
        if held and blob is held.blob:
            return self._hold(feed, held)
        header, _, packed = blob.body.partition(b"\n")
        try:
            opened = _Opened(blob, Header.model_validate_json(header), unpack(packed))
        except ValueError:
            return None
        if not opened.header.has_plain_names:
            _make_names_plain(opened.features)
        return self._hold(feed, opened)

    def _is_due(self, feed: Feed, fetched_at: datetime) -> bool:
        """With a margin for the schedule, which fires a little early or late."""
        return self.upstream.now - fetched_at >= feed.refresh_every * 0.8

    def _refresh_once(self, feed: Feed, stored: Snapshot | None) -> Snapshot:
        key, deadline = lease_key(feed), self.upstream.http.deadline
        lease = self.leases.get(key, Lease)
        if not lease:
            held_for = timedelta(seconds=deadline.remaining_s + 5)
            lasts = feed.rest if self.upstream.http.is_patient else REST_AFTER_FAILURE
            rest = Rest(lasts, self._reason_to_rest)
            with leased(self.leases, key, held_for, rest) as ours:
                if ours:
                    return self._fetch(feed, stored)
        if stored and self._usable(feed, stored):
            return stored
        if lease and lease.failure:
            outage = _Outage(lease.failure, self.upstream.now, self.leases.clock())
            _outages[self.bucket.name, feed.key] = outage
        wait_for_holder(self.leases, key, lease or Lease(), feed.provides, deadline, POLL_S)
        return self.read(feed)

    def _reason_to_rest(self, error: BaseException) -> str | None:
        if not isinstance(error, Unavailable):
            return "could not be stored"
        # A caller that ran out of time has learned nothing about the upstream.
        return None if self.upstream.http.deadline.passed else error.reason

    def _fetch(self, feed: Feed, stored: Snapshot | None) -> Snapshot:
        now = self.upstream.now
        latest = self.stored(feed)
        if latest and (not stored or latest.fetched_at > stored.fetched_at):
            return latest  # the last holder finished between our read and our lease
        with reading(feed.provides):
            fetched = feed.fetch(self.upstream)
        features, caveats = fetched if isinstance(fetched, WithCaveats) else (fetched, ())
        if (
            stored
            and not (features or feed.may_empty)
            and len(stored.features) >= SUSPECT_EMPTYING_FROM
            and now - stored.fetched_at < SUSPECT_EMPTYING_FOR
        ):
            raise Unavailable(feed.provides, "suddenly empty")
        if feed.provides is DataKind.PERIMETERS:
            key = history_key(feed)
            features = with_history(features, self.upstream, self.bucket, key, self._put)
        # The time is in the body, so that fetching unchanged data still changes the ETag.
        header = Header(fetched_at=now, caveats=tuple(caveats), has_plain_names=True)
        return self._hold(feed, _Opened(self._store(feed, header, features), header, features))

    def _store(self, feed: Feed, header: Header, features: Features) -> Blob:
        body = header.model_dump_json().encode() + b"\n" + pack(features)
        return self._put(FOLDER + feed.key, body)

    def _put(self, key: str, body: bytes) -> Blob:
        return self.bucket.put(key, body)

    def _hold(self, feed: Feed, opened: _Opened) -> Snapshot:
        _held[self.bucket.name, feed.key] = opened._replace(blob=opened.blob._replace(body=b""))
        _outages.pop((self.bucket.name, feed.key), None)
        fetched_at = opened.header.fetched_at
        stale = self.upstream.now - fetched_at > 2 * feed.refresh_every
        return Snapshot(opened.features, fetched_at, stale, opened.header.caveats)

    def _usable(self, feed: Feed, snapshot: Snapshot) -> bool:
        return self.upstream.now - snapshot.fetched_at <= feed.usable_for


class ReadOnlySnapshots(Snapshots):
    """For a function that is not trusted with what others read. What it must fetch, it keeps."""

    def _refresh_once(self, feed: Feed, stored: Snapshot | None) -> Snapshot:
        return self._fetch(feed, stored)

    def _put(self, key: str, body: bytes) -> Blob:
        return Blob(b"", {}, etag="never-stored")


def lease_key(feed: Feed) -> Key:
    return Key(f"feed#{feed.key}", "lease")


def history_key(feed: Feed) -> str:
    return f"{FOLDER}{feed.key}-history"


def _make_names_plain(features: Features) -> None:
    for row in features.properties:
        for key in row.keys() & {"name", "partOf"}:
            row[key] = plain_name(row[key]) or UNNAMED
