"""One module and one entry are all that a new feed needs."""

import json
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from unittest.mock import Mock

import pytest

from infra.aws.doctor.feeds import judge_feed
from infra.aws.doctor.upstreams import check_upstreams
from infra.local.scenes.demo import demo_scene
from infra.local.scenes.scene import load_scene
from tests.hazards.made import NOW, box, record, spot
from tests.hazards.test_tools import results, stored
from tests.sources.made_up_feed import FIRES
from trailtext.domain.extent import Bounds
from trailtext.domain.gaps import FIRE_LISTS, DataKind
from trailtext.geo.time_zones import time_zone_at
from trailtext.hazards.readings import Readings
from trailtext.hazards.search import report
from trailtext.hazards.surroundings import Surroundings
from trailtext.sources import catalogue
from trailtext.sources.closures import CLOSURES, read_closures
from trailtext.sources.coverage import UNITED_STATES, Coverage
from trailtext.sources.properties import SCHEMAS
from trailtext.sources.shapes import gathered, shape_of
from trailtext.sources.snapshots import Snapshot
from trailtext.sources.wfigs import PERIMETERS

HUT = (146.0456, -42.0123)
AT_THE_HUT = {"location": "-42.0123, 146.0456"}
PASS = (-121.4135, 47.428)


def burn(number, title, *edges, origin=HUT):
    return {"number": number, "title": title, "acres": 640, "outline": box(*edges, origin=origin)}


BUTTONGRASS = burn(1, "BUTTONGRASS FIRE", -1, 6, 1, 7)


@pytest.fixture
def add(monkeypatch):
    return lambda feed: monkeypatch.setattr(catalogue, "FEEDS", [*catalogue.FEEDS, feed])


@pytest.fixture
def publish(tmp_path):
    return lambda *burns: (tmp_path / "burns.json").write_text(json.dumps({"burns": burns}))


@pytest.fixture
def start(add, publish, open_stack, tmp_path):
    """The demo, with the feed in the catalogue and its answer in the scene."""

    def started(*burns, feed=FIRES, **faults):
        add(feed)
        publish(*burns)
        keys = {"recordings": {feed.key: "burns.json"}, "faults": faults}
        scene = demo_scene().model_dump(mode="json", by_alias=True) | keys
        (tmp_path / "scene.json").write_text(json.dumps(scene))
        return open_stack(load_scene(tmp_path / "scene.json"), TRAILTEXT_REGIONS="us")

    return started


def test_without_the_entry_the_place_is_not_covered():
    assert Surroundings(spot(*HUT), 50).feeds(*FIRE_LISTS) == []


def test_it_is_in_answers_which_say_what_else_is_not_covered(start):
    stack = start(BUTTONGRASS)
    near, by_name = results(
        stack, ("hazards_near", AT_THE_HUT), ("hazards_near", {"location": "Buttongrass Fire"})
    )
    (fire,) = near["fires"]
    assert (fire["name"], fire["bearing"]) == ("Buttongrass", "N")
    assert fire["distanceMiles"] == pytest.approx(6, abs=0.05)
    assert near["notCovered"] == ["fire incidents", "hotspots", "closures"]
    assert by_name["fires"][0]["distanceMiles"] == 0
    assert "Buttongrass Fire 9.7km" in " ".join(stack.text("fires near -42.0123, 146.0456").replies)


def test_namesakes_abroad_are_told_apart_by_their_coordinates(start):
    stack = start(BUTTONGRASS, burn(2, "Buttongrass", 79, 6, 81, 7))
    by_name = ("locate", {"location": "Buttongrass Fire"})
    (asked,) = results(stack, by_name)
    assert asked["message"] == "Which Buttongrass Fire: -41.9 146.0 or -41.9 147.6?"
    (chosen,) = results(stack, ("locate", {"location": asked["choices"][1]}))
    assert chosen["longitude"] == pytest.approx(147.6, abs=0.05)
    _, guessed = results(stack, ("locate", AT_THE_HUT), by_name)
    assert guessed["assumption"].startswith("Assuming Buttongrass Fire (-41.9 146.0), ")


def test_it_is_on_maps_with_its_credit(start):
    stack = start(BUTTONGRASS)
    queued, made = results(stack, ("retrieve_wildfire_layer", AT_THE_HUT), ("generate_map", {}))
    layer, features = stored(stack, queued["layerId"])
    assert [row["name"] for row in features.properties] == ["Buttongrass"]
    assert (layer.credit, layer.note) == (FIRES.credit, "Fires with no outline yet may be missing")
    assert made["status"] == "ok"


def test_a_watch_tells_of_its_new_fire(start, publish):
    stack = start(BUTTONGRASS)
    assert "Watch 1 is on" in " ".join(stack.text("watch fires near -42.0123, 146.0456").replies)
    publish(BUTTONGRASS, burn(2, "Pandani", 3, -1, 4, 1))
    stack.set_now(stack.scene.now + timedelta(hours=1))
    told = " ".join(one.text for one in stack.run_schedules())
    assert "Pandani" in told
    assert "Buttongrass" not in told


def test_it_is_refreshed_and_examined(start):
    stack = start(BUTTONGRASS)
    assert stack.router.invoke("refresh_feeds", {})["feeds"][FIRES.key]["featureCount"] == 1
    findings = {one.subject: one.verdict for one in check_upstreams(in_scene=True)}
    assert findings[f"Feed {FIRES.key}"] == "pass"


