"""Waiting for thunderstorms."""

from datetime import date, timedelta

import pytest

from tests.hazards.made import NOW, spot
from tests.watches.conftest import whole
from trailtext.errors import Unavailable
from trailtext.tools.conditions import Alert, Period, Weather
from trailtext.wording.storms import storm_facts
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice

pytestmark = pytest.mark.long

STORM = "Saturday at PCT mi 2451: showers and thunderstorms likely 60% after 1pm"


def keys(*periods, alerts=()):
    weather = Weather(status="ok", place="Here", as_of=NOW, periods=periods, alerts=alerts)
    return [fact.names[0] for fact in storm_facts(weather, Viewpoint(spot().place, Voice(NOW)))]


def night(name, day, summary="Chance T-storms", percent=30):
    return Period(
        name=name,
        days_ahead=0,
        day=date(2026, 8, day),
        daytime=False,
        temperature_f=50,
        summary=summary,
        precipitation_percent=percent,
    )


def test_a_night_is_the_same_after_midnight_and_news_again_when_storms_become_likely():
    assert keys(night("Tonight", 14)) == keys(night("Overnight", 15)) == ["2026-08-14 night"]
    assert keys(night("Tonight", 14, percent=70)) == ["2026-08-14 night likely"]


def test_only_thunder_is_told():
    events = ("Winter Storm Warning", "Severe Thunderstorm Warning")
    alerts = [Alert(event=event, until=None) for event in events]
    (key,) = keys(night("Tonight", 14, "Rain Likely", 70), alerts=alerts)
    assert key.startswith("Severe Thunderstorm Warning")


def test_a_storm_is_told_once_and_so_is_an_outage(demo, failures, monkeypatch):
    def check(hours):
        demo.set_now(demo.scene.now + timedelta(hours=hours))
        return whole(one.text for one in demo.run_schedules())

    def fail(sources, area):
        raise Unavailable("weather forecast", "timed out")

    assert STORM in whole(demo.text("I'm at mile 2451. warn me of thunderstorms").replies)
    assert check(0.5) == ""
    with monkeypatch.context() as down:
        down.setattr("trailtext.watches.storms.weather", fail)
        confirmation = whole(demo.text("warn me of storms").replies)
        assert "Weather forecast unavailable." in confirmation
        assert check(1) == ""
        assert "silence tells you nothing. Watch 1." in check(4)
    assert STORM in check(5)
    demo.text("I'm at mile 2460. sunset?")
    assert check(6) == ""
    demo.text("I'm at 46.8700, -121.5200. sunset?")
    assert "Saturday at 46.8700, -121.5200: showers and thunderstorms" in check(7)
