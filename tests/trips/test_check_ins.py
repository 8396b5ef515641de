from pathlib import Path

import pytest

from tests.infra.cli.conftest import trailtext  # noqa: F401
from tests.trips.test_following import played

pytestmark = pytest.mark.long

HIKER, HOME = "+12065550101", "+12065550188"


def test_a_missed_and_a_late_check_in(trailtext):  # noqa: F811
    steps = played(trailtext, "missed_and_late")
    alone, _, _, terms, early, chat, due, thanks, overdue, later, asked, late, after = steps
    assert all(part in alone[HIKER] for part in ("No check-in was set.", "Nobody follows you"))
    for term in ("due Fri 6pm PDT", "OK from 4pm", "(0188)", "I call nobody", "not guaranteed"):
        assert term in terms[HIKER]
    assert "early and did not count" in early[HIKER]
    assert chat == {HOME: "DEMO Any time. Text again for an update."}
    assert "Reply OK. With no OK by 7pm" in due[HIKER]
    assert "did not check you in" in thanks[HIKER]
    assert not any("check" in step.get(HOME, "") for step in (terms, early, due, thanks))
    for part in (
        "Ann missed a check-in due Fri 6pm PDT. Last position, 4h ago: 47.4252, -121.4190",
        "dead battery or no sky",
        "Alder Fire 5.6mi NE of there",
        "call 911",
    ):
        assert part in overdue[HOME]
    assert "has sent no OK since" in asked[HOME]
    assert "OK received" in late[HIKER]
    assert "Ann checked in OK at Fri 7:20pm PDT." in late[HOME]
    assert later == after == {}


def test_a_daily_check_in_on_an_inreach_across_the_change_to_daylight_time(trailtext):  # noqa: F811
    """The scene has no feeds, so no hazards can be read either."""
    Path("scene.json").write_text('{"label": "TEST", "now": "2027-03-13T16:00:00-08:00"}')
    steps = played(trailtext, "daylight_time", "--scene=scene.json")
    *_, ok, next_day, due, overdue, lapsed, stranger, late = steps
    assert "checked in for Sat 6pm PST. The next is due Sun 6pm PDT." in ok[HIKER]
    assert not any("check-in" in words for words in next_day.values())
    assert (due.keys(), "due Sun 6pm PDT" in due[HIKER]) == ({HIKER}, True)
    assert "Last position, 26h ago: 47.4280, -121.4135." in overdue[HOME]
    assert "could not check for fires there" in overdue[HOME]
    assert "has run out" in lapsed[HOME]
    assert "says nothing of how they are" in lapsed[HOME]  # who has just missed a check-in
    assert (stranger.keys(), "did not count" in stranger[HIKER]) == ({HIKER}, True)
    assert "checked in OK" in late[HOME]
    assert "47.4" not in late[HOME]


def test_an_inreach_is_given_another_number_overnight(trailtext):  # noqa: F811
    """Its own conversation has expired, and a stranger has its old number."""
    *_, astray, paired, stranger, ok = played(trailtext, "new_number")
    new_number = "+12065550102"
    assert "nobody is told of your OK" in astray[new_number]
    assert ("inside a closure" in astray[new_number], "Any time" in astray[new_number]) == (
        True,
        False,
    )
    assert "Your check-in has moved" in paired[new_number]
    assert "watches stay with your other number" in paired[new_number]
    assert "This number has no check-in" in stranger[HIKER]
    assert "checked in for Sat 5am" in ok[new_number]