def test_the_doctor_holds_a_feed_to_its_schema():
    features = shape_of(BUTTONGRASS["outline"], {"name": "Buttongrass", "kind": "wildfire"})
    finding = judge_feed("Feed", FIRES, features, NOW)
    assert (finding.verdict, finding.detail) == ("fail", "A record's ids: Field required.")


@pytest.mark.parametrize("fault", ["http-500", "error-200", "garbage"])
def test_when_it_is_down_its_places_are_unknown_and_no_others(start, fault):
    stack = start(BUTTONGRASS, **{FIRES.key: fault})
    facts, layer, elsewhere = results(
        stack,
        ("hazards_near", AT_THE_HUT),
        ("retrieve_wildfire_layer", AT_THE_HUT),
        ("hazards_near", {"location": "Snoqualmie Pass"}),
    )
    assert (facts["status"], layer["status"]) == ("unavailable", "unavailable")
    assert "unavailable" not in elsewhere


def test_beside_another_feed_both_are_read_and_neither_stands_in_for_the_other(start):
    beside = replace(FIRES, covers=UNITED_STATES)
    stack = start(burn(1, "Extra", -1, -3, 1, -2, origin=PASS), feed=beside)
    (both,) = results(stack, ("hazards_near", {"location": "47.428, -121.4135"}))
    assert [fire["name"] for fire in both["fires"]][:2] == ["Extra", "Alder"]

    stack = start(feed=beside, perimeters="http-500")
    (one,) = results(stack, ("hazards_near", {"location": "38.328, -119.637"}))
    assert (one["status"], one["unavailable"]) == ("unavailable", ["fire perimeters"])


def test_a_radius_that_leaves_the_box_is_partly_covered_and_a_place_outside_is_not(add):
    add(FIRES)
    (gap,) = Surroundings(spot(*HUT), 300).not_covered(DataKind.PERIMETERS)
    assert (gap.only_in, gap.is_absent) == (["Tasmania"], False)
    assert Surroundings(spot(145, -38), 300).feeds(*FIRE_LISTS) == []


def test_a_neighbours_feed_closes_the_gap_at_its_border_and_is_not_read_far_from_it(monkeypatch):
    bounds = Bounds(west=-141, south=41, east=-52, north=84)
    canada = replace(FIRES, covers=Coverage("Canada", box=bounds, neighbour="Canada"))
    monkeypatch.setattr(catalogue, "FEEDS", [PERIMETERS, canada])  # whatever else is in it
    for either_side in (spot(-120.8, 48.9), spot(-120.8, 49.1)):
        around = Surroundings(either_side, 50)
        assert around.feeds(DataKind.PERIMETERS) == [PERIMETERS, canada]
        assert around.not_covered(DataKind.PERIMETERS) == []
    assert Surroundings(spot(-121, 44), 50).feeds(DataKind.PERIMETERS) == [PERIMETERS]


def test_each_closure_has_its_own_feeds_agency_and_a_stale_kind_its_oldest_time():
    def closed(name, north, hours_old):
        order = record(box(0, north, 1, north + 1), ClosureOrderName=name)
        return Snapshot(read_closures([order]).features, NOW - timedelta(hours=hours_old), True)

    snapshots = {
        PERIMETERS: Snapshot(gathered([]), NOW, False),
        CLOSURES: closed("Forest", 1, 9),
        replace(CLOSURES, key="parks", credit="Parks"): closed("Park", 5, 2),
    }
    found = report(Readings(snapshots, {}, NOW), Surroundings(spot(), 50), 8)
    assert {one.name: one.agency for one in found.closures} == {"Forest": "USFS", "Park": "Parks"}
    assert found.stale == {"closures": NOW - timedelta(hours=9)}


@pytest.mark.parametrize(("zone", "look_ups"), [(CLOSURES.time_zone, 0), (None, 1)])
def test_a_closures_day_is_local_and_a_feeds_own_zone_saves_a_look_up(monkeypatch, zone, look_ups):
    look_up = Mock(wraps=time_zone_at)
    monkeypatch.setattr("trailtext.hazards.rows.time_zone_at", look_up)
    evening_ms = datetime(2020, 8, 2, 3, tzinfo=UTC).timestamp() * 1000
    order = record(box(0, 1, 1, 2), ClosureOrderName="Forest", ClosureStartDate=evening_ms)
    snapshots = {
        PERIMETERS: Snapshot(gathered([]), NOW, False),
        replace(CLOSURES, time_zone=zone): Snapshot(read_closures([order]).features, NOW, False),
    }
    (closure,) = report(Readings(snapshots, {}, NOW), Surroundings(spot(), 50), 8).closures
    assert (closure.first_day, look_up.call_count) == (date(2020, 8, 1), look_ups)


def test_keys_are_unique_and_every_hazard_feed_covers_somewhere():
    assert len({feed.key for feed in catalogue.FEEDS}) == len(catalogue.FEEDS)
    for feed in catalogue.providing(*SCHEMAS):
        assert bool(feed.covers.states) != bool(feed.covers.box)
        assert feed.usable_for <= timedelta(days=7)
