"""The same facts come out in every language."""

import re

import pytest

from tests.brains.rules.conftest import INREACH, Chat
from trailtext.brains import heard

LANGUAGES = ("es", "fr", "de")
FIRE_FEEDS = ("perimeters", "incidents", "hotspots")


@pytest.fixture
def say_in(monkeypatch):
    """The rules read English, so the text stays in English and only the reply's language moves."""

    def say(stack, language, text):
        monkeypatch.setattr(heard, "language_of", lambda _: language)
        chat = Chat(stack)
        chat.say(text, pictures_arrive=False)
        assert chat.answer.language == language
        return chat

    return say


def told(chat):
    """The required facts. A spare one may fit in one language and wait for MORE in another."""
    return {one for fact in chat.answer.told for one in fact.tells}


def figures(chat):
    """Of every fact, sent or kept for MORE. Clocks and thousands are written differently."""
    text = re.sub(r"\d+(:\d\d|am|pm)", "", " ".join(chat.answer.sentences))
    return sorted(re.findall(r"\d+(?:\.\d+)?", re.sub(r"(?<=\d),(?=\d{3})", "", text)))


@pytest.mark.parametrize(
    "text",
    [
        INREACH,
        f"anything ahead nobo{INREACH}",
        f"wx{INREACH}",
        f"aqi{INREACH}",
        f"how do i bail{INREACH}",
        "im at mile 2410, fires?",
        "fires near PCT WA section J",
        "camp at PCT mile 2400 or mile 2430?",
        "fires near 38.328,-119.637",
    ],
)
def test_every_language_gets_the_facts_that_english_does(running_demo, say_in, text):
    english = say_in(running_demo, "en", text)
    assert told(english)
    for language in LANGUAGES:
        other = say_in(running_demo, language, text)
        assert other.answer.text != english.answer.text
        assert told(other) == told(english), other.answer.text
        assert figures(other) == figures(english)


def test_a_known_closure_is_kept_when_the_fire_feeds_are_down(demo, say_in):
    demo.upstreams.faults |= dict.fromkeys(FIRE_FEEDS, "error-200")
    spanish = Chat(demo).say(f"Hay incendios cerca?{INREACH}")
    assert "Cerrado: PCT mi 2402-2425" in spanish
    english = say_in(demo, "en", f"fires{INREACH}")
    for language in LANGUAGES:
        other = say_in(demo, language, f"fires{INREACH}")
        assert "PCT mi 2402-2425" in other.answer.text
        assert told(other) == told(english)
