"""Model-written texts whose position is easy to get wrong, answered by each brain on the demo."""

import pytest

from infra.local.scenes.demo import demo_scene
from infra.local.scripted_claude import reply, say
from infra.local.stack import LocalStack
from tests.brains.rules.conftest import INREACH

EARLIER = "38.328,-119.637"
HERE = "47.428,-121.4135"
ALDER = "Alder Fire 5.3mi NE"
UNREAD = "I could not read a position"


@pytest.fixture(scope="module")
def stack(served):
    with LocalStack(demo_scene(), served[1]) as stack:
        yield stack


@pytest.fixture
def moved_on(chat):
    """A hiker whose earlier position has no fires."""
    assert "No fires listed" in chat.say(f"im at {EARLIER}")
    return chat


@pytest.mark.parametrize("called", [None, "me", EARLIER])
@pytest.mark.parametrize(
    "text",
    [
        "fires here https://share.google/Ab3dEf9",
        "omaps.app/Umse5f0H8a/Camp",
        "fires 10T 5253950 619660",
        "whats ahead? FT 196 539 nobo",
        "fires https://example.org/route?from=38.328,-119.637&to=Zzyzx",
    ],
)
def test_what_cannot_be_read_gets_only_a_question(moved_on, searching, text, called):
    said = moved_on.say(text, searching(called))
    assert said.startswith(UNREAD)
    assert said.endswith("a place name.")
    assert set(moved_on.tools) == {"locate"}


def test_the_question_waits_for_its_answer(moved_on):
    moved_on.say("aqi at FT 196 539")
    assert "AQI 165" in moved_on.say(HERE)


def test_claude_cannot_set_a_watch_on_the_earlier_position(moved_on, playing):
    watch = reply(("set_watch", {"location": EARLIER, "kind": "fires"}))
    said = moved_on.say("text me if a fire starts near bit.ly/3xYzAb", playing(watch))
    assert said.startswith(UNREAD)
    assert "set_watch" not in moved_on.tools


def test_claude_still_hears_an_emergency(moved_on, playing):
    question = "how do I splint it"
    turns = reply(emergency=True, general=question), say("Pad it and tie it to a pole.")
    said = moved_on.say(f"ankle is sideways at FT 196 539, {question}", playing(*turns))
    assert moved_on.answer.is_emergency
    assert "Pad it" in said
    assert "38.3" not in said


@pytest.mark.parametrize("called", [None, "me", EARLIER])
@pytest.mark.parametrize(
    "text",
    [
        "fires here? https://osmand.net/map?pin=47.428,-121.4135",
        "fires 47. 428, -121. 4135",
        "fires CHHP+6J Snoqualmie Pass, WA",
    ],
)
def test_what_can_be_read_replaces_the_earlier_position(moved_on, searching, text, called):
    said = moved_on.say(text, searching(called), pictures_arrive=False)
    assert ALDER in said
    assert "No fires" not in said


@pytest.mark.parametrize("called", [None, EARLIER])
@pytest.mark.parametrize(
    ("text", "answer"),
    [
        (f"is this fire near me? https://example.org/news/1{INREACH}", f"{ALDER} of you"),
        ("im at FT 196 539. fires near Stevens Pass?", "of Stevens Pass"),
    ],
)
def test_another_place_is_answered_with_the_question(moved_on, searching, text, answer, called):
    said = moved_on.say(text, searching(called), pictures_arrive=False)
    assert answer in said
    assert UNREAD in said
    assert "38.3" not in said


@pytest.mark.parametrize(
    "text",
    [
        f"fires {HERE} Snoqualmie Pass",
        "fires 84VWCHHP+6J Snoqualmie Pass, Washington",
        "fires 47°25′41″N 121°24′49″W Snoqualmie Pass 3,150 ft Elevation",
        f"fires {HERE} North Bend, WA 98045, USA",
        f"fires Snoqualmie Pass, WA\n{HERE}",
        "CHHP+6J Snoqualmie Pass",
        "fires near Snoqualmie Pass CHHP+6J",
        "im at CHHP+6J, North Bend. fires?",
        f"fires https://www.google.com/maps/dir/{EARLIER}/39.0,-120.0/{HERE}/@42.9,-120.5,6z",
    ],
)
def test_these_are_one_place(moved_on, text):
    said = moved_on.say(text, pictures_arrive=False)
    assert said.startswith(ALDER)
    assert all(fact in said for fact in ("2408-2411", "2402-2425", "Birch Fire"))
    assert "Furthest" not in said


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"fires {HERE} Leavenworth", "Furthest from listed fire: Leavenworth"),
        (f"im at {HERE}. Easton wx?", "Today at Easton"),
        (f"im at {HERE}, Easton wx?", "Today at Easton"),
        ("im at mile 2440. wx? Hope", "Today at PCT mi 2440"),
        ("wx google.com/maps/dir/Seattle/46.6,-118.0/Easton/@47,-120,8z", "Today at Easton"),
    ],
)
def test_a_name_that_is_no_label_keeps_its_own_meaning(chat, text, expected):
    assert expected in chat.say(text, pictures_arrive=False)


@pytest.mark.parametrize(
    ("text", "called"),
    [
        ("pack is 32.50, 110.25 spent on food. any fires", None),
        ("gas was 38.75, 112.40 for the motel. any fires near me", None),
        ("32.50, 110.25 for food and a bed. fires?", None),
        ("32.50, 110.25 for food and a bed. fires?", "32.50, -110.25"),
        ("pack is 32.50, 110.25 spent on food. any fires", "32.50, -110.25"),
    ],
)
def test_a_device_beats_prices(chat, searching, text, called):
    said = chat.say(text + INREACH, searching(called), pictures_arrive=False)
    assert said.startswith(f"{ALDER} of you")
    assert not any(words in said for words in ("No fires", UNREAD, "?"))


def test_coarse_figures_far_from_the_hiker_are_asked_about(moved_on):
    assert moved_on.say("fires near 47.43, 121.41") == "Do you mean 47.4300N 121.4100W?"
    assert moved_on.say("yes", pictures_arrive=False).startswith("Alder Fire")


@pytest.mark.parametrize(
    ("text", "called"),
    [
        ("fires near shelter cove", None),
        ("fires near shelter cove", "me"),
        ("fires near shelter cove", "40.03, -124.07"),
        ("wx shelter cove", None),
        ("fires near red top", None),
    ],
)
def test_a_named_place_is_never_dropped_silently(chat, searching, text, called):
    chat.say("im at mile 2460 nobo")
    said = chat.say(text, searching(called))
    assert f'I can\'t find "{" ".join(text.split()[-2:])}"' in said
    assert "No fires" not in said
