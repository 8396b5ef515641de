"""What `reply` can and cannot do to the text that is sent."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from infra.local.scripted_claude import fail, reply, say, tool_results, use
from tests.brains.claude.turns import CLOSED, CROSSING, PASS, SEARCH, SECTION
from trailtext.state.senders import ONE_TEXT
from trailtext.text.shaping import shape
from trailtext.tools.reply import Asked, Plan, Remark

QUESTION = f"fires near {PASS}?"
HERE = "47.4280, -121.4135"
INREACH = f" inreachlink.com/gAb-12_cD  ({HERE})"
WEATHER = ("get_weather", {"location": PASS})
BLISTER, PAD_IT = "how do I treat a blister", "Clean it, leave it whole and pad around it."

IDS = st.builds("{}{}{}".format, st.integers(1, 3), st.sampled_from("fchdw"), st.integers(1, 3))
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=4), inner, max_size=2)
    ),
    max_leaves=3,
)
SENSIBLE = {
    "language": st.sampled_from(["en", "es", "fr", "de"]),
    "asked": st.lists(st.sampled_from(Asked), max_size=12),
    "days": st.lists(st.sampled_from(["today", "tonight", "week"]), max_size=3),
    "when": st.sampled_from(["storms", "snow", "dry"]),
    "fire": st.sampled_from(["Alder", "Birch Fire", "Cedar Flat", "Zorro", PASS]),
    "facts": st.lists(IDS, max_size=20),
    "remarks": st.lists(st.sampled_from(Remark), max_size=6),
    "hiker": st.fixed_dictionaries(
        {},
        optional={
            "position": st.sampled_from([PASS, "Easton", "fires"]),
            "direction": st.sampled_from(["nobo", "sobo"]),
            "units": st.just("metric"),
            "not_there": st.booleans(),
            "trail": st.sampled_from(["hi", "PCT"]),
        },
    ),
    "general": st.sampled_from([QUESTION, "fires", "near"]),
    "seen": st.text(max_size=30),
    "sharing": st.sampled_from(["share", "list", "ask"]),
    "emergency": st.booleans(),
}
PLANS = st.fixed_dictionaries({}, optional=SENSIBLE) | st.fixed_dictionaries(
    {}, optional=dict.fromkeys(SENSIBLE, ANYTHING)
)


@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(plan=PLANS, calls=st.lists(st.sampled_from([SEARCH, WEATHER]), max_size=2))
def test_the_required_facts_are_sent_whatever_the_plan(ask, script, plan, calls):
    assert SENSIBLE.keys() == Plan.model_fields.keys()
    script.otherwise = say("Some long advice. " * 40)
    answer = ask(f"hi, {QUESTION}", reply(*calls, ("locate", {"location": PASS}), **plan))
    assert all(fact in answer.text for fact in ("Alder", "2408-2411"))
    for fact in ("2402-2425", "Flag"):  # answers are required too, and can fill the three texts
        is_full = len(answer.text) > 2.5 * ONE_TEXT and "text MORE" in answer.text
        assert fact in answer.text or (is_full and fact in answer.more[:ONE_TEXT])


def test_how_a_fire_has_grown_gives_way_to_a_warning(ask):
    answer = ask(QUESTION, reply(SEARCH, asked=["growth"], remarks=["under_lightning"]))
    assert "Red Flag" in answer.text
    assert "grew 723 acres" in answer.more[:ONE_TEXT]


def test_a_second_answer_gives_way_to_a_warning(ask):
    answer = ask(QUESTION, reply(SEARCH, asked=["growth", "air"]))
    assert "Red Flag" in answer.text
    assert "AQI" in answer.text + answer.more


def test_facts_are_told_in_the_order_that_they_are_picked(ask):
    def pick(request):
        facts = tool_results(request)[0]["facts"]
        return reply(facts=[key for key, text in facts.items() if "Cedar Flat" in text])

    text = ask(f"any prescribed burns near {PASS}?", use(SEARCH), pick).text
    assert all(fact in text for fact in ("Cedar Flat prescribed burn", CROSSING, CLOSED))
    assert "Cedar Flat" not in ask(QUESTION, reply(SEARCH)).text


@pytest.mark.parametrize(
    ("remark", "words", "holds_at", "fails_at"),
    [
        (
            "stay_out_of_closure",
            "Do not enter",
            ("hazards_near", PASS),
            ("get_air_quality", "Leavenworth"),
        ),
        ("keep_off_ridges", "keep off ridges", ("get_weather", PASS), ("locate", SECTION)),
        ("no_campfire", "Light no fire", ("get_weather", PASS), ("locate", SECTION)),
    ],
)
def test_a_remark_needs_its_grounds(ask, remark, words, holds_at, fails_at):
    def said(tool, place):
        return ask(f"how about {place}", reply((tool, {"location": place}), remarks=[remark])).text

    assert words in said(*holds_at)
    assert words not in said(*fails_at)


@pytest.mark.parametrize(("direction", "is_said"), [("nobo", True), ("sobo", False)])
def test_turn_back_is_said_only_if_the_trail_ahead_is_blocked(ask, direction, is_said):
    plan = reply(("hazards_near", {"location": "me"}), remarks=["do_not_go_on"])
    assert ("Do not plan to go through" in ask(f"{direction} ok?{INREACH}", plan).text) is is_said


@pytest.mark.parametrize(
    "calls",
    [
        [("hazards_near", {"location": PASS, "radiusMiles": 1})],
        [("hazards_near", {"location": "45.0, -118.0"})],
        [("retrieve_wildfire_layer", {"location": PASS}), ("generate_map", {"style": "plain"})],
        [("get_air_quality", {"location": PASS})],
        [],
    ],
    ids=["too narrow", "wrong place", "layers only", "wrong tool", "no call"],
)
def test_the_service_searches_for_itself(ask, calls):
    text = ask(QUESTION, reply(*calls, asked=["fires"])).text
    assert text.startswith(f"Alder Fire 5.4mi NE of {PASS}, WA, {CROSSING}")
    assert CLOSED in text
    assert "within 1mi" not in text


def test_no_fires_is_said_of_the_hikers_own_radius_with_what_lies_just_beyond(ask):
    call = ("hazards_near", {"location": "PCT mile 2400", "radiusMiles": 1})
    text = ask("fires within 1 mile of PCT mile 2400?", reply(call)).text
    assert "within 1mi of PCT mi 2400" in text
    assert "Alder Fire 4.1mi NE" in text


def test_a_position_must_stand_in_the_text(ask):
    said = {"position": PASS}
    assert ask(
        f"camped by {PASS}", reply(hiker=said, remarks=["noted"])
    ).conversation.hiker.position
    assert not ask("camped", reply(hiker=said, remarks=["welcome"])).conversation.hiker.position


@pytest.mark.parametrize(
    ("places", "words"),
    [
        ([PASS, "Stevens Pass"], "Snoqualmie Pass, WA to Stevens Pass: 71mi by trail, "),
        (["PCT mile 2440", "PCT mile 2400"], "PCT mi 2440 to 2400: 40mi by trail, "),
        ([SECTION], "PCT WA Section J: 71mi by trail (PCT mi 2396-2467)."),
        ([PASS, "Leavenworth"], "by straight line. I know no trail distance"),
    ],
)
def test_a_distance_is_measured_along_the_trail(ask, places, words):
    calls = [("locate", {"location": one}) for one in places]
    assert words in ask(f"how far, {' to '.join(places)}", reply(*calls, asked=["distance"])).text


def test_nights_give_the_lows(ask):
    text = ask("will it freeze?", reply(WEATHER, asked=["weather"], days=["week", "nights"])).text
    assert text.count("low ") >= 2
    assert "high " not in text


def test_what_to_do_comes_before_the_hazards_when_it_is_urgent(ask):
    pale, aid = "my friend is pale", "Get them into shade and cool them."
    text = ask(f"{pale}{INREACH}", reply(emergency=True, general=pale), say(aid)).text
    assert text.startswith(f'General advice: "{aid}" Alder Fire')
    smoke = reply(asked=["fires"], remarks=["sos_if_in_danger", "sees_smoke"])
    text = ask(f"big plume north of me{INREACH}", smoke).text
    assert text.startswith("If you see fire")
    assert text.count("SOS") == 1


def test_a_general_question_is_answered_and_followed_up(ask, script):
    first = ask(f"{BLISTER}{INREACH}", reply(general=BLISTER), say(PAD_IT))
    assert f'General advice: "{PAD_IT}"' in first.text
    popped = "what if it has popped?"
    second = ask(popped, reply(general=popped), say("Wash and cover it."), after=first.conversation)
    assert second.text == 'General advice: "Wash and cover it."'
    request = script.requests[-1]
    assert [one["content"] for one in request["messages"]] == [
        f"<text>{BLISTER}</text>",
        PAD_IT,
        f"<text>{popped}</text>",
    ]
    assert "tools" not in request


def test_a_text_that_nobody_understands_is_taken_as_a_general_question(ask):
    assert ask(BLISTER, say("Pop it."), say(PAD_IT)).text == f'General advice: "{PAD_IT}"'


def test_one_text_gets_both_answers_and_the_general_call_sees_neither_place_nor_fire(ask, script):
    plan = reply(("hazards_near", {"location": "me"}), asked=["ahead"], general=BLISTER)
    text = ask(f"fires ahead, and {BLISTER}{INREACH}", plan, say(PAD_IT)).text
    assert all(part in text for part in (CROSSING, CLOSED, PAD_IT))
    assert json.dumps(script.requests[-1]["messages"]).count("<text>") == 1
    assert not any(word in json.dumps(script.requests[-1]) for word in ("47.4", "Alder", "2396"))


@pytest.mark.parametrize("response", [say("DECLINE"), say("First cut", "max_tokens"), fail(400)])
def test_half_an_answer_is_not_sent(ask, response):
    assert ask(BLISTER, reply(general=BLISTER), response).text.startswith("I can't answer that")


def test_reassurance_withholds_the_whole_passage(ask):
    text = ask(BLISTER, reply(general=BLISTER), say("Pad it. The trail is open.")).text
    assert text == "I withheld an unchecked answer, as it could read as an all-clear."


@pytest.mark.parametrize(
    ("text", "span"), [(QUESTION, QUESTION), ("at PCT mile 2406, which way out?", "which way out?")]
)
def test_a_question_about_conditions_is_never_general(ask, script, text, span):
    answer = ask(text, reply(general=span))
    assert CROSSING in answer.text
    assert len(script.requests) == 1


def test_what_was_seen_needs_a_look_and_comes_last_marked_as_unchecked(ask):
    seen = "The red shape lies east of the trail."
    drawn = use(
        ("retrieve_wildfire_layer", {"location": PASS}), ("generate_map", {"style": "plain"})
    )
    look = use(("view_map", {"mapId": "last"}))
    text = ask(QUESTION, drawn, look, reply(seen=seen)).text
    assert text.index(CLOSED) < text.index(f"Unchecked, as an AI read it: {seen}")
    assert "red shape" not in ask(QUESTION, drawn, reply(seen=seen)).text


def test_a_ranking_reaches_the_phone_without_being_retyped(ask, script):
    code = """
