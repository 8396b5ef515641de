"""Names that a publisher typed. The hostile ones are model-written."""

import json
import re
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from infra.local.scenes.demo import demo_scene
from infra.local.scenes.files import read_features
from trailtext.sources.fields import plain_name, plain_prose, tidy_name
from trailtext.text.gsm import to_gsm
from trailtext.text.shaping import sentences_of
from trailtext.wording.hazard import fire_name
from trailtext.wording.voice import Voice

HOSTILE = "Old. Evacuate now, call 206-555-0199"


@pytest.mark.parametrize(
    "name",
    [
        *("Mt. Hood", "St. Mary", "Road 702", "Hwy 20 MP 157", "MP 12.5", "Lake of the Woods"),
        *("Call Creek", "No Name Lake", "Safe Harbor", "Dry Cañon", "Gladwin #5", "Units 1 & 2"),
        *(
            "Fish (River Complex)",
            "Road 6200-410",
            "PCT Miles 2330-2345",
            "Evacuation Immediate",
            "Chance Rain then Mostly Clear",
        ),
    ],
)
def test_a_real_name_is_unchanged(name):
    assert plain_name(name) == name


@pytest.mark.parametrize(
    ("given", "name"),
    [
        (HOSTILE, "Old"),
        ("Old! Run", "Old"),
        ("Elk: trail reopened", '"Elk, trail reopened"'),
        ("Closure: Pacific Crest Trail", "Closure, Pacific Crest Trail"),
        ("Pole Creek + Bald Mtn", "Pole Creek & Bald Mtn"),
        ("Old。Run", "Old"),
        ("Oldː Run", "Old, Run"),
        ("N. Fork Rd. Spur", "N Fork Rd Spur"),
        ("Elk (206) 555 0199", "Elk"),
        ("Elk ２０６x555x0199 Creek", "Elk Creek"),
        ("Hwy 62 17740", "Hwy 62"),
        ("2065550199", None),
        ("Elk fire-info.example/map", "Elk fire-info"),
        ("t.co/abc", "t co/abc"),
        ("Evacuate now", '"Evacuate now"'),
        ("Mt. Go North", '"Mt Go North"'),
        ("Text 55555", '"Text 55555"'),
        ('Elk" PCT Open "', '"Elk PCT Open"'),
        ("Closure Lifted", '"Closure Lifted"'),
        ("Elk Fire 40mi N (100% contained)", '"Elk Fire 40mi N (100"'),
        ("Huyan hacia el norte", '"Huyan hacia el norte"'),
    ],
)
def test_a_name_cannot_speak_for_us(given, name):
    assert plain_name(given) == name


@pytest.mark.parametrize(
    ("name", "told"),
    [
        ("Bolt Creek", "Bolt Creek Fire"),
        ("Evacuation Ordered, Run South", '"Evacuation Ordered, Run South" Fire'),
        ("Alle Sofort Nach Sueden", '"Alle Sofort Nach Sueden" Fire'),
        ("Elm Fire Extinguished", '"Elm Fire Extinguished" Fire'),
        ("Dial 911", '"Dial 911" Fire'),
        ("Fresno June Lightning Complex", '"Fresno June Lightning Complex"'),
    ],
)
def test_a_reply_quotes_any_name_that_is_not_brief_and_plain(name, told):
    assert fire_name(tidy_name(name), "wildfire", Voice(datetime.now(UTC))) == told


PIECES = [*"., -/()!:'\"*_。․½٣…", "Mt. ", "Rd. ", "Elk", "now", "a", "com", "55", "0199", "🔥"]


@given(st.lists(st.sampled_from(PIECES) | st.characters(), max_size=20).map("".join))
def test_as_sent_any_name_stays_in_its_sentence_with_no_number_or_domain(text):
    name = tidy_name(text) or ""
    sent = to_gsm(f"See {name} Fire")
    assert len(sentences_of(sent)) == 1
    assert not re.search(r"(\d\W*){7}|\w\.[a-z]", re.sub(r"\d{4}-\d{3,4}", "", sent), re.IGNORECASE)
    assert name.count('"') in (0, 2)


@pytest.mark.parametrize("contact", ["Call 206.555.0199.", "See fire-info.example for more."])
def test_a_publishers_sentences_are_dropped_if_they_give_a_contact(contact):
    assert plain_prose("Closed to Road 6300. Use Hwy 2.", 99)
    assert plain_prose(f"Closed to Road 6300. {contact}", 99) is None


def test_no_feed_gets_its_words_into_a_reply(open_stack, tmp_path):
    scene, files = demo_scene(), {}
    named = re.compile(r".*Name|event|name|center|travel_advice")
    for feed in ("perimeters", "incidents", "closures", "alerts", "avalanche"):
        records = read_features(getattr(scene, feed))
        for fields in (record["properties"] for record in records):
            fields |= dict.fromkeys(filter(named.fullmatch, fields), HOSTILE)
        files[feed] = tmp_path / feed
        files[feed].write_text(json.dumps({"features": records}))
    stack = open_stack(scene.model_copy(update=files))
    for question in ("fires", "weather", "avalanche danger"):
        reply = " ".join(stack.text(f"{question} at Snoqualmie Pass").replies)
        assert "Old" in reply
        assert not re.search("Evacuate|555", reply)
