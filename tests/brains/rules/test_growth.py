"""Model-written ways of asking whether a fire is coming."""

import pytest

from tests.brains.rules.conftest import INREACH
from trailtext.brains.rules.meaning import asks_of_growth
from trailtext.brains.rules.understanding import understand


@pytest.mark.parametrize(
    ("text", "is_of_growth"),
    [
        ("is the fire coming toward me", True),
        ("which way is the fire moving", True),
        ("what direction is the Alder Fire going", True),
        ("has the fire grown", True),
        ("has the fire stopped?", True),
        ("is the fire closer than yesterday", True),
        ("are any fires spreading near Stevens Pass", True),
        ("el incendio se acerca?", True),
        ("le feu se rapproche?", True),
        ("kommt das Feuer näher?", True),
        ("im moving slow, any fires?", False),
        ("which fire is closer", False),
        ("where is it burning", False),
        ("is the storm coming toward me", False),
        ("is the closure growing", False),
        ("I see flames moving up the ridge", False),
    ],
)
def test_what_asks_of_growth(text, is_of_growth):
    assert asks_of_growth(understand(text)) == is_of_growth


def test_it_is_the_fire_last_spoken_of(chat):
    assert "grew" not in chat.say(f"fires{INREACH}")
    for text in ("is it coming toward me", "did it get bigger overnight"):
        assert "Alder Fire came 0.5mi closer to you and grew 723 acres" in chat.say(text)
    chat.say("what about birch")
    assert "I have no earlier outline of Birch Fire" in chat.say("is it coming this way?")
