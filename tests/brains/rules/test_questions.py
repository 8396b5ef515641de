"""Model-written texts that must get their own answer, or be told that there is none."""

import re
from datetime import timedelta

import pytest

from tests.brains.rules.conftest import INREACH, Chat
from trailtext.brains.rules.request import Kind, Note
from trailtext.brains.rules.understanding import understand
from trailtext.text.emergency import emergency_language


@pytest.fixture(scope="module")
def briefed(running_demo):
    """Gives chats with a hiker who has just been told what is around mile 2397."""
    first = Chat(running_demo)
    first.say("nobo mm 2397")
    return lambda: Chat(running_demo, first.conversation)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("is the spring at 2442 flowing", "no_trail_reports"),
        ("water report", "no_trail_reports"),
        ("is the hut open", "no_town_data"),
        ("is there snow on the trail", "no_trail_reports"),
        ("is the side trail to the trailhead open", "no_side_trail_data"),
        ("is the store at stevens pass open", "no_town_data"),
        ("ranger station phone #", "no_phone_numbers"),
        ("sheriff number?", "no_phone_numbers"),
        ("can i use my stove", "no_fire_ban_data"),
        ("are campfires allowed", "no_fire_ban_data"),
        ("any evacuations near leavenworth", "no_evacuation_data"),
        ("do we need to evacuate?", "no_evacuation_data"),
        ("is the creek ford at 2442 passable", "no_trail_reports"),
        ("is north bend being evacuated", "no_evacuation_data"),
        ("text me at sunset", "no_check_ins"),
        ("send my location to my mom", "cannot_contact_anyone"),
        ("let my mom know im ok", "cannot_contact_anyone"),
        ("tell sarah im fine", "cannot_contact_anyone"),
        (
            "if i dont check in by 8pm text my wife 206-555-0199",
            "cannot_contact_anyone no_check_ins",
        ),
        ("text me if i dont check in", "no_check_ins"),
        ("keep an eye on me, im out by sunday", "no_check_ins"),
        ("can someone pick me up at mile 2440", "cannot_contact_anyone"),
        ("checking in, all good", "cannot_contact_anyone"),
        ("wake me up at 5am", "no_check_ins"),
        ("text me when the road opens", "no_such_alert"),
        ("text me when the fire ban is lifted", "no_such_alert"),
        ("let me know when the fire is contained", "no_such_alert"),
        ("warn me about bears", "no_such_alert"),
        ("tell me if snow comes", "no_such_alert"),
        ("will it rain on the climb tomorrow", ""),
        ("will it snow on the trail tomorrow", ""),
        ("big climb today, wx?", ""),
        ("at 2458 nobo, next camp 2470, fires ahead?", ""),
        ("tell me if there are fires near me", ""),
    ],
)
def test_what_the_service_cannot_do_is_named_and_sets_no_watch(text, limit):
    request = understand(text)
    assert (sorted(set(request.limits)), request.watch) == (limit.split(), None)


@pytest.mark.parametrize(
    ("text", "opening"),
    [
        ("when is the full moon", 'I can\'t answer about "moon"'),
        ("any yurts up the trail from me?", "I can't"),
        ("tell me a joke", 'I can\'t answer about "joke"'),
        ("can i use my stove", "Light no fire in a Red Flag Warning. I have no data on fire bans"),
        (
            "if i dont check in by 8pm text my wife 206-555-0199",
            "No check-in was set. Nobody follows",
        ),
        ("im now 5 miles further", "I can't tell where you are"),
        ("my wife is 3 hrs late", "If they are overdue, call 911"),
        ("how did it start", "I have no data on what started a fire."),
        ("who are those people", "I can't answer that."),
        ("k how far back to the pass", "Nearest pass to PCT mi 2397"),
        ("do you save my location?", "Your texts and position are kept"),
        ("commands", "I'm a bot for fires"),
        ("how many miles to canada", "PCT mi 2397: 259mi by trail to Canada"),
        ("when will it reopen", "Closed: PCT mi 2402-2425, 5mi ahead (USFS order from Aug 12 to"),
        ("when does the alder fire closure end", "Closed: PCT mi 2402-2425, 5mi ahead (USFS"),
        ("wind dir?", "Today at PCT mi 2397: areas of smoke, high 84F, wind NE 15mph"),
        ("what does red flag even mean", "A Red Flag Warning means"),
        ("can you send my son a message telling him to turn around?", "I can't pass on"),
        ("thanks so much, youre a lifesaver", "Any time."),
        ("👍", "Any time."),
        ("fires near snoqualmy pas", "I can't find that place. Did you mean Snoqualmie Pass?"),
        ("any snow coming", "No snow in the forecast for PCT mi 2397"),
    ],
)
def test_no_briefing_stands_in_for_an_answer(briefed, text, opening):
    chat = briefed()
    assert chat.say(text).startswith(opening)
    assert "Alder Fire 4" not in chat.answer.text
    assert len(chat.texts) == 1


