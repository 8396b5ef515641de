"""Model-written conversations with the rule brain, on the demo."""

import re
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from functions._claude import claude as configured_claude
from infra.local.scripted_claude import ScriptedClaude, environment, fail, reply, use
from infra.local.server import serving
from tests.brains.rules.conftest import INREACH, Chat
from trailtext.state.conversations import MAX_EXCHANGES, TOLD_FOR, Conversation, Exchange

pytestmark = pytest.mark.long


def test_what_is_ahead(chat):
    text = chat.say("pct nobo mm 2396 anything ahead")
    assert text.startswith("Alder Fire 5.6mi NE of you, crosses PCT mi 2408-2411, 12mi ahead")
    for fact in ("Closed: PCT mi 2402-2425, 6mi ahead", "You: PCT mi 2396 nobo", "mapped 9h ago"):
        assert fact in text
    assert "You are downwind of Alder Fire, gusts 30mph." in text
    assert len(chat.texts) == 2


def test_follow_ups_keep_to_what_they_ask_about(chat):
    chat.say("pct nobo mm 2396 anything ahead")
    text = chat.say("how far to the closure")
    assert text.startswith("Closed: PCT mi 2402-2425, 6mi ahead (USFS order")
    assert "Alder" not in text
    assert "is closer" not in chat.say("does the Alder fire cross the trail")


def test_no_text_is_spent_on_the_cue_alone(chat):
    chat.say("Y a-t-il des feux près de Snoqualmie Pass ?")
    assert len(chat.texts) == 2


def test_with_the_trouble_behind_what_lies_ahead_is_still_told(chat):
    assert "Hotspots 12mi from PCT mi 2463, ahead" in chat.say("im at mile 2420 nobo, whats ahead")


@pytest.mark.parametrize(
    ("text", "mapped"),
    [
        ("fires near PCT Washington section J?", True),
        ("fires near PCT Washington section J, no map", False),
        ("fires near 38.328,-119.637", False),
    ],
)
def test_fires_at_a_named_place_come_with_a_map(chat, text, mapped):
    chat.say(text)
    assert (chat.answer.picture is not None) == mapped


def test_a_bare_position_gets_a_briefing(chat):
    text = chat.say(INREACH)
    assert text.startswith("Alder Fire 5.3mi NE")
    assert "Red Flag Warning" in text
    assert "?" not in text
    assert "unavailable" not in text
    assert "Hotspots 34mi NE" in chat.answer.more


def test_advice_never_reassures(chat):
    text = chat.say(f"big smoke column N of me, safe to keep going?{INREACH}")
    assert "Do not enter the closure" in text
    assert "SOS" in text
    assert "Birch Fire 14mi SW of you" in text  # smoke need not come from along the trail
    assert not re.search("safe|all clear", text, re.IGNORECASE)


def test_a_typed_place_is_the_subject_and_the_device_is_the_hiker(chat):
    answer = "No fires listed within 50mi of 38.3280, -119.6370."
    text = chat.say(f"fires at 38.328,-119.637{INREACH}")
    assert text.startswith("Alder Fire 5.3mi NE of you")  # which is news, and urgent
    assert answer in text
    assert chat.say(f"fires at 38.328,-119.637{INREACH}").startswith(answer)
    assert chat.say("fires near me").startswith("Alder Fire")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"fires between here and stevens pass{INREACH}", "For PCT mi 2396-2467."),
        ("is the trail open between Easton and zzyzx", 'I can\'t find "zzyzx"'),
        (
            "fire at Cle Elum? heard it from Dave",
            'of Cle Elum, WA (180 acres, mapped 26h ago). I could not place "D',
        ),
        (f"is the Zorro fire near me{INREACH}", '9h ago). I found no fire named "Zorro".'),
        ("47.428 121.4135 any fires", "9h ago). Assuming 121.41W (west)."),
        ("is the birch fire contained", "containment unknown"),
        ("how big is the birch fire", "from where Birch Fire started."),
        ("sobo, just passed mile 2430. whats between me and Snoqualmie", "2408-2411, 19mi ahead"),
        ("is the pct closed from 2400 to 2415", "Closed: PCT mi 2402-2415 and maybe beyond ("),
        ("whats sunday looking like at stevens pass", "Sunday at Stevens Pass, WA: "),
        ("weather at stevens pass and leavenworth", "Today at Leavenworth, WA: "),
        ("im at mile 2400 and knackered, any fires", "Alder Fire 4.1mi NE of you"),
        ("fires in washington", "Alder Fire near Snoqualmie Pass"),
    ],
)
def test_the_reply_is_plain_about_its_place(chat, text, expected):
    assert expected in chat.say(text)


