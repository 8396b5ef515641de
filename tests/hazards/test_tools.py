"""The functions, on the demo scene."""

import json
from datetime import timedelta

import pytest
from pydantic import TypeAdapter

from infra.local.scenes.demo import demo_scene
from layers_store.packing import unpack
from layers_store.store import LayerStore
from trailtext.maps import layer_types

PASS = {"location": "47.428, -121.4135"}
SECTION_J = {"trailName": "PCT Washington Section J"}
FEEDS = {
    "perimeters": "fire perimeters",
    "incidents": "fire incidents",
    "hotspots": "hotspots",
    "closures": "closures",
}


def results(stack, *calls):
    return [step.outcome.result for step in stack.call(*calls)]


def stored(stack, layer_id):
    store = LayerStore(stack.table, stack.bucket, stack.conversation_id(), timedelta(days=1))
    layer = store.layer(layer_id)
    return layer, unpack(store.packed_geometry(layer))


def test_every_feed_reaches_the_answer(demo):
    near, along = results(demo, ("hazards_near", PASS), ("hazards_along_trail", SECTION_J))
    for result in (near, along):
        assert not {"unavailable", "stale", "notCovered", "caveats"} & result.keys()
        assert result["hotspots"]
        assert result["fires"][0]["crossings"] == [
            {"fromMile": pytest.approx(2408, abs=0.5), "toMile": pytest.approx(2411, abs=0.5)}
        ]
        assert result["closures"][0]["crossings"][0]["toMile"] == pytest.approx(2425, abs=0.5)
    bearings = {fire["name"]: fire["bearing"] for fire in near["fires"]}
    assert (bearings["Alder"], bearings["Birch"]) == ("NE", "SW")
    assert "bearing" not in json.dumps(along)


def test_each_layer_is_queued_with_its_place(demo):
    kinds = ["wildfire", "hotspot", "heatmap", "closure", "smoke"]
    calls = [(f"retrieve_{kind}_layer", PASS) for kind in kinds]
    steps = demo.call(*calls, ("retrieve_trail_layer", SECTION_J))
    assert [step.outcome.status for step in steps] == ["queued"] * 6
    assert all(step.outcome.area for step in steps)
    assert stored(demo, "wildfires-0")[1].properties[0]["name"] == "Alder"
    labels = [row["name"] for row in stored(demo, "hotspots-1")[1].properties if "name" in row]
    assert labels == ["Heat, no perimeter"]
    assert sum("pixelMiles" in row for row in stored(demo, "hotspots-1")[1].properties) > 1
    roles = {row["role"] for row in stored(demo, "trail-5")[1].properties}
    assert roles == {"context", "trail", "closed", "burning", "mile"}


@pytest.fixture
def us_only(open_stack):
    return open_stack(demo_scene(), TRAILTEXT_REGIONS="us")


def test_empty_and_not_covered_are_different(us_only):
    sierra, banff = {"location": "38.328, -119.637"}, {"location": "51.18, -115.57"}
    empty, *uncovered = results(
        us_only,
        ("retrieve_wildfire_layer", sierra),
        ("retrieve_closure_layer", sierra),
        ("retrieve_wildfire_layer", banff),
        ("hazards_near", banff),
    )
    assert (empty["status"], empty["featureCount"]) == ("empty", 0)
    assert "50 mi" in empty["message"]
    assert stored(us_only, empty["layerId"])[0].subject.north == pytest.approx(38.328)
    assert [result["status"] for result in uncovered] == ["not_covered"] * 3


def test_facts_and_layer_agree_on_a_closure_in_the_next_state(us_only):
    idaho = {"location": "47.7, -116.8", "radiusMiles": 300}
    facts, layer, nearer = results(
        us_only,
        ("hazards_near", idaho),
        ("retrieve_closure_layer", idaho),
        ("retrieve_closure_layer", idaho | {"radiusMiles": 30}),
    )
    assert (facts["notCovered"], layer["status"]) == (["fires in Canada", "closures"], "queued")
    drawn, features = stored(us_only, layer["layerId"])
    assert {row["name"] for row in features.properties} == {facts["closures"][0]["name"]}
    assert drawn.note == "No closure data for Idaho"
    assert layer["message"] == "No closure data for Idaho. That does not mean open."
    assert nearer["status"] == "not_covered"  # Washington is in reach, and has none so near


def test_a_layers_properties_are_those_of_its_schema(demo):
    schemas = {
        "wildfire": layer_types.DrawnFire,
        "hotspot": layer_types.DrawnHotspot,
        "closure": layer_types.DrawnClosure,
        "smoke": layer_types.DrawnSmoke,
        "trail": layer_types.DrawnTrail,
    }
    for kind, schema in schemas.items():
        (result,) = results(
            demo, (f"retrieve_{kind}_layer", SECTION_J if kind == "trail" else PASS)
        )
        features = stored(demo, result["layerId"])[1]
        checked = TypeAdapter(list[schema]).validate_python(features.properties, strict=True)
        assert checked == features.properties != []


def test_a_layer_near_the_border_says_where_its_data_ends(us_only):
    near_canada = {"location": "48.95, -118.0", "radiusMiles": 20}
    (result,) = results(us_only, ("retrieve_wildfire_layer", near_canada))
    assert "No fire data for Canada" in result["message"]
    assert stored(us_only, result["layerId"])[0].note == "No fire data for Canada"


@pytest.mark.parametrize("fault", ["http-500", "error-200", "garbage"])
def test_with_the_feeds_down_only_the_trail_is_to_be_had(demo, fault):
    demo.upstreams.faults |= dict.fromkeys([*FEEDS, "smoke"], fault)
    fires, smoke, trail, hazards = results(
        demo,
        ("retrieve_wildfire_layer", PASS),
        ("retrieve_smoke_layer", PASS),
        ("retrieve_trail_layer", SECTION_J),
        ("hazards_near", PASS),
    )
    assert [each["status"] for each in (fires, smoke, hazards)] == ["unavailable"] * 3
    assert hazards["unavailable"] == list(FEEDS.values())
    assert (trail["status"], trail["unavailable"]) == ("queued", ["fire perimeters", "closures"])
    assert stored(demo, "wildfires-0")[0].note == "No fire data"


def test_a_failed_refresh_leaves_the_last_good_copy_with_its_age(open_stack, capsys):
    scene = demo_scene()
    stack = open_stack(scene, POWERTOOLS_METRICS_DISABLED="false")
    first = stack.router.invoke("refresh_feeds", {})["feeds"]
    assert {feed["status"] for feed in first.values()} == {"ok"}

    stack.set_now(scene.now + timedelta(hours=3))
    stack.upstreams.faults["perimeters"] = "error-200"
    capsys.readouterr()
    second = stack.router.invoke("refresh_feeds", {})["feeds"]
    assert [key for key, feed in second.items() if feed["status"] != "ok"] == ["perimeters"]
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines() if "_aws" in line]
    ages = {line["feed"]: line["FeedAgeMinutes"][0] for line in lines if "feed" in line}
    assert (ages["perimeters"], ages["incidents"], ages["trail"]) == (180, 0, 180)
    stale = {name: count for line in lines for name, count in line.items() if "Stale" in name}
    assert stale == {"StaleFireFeeds": [1], "StaleOtherFeeds": [0]}

    (result,) = results(stack, ("hazards_near", PASS))
    assert result["fires"][0]["name"] == "Alder"
    assert result["stale"] == {"fire perimeters": result["asOf"]}
    assert result["asOf"] == f"{scene.now:%Y-%m-%dT%H:%MZ}"