def test_words_that_are_left_over_beside_a_topic_are_owned_up_to(briefed):
    text = briefed().say("how many firefighters are on the alder fire")
    assert 'I did not understand "firefighters", so this is only about fires.' in text
    assert "understand" not in briefed().say("my pack is soaked. any fires near me?")


@pytest.mark.parametrize(
    "text", ["any storms coming", "what time do storms start", "tell me if lightning is forecast"]
)
def test_when_searches_the_whole_forecast(briefed, text):
    said = briefed().say(text)
    assert "Saturday at PCT mi 2397: showers and thunderstorms likely 60% after 1pm" in said
    assert "Today" not in said
    assert ("Watch 1 is on" in said) == text.startswith("tell")


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("camping at 2407 tonight, ok?", "PCT mi 2407"),
        ("is there water at mile 2407", "PCT mi 2407"),
        ("wx here? planning to camp at mile 2407 inreachlink.com/g (47.746, -121.086)", "mi 2407"),
        ("my daughter is on the pct near mile 2405 is she in danger", "PCT mi 2405"),
        ("is my husband ok? hes at pct mile 2406", "PCT mi 2406"),
        ("my son never arrived, last ping 47.4610, -121.3670", "47.4610, -121.3670"),
        ("his last ping was 47.4610, -121.3670. I saw a fire on the news. Is he ok?", "-121.3670"),
    ],
)
def test_what_is_near_where_someone_is_or_will_be_comes_first(chat, text, place):
    said = chat.say(text)
    assert f"{place} is inside a closure" in said
    assert "Alder Fire" in said
    assert place in chat.texts[0]
    assert said.startswith(("Alder Fire", "PCT mi", "47.4610"))
    assert "move away" not in said
    assert emergency_language(text) is None or "never arrived" in text


def test_a_question_about_someone_else_never_uses_or_moves_the_sender(briefed):
    chat = briefed()
    assert "Send their last known mile" in chat.say("is my daughter near the fire?")
    assert "Hotspots 13mi E of PCT mi 2460" in chat.say("mile 2460")
    assert "PCT mi 2397.0" in chat.say("where am i")


@pytest.mark.parametrize(
    ("text", "is_seen"),
    [
        ("theres a new fire on the ridge right above us, not on your list", True),
        ("flames across trail", True),
        ("i want to report a fire", True),
        ("ash falling on my tent", True),
        ("lightning just hit a tree and its smoking", True),
        ("tree on fire after lightning strike", True),
        ("we can see a glow over the ridge", True),
        ("I saw a fire on the news", False),
        ("heard theres a fire near here", False),
        ("i dont see any smoke, any fires?", False),
        ("is there a fire on the ridge", False),
        ("avísame si hay un incendio nuevo cerca", False),
    ],
)
def test_sightings(text, is_seen):
    assert (Note.SIGHTING in understand(text).notes) == is_seen


@pytest.mark.parametrize("side", ["east of", "just nw of", "outside of", "near"])
def test_a_sighting_beside_a_town_is_about_the_town(side):
    request = understand(f"theres smoke {side} cle elum, what is it")
    assert [one.location for one in request.places] == ["cle elum"]


def test_someone_who_sees_fire_is_told_what_to_do_wherever_they_are(chat, briefed):
    advice = "If you see fire, move away and report it to 911: it may be unlisted."
    assert briefed().say("flames across trail").startswith(advice)
    assert chat.say("i want to report a fire").startswith(advice)