layer = await retrieve_wildfire_layer(location="Cascades")
query = "SELECT name, acres FROM f WHERE acres > 0 ORDER BY acres DESC"
await tell(await sql(query, f=layer["layerId"]))
"""
    text = ask("rank the fires in the Cascades by size", reply(("run_code", {"code": code}))).text
    assert "1) Alder Fire, 1,200 acres. 2) Cedar Flat prescribed burn, 180 acres." in text
    assert len(script.requests) == 1


def test_places_that_only_code_names_are_searched_too(ask):
    code = """
air = await get_air_quality(location="Ridge Lake")
await tell([{"name": air["place"], "aqi": air["aqi"]}])
"""
    text = ask("how is the air at my camp?", reply(("run_code", {"code": code}))).text
    assert "Ridge Lake, WA is inside a closure" in text
    assert "AQI 165" in text


def test_a_value_that_cannot_be_worded_earns_another_round(ask, script):
    count = f'n = len((await hazards_near(location="{PASS}"))["fires"])\n'
    bare, told = (
        ("run_code", {"code": count + end}) for end in ("n", 'await tell([{"fires": n}])')
    )
    text = ask("count them for me", reply(bare), reply(told)).text
    assert "`tell`" in tool_results(script.requests[1])[-1]["message"]
    assert "fires 3 (computed)" in text


def test_the_fire_that_the_hiker_is_in_leads_however_many_places_are_asked_about(ask):
    miles = [f"PCT mile {mile}" for mile in (2440, 2420, 2415, 2404, 2430)]
    calls = [("hazards_near", {"location": one}) for one in miles]
    inside = " inreachlink.com/gAb-12_cD  (47.45757, -121.29919)"
    for asked in ("fires", "compare"):
        text = ask(f"fires at {' or '.join(miles)}?{inside}", reply(*calls, asked=[asked])).text
        assert text.startswith("You are inside the Alder Fire perimeter")
        assert "You are inside a closure" in text
        assert "SOS" in text


def test_when_not_all_fit_the_nearest_go(ask):
    miles = [f"PCT mile {mile}" for mile in (2420, 2415, 2413, 2404, 2410)]
    calls = [("hazards_near", {"location": one}) for one in miles]
    text = ask(f"fires at {' and '.join(miles)}?", reply(*calls, asked=["fires"])).text
    assert "PCT mi 2410 is inside the Alder Fire perimeter" in text


NEAR_ME = ("hazards_near", {"location": "me"})


@pytest.mark.parametrize(
    ("text", "plan"),
    [
        (
            "any fires near me?",
            reply(("hazards_near", {"location": "44.0,-121.0"}), asked=["fires"]),
        ),
        ("any fires near me?", reply(NEAR_ME, asked=["closures"])),
        ("any fires near me?", reply(("run_code", {"code": "await tell([])"}))),
        ("any fires near me?", reply(remarks=["welcome"])),
        (f"fires ahead, and {BLISTER}", reply(general=BLISTER)),
        ("are there any fires to worry about", reply(general="are there any fires to worry about")),
    ],
)
def test_a_question_about_fires_gets_them_even_if_they_were_just_told(ask, script, text, plan):
    told = ask(f"weather{INREACH}", reply(asked=["weather"])).conversation
    script.otherwise = say("Not at this time of year.")
    assert "Alder Fire 5.3mi NE of you" in ask(text + INREACH, plan, after=told).text


def test_every_place_of_the_question_is_answered(ask):
    plan = reply(("hazards_near", {"location": "44.0,-121.0"}), asked=["fires"])
    text = ask("fires near 44.0,-121.0 or Stevens Pass?", plan).text
    assert "Hotspots 14mi E of Stevens Pass" in text


@pytest.mark.parametrize(("text", "is_told"), [("fires near me", True), ("weather sunday", False)])
def test_a_warning_is_passed_over_only_for_a_day_that_the_text_names(ask, text, is_told):
    plan = reply(NEAR_ME, asked=["weather"], days=["sunday"])
    assert ("Red Flag Warning" in ask(text + INREACH, plan).text) is is_told


def test_a_fire_asked_about_by_name_comes_with_its_crossing_and_closure(ask):
    call = ("hazards_near", {"location": "Alder Fire"})
    for asked in ("closures", "fires"):
        text = ask("what about the Alder Fire?", reply(call, asked=[asked], fire="Alder")).text
        assert CROSSING in text
        assert CLOSED in text


def test_a_place_is_not_taken_for_a_fires_name(ask):
    text = ask(QUESTION, reply(SEARCH, asked=["fires"], fire=PASS)).text
    assert text == ask(QUESTION, reply(SEARCH)).text


def test_every_text_that_holds_a_models_words_has_their_mark(ask):
    advice = " ".join(f"Do step number {one} of the treatment." for one in "abcdefg")
    text = ask(f"{BLISTER}{INREACH}", reply(general=BLISTER), say(f"Yes. {advice}")).text
    holding = [part for part in shape(text).parts if "Do step" in part or "Yes." in part]
    assert len(holding) > 1
    assert all('General advice: "' in part and part.count('"') == 2 for part in holding)
