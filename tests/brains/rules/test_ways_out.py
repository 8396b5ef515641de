"""From "which way out?" to the words and the map."""

import re

import pytest

from infra.local.scenes.scene import load_scene
from tests.brains.rules.conftest import Chat

QUESTION = "mile 2406, which way out?"
DIRECTIONS = (
    "Mapped way out: 0.6mi southbound on PCT, "
    "then 4.5mi S on Larch Creek Trail to Larch Creek Trailhead."
)


@pytest.mark.parametrize(
    "text", [QUESTION, "at 2406 nobo, how do I get off the trail?", "PCT mile 2406 bail options"]
)
def test_nobody_is_sent_on_toward_the_fire(chat, text):
    reply = chat.say(text)
    assert re.match(r"Mapped way out: (back )?0.6mi southbound on PCT, then 4.5mi S on", reply)
    assert not re.search("north|Climbers|Miners|safe|open", reply + chat.answer.more)
    for warning in ("from Alder Fire, downwind of it.", "Has a ford.", "of it is closed."):
        assert warning in reply
    assert "Map 13 days old, perimeter 9h old." in reply
    assert "Not checked on the ground." in reply


def test_the_way_is_drawn_on_top_of_what_it_keeps_from(chat):
    chat.say(QUESTION)
    assert chat.tools[-2:] == ["retrieve_way_out_layer", "generate_map"]
    assert {"retrieve_wildfire_layer", "retrieve_closure_layer"} <= {*chat.tools}
    assert chat.answer.picture


def test_the_shortest_is_told_before_any_hazard(chat):
    reply = chat.say("mile 2445 nobo which way out")
    lead, shortest = re.findall(r"(\w+ \w+) Trailhead", reply)
    assert (lead, shortest) == ("Cinder Creek", "Heather Basin")
    assert "Shortest: Heather Basin Trailhead, 6.2mi" in reply
    assert re.search(r"Passes 8.\dmi from Alder Fire", reply)


def test_more_starts_with_what_had_to_be_told_and_has_the_other_ways(chat):
    chat.say(QUESTION)
    assert chat.answer.more.startswith("Red Flag Warning")
    assert "The road from Slate Creek Trailhead leads only past a fire" in chat.answer.more
    assert "southbound on PCT to Snoqualmie Pass Trailhead. 9.9mi" in chat.answer.more


def test_inside_the_margin_sos_comes_first_and_then_a_way_away(chat):
    reply = chat.say("mile 2407.5 which way out")
    assert reply.startswith("Use SOS or call 911 first.")
    assert "southbound on PCT" in reply
    assert "Leads away from Alder Fire" in reply


def test_inside_a_perimeter_there_is_sos_once_and_no_route(chat):
    reply = chat.say("mile 2409 which way out")
    assert reply.startswith("Use SOS or call 911 first. You are inside the Alder Fire perimeter")
    assert reply.count("SOS") == 1
    assert "I give no route" in reply
    assert "Mapped way" not in reply + chat.answer.more
    assert not chat.answer.picture


def test_someone_at_an_exit_near_a_fire_is_told_that_they_are_there(chat):
    reply = chat.say("Snoqualmie Pass, which way out?")
    assert "right here, at Snoqualmie Pass Trailhead. Stays 5.3mi from Alder Fire." in reply


def test_with_no_map_towns_are_named_by_straight_line(chat):
    reply = chat.say("47.30,-121.9 how do i get out")
    assert reply.startswith("I can't give a route out: I have no map of the trails at 47.3000")
    assert "Towns by straight line from 47.3000, -121.9000: Enumclaw 8mi SW" in reply


def test_another_way_is_not_the_first_again(chat):
    chat.say(QUESTION)
    reply = chat.say("any other way?")
    assert reply.startswith("Another mapped way from PCT mi 2406: southbound on PCT to Snoqualmie")
    assert "Larch" not in reply


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("mile 2440 nobo how far to highway 58", "I can't look for one road by its number"),
        ("mile 2460, nearest town and nearest road", "by straight line"),
    ],
)
def test_no_part_of_a_question_about_roads_is_passed_over(chat, text, words):
    assert words in chat.say(text) + chat.answer.more


def test_with_no_perimeters_there_is_no_route_and_no_town(demo):
    demo.upstreams.faults["perimeters"] = "error-200"
    chat = Chat(demo)
    reply = chat.say(QUESTION)
    assert "I can't give a route out now. If in danger use SOS or 911." in reply
    assert "Fire perimeters unavailable." in reply
    assert not re.search("Trailhead|Towns", reply + chat.answer.more)


def test_the_other_feeds_that_are_down_are_told_with_the_way(demo):
    demo.upstreams.faults |= dict.fromkeys(("incidents", "hotspots", "closures"), "error-200")
    reply = Chat(demo).say(QUESTION)
    assert reply.startswith("Mapped way out: 0.6mi southbound on PCT")
    assert "Fire incidents, hotspots and closures unavailable." in reply


def test_with_no_network_the_highway_crossings_answer(demo):
    demo.bucket.delete_all("network/")
    reply = Chat(demo).say(QUESTION)
    assert re.match(r"Mapped way out: southbound on PCT to I-90 \(Snoqualmie Pass, mi 2396", reply)
    assert "I have no map of side trails or roads here." in reply


def test_highway_58_comes_before_the_cedar_creek_fire(open_stack, shared_data):
    stack = open_stack(load_scene(shared_data / "scenes/cedar-creek-2022.json"))
    reply = Chat(stack).say("PCT mile 1905 nobo, where do I get off?")
    assert re.search(
        r"northbound on PCT to [^.]*58[^.]*\. 4.4mi|Shortest: [^.]*58[^.]*4.4mi", reply
    )
