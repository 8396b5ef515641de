"""What Claude may say of the hiker, and what it cannot leave out."""

import pytest

from infra.local.scripted_claude import reply

AT_THE_PASS = "fires near me? 47.4280,-121.4135"
WEATHER = ("get_weather", {"location": "Stevens Pass"})


@pytest.fixture
def at_the_pass(ask):
    return ask(AT_THE_PASS, reply(asked=["fires"])).conversation


def test_a_plan_never_moves_them_and_claude_decides_what_the_rules_cannot(ask, at_the_pass):
    text = "should I keep going north? planning to camp around mile 2405 tonight"
    mistaken = reply(asked=["ahead"], hiker={"position": "mile 2405"})
    answer = ask(text, mistaken, after=at_the_pass)
    assert answer.conversation.hiker == at_the_pass.hiker.model_copy(update={"direction": "nobo"})
    assert answer.text.startswith(("PCT mi 2405 is inside", "Alder Fire 1.4mi E of PCT mi 2405"))
    said = reply(asked=["fires"], hiker={"position": "mile 2405"})
    answer = ask("finally made the planned camp, mile 2405", said, after=at_the_pass)
    assert "You are inside a closure" in answer.text


def test_claude_can_say_that_the_rules_took_another_place_for_theirs(ask, at_the_pass):
    text = "copied from her tracker - im at mile 2440. weather?"
    assert ask(text, reply(WEATHER), after=at_the_pass).conversation.hiker != at_the_pass.hiker
    answer = ask(text, reply(WEATHER, hiker={"not_there": True}), after=at_the_pass)
    assert answer.conversation.hiker == at_the_pass.hiker


def test_the_place_that_they_have_left_is_not_searched_for_them(ask, at_the_pass):
    old = reply(("hazards_near", {"location": "47.4280, -121.4135"}))
    answer = ask("im at grizzly knob camp now, any fires near me?", old, after=at_the_pass)
    assert answer.text.startswith("I can't find")


def test_a_watch_that_claude_passes_over_is_set_by_the_rules(ask, at_the_pass):
    answer = ask("text me if a fire starts near me", reply(remarks=["noted"]), after=at_the_pass)
    assert "Watch 1 is on" in answer.text


def test_claude_sets_a_watch_that_moves_and_is_told_of_one_that_cannot(ask, at_the_pass):
    ahead = ("set_watch", {"kind": "fires", "movesWith": "ahead", "aheadMiles": 30})
    named = ("set_watch", {"kind": "storms", "movesWith": "me", "location": "Stevens Pass"})
    answer = ask("look out for my next 30", reply(ahead, named), reply(), after=at_the_pass)
    assert [step.outcome.status for step in answer.steps[-2:]] == ["ok", "invalid"]
    assert "of your next 30mi of trail" in answer.text


def test_a_bare_mile_in_a_call_is_on_their_trail(ask):
    told = reply(remarks=["noted"], hiker={"trail": "Snow Lake Trail"})
    first = ask("Snow Lake Trail for us today", told)
    search = reply(("hazards_near", {"location": "mile 3"}))
    assert (
        "of Snow Lake Trail mi 3" in ask("what about mile 3", search, after=first.conversation).text
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("flames across trail", "move away and report it to 911"),
        ("my wife was due at stevens pass yesterday and never showed", "the county sheriff"),
        ("if i dont check in by 8pm text my wife", "No check-in was set"),
        ("any storms coming at stevens pass", "thunderstorms likely 60% after 1pm"),
    ],
)
def test_a_plan_cannot_pass_over_these(ask, text, expected):
    assert expected in ask(text, reply(WEATHER, asked=["weather"])).text


def test_claude_cannot_move_their_miles_to_a_trail_that_they_have_not_named(ask):
    told = ask("im hiking the colorado trail", reply(remarks=["noted"])).conversation
    mistaken = ("hazards_along_trail", {"trailName": "PCT", "fromMile": 2400, "toMile": 2450})
    answer = ask("any fires ahead?", reply(mistaken, asked=["fires"]), after=told)
    assert (answer.brain, "Alder" in answer.text) == ("rules", False)
    answer = ask("and on the PCT?", reply(mistaken, asked=["fires"]), after=told)
    assert (answer.brain, "Alder" in answer.text) == ("claude", True)
