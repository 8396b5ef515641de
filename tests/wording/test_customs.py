from datetime import UTC, datetime, timedelta
from string import Formatter
from unittest.mock import Mock

import pytest

from trailtext.domain.extent import Point
from trailtext.geo.countries import country_names
from trailtext.sms.inbound.country import guess_country
from trailtext.text.shaping import shape
from trailtext.tools.call import Hiker
from trailtext.tools.reply import AboutTheHiker, Remark
from trailtext.wording import fixed
from trailtext.wording.customs import is_metric, voice_for
from trailtext.wording.emergency_numbers import NUMBERS
from trailtext.wording.remarks import remark_facts
from trailtext.wording.unchecked import general_facts
from trailtext.wording.voice import Voice, catalogue

NOW = datetime(2026, 8, 14, 22, tzinfo=UTC)
PASS, BANFF, WANAKA, ALTAI = (
    Point(latitude=latitude, longitude=longitude)
    for latitude, longitude in ((47.4, -121.4), (51.2, -115.6), (-44.7, 169.1), (46.4, 96.3))
)


def seen(position, days_ago=0):
    return Hiker(position=position, positioned_at=NOW - timedelta(days_ago))


def test_units_are_metric_abroad_unless_chosen():
    assert is_metric(seen(PASS), [BANFF])
    assert is_metric(seen(BANFF), [])
    assert is_metric(Hiker(units="metric"), [PASS])  # as an earlier release stored a choice
    assert not is_metric(seen(BANFF), [PASS])
    assert not is_metric(Hiker(), [PASS, BANFF])
    assert not is_metric(Hiker(has_chosen_units=True), [BANFF])


@pytest.mark.parametrize("language", ["en", "es", "fr", "de"])
def test_every_sentence_with_a_number_has_the_countrys(language):
    voice = Voice(NOW, language=language, country=lambda: "AU")
    templates = [template for template in catalogue("es") if "911" in template]
    assert len(templates) > 15
    for template in templates:
        blanks = {name: "x" for _, name, *_ in Formatter().parse(template) if name}
        said = voice.say(template, **blanks)
        assert "000" in said
        assert "911" not in said


def test_the_number_is_that_of_where_they_are_and_else_of_what_they_ask_about():
    def said(hiker, about):
        return voice_for(hiker, about, NOW).say("Call 911 from mile {mile}.", mile=911)

    assert said(seen(PASS), [WANAKA]) == "Call 911 from mile 911."
    assert said(seen(WANAKA), [PASS]) == said(seen(PASS, 3), [WANAKA]) == "Call 111 from mile 911."
    [advice] = general_facts("Call 911 if it swells.", voice_for(seen(WANAKA), [], NOW))
    assert "Call 111" in advice.text


@pytest.mark.parametrize(
    ("hiker", "phone", "regions", "words"),
    [
        (Hiker(), "+12065550100", "all", "call/text 911 now"),
        (seen(PASS), "+61491570156", "all", "call/text 911 now"),
        (seen(BANFF), "+12065550100", "us", "call 911 now"),
        (seen(WANAKA), "+12065550100", "us", "call 111 now"),
        (seen(WANAKA, 3), "+12065550100", "all", "local emergency number (111 in New Zealand)"),
        (Hiker(), "+61491570156", "all", "local emergency number (000 in Australia)"),
        (Hiker(), "+61491570156", "us", "call/text 911 now"),
        (Hiker(), "+881612345678", "nonsense", "call/text 911 now"),
        (seen(ALTAI), "+12065550100", "all", "local emergency number (try 112)"),
    ],
)
def test_the_emergency_reply_says_no_more_than_is_known(monkeypatch, hiker, phone, regions, words):
    monkeypatch.setenv("TRAILTEXT_REGIONS", regions)
    country, is_sure = guess_country(hiker, phone, NOW)
    reply = fixed.emergency(hiker.position, timedelta(0), country, is_sure=is_sure)
    [text] = shape(Voice(NOW, country=lambda: country).say(reply), "DEMO").parts
    assert words in text


def test_each_listed_country_exists():
    assert NUMBERS.keys() <= country_names().keys()


def test_someone_at_home_is_not_given_the_number_of_the_hikers_country():
    voice = voice_for(Hiker(), [WANAKA], NOW)
    grounds = Mock(said=AboutTheHiker(), hiker=Hiker())
    [fact] = remark_facts([Remark.OVERDUE_HIKER], grounds, voice).values()
    assert "call your own emergency number, or the police" in fact.text