def test_an_old_position_gives_its_age_and_asks_for_a_new_one(chat):
    chat.say(f"where am i{INREACH}")
    chat.later = timedelta(hours=30)
    text = chat.say("fires")
    assert text.startswith("Alder Fire 5.3mi NE of PCT mi 2396")
    assert "Your position, PCT mi 2396, is 30h old. Send a new one." in text
    assert not re.search(r"\b(you|here)\b", text, re.IGNORECASE)


def test_a_position_is_given_once(chat):
    assert chat.say(f"where am i{INREACH}").count("You: ") == 1


def test_what_was_told_waits_until_it_is_asked_for_or_the_hours_pass(chat):
    news = ["Alder Fire 5.3mi NE", "Closed: PCT mi 2402-2425", "Red Flag Warning"]

    def told(text):
        said = chat.say(text + INREACH)
        return [one for one in news if one in said]

    assert told("aqi") == news
    chat.later = TOLD_FOR - timedelta(minutes=1)
    assert told("wx") == []
    assert len(chat.texts) == 1
    chat.later = TOLD_FOR
    assert told("aqi") == news
    assert told("red flag?") == ["Red Flag Warning"]
    assert told("fires") == news[:2]


def test_a_fire_is_told_again_to_a_hiker_who_has_moved_closer(chat):
    assert "Alder Fire 5.6mi NE of you" in chat.say("im at mile 2396, aqi?")
    assert "crosses" not in chat.say("im at mile 2397, aqi?")
    text = chat.say("im at mile 2400, aqi?")
    assert text.startswith("Alder Fire 4.1mi NE of you")
    assert "Red Flag" not in text


@pytest.mark.parametrize(
    ("text", "opening"),
    [
        ("how do i bail", "Mapped way out: southbound on PCT to Snoqualmie Pass Trailhead."),
        ("when does the closure end", "Closed: PCT mi 2402-2425, 5.6mi nobo (USFS order from Aug"),
        ("wx", "Today at PCT mi 2396"),
    ],
)
def test_with_nothing_new_the_answer_comes_first(chat, text, opening):
    chat.say(INREACH)
    assert chat.say(text).startswith(opening)


def test_a_question_about_fires_and_weather_gets_both(chat):
    text = chat.say("fires and weather at stevens pass")
    for fact in ("Hotspots 14mi E", "Alder Fire 20mi SW", "Closed: ", "Red Flag", "high 84F"):
        assert fact in text
    assert "Alder" not in chat.say("tomorrow?")


@pytest.mark.parametrize(
    "text",
    [
        "fires near zzyzxville",
        "zzyzxville fires",
        "im at zzyzxville, any fires near me",
        "and here https://maps.app.goo.gl/Abc123",
        "fires inreachlink.com/g-7Q_x-2",
    ],
)
def test_a_place_that_cannot_be_resolved_is_never_the_remembered_one(chat, text):
    chat.say(f"where am i{INREACH}")
    assert "Send coordinates" in chat.say(text)
    assert set(chat.tools) == {"locate"}


def test_weather_follow_ups_keep_the_place_and_the_day(chat):
    assert "low 44F" in chat.say(f"wx{INREACH}")
    assert "60% after 1pm" in chat.say("tmrw?")
    text = chat.say("and at stevens pass?")
    assert "60% after 1pm" in text
    assert text.startswith("Saturday at Stevens Pass, WA")


def test_follow_ups_about_one_fire(chat):
    chat.say(f"fires{INREACH}")
    text = chat.say("how big was the first one yesterday")
    assert text.startswith("Alder Fire")
    assert "grew 723 acres" in text
    assert chat.say("and the second one?").startswith("Birch Fire")
    assert chat.say("how big is it").startswith("Birch Fire")
    assert chat.say("what about alder").startswith("Alder Fire")
    assert "crosses PCT mi 2408-2411" in chat.say("does it cross the trail")


