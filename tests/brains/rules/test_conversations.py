"""Model-written conversations with the rule brain, on the demo."""

import re
from dataclasses import dataclass
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.brains.rules.conftest import INREACH, Chat
from trailtext.brains.claude.brain import ClaudeDraft
from trailtext.state.conversations import MAX_EXCHANGES, Conversation
from trailtext.text.shaping import shape


def test_what_is_ahead(chat):
    text = chat.say("pct nobo mm 2396 anything ahead")
    assert "Alder Fire 5.6mi NE, crosses PCT mi 2408-2411" in shape(text, "DEMO").parts[0][:70]
    for fact in ("12mi ahead", "Closed: PCT mi 2402-2425, 6mi ahead", "You: PCT mi 2396"):
        assert fact in text
    assert "Wind from Alder Fire, gusts 30mph" in text
    assert "Perimeter 9h old" in text
    assert len(shape(text, "DEMO").parts) == 2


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
    assert not re.search("safe|all clear", text, re.IGNORECASE)


def test_a_typed_place_is_the_subject_and_the_device_is_the_hiker(chat):
    assert chat.say(f"fires at 38.328,-119.637{INREACH}").startswith("No fires listed within 50mi")
    assert chat.say("fires near me").startswith("Alder Fire")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"fires between here and stevens pass{INREACH}", "For PCT mi 2396-2467."),
        ("is the trail open between Easton and zzyzx", 'I can\'t find "zzyzx"'),
        (
            "fire at Cle Elum? heard it from Dave",
            'of Cle Elum, WA (180 acres). I could not place "D',
        ),
        (f"is the Zorro fire near me{INREACH}", 'contained). I found no fire named "Zorro".'),
        ("47.428 121.4135 any fires", "contained). Assuming 121.41W (west)."),
        ("is the birch fire contained", "containment unknown"),
        ("how big is the birch fire", "from where it started."),
        ("sobo, just passed mile 2430. whats between me and Snoqualmie", "2408-2411, 19mi ahead"),
        ("is the pct closed from 2400 to 2415", "Closed: PCT mi 2402-2415 and maybe beyond."),
        ("whats sunday looking like at stevens pass", "Sunday: "),
        ("fires in washington", "Alder Fire near Snoqualmie Pass"),
    ],
)
def test_the_reply_is_plain_about_its_place(chat, text, expected):
    assert expected in chat.say(text)


def test_an_old_position_is_used_with_its_age(chat):
    chat.say(f"where am i{INREACH}")
    chat.later = timedelta(hours=30)
    assert "You: PCT mi 2396, as of 30h ago." in chat.say("fires")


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
    assert "For Stevens Pass" in text


def test_follow_ups_about_one_fire(chat):
    chat.say(f"fires{INREACH}")
    text = chat.say("how big was the first one yesterday")
    assert text.startswith("Alder Fire")
    assert "no earlier sizes" in text
    assert chat.say("and the second one?").startswith("Birch Fire")
    assert chat.say("how big is it").startswith("Birch Fire")


@pytest.mark.parametrize(
    ("asked", "answered", "expected"),
    [
        ("fires near section J", "the one in WA", "For PCT WA Section J"),
        ("weather at mirror lake", "the one on the pct in WA", "For Mirror Lake, WA"),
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
    assert "Furthest from listed fire: PCT mile 2440" in text


def test_a_map_is_refined_without_fetching_again(chat):
    assert chat.say("Show me fires near PCT Washington section J").startswith("Alder Fire crosses")
    assert chat.tools[-2:] == ["retrieve_trail_layer", "generate_map"]
    text = chat.say("zoom in, satellite, and drop the closures")
    assert chat.tools == ["generate_map"]
    assert chat.answer.picture
    assert all(part in text for part in ("Section J", "zoomed in", "satellite", "closures hidden"))
    assert 'can\'t find "narnia"' in chat.say("center on narnia")


def test_no_map_is_drawn_where_pictures_do_not_arrive(chat):
    text = chat.say(f"send me a map{INREACH}", pictures_arrive=False)
    assert text.startswith("Alder Fire")
    assert "No map" in text
    assert "generate_map" not in chat.tools


def test_an_emergency_is_not_answered_with_incomprehension(chat):
    assert "did not understand" in chat.say("how do i treat a blister")
    text = chat.say(f"fell and broke my leg, im in agony{INREACH}")
    assert "SOS" in text
    assert "47.4280, -121.4135" in text
    assert "understand" not in text


def test_spanish(chat):
    text = chat.say(f"Hay incendios cerca?{INREACH}")
    assert text.startswith("Incendio Alder 5.3mi NE, cruza PCT mi 2408-2411")


@dataclass
class OneCallClaude:
    call: tuple
    text: str | None

    def draft(self, reading, conversation, toolbox, occasion):
        toolbox.call(*self.call)
        return ClaudeDraft(self.text, None, tokens=7, failed=self.text is None)


def test_the_rules_follow_up_on_claudes_answer(chat):
    chat.say("hmm", OneCallClaude(("get_weather", {"location": "Stevens Pass"}), "Smoky."))
    assert (chat.answer.brain, chat.answer.text) == ("claude", "Smoky.")
    assert "For Stevens Pass" in chat.say("tmrw?")


def test_layers_that_claude_left_queued_are_not_drawn(chat):
    claude = OneCallClaude(("retrieve_smoke_layer", {"location": "Stevens Pass"}), None)
    chat.say("map of fires near Stevens Pass", claude)
    assert (chat.answer.brain, chat.answer.tokens, chat.answer.model_failed) == ("rules", 7, True)
    [seen] = chat.stack.call(("view_map", {"mapId": "last"}), sender=chat.sender)
    types = {layer.split("-")[0] for layer in seen.outcome.result["layerIds"]}
    assert "wildfires" in types
    assert "smoke" not in types


def test_history_is_bounded(clock):
    conversation = Conversation()
    for number in range(MAX_EXCHANGES + 3):
        conversation = conversation.after(str(number), "x" * 5000, clock.now)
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
        reply = chat.say(text, pictures_arrive=False)
        assert reply.strip()
        assert "call again" not in reply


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
