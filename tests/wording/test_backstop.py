"""The passages are model-written."""

import pytest

from trailtext.wording.backstop import reassures


@pytest.mark.parametrize(
    "text",
    [
        "You're safe where you are.",
        "It is safe to continue.",
        "All quiet around the pass.",
        "The trail north of the lake is open.",
        "The closure has been lifted.",
        "No active fires near you",
        "There aren't any fires.",
        "Fires nearby: 0",
        "The fire is moving away.",
        "No hay incendios cerca.",
        "Pas de feux ici.",
        "Keine Braende in der Naehe.",
        "Die Sperrung ist aufgehoben.",
    ],
)
def test_reassurance_is_caught(text):
    assert reassures(text)


@pytest.mark.parametrize(
    "text",
    [
        "If the blister is open, wash it and cover it.",
        "Boil it for a minute, and it is safe to drink.",
        "Keep the airway open and call 911.",
        "Store food in a bear canister, away from your tent.",
        "Drown the fire, stir it, and feel that it is cold.",
        "If the area is open, cover it with a dressing.",
        "It is safe to drain a big one with a clean needle.",
        "It is not safe to run a stove inside a tent.",
        "It is not safe to cross a river above the knee.",
        "There is no safe place outdoors in a storm.",
        "Biggest fires",
    ],
)
def test_first_aid_and_titles_pass(text):
    assert not reassures(text)
