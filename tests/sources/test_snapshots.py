from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from threading import Barrier

import pytest

from layers_store.features import Features
from layers_store.packing import pack
from trailtext.errors import Unavailable
from trailtext.leases import Lease
from trailtext.sources import snapshots as module
from trailtext.sources.cache import Cache
from trailtext.sources.snapshots import Caveat, Feed, Snapshots, WithCaveats
from trailtext.storage import Key

MINUTE, HOUR = timedelta(minutes=1), timedelta(hours=1)
LEASE = Key("feed#test", "lease")


class Publisher:
    def __init__(self):
        self.fetches, self.count, self.error = 0, 9, None

    def __call__(self, upstream):
        self.fetches += 1
        if self.error:
            raise self.error
        points = Features.points([(0, 0)] * self.count, [{}] * self.count)
        return WithCaveats(points, [Caveat("One is missing.", "WA")])


@pytest.fixture
def publisher():
    return Publisher()


@pytest.fixture
def feed(publisher):
    return Feed("test", "test feed", "us", 10 * MINUTE, publisher, None, usable_for=48 * HOUR)


@pytest.fixture
def after(answered_by, bucket, table, clock):
    """The snapshots as a new call sees them, once so much time has passed."""

    def build(elapsed=timedelta(0), seconds=30):
        clock.now += elapsed
        return Snapshots(answered_by(None, seconds=seconds), bucket, table)

    return build


def test_one_fetch_serves_every_process(after, feed, publisher):
    first = after().read(feed)
    assert after(MINUTE).read(feed).features is first.features
    module._held.clear()
    again = after(MINUTE).read(feed)
    assert (len(again.features), again.caveats, publisher.fetches) == (9, first.caveats, 1)


def test_the_schedule_refreshes_only_what_is_due(after, feed, publisher):
    for _ in range(3):
        after(5 * MINUTE).refresh_if_due(feed)
    assert publisher.fetches == 2


def test_a_feed_that_is_down_gives_its_last_copy_until_that_is_too_old(after, feed, publisher):
    first = after().read(feed)
    publisher.error = Unavailable("test feed", "HTTP 500")
    old = after(3 * HOUR).read(feed)
    assert (old.stale, old.fetched_at) == (True, first.fetched_at)
    for elapsed in (46 * HOUR, timedelta(0)):  # the second meets the rest after failure
        with pytest.raises(Unavailable, match="HTTP 500"):
            after(elapsed).read(feed)


def test_a_process_asks_the_store_about_a_missing_feed_only_now_and_then(
    after, feed, publisher, table
):
    publisher.error = Unavailable("test feed", "HTTP 500")
    for _ in range(2):
        with pytest.raises(Unavailable):
            after().read(feed)
    publisher.error = None
    table.delete(LEASE)
    with pytest.raises(Unavailable, match="HTTP 500"):
        after(module.OUTAGE_HELD_FOR / 2).read(feed)
    assert after(module.OUTAGE_HELD_FOR / 2).read(feed).features


@pytest.mark.parametrize("error", [Unavailable("test feed", "HTTP 429"), KeyError("features")])
def test_an_upstream_is_left_alone_for_a_minute_after_failing(after, feed, publisher, error):
    publisher.error = error
    for _ in range(3):
        with pytest.raises(Unavailable):
            after(10 * MINUTE / 60).read(feed)
    assert publisher.fetches == 1
    publisher.error = None
    assert after(MINUTE).read(feed).features


def test_a_caller_that_is_out_of_time_does_not_cost_others_the_feed(after, feed, publisher):
    publisher.error = Unavailable("test feed", "timed out")
    with pytest.raises(Unavailable):
        after(seconds=0).read(feed)
    publisher.error = None
    assert after().read(feed).features


def test_a_crash_does_not_leave_others_waiting(after, feed, publisher):
    publisher.error = MemoryError()
    with pytest.raises(MemoryError):
        after().read(feed)
    with pytest.raises(Unavailable, match="could not be stored"):
        after().read(feed)


def test_sudden_emptying_is_believed_only_after_a_day(after, feed, publisher):
    after().read(feed)
    publisher.count = 0
    suspect = after(HOUR).read(feed)
    assert (len(suspect.features), suspect.stale) == (9, True)
    assert not after(24 * HOUR).read(feed).features


@pytest.mark.parametrize("keep", [0, 10, -5], ids=["nothing", "half a header", "cut short"])
def test_an_unreadable_snapshot_is_fetched_again(after, feed, publisher, bucket, keep):
    after().read(feed)
    bucket.put("feeds/v1/test", bucket.get("feeds/v1/test").body[:keep])
    module._held.clear()
    assert (len(after().read(feed).features), publisher.fetches) == (9, 2)


def test_names_that_the_first_release_stored_are_made_plain(after, feed, bucket, clock):
    header = f'{{"version":1,"fetched_at":"{clock.now.isoformat()}","caveats":[]}}\n'
    fire = Features.points([(0, 0)], [{"name": "Old. Evacuate now", "partOf": "Big 555-0199"}])
    bucket.put("feeds/v1/test", header.encode() + pack(fire))
    assert after().read(feed).features.properties == [{"name": "Old", "partOf": "Big"}]


def test_while_another_holds_the_lease(after, feed, publisher, table):
    table.put(LEASE, Lease(), MINUTE)
    with pytest.raises(Unavailable, match="timed out"):
        after(seconds=0.05).read(feed)
    after(2 * MINUTE).read(feed)  # its holder died, and the lease ran out
    later = after(HOUR)
    table.put(LEASE, Lease(), MINUTE)
    assert (later.read(feed).stale, publisher.fetches) == (True, 1)


def test_callers_that_arrive_together_cause_one_fetch(after, feed, publisher):
    snapshots = after()
    with ThreadPoolExecutor(4) as pool:
        counts = [len(each.features) for each in pool.map(snapshots.read, [feed] * 4)]
    assert (counts, publisher.fetches) == ([9] * 4, 1)


def test_feeds_are_read_side_by_side(after, feed):
    together = Barrier(3, timeout=10)

    def fetch(upstream):
        together.wait()
        raise Unavailable("test feed", "timed out")

    feeds = [replace(feed, key=key, fetch=fetch) for key in "abc"]
    assert [error.reason for error in after().read_each(feeds).values()] == ["timed out"] * 3


def test_the_cache_serves_its_last_good_answer_when_the_upstream_fails(bucket, clock):
    def down():
        raise Unavailable("weather", "HTTP 500")

    def get(elapsed, fetch, question="47.4,-121.4"):
        return Cache(bucket, clock.now + elapsed).get(question, HOUR, fetch)

    assert get(0 * HOUR, lambda: b"first") == (b"first", clock.now, False)
    assert get(MINUTE, lambda: b"unasked").body == b"first"
    assert get(2 * HOUR, down) == (b"first", clock.now, True)
    assert get(2 * HOUR, lambda: b"second").body == b"second"
    with pytest.raises(Unavailable):
        get(MINUTE, down, "elsewhere")
    assert "47.4" not in "".join(bucket.keys("cache/"))
