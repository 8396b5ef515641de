from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import httpx2
import pytest

from functions import _aws
from tests.locate.conftest import locator_for
from trailtext.clock import Deadline
from trailtext.errors import Unavailable
from trailtext.sources import gnis
from trailtext.sources.addresses import Addresses
from trailtext.sources.cache import Cache
from trailtext.sources.http import Http
from trailtext.sources.osm_trails import routes_named
from trailtext.sources.snapshots import Snapshots
from trailtext.sources.sources import Sources
from trailtext.sources.upstream import Upstream

FOUND = {"results": [{"id": 67441, "name": "Some Trail"}]}


@pytest.fixture
def stack(open_stack, made_scene):
    return open_stack(made_scene)


@pytest.fixture
def answered_by(table, bucket, clock):
    def build(respond):
        http = Http(httpx2.Client(transport=httpx2.MockTransport(respond)), Deadline.after(20))
        upstream = Upstream(http, Addresses(), clock.now)
        return Sources(upstream, Snapshots(upstream, bucket, table), Cache(bucket, clock.now))

    return build


def test_a_spot_resolves_without_the_pct(stack):
    stack.upstreams.faults["trail"] = "garbage"
    area = locator_for().resolve("Snoqualmie Pass")
    assert (area.point.latitude, area.mile) == (47.401, None)
    with pytest.raises(Unavailable):
        locator_for().resolve("PCT mile 2400")


def test_a_pct_feed_that_hangs_leaves_time_for_the_rest(stack):
    stack.upstreams.faults["trail"] = "timeout"
    locator = locator_for(seconds=3)
    assert locator.resolve("47.4000, -121.4000").mile is None
    assert locator.resolve("Adak").name == "Adak, AK"


def test_a_name_outlives_an_outage_and_an_outage_is_not_a_miss(stack):
    locator_for().resolve("Adak")
    stack.upstreams.faults["places"] = "error-200"
    stack.set_now(_aws.now() + timedelta(days=20))
    assert locator_for().resolve("Adak").name == "Adak, AK"
    with pytest.raises(Unavailable):
        locator_for().resolve("Skykomish")


def test_one_failing_layer_fails_the_search(answered_by):
    town = {
        "geometry": {"type": "Point", "coordinates": [-76.96, 38.94]},
        "properties": {
            "gaz_id": 1,
            "gaz_name": "City of Mount Rainier",
            "gaz_featureclass": "Civil",
            "state_alpha": "MD",
        },
    }

    def respond(request):
        if f"/{gnis.LANDFORMS}/query" in request.url.path:
            return httpx2.Response(200, json={"error": {"code": 500}})
        return httpx2.Response(200, json={"features": [town]})

    with pytest.raises(Unavailable):
        gnis.named(answered_by(respond), ["mount rainier"])


def overpass(answer, posts):
    def respond(request):
        if request.method == "GET":
            return httpx2.Response(200, json=FOUND)
        posts.append(request)
        return answer

    return respond


def test_a_missing_section_is_not_a_shorter_trail(stack):
    with pytest.raises(Unavailable):
        locator_for().trail("Broken Trail")


@pytest.mark.parametrize(
    "answer",
    [
        httpx2.Response(200, json={"elements": [], "remark": "runtime error: Query timed out"}),
        httpx2.Response(200, json={"elements": []}),
        httpx2.Response(429, text="<html>"),
    ],
)
def test_overpass_is_left_alone_after_it_fails(answered_by, answer):
    posts = []
    for _ in range(2):
        with pytest.raises(Unavailable):
            routes_named(answered_by(overpass(answer, posts)), "Some Trail")
    assert len(posts) == 1


@pytest.mark.parametrize(
    ("name", "status"), [("remark_timeout.json", 200), ("error_400_parse.html", 400)]
)
def test_recorded_failures(answered_by, shared_data, name, status):
    body = (shared_data / "recorded/overpass" / name).read_bytes()
    with pytest.raises(Unavailable):
        routes_named(answered_by(overpass(httpx2.Response(status, content=body), [])), "Some Trail")


def test_a_recorded_route(answered_by, shared_data):
    body = (shared_data / "recorded/overpass/hiking_relation_67441_out_geom.json").read_bytes()
    sources = answered_by(overpass(httpx2.Response(200, content=body), []))
    (route,) = routes_named(sources, "Some Trail")
    assert route.trail.lonlat.min(0) == pytest.approx((-4.4304765, 40.3551933))
    assert route.trail.lonlat.max(0) == pytest.approx((-4.3151719, 40.3678754))


def test_callers_at_once_make_one_request(stack):
    with ThreadPoolExecutor(4) as pool:
        areas = list(pool.map(lambda _: locator_for().trail("AT"), range(4)))
    assert len({area.bounds for area in areas}) == 1
    assert sum("interpreter" in request.path for request in stack.upstreams.requests) == 1
