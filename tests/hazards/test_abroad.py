"""Canada and the rest of the world, on the scene in examples/border."""

import json
from datetime import timedelta
from pathlib import Path

import pytest

from infra.local.scenes.scene import load_scene
from infra.local.scenes.upstreams import SceneUpstreams, addresses
from infra.local.server import serving
from tests.hazards.made import NOW, box, hotspots, record, spot
from tests.hazards.test_tools import results, stored
from trailtext.clock import Deadline
from trailtext.domain.gaps import HAZARD_DATA, DataKind
from trailtext.errors import Unavailable
from trailtext.hazards.readings import Readings
from trailtext.hazards.search import report
from trailtext.hazards.surroundings import Surroundings
from trailtext.sources import british_columbia as bc
from trailtext.sources import catalogue, firms
from trailtext.sources.addresses import Addresses
from trailtext.sources.http import Http, new_client
from trailtext.sources.shapes import gathered
from trailtext.sources.snapshots import Snapshot
from trailtext.sources.upstream import Upstream, reading
from trailtext.state.watches import Told
from trailtext.watches.changes import compare
from trailtext.watches.feeds import FeedsNow
from trailtext.watches.fires import survey_of

EXAMPLE = Path(__file__).parents[2] / "examples/border/scene.json"
MANNING, PASAYTEN, ALPS = (-120.7817, 49.0645), (-120.75, 48.93), (8.0123, 46.5123)
US = {"perimeters", "incidents", "hotspots"}
CANADA = {"perimeters-canada", "incidents-canada", "hotspots-canada"}
BC = {"perimeters-bc", "incidents-bc", "evacuations-bc"}


@pytest.fixture(autouse=True)
def regions(monkeypatch):
    monkeypatch.setenv("TRAILTEXT_REGIONS", "all")
    return lambda chosen: monkeypatch.setenv("TRAILTEXT_REGIONS", chosen)


def around(place, miles=50):
    return Surroundings(spot(*place), miles)


@pytest.mark.parametrize(
    ("on", "place", "keys"),
    [
        ("all", MANNING, US | CANADA | BC | {"closures"}),
        ("all", PASAYTEN, US | CANADA | BC | {"closures"}),
        ("all", (-121.41, 47.43), US | {"closures"}),
        ("all", (-116.47, 32.6), US),
        ("all", (-125.9, 51.0), CANADA | BC),
        ("all", (-111.4, 56.7), CANADA),
        ("all", (-52.7, 47.56), CANADA),
        ("all", (-68.5, 63.75), CANADA),
        ("all", (-51.7, 64.2), {"hotspots-world"}),
        ("all", (-116.9, 32.4), US | {"hotspots-world"}),
        ("all", (179.9, -16.8), {"hotspots-world"}),
        ("us", PASAYTEN, US | {"closures"}),
        ("us", MANNING, set()),
        ("us,canada", ALPS, set()),
        ("us,world", (-111.4, 56.7), {"hotspots-world"}),
    ],
)
def test_which_feeds_a_place_reads(regions, on, place, keys):
    regions(on)
    assert {feed.key for feed in around(place).feeds(*HAZARD_DATA)} == keys


@pytest.mark.parametrize(
    ("on", "place", "across"),
    [("all", MANNING, []), ("us", PASAYTEN, ["Canada"]), ("canada", MANNING, ["the US"])],
)
def test_the_side_that_is_off_is_named(regions, on, place, across):
    regions(on)
    gaps = around(place).not_covered(DataKind.PERIMETERS, DataKind.HOTSPOTS)
    assert [gap.country for gap in gaps] == across


def test_the_whole_country_is_not_answered_with_a_list_of_states(demo):
    reply = " ".join(demo.text("fires in the United States").replies)
    assert "I have hotspots only for the lower 48, PR and HI." in reply
    assert "Alder Fire" in reply


def quiet(place, down=()):
    """An answer where every feed that is up lists nothing."""
    feeds = around(place).feeds(*HAZARD_DATA)
    up = {feed: Snapshot(gathered([]), NOW, False) for feed in feeds if feed.key not in down}
    failures = {feed: Unavailable(feed.provides, "HTTP 500") for feed in feeds if feed not in up}
    return report(Readings(up, failures, NOW), around(place), 8)


@pytest.mark.parametrize("key", sorted(US | CANADA | BC))
@pytest.mark.parametrize("place", [MANNING, PASAYTEN])
def test_any_feed_that_is_down_is_named_and_only_this_sides_perimeters_stop_the_answer(place, key):
    found = quiet(place, [key])
    is_across = (key in US) == (place == MANNING)
    (gap,) = [gap for gap in found.gaps if gap.state == "unavailable"]
    assert gap.country == (("the US" if key in US else "Canada") if is_across else None)
    assert found.unavailable == [gap.name]
    assert (found.status == "unavailable") == (key.startswith("perimeters") and not is_across)
    assert key == "evacuations-bc" or "does not mean nothing is burning" in found.message


def test_elsewhere_no_heat_is_not_no_fires_and_no_feed_is_not_no_heat():
    found = quiet(ALPS)
    assert found.message.startswith("Named fires and closures are not covered here. No satellite")
    assert found.not_covered == ["fire perimeters", "fire incidents", "closures"]
    assert quiet(ALPS, ["hotspots-world"]).status == "unavailable"


def test_a_detection_in_two_regions_files_counts_once_and_a_later_pass_again():
    both, later = hotspots((0, 0), (1, 0)), hotspots((0, 0), seen=NOW + timedelta(minutes=50))
    assert len(firms.recent([both, gathered([both, later])], NOW)) == 3


