import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from trailtext.domain.extent import Point
from trailtext.text.emergency import emergency_language
from trailtext.text.gsm import to_gsm
from trailtext.text.shaping import shape
from trailtext.wording import fixed
from trailtext.wording.voice import Voice

HERE = Point(latitude=47.428, longitude=-121.4135)


def emergency_reply(language, position, age):
    return Voice(datetime.now(UTC), language=language).say(fixed.emergency(position, age))


def corpus(heading):
    text = (Path(__file__).parent / "corpus" / "emergencies.txt").read_text("utf-8")
    return text.split(f"[{heading}]\n")[1].split("\n\n")[0].splitlines()


@pytest.mark.parametrize(("heading", "language"), [("en", "en"), ("es", "es"), ("none", None)])
def test_each_text_of_the_corpus_is_heard_rightly(heading, language):
    assert [text for text in corpus(heading) if emergency_language(text) != language] == []


@pytest.mark.parametrize(
    "setting", ["no emergency yet. {}", "Not lost, but {}", "lost my spoon. {}. any fires?"]
)
def test_a_denial_or_an_idiom_does_not_mask_an_emergency(setting):
    assert [text for text in corpus("en") if not emergency_language(setting.format(text))] == []


def test_the_reply_says_what_to_do_and_that_we_cannot_do_it():
    assert emergency_reply("en", HERE, timedelta(0)) == (
        "Emergency? Press SOS or call/text 911 now. This number cannot send rescue. "
        "Your position: 47.4280, -121.4135"
    )


@pytest.mark.parametrize(
    ("age", "said"),
    [(timedelta(minutes=25), "25min"), (timedelta(hours=9), "9h"), (timedelta(days=3), "3 days")],
)
def test_an_old_position_comes_with_its_age(age, said):
    assert f"position {said} ago: 47.4280" in emergency_reply("en", HERE, age)


@pytest.mark.parametrize("language", ["en", "es", "fr", "de"])
@pytest.mark.parametrize("position", [None, Point(latitude=-47.428, longitude=-121.4135)])
@pytest.mark.parametrize("age", [timedelta(), timedelta(minutes=59), timedelta(days=90)])
def test_the_reply_is_one_text_even_after_a_long_label(language, position, age):
    reply, label = emergency_reply(language, position, age), "REPLAY 2022-10-20"
    assert shape(reply, label) == ([f"{label} {to_gsm(reply)}"], "")
    assert re.search("SOS.*911", reply)
