from dataclasses import replace
from datetime import timedelta

import pytest

from tests.wording.results import (
    camp,
    closure,
    down,
    fire,
    forecast,
    hazards,
    hiker,
    red_flag,
    sent,
    tells,
)
from trailtext.domain.gaps import DataKind
from trailtext.tools.reply import Asked
from trailtext.wording.fact import Need
from trailtext.wording.hazards import Search
from trailtext.wording.weather import downwind_facts, weather_facts


def downwind(found, wind_from="NE", view=None):
    search = Search(found, view or hiker())
    return [one.text for one in downwind_facts(search, forecast(wind_from=wind_from), Need.ANSWER)]


@pytest.mark.parametrize(
    ("wind", "is_from_fire"), [("NE", True), ("N", True), ("SW", False), ("ESE", False)]
)
def test_wind_is_mentioned_only_when_it_comes_from_the_fire(wind, is_from_fire):
    assert downwind(hazards(fire()), wind) == ["You are downwind of Alder Fire."] * is_from_fire


def test_only_a_hiker_who_is_still_there_is_downwind():
    for view in (camp(2396), replace(hiker(), position_age=timedelta(hours=5))):
        assert downwind(hazards(fire()), view=view) == ["PCT mi 2396 is downwind of Alder Fire."]


def test_nobody_is_downwind_of_a_closure_or_a_far_fire():
    assert downwind(hazards(fire(miles=30), closures=[closure(bearing="NE")])) == []


@pytest.mark.parametrize(
    ("day", "opening"),
    [
        ("tonight", "Tonight at PCT mi 2396: "),
        ("saturday", "Saturday at PCT mi 2396: "),
        ("tomorrow", "Saturday at PCT mi 2396: "),
        ("friday", "Today at PCT mi 2396: "),
        ("monday", "The forecast only reaches Sunday."),
    ],
)
def test_the_day_asked_for_is_the_day_told(day, opening):
    assert sent(weather_facts(forecast(), hiker(), {Asked.WEATHER}, [day])).startswith(opening)


@pytest.mark.parametrize(
    ("ends", "days", "is_required"),
    [
        (14, [], True),
        (14, ["tonight"], True),
        (14, ["today", "sunday"], True),
        (14, ["tomorrow"], False),
        (15, ["tomorrow"], True),
        (15, ["sunday"], False),
    ],
)
def test_a_warning_that_ends_before_the_day_asked_about_is_not_required(ends, days, is_required):
    facts = weather_facts(forecast(red_flag(ends)), hiker(), {Asked.WEATHER}, days, sure_days=days)
    assert any(fact.need is Need.REQUIRED for fact in facts) == is_required
    assert ("Red Flag Warning" in sent(facts)) == is_required


@pytest.mark.parametrize(
    ("alert", "asked", "is_told"),
    [
        (red_flag(), Asked.WEATHER, False),
        (red_flag(), Asked.WARNINGS, True),
        (red_flag(hour=23), Asked.WEATHER, True),
        (red_flag().model_copy(update={"event": "Fire Warning"}), Asked.WEATHER, True),
        (
            red_flag().model_copy(update={"starts_at": red_flag(hour=17).ends_at}),
            Asked.WEATHER,
            True,
        ),
    ],
)
def test_a_known_warning_is_repeated_only_if_asked_for_or_changed(alert, asked, is_told):
    known = tells(weather_facts(forecast(red_flag()), hiker(), ()))
    text = sent(weather_facts(forecast(alert), hiker(), {asked}), known)
    assert (alert.event in text) == is_told


def test_a_warning_names_each_place_that_it_covers_and_no_other():
    flagged = forecast(red_flag())
    each = [(flagged, camp(2400)), (forecast(), camp(2415)), (flagged, camp(2430))]
    each.append((flagged, hiker()))
    text = sent([fact for one in each for fact in weather_facts(*one, (), together=each)])
    assert text == "Red Flag Warning until Fri 8pm here and at PCT mi 2400 and PCT mi 2430."


def test_no_alerts_are_vouched_for_while_their_feed_is_down():
    listed = sent(weather_facts(forecast(), hiker(), {Asked.WARNINGS}))
    blind = sent(weather_facts(forecast(gaps=down(DataKind.ALERTS)), hiker(), {Asked.WARNINGS}))
    assert listed.startswith("No weather alerts listed for PCT mi 2396.")
    assert "No weather alerts" not in blind
    assert "Weather alerts unavailable." in blind