@pytest.mark.parametrize(
    ("asked", "answered", "expected"),
    [
        ("fires near section J", "the one in WA", "For PCT WA Section J"),
        ("weather at mirror lake", "the one on the pct in WA", "Today at Mirror Lake, WA"),
        ("aqi", "stevens pass", "AQI 165"),
        ("CHHP+6J fires", "Snoqualmie Pass", "Alder Fire 5.3mi NE"),
    ],
)
def test_an_answer_to_our_question_completes_the_request(chat, asked, answered, expected):
    assert "?" in chat.say(asked)
    assert expected in chat.say(answered)


def test_units_and_direction_are_remembered(chat):
    assert chat.say("im sobo, use metric") == "Noted: southbound, metric units."
    assert "Closed: PCT mi 2402-2425, 8km ahead" in chat.say("mile 2430")


def test_camps_are_compared(chat):
    text = chat.say("which of my camps 2400 2415 2440 is furthest from fire")
    assert re.search(r"2415: Alder Fire [\d.]+mi \w+, closed\.", text)
    assert re.search(r"2440: Alder Fire [\d.]+mi \w+, beyond closed mi 2402-2425", text)
    assert "Furthest from listed fire: PCT mi 2440" in text


def test_a_comparison_says_each_thing_once(chat):
    text = chat.say("camp at PCT mile 2400 or mile 2430?")
    assert "Red Flag Warning until Fri 8pm at PCT mi 2400 and PCT mi 2430." in text
    for fact in ("Red Flag", "mapped 9h ago", "2408-2411", "2402-2425"):
        assert text.count(fact) == 1
    assert len(chat.texts) == 2


def test_the_hikers_own_hazards_do_not_crowd_out_a_comparison(chat):
    text = chat.say(f"which of my camps 2400 2415 2440 is furthest from fire{INREACH}")
    for fact in ("2400: ", "2415: ", "2440: ", "fire: PCT mi 2440", "5.3mi NE of you", "Red Flag"):
        assert fact in text


def test_a_map_is_refined_without_fetching_again(chat):
    assert chat.say("Show me fires near PCT Washington section J").startswith("Alder Fire crosses")
    assert chat.tools[-2:] == ["retrieve_trail_layer", "generate_map"]
    text = chat.say("zoom in, satellite, and drop the closures")
    assert chat.tools == ["generate_map"]
    assert chat.answer.picture
    assert all(
        part in text for part in ("Section J", "zoomed in", "satellite", "with closures hidden")
    )
    assert 'can\'t find "narnia"' in chat.say("center on narnia")


@pytest.mark.parametrize(
    ("text", "radius_miles"),
    [
        ("fires within 8 miles of Snoqualmie Pass, no map", 8),
        ("text me if a fire starts within 3 miles of Snoqualmie Pass", None),
        ("water in the next 4 miles from PCT mile 2396 nobo", None),
    ],
)
def test_only_a_searchs_radius_carries_into_the_next_map(chat, text, radius_miles):
    chat.say(text)
    chat.say("map")
    fires = next(step for step in chat.steps if step.name == "retrieve_wildfire_layer")
    assert fires.arguments.get("radiusMiles") == radius_miles


def test_no_map_is_drawn_where_pictures_do_not_arrive(chat):
    text = chat.say(f"send me a map{INREACH}", pictures_arrive=False)
    assert text.startswith("Alder Fire")
    assert "No map" in text
    assert "generate_map" not in chat.tools


def test_an_emergency_is_not_answered_with_incomprehension(chat):
    assert "medical advice" in chat.say("how do i treat a blister")
    text = chat.say(f"fell and broke my leg, im in agony{INREACH}")
    assert "SOS" in text
    assert "47.4280, -121.4135" in text
    assert "understand" not in text


def test_spanish(chat):
    text = chat.say(f"Hay incendios cerca?{INREACH}")
    assert text.startswith("Incendio Alder 5.3mi NE de ti, cruza PCT mi 2408-2411")


@pytest.fixture
def scripted(monkeypatch):
    """Gives a Claude that plays these turns."""
    script = ScriptedClaude()
    with serving(script) as url:

        def claude(*turns):
            script.turns.extend(turns)
            for name, value in (environment(url) | {"TRAILTEXT_BRAIN": "claude"}).items():
                monkeypatch.setenv(name, value)
            return configured_claude()

        yield claude
    assert script.rejections == []