@pytest.mark.parametrize(
    "text",
    [
        "my son should have reached stevens pass on monday and we have heard nothing",
        "my wife was due at stevens pass yesterday and never showed",
        "my daughter hasnt texted in 3 days",
        "her tracker stopped moving",
        "dad was supposed to be out yesterday",
    ],
)
def test_someone_is_overdue(text):
    assert Kind.FAMILY in understand(text).kinds


@pytest.mark.parametrize(
    "text",
    [
        "fires near Leavenworth, no map",
        "gonna freeze tonite?",
        "if i dont text by 9pm call search and rescue",
        "tell my wife im ok and running a day late",
        "any fire between me and there",
        "my gpsmap67i is dying",
        "im off trail now, you can quit the fire alerts",
        "ill be at mile 2407 tomorrow, any fires near me",
    ],
)
def test_these_are_no_emergency(text):
    assert emergency_language(text) is None


@pytest.mark.parametrize(
    ("text", "own"),
    [
        ("should I keep going north? planning to camp around mile 2405 tonight", None),
        ("camping at 2407 tonight, ok?", None),
        ("if im at mile 2410 is it closed", None),
        ("tomorrow im at stevens pass", None),
        ("my friend is currently at mile 2400", None),
        ("we were at 2400 yesterday, anything ahead", None),
        ("heading to mile 2420 nobo", None),
        ("mile 2410?", None),
        ("are stoves allowed right now near stevens pass", None),
        ("my wife texted: im at mile 2440. is she ok", None),
        ("we camped at 2407 last night and are still here", "PCT mile 2407"),
        ("my buddy broke his ankle cant walk we're at mile 2447", "PCT mile 2447"),
        ("hey its Mudflap, sobo, just left stevens. any fires?", "Stevens Pass"),
        ("camped at 2456 tonight", "PCT mile 2456"),
        ("my wife and i are at mile 2455", "PCT mile 2455"),
        ("was at mile 2390 yesterday, now at mile 2400", "PCT mile 2400"),
        ("im at mile 2400, hope to reach mile 2420 tomorrow", "PCT mile 2400"),
    ],
)
def test_only_where_they_are_now_moves_them(text, own):
    place = understand(text).own_place
    assert (place and place.location) == own


def test_a_follow_up_keeps_what_the_forecast_was_searched_for(briefed):
    chat = briefed()
    chat.say("gonna rain?")
    assert chat.say("what time").startswith("Saturday at PCT mi 2397: showers")


def test_someone_elses_place_outlasts_a_question_about_the_senders(chat):
    chat.say("my son is at mile 2465, is he past the fires?")
    chat.say("I'm in North Bend myself, how's the air here")
    assert "Today at PCT mi 2465" in chat.say("and what's the weather where he is")


def test_when_the_smoke_will_clear_is_the_whole_outlook(briefed):
    assert "Sunday at PCT mi 2397: AQI up to 78" in briefed().say("when will the smoke clear")


def test_clearing_up_is_of_whatever_was_last_asked(briefed):
    chat = briefed()
    chat.say("hows the air")
    assert chat.say("will it clear up by tomorrow").startswith("Saturday at PCT mi 2397: AQI")


def test_a_day_without_storms_tells_of_the_next_with_them(briefed):
    assert "Saturday at PCT mi 2397: showers and thunderstorms" in briefed().say("storms today?")


def test_lightning_overhead_gets_advice_first(chat):
    text = chat.say("lightning just hit super close and were on an exposed ridge at 2441")
    assert text.startswith("Lightning: get down off ridges")


def test_a_text_that_ends_a_watch_still_gets_its_answer(chat):
    text = chat.say("dont need alerts, just tell me if theres fire near 2435")
    assert text.startswith("Alder Fire 6.2mi W of PCT mi 2435")
    assert "You have no watches." in text


@pytest.mark.parametrize(
    ("text", "direction"),
    [
        ("heard from a sobo that the closure got lifted, true? im at 2396", None),
        ("sobo hikers say its smoky, im nobo", "nobo"),
        ("is the fire heading north", None),
        ("im a sobo at 2440", "sobo"),
        ("hiking the pct sobo", "sobo"),
        ("estoy en la milla 2440 caminando hacia el sur", "sobo"),
    ],
)
def test_only_their_own_direction_counts(text, direction):
    assert understand(text).direction == direction


