import json
from datetime import UTC, datetime
from io import BytesIO

import pytest
from PIL import Image

from infra.aws.deploy.account import open_account
from infra.aws.doctor.network import check_network
from infra.local.server import HttpResponse, serving
from infra.network.extracts import CannotBuild
from infra.network.publish import publish
from tests.infra.aws.account import Refusal
from tests.infra.network.made import write_pbf
from tests.routing.made import built, way
from trailtext.domain.extent import Bounds
from trailtext.routing.tile_format import INDEX_KEY
from trailtext.routing.tiles import network_around
from trailtext.sources import terrain
from trailtext.storage import Bucket

BRIDGE = way((-121.9, 45.66), (-121.9, 45.661), name="Border Trail")
NORTH = way((-121.9, 45.661), (-121.9, 45.662), name="North Trail")
FAR = way((-120.1, 47.1), (-120.1, 47.101), name="Far Trail")
EVERYWHERE = Bounds(west=-125, south=42, east=-117, north=49)


@pytest.fixture
def bucket(account):
    return Bucket(open_account(None).client("s3"), "unused")


@pytest.fixture(autouse=True)
def published(monkeypatch):
    """What Geofabrik and the terrain service have, by path."""
    png = BytesIO()
    Image.new("RGB", (256, 256), (129, 0, 0)).save(png, "PNG")
    answers = {"/terrain": HttpResponse(200, png.getvalue())}
    monkeypatch.setattr(terrain, "_held", {})
    with serving(lambda request: answers.get(request.path, HttpResponse(404))) as url:
        monkeypatch.setenv("TRAILTEXT_EXTRACTS_URL", f"{url}/us")
        monkeypatch.setenv("TRAILTEXT_TERRAIN_URL", url + "/terrain?{z}/{x}/{y}")
        yield answers


@pytest.fixture
def file_of(tmp_path):
    def write(*elements):
        (tmp_path / "ways.json").write_text(json.dumps({"elements": elements}))
        return str(tmp_path / "ways.json")

    return write


def test_deploy_builds_the_states_whose_extracts_overlap(deploy, bucket, published, tmp_path):
    for name, ways in (("washington-260801", [BRIDGE, NORTH]), ("oregon-latest", [BRIDGE])):
        body = write_pbf(tmp_path / "made.osm.pbf", ways).read_bytes()
        published[f"/us/{name}.osm.pbf"] = HttpResponse(200, body)
    moved = {"Location": "/us/washington-260801.osm.pbf"}
    published["/us/washington-latest.osm.pbf"] = HttpResponse(302, b"", moved)
    assert "Download oregon-latest" in deploy("--states", "OR", "--dry-run").out

    ran = deploy("--states", "wa, Oregon")

    assert ran.code == 0, ran.err
    assert "2 edges in 1 tiles" in ran.out
    assert "OpenStreetMap contributors" in ran.out
    assert "Building tiles" in ran.err
    network = network_around(bucket, EVERYWHERE)
    assert (len(network.ends), len(network.node_ids)) == (2, 3)
    assert set(network.height_feet) == {840}


def test_a_build_replaces_the_network_and_a_failed_one_changes_nothing(
    deploy, trailtext, account, bucket, published, file_of
):
    deploy()
    assert trailtext("network", "build", file_of(FAR)).code == 0
    before = dict(account.objects)

    published["/terrain"] = HttpResponse(403)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("infra.network.climb.PAUSES_S", [0])
        assert "--no-climb" in trailtext("network", "build", file_of(NORTH)).err
    assert "HTTP 404" in trailtext("network", "build", "--states", "NM").err
    account.refusals["PutObject"] = Refusal("AccessDenied")
    assert "may call PutObject" in trailtext("network", "build", file_of(NORTH), "--no-climb").err
    assert account.objects == before

    account.refusals.clear()
    assert trailtext("network", "build", file_of(NORTH), "--no-climb").code == 0
    assert network_around(bucket, EVERYWHERE).names == ["", "North Trail"]
    assert account.objects.keys() & before.keys() == {INDEX_KEY}


def test_a_build_that_is_interrupted_or_overtaken_removes_its_tiles(account, bucket):
    def disturbed(disturb):
        first, *rest = built([NORTH, FAR])
        yield first
        disturb()
        yield from rest

    def interrupt():
        raise KeyboardInterrupt

    with pytest.raises(CannotBuild, match="Another build"):
        publish(bucket, disturbed(lambda: publish(bucket, built([BRIDGE]))))
    with pytest.raises(KeyboardInterrupt):
        publish(bucket, disturbed(interrupt))
    assert network_around(bucket, EVERYWHERE).names == ["", "Border Trail"]
    assert len(account.objects) == 2


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["network", "build"], "Give --states"),
        (["network", "build", "--states", "WA,XX"], "no extract of a state 'XX'"),
        (["network", "build", "--states", ","], "names no state"),
        (["network", "build", "absent.osm.pbf"], "absent.osm.pbf: No such file"),
        (["network", "build", __file__], "neither whole Overpass JSON nor"),
        (["network", "build", "--states", "WA"], "needs osmium"),
        (["deploy", "--states", "WA"], "needs osmium"),
    ],
)
def test_a_mistake_is_one_line_before_aws_is_asked(trailtext, account, monkeypatch, words, said):
    monkeypatch.setattr("infra.network.files.find_spec", lambda _: None)
    ran = trailtext(*words)
    assert (ran.code, ran.err.count("\n"), account.calls) == (1, 1, [])
    assert said in ran.err


def test_it_needs_a_stack(trailtext, file_of):
    assert "no TrailText stack named trailtext" in trailtext("network", "build", file_of(FAR)).err


def test_doctor_says_what_there_is_and_how_old(account, bucket):
    def finding(month, year=2026):
        [one] = check_network(bucket, datetime(year, month, 1, tzinfo=UTC))
        return f"{one.verdict} {one.detail}"

    assert finding(9).startswith("warn There is none")
    publish(bucket, built([FAR]))
    assert finding(9) == (
        "pass 1 edges in 1 tiles, from made.json, mapped on 2026-08-01. Days since: 31."
    )
    assert finding(9, 2027).startswith("warn")
    index = publish(bucket, built([NORTH]))
    del account.objects[index.tiles[0].key]
    assert finding(9) == "fail Unavailable: a tile is missing."
