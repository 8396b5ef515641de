"""What is said of a fire's growth, and what never is."""

from dataclasses import replace
from datetime import timedelta

import pytest

from tests.wording.results import NOW, VOICE, camp, fire, hazards, hiker, sent, tells
from trailtext.domain.hazards import Change
from trailtext.tools.reply import Asked, Plan
from trailtext.wording.growth import with_growth
from trailtext.wording.hazards import Search

GROWTH = (Asked.FIRES, Asked.GROWTH)
UNKNOWN = ". I can't say how it is moving or where it will go."


def changed(acres=700, closer_miles=0.5, hours_ago=8, toward="SW", **facts):
    until = NOW - timedelta(hours=hours_ago)
    since = until - timedelta(days=1)
    change = Change(since=since, until=until, acres=acres, closer_miles=closer_miles, toward=toward)
    return fire(change=change, **facts)


def facts_of(*fires, asked=GROWTH, view=None, name=None):
    search = Search(hazards(*fires), view or hiker(), asked)
    return with_growth(search.facts(), [search], Plan(asked=list(asked), fire=name))


@pytest.mark.parametrize(
    ("one", "words"),
    [
        (
            changed(),
            "Alder Fire came 0.5mi closer to you and grew 700 acres, mostly to the SW "
            "(outlines of 32h and 8h ago).",
        ),
        (
            changed(closer_miles=0, hours_ago=0, toward=None),
            "Alder Fire grew 700 acres (since its outline of 24h ago).",
        ),
        (
            changed(acres=0, hours_ago=120),
            "Alder Fire came 0.5mi closer to you (outlines of 6 days and 5 days ago).",
        ),
        (changed(0, 0), "The outline of Alder Fire was redrawn 8h ago" + UNKNOWN),
        (
            fire(unchanged_since=NOW - timedelta(hours=30)),
            "I have had no new outline of Alder Fire for 30h" + UNKNOWN,
        ),
        (fire(), "I have no earlier outline of Alder Fire" + UNKNOWN),
    ],
)
def test_the_answer_has_its_times_and_predicts_nothing(one, words):
    facts = facts_of(one)
    assert facts[1].text == words
    assert "will go" in sent(facts)


def test_it_is_in_the_readers_units_and_language_and_names_another_place():
    voice = replace(VOICE, metric=True, language="es")
    text = facts_of(changed(), view=replace(camp(2400), voice=voice))[1].text
    assert "se acercó 0.8km a PCT mi 2400 y creció 283 ha, sobre todo hacia el SO" in text


def test_it_is_of_the_fire_named_or_else_of_the_nearest_wildfire():
    fires = fire("Burn", 2, kind="prescribed"), changed(), fire("Birch", 14)
    assert "Alder Fire came" in sent(facts_of(*fires))
    text = sent(facts_of(*fires, name="Birch Fire"))
    assert "no earlier outline of Birch Fire" in text
    assert "Alder Fire came" not in text


@pytest.mark.parametrize(
    ("one", "is_told"),
    [
        (changed(miles=9, closer_miles=1), True),
        (changed(miles=1, closer_miles=0.3), True),
        (changed(miles=6, closer_miles=0.5), False),
        (changed(miles=0.2, closer_miles=0.1), False),
        (changed(miles=11, closer_miles=4), False),
        (changed(miles=2, closer_miles=4, hours_ago=40), False),
        (changed(miles=2, closer_miles=0, acres=9000), False),
    ],
)
def test_unasked_it_is_told_only_of_a_near_fire_that_has_lately_come_closer(one, is_told):
    assert ("closer to you" in sent(facts_of(one, asked=(Asked.FIRES,)))) == is_told
    assert ("grew" in sent(facts_of(one, asked=(Asked.FIRES,)))) == is_told


def test_it_is_told_once_unless_it_is_asked_for():
    one = changed(miles=3, closer_miles=2)
    unasked = facts_of(one, asked=(Asked.FIRES,))
    assert "closer" not in sent(unasked, tells(unasked))
    assert "closer" in sent(facts_of(one), tells(unasked))