def zones(*levels):
    each = [
        record(box(-1, -1, 1, 1, origin=MANNING), ORDER_ALERT_STATUS=level, EVENT_NAME="Larch")
        for level in levels
    ]
    snapshot = Snapshot(bc.read_evacuations(each).features, NOW, False)
    return Readings({bc.EVACUATIONS: snapshot}, {}, NOW)


def test_an_order_bars_the_way_and_an_alert_does_not():
    assert [row["evacuation"] for row in zones("Alert", "Order").closures().properties] == ["order"]


def test_a_watch_tells_each_change_of_level_once():
    told, news, here = Told(), [], around(MANNING)
    for level in ("Alert", "Alert", "Order", "Order", "Alert", "Order"):
        nearby = FeedsNow(zones(level)).near(here.reach, [])
        changes, _, told = compare(told, nearby, survey_of(here), NOW)
        news.append([change.hazard.evacuation for change in changes])
    assert news == [["alert"], [], ["order"], [], ["alert"], ["order"]]


@pytest.mark.parametrize("fault", ["http-500", "error-200", "garbage", "timeout", None])
def test_every_fault_and_a_missing_file_make_each_feed_unavailable(fault, monkeypatch):
    monkeypatch.setattr("trailtext.sources.http.RETRY_PAUSE_S", 0)
    scene = load_scene(EXAMPLE)
    if not fault:
        scene = type(scene)(label="Bare", now=scene.now)
    served = SceneUpstreams(scene, lambda: scene.now)
    with serving(served) as url, new_client() as client:
        for feed in (one for one in catalogue.FEEDS if one.key in {*CANADA, *BC, "hotspots-world"}):
            served.faults = {"hotspots" if "hotspots" in feed.key else feed.key: fault}
            http = Http(client, Deadline.after(0.2 if fault == "timeout" else 30))
            upstream = Upstream(http, Addresses.from_environment(addresses(url)), scene.now)
            with pytest.raises(Unavailable), reading(feed.provides):
                feed.fetch(upstream)
        served.close()


def test_the_example_from_both_sides_and_from_far_away(open_stack):
    stack = open_stack(load_scene(EXAMPLE))
    stack.text("fires near Manning Park")
    assert "Larch Creek Fire" in stack.text("how big is it").replies[0]
    (towns,) = results(stack, ("nearest_places", {"location": "PCT mile 2654", "kind": "town"}))
    assert towns["places"][0]["name"].startswith("Manning Park")

    manning = {"location": "Manning Park"}
    north, south, layer, by_number = results(
        stack,
        ("hazards_near", manning),
        ("hazards_near", {"location": "PCT mile 2650"}),
        ("retrieve_wildfire_layer", manning),
        ("hazards_near", {"location": "K60001 fire"}),
    )
    for side in (north, south):
        assert sorted(fire["name"] for fire in side["fires"]) == [
            "Hemlock",
            "Larch Creek",
            "V10002",
        ]
        assert [heat["count"] for heat in side["hotspots"]] == [2]
        assert {zone["evacuation"] for zone in side["closures"]} == {"order", "alert"}
        assert "unavailable" not in side
    assert (by_number["fires"][0]["name"], by_number["fires"][0]["distanceMiles"]) == (
        "Larch Creek",
        0,
    )
    drawn = stored(stack, layer["layerId"])[1].properties
    assert [row["name"] for row in drawn if row.get("estimatedOutline")] == ["V10002"]
    assert not any("Global" in request.path for request in stack.upstreams.requests)

    said = " ".join(stack.text("V10002 fire").replies)
    assert "1,650 ha, being held (estimated outline, 26h old)" in said
    said = " ".join(stack.text("I'm at 49.03,-120.75 any evacuations? no map").replies)
    assert "You are under an evacuation order: leave now" in said
    assert "only British Columbia's evacuation zones" in said
    assert "only British Columbia's" in stack.text("evacuation orders near Banff, AB?").replies[0]
    said = " ".join(stack.text("watch fires near -42.0123, 146.0456").replies)
    assert "Hotspots 4.6km E" in said
    assert "Named fires and closures are not covered" in said


def test_with_canada_down_no_reply_reads_as_no_fires(open_stack):
    scene = load_scene(EXAMPLE)
    stack = open_stack(scene.model_copy(update={"canada": type(scene.canada)()}))
    for text, said in {
        "fires near 53.0123,-122.0123": "Fire data unavailable. That does not mean",
        "fires within 10 miles of 48.99,-119.5": "Fires in Canada may be missing",
        "Zorb fire": "Canada's list is unavailable",
    }.items():
        assert said in " ".join(stack.text(text).replies)


def test_a_surveyed_fire_grows_and_a_watch_tells_of_it(open_stack, tmp_path):
    def publish(miles):
        fields = {"FIRE_NUMBER": "K60001", "FIRE_YEAR": 2026, "FIRE_STATUS": "Out of Control"}
        outline = record(box(miles, -1, 12, 1, origin=far), **fields)
        (tmp_path / "outline.json").write_text(json.dumps({"features": [outline]}))

    far, scene = (-122.0123, 53.0123), load_scene(EXAMPLE)
    publish(10)
    recordings = {bc.PERIMETERS.key: tmp_path / "outline.json"}
    stack = open_stack(scene.model_copy(update={"recordings": recordings}))
    assert "Watch 1 is on" in " ".join(stack.text("watch fires near 53.0123,-122.0123").replies)
    publish(4)
    stack.set_now(scene.now + timedelta(hours=2))
    stack.router.invoke("check_watches", {})
    stack.aws.settle()
    assert "Closer, was 16km: Larch Creek Fire 6.4km E" in stack.carrier.sent[-1].text
    (found,) = results(stack, ("hazards_near", {"location": "53.0123,-122.0123"}))
    assert found["fires"][0]["change"]["closerMiles"] == pytest.approx(6, abs=0.05)