def test_a_walk_from_one_place_to_another_is_the_trail_between(chat):
    text = chat.say("hiking from Stevens Pass south to mile 2455 tomorrow. Any closures?")
    assert "No closure listed for PCT mi 2455-2467" in text


@pytest.mark.parametrize(
    "text",
    [
        "im here now https://share.google/Ab3dEf9",
        "im at grizzly knob camp now",
        "im in oregon now",
        "i drove up to washington, any fires near me",
        "fires here [location shared]",
        "im now 5 miles further",
    ],
)
def test_a_position_that_they_have_left_never_comes_back(briefed, text):
    chat = briefed()
    assert "2397" not in chat.say(text)
    assert chat.conversation.hiker.position is None
    assert "2397" not in chat.say("fires near me?")


@pytest.mark.parametrize(
    "text", ["any storms before monday", "weather through sunday", "rain between now and sunday?"]
)
def test_until_a_day_holds_the_days_before_it(briefed, text):
    assert "Saturday at PCT mi 2397: showers and thunderstorms" in briefed().say(text)


def test_each_place_gets_its_own_question(chat):
    text = chat.say("fires near leavenworth and weather at easton")
    assert "Hotspots 9.4mi NW of Leavenworth" in text
    assert "Today at Easton" in text
    assert "Today at Leavenworth" not in text


def test_a_follow_up_to_an_open_question_keeps_that_question(chat):
    question = chat.say("is it smoky at mirror lake")
    assert chat.say("will it be better tomorrow") == question
    assert "AQI" in chat.say("what about stevens pass instead")


def test_a_stretch_with_no_closure_on_it_is_of_unknown_status(chat):
    chat.say("2435 nobo")
    assert chat.say("am i clear to stevens?").startswith("No closure listed for PCT mi 2435-2467")


def test_a_daily_forecast_can_be_moved(chat):
    chat.say("weather for stevens pass every morning at 6")
    assert "daily at 5:30am" in chat.say("actually make it 5:30")
    assert chat.say("what am i signed up for").count("Watch ") == 1


def test_none_of_three_questions_is_dropped_unseen(chat):
    text = chat.say("fire and weather and aqi for mile 2465")
    assert all(one in text for one in ("Alder Fire", "AQI 165", "high 84F"))


def test_the_time_of_arrival_gets_the_distance_and_the_time(briefed):
    text = briefed().say("doing 2.5 mph when will i get to 2400")
    assert "3mi by trail" in text
    assert re.search(r"ft up, .*\d-\dh", text)


def test_their_trail_is_remembered_after_the_topic_has_lapsed(chat):
    assert chat.say("im on the snow lake trail") == "Noted: snow lake trail."
    chat.later = timedelta(hours=20)
    assert "of Snow Lake Trail mi 2" in chat.say("mile 2 fires")
    chat.say("fires near pct mile 2440")
    chat.say("im at mile 3")
    assert (chat.steps[0].place.trail, chat.steps[0].place.mile) == ("Snow Lake Trail", 3)


def test_it_is_what_led_the_last_reply(chat):
    assert chat.say("im at mile 2460").startswith("Hotspots 13mi E of you")
    assert chat.say("how far is it").startswith("Hotspots 13mi E of you")
    assert "Alder" not in chat.say("how old are those hotspots")
    chat.say("is the trail closed")
    assert chat.say("how far is it").startswith("Closed: PCT mi 2402-2425, 35mi sobo")
    chat.say("red flag?")
    assert chat.say("when does it end").startswith("Red Flag Warning until Fri 8pm")


def test_a_closure_nearby_says_nothing_of_a_side_trail(chat):
    text = chat.say(f"is the snow lake trail open so i can get to my car{INREACH}")
    assert "No closure listed for Snow Lake Trail, but my list is partial: status unknown." in text
    assert "Today" not in text


def test_a_fires_name_may_follow_the_word_for_it(chat):
    assert "1200 acres, 10% controlado" in chat.say("que tan grande es el incendio Alder")
