from datetime import timedelta

import httpx2
import pytest

from tests.hazards.made import NOW, box, record
from trailtext.clock import Deadline
from trailtext.errors import Unavailable
from trailtext.sources.addresses import Addresses
from trailtext.sources.cache import Cache
from trailtext.sources.http import Http
from trailtext.sources.red_flags import RED_FLAGS
from trailtext.sources.snapshots import Snapshots
from trailtext.sources.upstream import Upstream


def warning(*zones, **fields):
    addresses = [f"https://api.weather.gov/zones/fire/{zone}" for zone in zones]
    return record(None, affectedZones=addresses, expires="2026-08-14T20:00:00-07:00", **fields)


@pytest.fixture
def read(bucket, table):
    def at(listing, minutes=0):
        def respond(request):
            at.paths.append(request.url.path)
            if request.url.path == "/alerts/active":
                return httpx2.Response(200, json={"features": listing})
            found = "WAZ" in request.url.path
            return httpx2.Response(200 if found else 404, json=record(box(0, 0, 9, 9)))

        now, client = (
            NOW + timedelta(minutes=minutes),
            httpx2.Client(transport=httpx2.MockTransport(respond)),
        )
        upstream = Upstream(
            Http(client, Deadline.after(20)), Addresses(), now, cache=Cache(bucket, now)
        )
        return Snapshots(upstream, bucket, table).read(RED_FLAGS)

    at.paths = []
    return at


def test_zones_are_fetched_once_and_many_warnings_may_become_none(read):
    listing = [warning(*(f"WAZ65{n}" for n in range(6))), warning("WAZ700", messageType="Cancel")]
    assert len(read(listing).features) == len(read(listing, minutes=20).features) == 6
    assert read.paths.count("/zones/fire/WAZ650") == 1
    over = read([], minutes=40)
    assert (len(over.features), over.stale) == (0, False)


def test_a_zone_that_cannot_be_had_is_a_gap_in_its_own_state(read):
    snapshot = read([warning("WAZ650", "ORZ610")])
    assert [row["zone"] for row in snapshot.features.properties] == ["fire/WAZ650"]
    assert [caveat.state for caveat in snapshot.caveats] == ["OR"]


def test_an_unreadable_listing_is_not_an_empty_one(read):
    with pytest.raises(Unavailable):
        read(None)
