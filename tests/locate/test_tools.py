import csv

import pytest
from pyproj import Geod

from infra.local.scenes.scene import load_scene
from tests.locate.conftest import locator_for
from trailtext.geo.earth import miles_between


def result(stack, tool, location, **more):
    return stack.call((tool, {"location": location, **more}))[0].outcome.result


def test_locate(open_stack, made_scene):
    stack = open_stack(made_scene)
    assert result(stack, "locate", "pct nobo mm 2396.3") == {
        "status": "ok",
        "name": "PCT mile 2396.3",
        "latitude": 47.4,
        "longitude": -121.4,
        "trail": "PCT",
        "mile": 2396.3,
    }
    section = result(stack, "locate", "WA Section J")
    assert (section["extent"], section["fromMile"], section["toMile"]) == (True, 2396.3, 2467.3)
    assert result(stack, "locate", "Leavenworth")["choices"] == [
        "Leavenworth, WA",
        "Leavenworth, KS",
    ]


def test_nearest_places(open_stack, made_scene):
    stack = open_stack(made_scene)
    towns = result(stack, "nearest_places", "47.8000, -121.3600")["places"]
    metres = Geod(ellps="WGS84").inv(-121.36, 47.8, -121.36, 47.71)[2]
    assert towns[0] == {
        "name": "Skykomish",
        "distanceMiles": round(metres / 1609.344, 2),
        "bearing": "S",
    }
    assert [town["name"] for town in towns[1:]] == ["Snoqualmie Pass", "Leavenworth", "Easton"]

    from_edge = result(stack, "nearest_places", "Bolt Creek Fire")["places"][0]
    assert from_edge["distanceMiles"] == pytest.approx(2.76, abs=0.01)
    passes = result(stack, "nearest_places", "WA Section K", kind="pass")["places"]
    assert (passes[0]["name"], passes[0]["nearestMile"]) == ("Stevens Pass", 2467.3)
    assert len({one["name"] for one in passes}) == len(passes)
    assert result(stack, "nearest_places", "Adak", kind="spring")["status"] == "empty"
    across = result(stack, "nearest_places", "51.2700, -179.1000")["places"]
    assert [one["name"] for one in across] == ["Amchitka", "Adak"]
    assert across[0]["bearing"] == "W"
    assert result(stack, "nearest_places", "45.9000, 6.9000E")["status"] == "not_covered"
    assert result(stack, "nearest_places", "USA")["status"] == "invalid"


def test_a_layer_is_a_location(open_stack, made_scene):
    *_, fires, trail = open_stack(made_scene).call(
        ("retrieve_wildfire_layer", {"location": "Skykomish", "radiusMiles": 5}),
        ("retrieve_trail_layer", {"trailName": "PCT WA Section K"}),
        ("nearest_places", {"location": "wildfires-0"}),
        ("locate", {"location": "trail-1"}),
    )
    assert fires.outcome.result["places"][0]["distanceMiles"] == pytest.approx(2.76, abs=0.01)
    assert (trail.outcome.area.south, trail.outcome.area.north) == pytest.approx((47.7, 48.5))


def test_the_demo_holds_only_part_of_the_trail(demo):
    assert result(demo, "locate", "PCT WA Section J")["name"] == "PCT WA Section J"
    for outside in ("PCT mile 300", "PCT CA Section J", "PCT in Oregon", "PCT in the Sierra"):
        assert result(demo, "locate", outside)["status"] == "not_covered"
    for partly in ("PCT", "PCT miles 2450-2600", "PCT in the Cascades"):
        assert "covers only miles" in result(demo, "locate", partly)["assumption"]


def test_known_answers_in_the_cascades(open_stack, shared_data):
    stack = open_stack(load_scene(shared_data / "scenes/cascades-2022.json"))
    for location, expected in {
        "PCT Washington Section J": [("Snoqualmie Pass", 1.56), ("Skykomish", 10.48)],
        "Bolt Creek Fire": [("Skykomish", 0.11)],
        "Loch Katrine Fire": [("Snoqualmie", 9.74)],
        "Minnow Ridge Fire": [("Leavenworth", 22.24)],
    }.items():
        found = result(stack, "nearest_places", location)["places"][: len(expected)]
        assert [(one["name"], one["distanceMiles"]) for one in found] == [
            (name, pytest.approx(miles, abs=0.02)) for name, miles in expected
        ]

    fires, trail = stack.call(
        ("retrieve_wildfire_layer", {"location": "Cascades", "radiusMiles": 0.1}),
        ("retrieve_trail_layer", {"trailName": "PCT Section J"}),
    )
    assert fires.outcome.result["featureCount"] == 6
    assert trail.outcome.area.south == pytest.approx(47.42, abs=0.02)

    with (shared_data / "trails/pct_mile_markers.csv").open() as file:
        markers = [[float(cell) for cell in row] for row in list(csv.reader(file))[1:]]
    pct = locator_for().trail("PCT").trail
    at_markers = pct.lonlat_at([row[0] for row in markers])
    assert miles_between(at_markers, [row[1:] for row in markers]).max() < 0.05
    assert (pct.first_mile, pct.last_mile) == pytest.approx((0, 2655.8), abs=0.05)


def test_known_answer_in_oregon(open_stack, shared_data):
    stack = open_stack(load_scene(shared_data / "scenes/cedar-creek-2022.json"))
    town = result(stack, "nearest_places", "Cedar Creek Fire")["places"][0]
    assert (town["name"], town["distanceMiles"]) == ("Oakridge", pytest.approx(5.35, abs=0.02))
