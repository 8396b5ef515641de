import re
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.wording.results import (
    BOUNDS,
    VOICE,
    closure,
    crossing_fire,
    down,
    fire,
    hazards,
    heat,
    hiker,
    sent,
    tells,
    told,
)
from trailtext.domain.gaps import FIRE_LISTS, DataKind
from trailtext.domain.place import Region
from trailtext.text.shaping import shape
from trailtext.tools.reply import Asked
from trailtext.wording.fact import Need
from trailtext.wording.hazards import Search
from trailtext.wording.viewpoint import Viewpoint


def test_nearer_hotspots_come_before_a_fire():
    assert told(hazards(fire(), hotspots=[heat(1.4)])).startswith("Hotspots 1.4mi W")


def test_nothing_found_gives_the_radius_the_place_and_no_comfort():
    assert told(hazards(), asked={Asked.FIRES, Asked.CLOSURES}) == (
        "No fires listed within 50mi of PCT mi 2396. New fires may be unlisted. "
        "No closure listed for PCT mi 2396, but my list is partial: status unknown. "
        "Data under 1min old."
    )


@pytest.mark.parametrize("feed", FIRE_LISTS)
def test_a_missing_fire_feed_is_never_no_fires(feed):
    text = told(hazards(gaps=down(feed))).lower()
    assert f"{feed} unavailable" in text
    assert "no fires" not in text


def test_heat_is_not_called_unmapped_while_the_perimeters_are_down():
    assert "unmapped" in told(hazards(hotspots=[heat(1.4)]))
    assert "unmapped" not in told(hazards(hotspots=[heat(1.4)], gaps=down(DataKind.PERIMETERS)))


def test_a_region_is_named_and_what_is_in_it_is_not_near():
    found = hazards(fire(miles=0, bearing=None, position="47.9, -121.3"))
    view = Viewpoint(Region(name="Cascades", bounds=BOUNDS), VOICE)
    assert told(found, view).endswith("For Cascades.")
    assert told(found, view, asked=()) == ""


@given(
    st.lists(
        st.tuples(st.text("abcdef ", min_size=1, max_size=90), st.floats(0.1, 50)),
        min_size=1,
        max_size=8,
    ),
    st.integers(0, 500),
)
def test_only_the_furthest_hazards_are_cut_and_they_are_counted(rows, unlisted):
    by_distance = sorted(rows, key=lambda row: row[1])
    fires = [fire(f"N{n} {name}", miles) for n, (name, miles) in enumerate(by_distance)]
    found = hazards(*fires, more_fires=unlisted, gaps=down(DataKind.HOTSPOTS, DataKind.CLOSURES))
    text = told(found, label="REPLAY 2022-10-20")
    named = [int(n) for n in re.findall(r"\bN(\d)\b", text)]
    counted = sum(map(int, re.findall(r"(\d+) more", text)))
    assert not shape(text, "REPLAY 2022-10-20").rest
    assert text.lstrip('"').startswith("N0")
    assert sorted(named) == list(range(len(named)))
    assert len(named) + counted == len(fires) + unlisted
    assert text.count("mapped 9h ago") == len(named)
    assert all(part in text for part in ("You: PCT mi 2396", "closures unavailable"))


def test_far_and_minor_hazards_cost_no_text():
    fires = crossing_fire(), fire("Cedar", 13, kind="prescribed"), fire("Birch", 14)
    found = hazards(*fires, hotspots=[heat(12)], closures=[closure()])
    facts = Search(found, hiker(), {Asked.FIRES}).facts()
    assert {fact.text.split()[0]: fact.need for fact in facts} == {
        "Alder": Need.REQUIRED,
        "Closed:": Need.REQUIRED,
        "Birch": Need.WANTED,
        "Hotspots": Need.SPARE,
        "Cedar": Need.SPARE,
    }


@pytest.mark.parametrize("label", ["", "DEMO"])
@pytest.mark.parametrize("direction", [None, "nobo"])
def test_short_texts_keep_the_closure_and_the_outage(label, direction):
    gaps = down(DataKind.HOTSPOTS, DataKind.INCIDENTS)
    found = hazards(crossing_fire(), closures=[closure()], gaps=gaps)
    text = told(found, hiker(direction=direction), label=label, length=70)
    assert not shape(text, label, limit=70).rest
    assert text.startswith("Alder Fire 6mi NE of you, crosses PCT mi 2408-2411")
    assert "Hotspots and fire incidents unavailable." in text
    assert "Closed: PCT mi 2402-2425" in text


@pytest.mark.parametrize(
    ("now", "is_told"),
    [
        (fire(miles=4), False),
        (fire(miles=3.8), False),
        (fire(miles=4.9), False),
        (fire(miles=3), True),
        (fire(miles=4, acres=2000), True),
        (crossing_fire(miles=4), True),
    ],
)
def test_a_known_fire_is_told_unasked_only_if_it_is_closer_or_has_changed(now, is_told):
    known = tells(Search(hazards(fire(miles=4)), hiker()).facts())
    assert ("Alder Fire" in sent(Search(hazards(now), hiker()).facts(), known)) == is_told
    assert "Alder Fire" in sent(Search(hazards(now), hiker(), {Asked.FIRES}).facts(), known)


def test_a_question_about_a_known_closure_gets_its_dates():
    order = closure(agency="USFS", last_day=date(2026, 9, 30))
    facts = Search(hazards(crossing_fire(), closures=[order]), hiker(), {Asked.CLOSURES}).facts()
    assert sent(facts, tells(facts)).startswith(
        "Closed: PCT mi 2402-2425, 6mi nobo (USFS order to Sep 30"
    )


def test_a_question_about_a_closure_with_no_end_date_says_so():
    facts = Search(hazards(closures=[closure(agency="NPS")]), hiker(), {Asked.CLOSURES}).facts()
    assert "(NPS order). No end date is listed." in sent(facts, [])