def test_the_rules_follow_up_on_claudes_answer(chat, scripted):
    claude = scripted(reply(("get_weather", {"location": "Stevens Pass"}), asked=["weather"]))
    assert "Today at Stevens Pass" in chat.say("hmm", claude)
    assert chat.answer.brain == "claude"
    assert chat.say("tmrw?").startswith("Saturday at Stevens Pass")
    assert chat.answer.brain == "rules"


def test_layers_that_claude_left_queued_are_not_drawn(chat, scripted):
    claude = scripted(use(("retrieve_smoke_layer", {"location": "Stevens Pass"})), fail(400))
    chat.say("map of fires near Stevens Pass", claude)
    assert chat.answer.brain == "rules"
    assert chat.answer.model_fault
    [seen] = chat.stack.call(("view_map", {"mapId": "last"}), sender=chat.sender)
    types = {layer.split("-")[0] for layer in seen.outcome.result["layerIds"]}
    assert "wildfires" in types
    assert "smoke" not in types


def test_history_is_bounded(clock):
    conversation = Conversation()
    for number in range(MAX_EXCHANGES + 3):
        exchange = Exchange(asked=str(number), answered="x" * 5000, at=clock.now)
        conversation = conversation.after(exchange)
    assert [one.asked for one in conversation.history][:1] == ["3"]
    assert len(conversation.model_dump_json()) < 25_000


PIECES = [
    *("fires", "wx", "aqi", "avy", "ahead", "bail", "near", "at", "and", "the", "within"),
    *("zoom in", "add", "smoke", "first one", "it", "?", ",", "§"),
    *("nearest town", "section J", "pct", "mile 99999", "miles 0-99999", "9999 miles", "0 km"),
    *("im at", "between", "Stevens Pass", "Alder fire", "47.4,-121.4", "47 61 N 121 24 W", "2400"),
    *("CHHP+6J", "https://example.com/x", "sobo", "tmrw", "{name}", "x" * 1700),
]


@settings(max_examples=40)
@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=6).map(" ".join), min_size=2, max_size=2)
)
def test_any_texts_get_a_reply(running_demo, texts):
    chat = Chat(running_demo)
    for text in texts:
        said = chat.say(text, pictures_arrive=False)
        assert said.strip()
        assert "call again" not in said
        assert " ".join(chat.texts).endswith(said[-10:])  # nothing overflows


@pytest.mark.parametrize(
    "text", ["is highway 2 open", "I-90 closed?", "is the road to Stevens Pass open?"]
)
def test_a_road_is_of_unknown_status(chat, text):
    assert chat.say(text).startswith("Road status unknown")


def test_a_road_question_leaves_the_rest_of_the_text(chat):
    text = chat.say("is hwy 2 open? any fires near Stevens Pass?")
    assert "Road status unknown" in text
    assert "Alder Fire 20mi SW" in text
    assert "can't find" in chat.say("closures near highway 2")


def test_the_trail_needs_no_name(chat):
    assert "crosses PCT mi 2408-2411" in chat.say("does the Alder fire cross the trail")


def test_a_third_text_is_not_filled_with_far_hazards(chat):
    text = chat.say("pct nobo mm 2396 fires near me")
    assert "Hotspots 35mi" not in text
    assert "2 more, text MORE" in text


@pytest.mark.parametrize(
    "texts",
    [
        ["fires on Snow Lake Trail", "fires at mile 2"],
        ["fires on Snow Lake Trail", "weather in Leavenworth", "nobo mile 2 fires"],
        ["Snow Lake Trail fires near mile 2"],
        ["fires at Snow Lake Trail mile 1 and mile 2"],
    ],
)
def test_a_bare_mile_stays_on_a_trail_that_is_not_in_the_catalogue(chat, texts):
    for text in texts:
        chat.say(text)
    searched = [step.place for step in chat.steps if step.name == "hazards_near"]
    assert (searched[-1].trail, searched[-1].mile) == ("Snow Lake Trail", 2)


def test_a_section_that_does_not_exist_is_said_not_to(chat):
    assert chat.say("fires on PCT section Z").startswith("There is no such PCT section.")
