"""Told means sent, and sent means told, from the reply that sets a watch onwards."""

from datetime import timedelta

import pytest

from tests.hazards.made import NOW, incident, point
from tests.sms.helpers import items, spoil, take_carrier_down_for_long
from trailtext.storage import Key

pytestmark = pytest.mark.long

WATCH = "watch PCT mile 2330"
NAMES = [f"{first}{vowel}rk Mountain Lookout Road" for first in "BD" for vowel in "aeiouy"]
TWELVE = [incident(name, point(2 + n, 30)) for n, name in enumerate(NAMES)]
ELM = incident("Elm", point(2, 30))
LONG_OUTAGE_S = 32 * 60


def times_told(*texts):
    return [" ".join(texts).count(name) for name in NAMES]


def checks(country, count=5):
    return [country.check(1 + 0.2 * n) for n in range(1, count + 1)]


def refresh(country, hours):
    """The feeds move on, with no check."""
    country.now = NOW + timedelta(hours=hours)
    country.publish()
    country.stack.set_now(country.now)
    country.stack.router.invoke("refresh_feeds", {})


@pytest.mark.parametrize("mores", [0, 1])
def test_each_fire_that_a_confirmation_left_out_is_told_once(open_country, mores):
    country = open_country(incidents=TWELVE)
    texts = [country.text(one) for one in [WATCH, *["MORE"] * mores]]
    assert 0 in times_told(*texts)
    assert times_told(*texts, *checks(country)) == [1] * 12


def test_what_a_partial_more_gave_is_not_sent_again(open_country):
    country = open_country()
    country.text(WATCH)
    country.incidents = TWELVE
    texts = [country.check(1), country.text("MORE")]
    assert sum(times_told(texts[0])) < sum(times_told(*texts)) < 12
    assert times_told(*texts, *checks(country)) == [1] * 12


def test_far_old_fires_beyond_the_nearest_are_only_counted(open_country, monkeypatch):
    monkeypatch.setattr("trailtext.watches.baseline.NEAREST_OWED", 1)
    long_ago = round((NOW - timedelta(days=9)).timestamp() * 1000)
    places = [*((1 + n / 2, 30) for n in range(7)), *((15 + n, 30) for n in range(5))]
    fires = [incident(name, point(*at)) for name, at in zip(NAMES, places, strict=True)]
    for fire, found_ms in zip(fires, [*[long_ago] * 11, NOW.timestamp() * 1000], strict=True):
        fire["properties"]["FireDiscoveryDateTime"] = found_ms
    country = open_country(incidents=fires)
    assert times_told(country.text(WATCH), *checks(country)) == [*[1] * 7, *[0] * 4, 1]


def test_a_watch_whose_reply_never_went_is_not_set(open_country):
    country = open_country(incidents=[ELM])
    take_carrier_down_for_long(country.stack, LONG_OUTAGE_S)
    assert "Watch 1" not in country.text(WATCH)
    assert country.text("watches") == "You have no watches."
    assert "Elm Fire" in country.text(f"{WATCH} please")


def test_a_replacement_whose_reply_never_went_leaves_the_old_watch_running(open_country):
    country = open_country()
    country.text(WATCH)
    country.incidents = [ELM]
    refresh(country, 1)
    take_carrier_down_for_long(country.stack, LONG_OUTAGE_S)
    assert "Elm" not in country.text(f"{WATCH} within 30mi")
    assert country.check(1.6).startswith("New: Elm Fire 2mi E")
    assert "Watch 1: fires within 20mi" in country.text("watches")


def test_a_replacement_owes_just_what_the_old_watch_did(open_country, monkeypatch):
    monkeypatch.setattr("trailtext.watches.baseline.NEAREST_OWED", 0)
    monkeypatch.setattr("trailtext.watches.baseline.NEW_FOR", timedelta(days=-1))
    country = open_country()
    country.text(WATCH)
    country.incidents = TWELVE
    alert = country.check(1)
    again = country.text(f"{WATCH} within 30mi")
    unheard = [int(not count) for count in times_told(alert, again)]
    assert any(unheard)
    assert times_told(*checks(country)) == unheard
    assert country.text("watches").count("Watch ") == 1


@pytest.mark.parametrize("words", ["UNWATCH", "UNWATCH 1"])
def test_an_unreadable_watch_is_admitted_and_can_be_set_again_or_deleted(open_country, words):
    country = open_country()
    country.text(WATCH)
    (item,) = (one for one in items(country.stack) if one["pk"]["S"].startswith("watches#"))
    spoil(country.stack.table, Key(item["pk"]["S"], item["sk"]["S"]))
    assert country.text("watches").startswith("A watch of yours could not be read")
    assert "is deleted" in country.text(words)
    assert country.text("my watches") == "You have no watches."
    assert "Watch 1 is on" in country.text(WATCH)


def test_too_many_hazards_refuse_a_new_watch_but_not_a_running_one(open_country, monkeypatch):
    monkeypatch.setattr("trailtext.watches.first_looks.MAX_HAZARDS", 5)
    country = open_country()
    country.text(WATCH)
    country.incidents = TWELVE
    assert times_told(*checks(country)) == [1] * 12
    refusal = country.text("watch PCT mile 2331")
    assert "No watch was set." in refusal
    assert "Give a smaller radius" in refusal
    assert "Watch 1 is on" in country.text(f"{WATCH} for 9 days")
