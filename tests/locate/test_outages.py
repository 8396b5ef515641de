import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import httpx2
import pytest

from functions import _aws
from infra.local.scenes.services.osm import Osm
from infra.local.server import HttpRequest
from tests.locate.conftest import locator_for
from tests.locate.made import relation, way
from trailtext.clock import Deadline
from trailtext.errors import NotFound, Unavailable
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


def refusing_overpass(*routes, tmp_path):
    """As Overpass treats an address that it has blocked."""
    (tmp_path / "osm.json").write_text(json.dumps({"elements": routes}))
    osm = Osm([tmp_path / "osm.json"])

    def respond(request):
        if "overpass" in request.url.host:
            raise httpx2.ConnectError("refused")
        asked = HttpRequest("GET", str(request.url))
        answer = osm.waymarked(request.url.path.removeprefix("/api/v1"), asked)
        return httpx2.Response(answer.status, content=answer.body)

    return respond


def test_waymarked_trails_gives_the_route_when_overpass_refuses(answered_by, tmp_path):
    sections = [
        relation(n, "Long Trail", way((-72.9, 43 + n / 10), (-72.9, 43.1 + n / 10)) | {"ref": n})
        for n in range(1, 13)
    ]
    spur = way((-72.9, 43.5), (-70.0, 43.5), role="approach") | {"ref": 99}
    whole = relation(50, "Long Trail", *range(1, 13), spur)
    sources = answered_by(refusing_overpass(whole, *sections, tmp_path=tmp_path))
    (route,) = routes_named(sources, "Long Trail")
    assert route.id == 50
    assert route.trail.lonlat[[0, -1]].ravel() == pytest.approx([-72.9, 43.1, -72.9, 44.3])


def test_sections_are_folded_before_namesakes_are_counted(answered_by):
    def answering(routes):
        found = {"results": [{"id": one["id"], "name": one["tags"]["name"]} for one in routes]}
        return answered_by(lambda it: httpx2.Response(200, json=found | {"elements": routes}))

    def sections(name):
        return [relation(n, name, way((-80, 30 + n), (-80, 31 + n))) for n in range(1, 15)]

    whole = relation(50, "Long Trail", *range(1, 15))
    (route,) = routes_named(answering([*sections("Long Trail"), whole]), "Long Trail")
    assert route.id == 50
    with pytest.raises(NotFound):
        routes_named(answering(sections("Loop Trail")), "Loop Trail")


def test_a_recorded_page_of_the_gazetteer(answered_by, shared_data):
    page = (shared_data / "recorded/gnis/landforms_page_esri_json.json").read_bytes()

    def respond(request):
        asked = request.url.params
        assert asked["f"] == "json"
        is_it = f"/{gnis.LANDFORMS}/" in request.url.path and asked["resultOffset"] == "0"
        return httpx2.Response(200, content=page if is_it else b'{"features": []}')

    places = gnis.named(answered_by(respond), ["green valley", "grassy knob"])
    assert [(one.name, one.kind, one.state, *one.point.lonlat) for one in places] == [
        ("Grassy Knob", "summit", "NC", -82.74291319931697, 35.6962166995007),
        ("Green Valley", "other", "NC", -82.72928702218312, 35.63246629106163),
    ]


def test_callers_at_once_make_one_request(stack):
    with ThreadPoolExecutor(4) as pool:
        areas = list(pool.map(lambda _: locator_for().trail("NCT"), range(4)))
    assert len({area.bounds for area in areas}) == 1
    assert sum("interpreter" in request.path for request in stack.upstreams.requests) == 1
