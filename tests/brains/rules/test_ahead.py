"""From "next water", "how much climb" and "sunset?" to the words."""

import re

import pytest

from tests.brains.rules.conftest import Chat
from trailtext.brains.rules.request import Kind, Note
from trailtext.brains.rules.understanding import understand

HERE = "mile 2440 nobo"


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("when do i hit a road", {Kind.ROAD}),
        ("where does the trail next cross a highway", {Kind.ROAD}),
        ("nearest road crossing", {Kind.ROAD}),
        ("next trailhead", {Kind.TRAILHEAD}),
        ("nearest trailhead", {Kind.BAIL}),
        ("quickest way to a road", {Kind.BAIL}),
        ("evacuation route", {Kind.BAIL}),
        ("como salgo de aqui", {Kind.BAIL}),
        (f"{HERE} water and camp", {Kind.WATER, Kind.CAMP}),
        ("where can I fill my bottles", {Kind.WATER}),
        ("donde hay agua?", {Kind.WATER}),
        ("wo ist das nächste Wasser", {Kind.WATER}),
        ("où est le prochain point d'eau", {Kind.WATER}),
        ("how far to the end", {Kind.CLIMB}),
        ("a que hora anochece", {Kind.SUN}),
        ("when will it rain at camp", {Kind.WEATHER}),
        ("how long should i boil water", set()),
    ],
)
def test_what_is_asked(text, kinds):
    request = understand(text)
    assert request.kinds == kinds
    assert not [one for one in request.places if one.form == "name"]


@pytest.mark.parametrize(
    ("text", "theirs"),
    [
        ("mile 2440 next water", "PCT mile 2440"),
        (f"{HERE} is there water at mile 2450", "PCT mile 2440"),
        ("is there water at mile 2450", None),
        ("how much climb to reach mile 2450", None),
        ("next water after mile 2450", None),
    ],
)
def test_a_mile_is_theirs_only_if_they_set_out_from_it(text, theirs):
    place = understand(text).own_place
    assert (place and place.location) == theirs


def test_wanting_to_start_is_not_going_to_the_start():
    assert Note.TO_THE_START not in understand("want to start early, next water?").notes


def test_next_is_ahead_and_last_is_behind_and_nearest_is_either(chat):
    ahead = "Next mapped water sobo from PCT mi 2440: Moss Spring, 5mi"
    behind = "Next mapped water nobo from PCT mi 2440: Heather Creek, 3.5mi"
    reply = chat.say("mile 2440 sobo next water")
    assert ahead in reply
    assert "Heather" not in reply
    assert "Mapped water may be dry." in reply
    assert re.fullmatch(f"{behind}.* That is behind you.*", chat.say("where was the last water"))
    assert re.match(f"{behind}.*{ahead}", chat.say("closest water"))


def test_the_last_water_before_a_place_is_told(chat):
    assert "Hemlock Creek, 23mi" in chat.say(f"{HERE} last water before Stevens Pass")


def test_what_is_in_the_way_comes_first_in_the_same_fact(chat):
    chat.say("mile 2400 nobo how much climb to mile 2420")
    warning = "On the way nobo: a closure at PCT mi 2402, then Alder Fire."
    assert any(
        one.text.startswith(f"{warning} PCT mi 2400 to 2420: 20mi") for one in chat.answer.told
    )


def test_a_follow_up_is_of_the_same_walk(chat):
    chat.say(f"{HERE} how much climb to mile 2450")
    assert chat.say("in km please").startswith("PCT mi 2440 to 2450: 16km by trail")
    assert chat.say("profile").startswith("PCT mi 2440 to 2450: 16km by trail")
    assert chat.answer.picture
    assert "km closer to you" in chat.say("is it coming toward me?")


def test_after_a_distance_they_are_still_at_its_start(chat):
    chat.say("mile 2440 how far to mile 2455")
    reply = chat.say("next water")
    assert "from PCT mi 2440" in reply
    assert "2455" not in reply + chat.answer.more


def test_how_far_is_it_means_the_camp_and_not_the_fire_told_with_it(chat):
    assert chat.say(f"{HERE} next camp").startswith("Alder Fire")
    assert chat.say("how far is it").startswith("Next mapped camp nobo from PCT mi 2440: Pika")


@pytest.mark.parametrize(("first", "answer"), [("fires", "grew 723 acres"), ("weather", "Today")])
def test_has_it_stopped_is_of_what_was_last_asked(chat, first, answer):
    chat.say(f"{first} at mile 2400")
    reply = chat.say("has it stopped?")
    assert answer in reply
    assert "stopped" not in reply


def test_sun_and_elevation(chat):
    assert "Fri sunset 8:18pm, dark 8:52pm; Sat first light" in chat.say("mile 2440 sunset")
    feet = re.search(r"about (\d,\d+)ft", chat.say("how high am i"))[1].replace(",", "")
    metres = re.search(r"about (\d,\d+)m", chat.say("in meters"))[1].replace(",", "")
    assert int(metres) == pytest.approx(int(feet) * 0.3048, abs=15)


def test_off_the_long_trails_the_next_trailhead_is_a_way_out(chat):
    (way, *_) = chat.stack.call(("ways_out", {"location": "PCT mile 2406"}))[0].result.exits
    reply = chat.say(f"{way.latitude}, {way.longitude} next trailhead")
    assert reply.startswith("Mapped way out: right here")
    assert way.name in reply


def test_with_no_network_or_terrain_what_is_missing_is_told(demo):
    demo.bucket.delete_all("network/")
    demo.upstreams.faults["terrain"] = "error-200"
    chat = Chat(demo)
    reply = chat.say(f"{HERE} next road")
    assert re.search(r"Next mapped road nobo from PCT mi 2440: US 2 \(Stevens Pass\), 2\dmi", reply)
    assert "there may be nearer ones" in reply
    assert "That does not mean there are none." in chat.say("next water")
    assert "Climb and time unknown." in chat.say("climb to mile 2450")
