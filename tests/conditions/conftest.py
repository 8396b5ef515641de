import json
from datetime import datetime

import httpx2
import pytest

from infra.local.scenes.demo import conditions
from infra.local.scenes.demo.build import LOCAL_NOW
from infra.local.scenes.scene import Scene
from infra.local.scenes.upstreams import SceneUpstreams, addresses
from infra.local.server import HttpRequest
from trailtext.clock import Deadline, real_now
from trailtext.domain.extent import Bounds, Point
from trailtext.geo import shapes
from trailtext.locate.area import Area
from trailtext.sources.addresses import Addresses
from trailtext.sources.cache import Cache
from trailtext.sources.http import Http
from trailtext.sources.snapshots import Snapshots
from trailtext.sources.sources import Sources
from trailtext.sources.upstream import Upstream
from trailtext.storage import Table


class Services:
    """The real sources and cache, in front of a scene that a test fills in."""

    def __init__(self, folder, clock, bucket, leases):
        self.clock, self._folder, self._bucket, self._leases = clock, folder, bucket, leases

    def serve(self, now=None, **feeds):
        """Each feed is a recording's path, or the content of its file."""
        self.clock.now = datetime.fromisoformat(now) if now else self.clock.now
        for key, content in feeds.items():
            if isinstance(content, dict | list | str):
                feeds[key] = self._folder / key
                feeds[key].write_text(
                    content if isinstance(content, str) else json.dumps(content, default=str)
                )
        self.upstreams = SceneUpstreams(Scene(label="T", now=self.clock.now, **feeds), self.clock)

    @property
    def sources(self):
        client = httpx2.Client(transport=httpx2.MockTransport(self._answer))
        where = Addresses.from_environment(addresses("http://127.0.0.1:1"))
        upstream = Upstream(Http(client, Deadline.after(20)), where, self.clock.now)
        snapshots = Snapshots(upstream, self._bucket, self._leases)
        return Sources(upstream, snapshots, Cache(self._bucket, self.clock.now))

    def _answer(self, request):
        answer = self.upstreams(HttpRequest("GET", request.url.raw_path.decode(), request.headers))
        return httpx2.Response(answer.status, headers=answer.headers, content=answer.body)


@pytest.fixture
def services(tmp_path, clock, bucket, table, monkeypatch):
    monkeypatch.setattr("trailtext.sources.http.RETRY_PAUSE_S", 0)
    return Services(tmp_path, clock, bucket, Table(table.client, table.name, real_now))


@pytest.fixture
def spot():
    def area(latitude=47.428, longitude=-121.4135):
        point = Point(latitude=latitude, longitude=longitude)
        return Area(str(point), shapes.spot(point), Bounds.of(point), point)

    return area


@pytest.fixture
def recorded(shared_data):
    return shared_data / "recorded"


@pytest.fixture
def forecast():
    return conditions.forecast(LOCAL_NOW)


@pytest.fixture
def alerts():
    return conditions.alerts(LOCAL_NOW)


@pytest.fixture
def air():
    return conditions.air_quality(LOCAL_NOW)
