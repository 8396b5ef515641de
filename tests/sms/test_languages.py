"""Fixed texts, alerts and the map's page come in the hiker's language."""

from datetime import timedelta
from html import unescape
from typing import get_args

import httpx2
import pytest

from infra.local.scripted_claude import ScriptedClaude, reply
from tests.sms.helpers import TRAIL_MAP, texts_sent
from trailtext.domain.phrase import Language, Phrase
from trailtext.text.shaping import shape
from trailtext.wording import fixed, page_words
from trailtext.wording.ages import age_in_words
from trailtext.wording.voice import Voice, catalogue

LONGEST_LABEL = "REPLAY 2022-10-20"
BLANKS = {
    "age": age_in_words(timedelta(minutes=59)),
    "text": "",
    "brand": "TrailText",
    "support": "help@example.org",
    "numbers": "1, 2, 3, 4 and 5",
    "code": "2AAAAAAA",
    "missing": "2, 3, 4, 5, 6, 7, 8",
    "count": 9,
    "hours": 2,
    "url": f"https://{'a' * 32}.lambda-url.us-east-1.on.aws/r/{'A' * 14}",
    "name": "x" * 40,
}
FIXED = {name: one(**BLANKS) for name, one in vars(fixed).items() if isinstance(one, Phrase)}


@pytest.mark.parametrize("language", get_args(Language))
def test_every_fixed_text_is_one_sms(language, clock):
    texts = {name: Voice(clock(), language=language).say(one) for name, one in FIXED.items()}
    too_long = {
        name: one for name, one in texts.items() if len(shape(one, LONGEST_LABEL).parts) > 1
    }
    assert too_long == {}


def in_spanish(stack, phrase):
    assert phrase.template in catalogue("es")
    return Voice(stack.scene.now, language="es").say(phrase)


def test_fixed_texts_follow_the_language_of_the_last_answer(demo):
    demo.text("gracias")
    assert demo.text("TEXT ONLY").replies == shape(in_spanish(demo, fixed.TEXT_ONLY), "DEMO").parts
    assert in_spanish(demo, fixed.NOT_RESCUE) in demo.text("HELP").replies[0]
    demo.text("thanks")
    assert demo.text("STOP").replies == [f"DEMO {fixed.STOPPED(brand='TrailText')}"]


def test_an_alert_comes_in_the_language_in_which_its_watch_was_last_set(sms_stack):
    watch = ("set_watch", {"kind": "fires", "location": "47.64, -121.15", "radiusMiles": 4})
    stack = sms_stack(ScriptedClaude(reply(watch, language="en"), reply(watch, language="es")))
    stack.text("watch it for me")
    stack.text("vigila aqui")
    before = len(texts_sent(stack))
    stack.set_now(stack.scene.now + timedelta(hours=8))
    stack.run_schedules()
    alert = " ".join(texts_sent(stack)[before:])
    assert alert == (
        "DEMO Nuevo: Incendio Dogwood 2.6mi O de 47.6400, -121.1500 "
        "(15 acres, control desconocido, nuevo hace 2h). Vigilancia 1: 47.6400, -121.1500."
    )


def test_a_maps_page_is_in_the_language_of_its_reply(sms_stack):
    stack = sms_stack(ScriptedClaude(reply(*TRAIL_MAP, language="es")))
    url = stack.text("dibuja el sendero").steps[-1].outcome.picture.url
    page = unescape(httpx2.get(url).text)
    assert '<html lang="es">' in page
    assert "Alder" in page
    assert "crosses" not in page
    spanish = Voice(stack.scene.now, language="es")
    assert spanish.say(page_words.MADE(age=age_in_words(timedelta()))) in page
    assert "under 1min" not in page
