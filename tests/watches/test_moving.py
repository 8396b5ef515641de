"""Watches that walk with the hiker, on a trail that runs north from mile 2300."""

import re

import pytest

from tests.hazards.made import at, incident, point
from trailtext.domain.extent import Bounds
from trailtext.state.watches import Known, Told, WatchStore
from trailtext.watches.carrying import carried

pytestmark = pytest.mark.long

ELM, FIR = incident("Elm", point(3, 10)), incident("Fir", point(4, 50))
FOLLOWER = "+12065550177"


def from_an_inreach(words, north):
    longitude, latitude = at(0, north)
    return f"{words} inreachlink.com/gAb12 ({latitude:.4f}, {longitude:.4f})"


def code_in(reply):
    return re.search(r"\b\d[A-Z\d]{7}\b", reply)[0]


def test_it_tells_what_is_now_close_and_repeats_nothing(open_country):
    country = open_country(incidents=[ELM, FIR])
    assert "Elm Fire" in country.text("I'm at mile 2310 nobo. text me if a fire starts near me")
    country.text("I'm at mile 2311. sunset?")
    assert country.check(1) == ""

    assert "Fir" not in country.text("at mile 2335, sunset?")
    alert = country.check(2)
    assert "Now in range: Fir Fire 16mi N of you" in alert
    assert "Elm" not in alert

    assert "Fir Fire" in country.text("I'm at mile 2349. sunset?")
    assert country.check(3) == ""  # the reply has told it

    country.incidents = [incident("Elm", point(5, 45)), FIR]  # farther than was told, but close
    assert "Closer, was 39mi: Elm Fire 6.4mi SE of you" in country.check(3.5)
    assert "rests on a position that is 25h old" in country.check(27)
    assert country.check(28) == ""


def test_ahead_follows_the_next_stretch_and_says_when_there_is_none(open_country):
    country = open_country(incidents=[FIR])
    confirmation = country.text("I'm at mile 2300 nobo. watch the next 10 miles ahead")
    assert "fires within 20mi of your next 10mi of trail" in confirmation
    country.text("I'm at mile 2325. sunset?")
    alert = country.check(1)
    assert "Now in range: Fir Fire 16mi from PCT mi 2335" in alert
    assert "Watch 1: PCT mi 2325-2335." in alert
    country.text("I'm at {1:.4f}, {0:.4f}. sunset?".format(*at(-30, 25)))
    assert country.check(2).startswith("Watch 1 finds no trail ahead of your position")


def test_on_a_pooled_number_only_the_code_or_a_near_position_renews_it(open_country):
    country = open_country()
    code = code_in(country.text(from_an_inreach("PAIR", 0)))
    country.text(from_an_inreach("text me if a fire starts near me", 0))

    def hours_left():
        (watch,) = WatchStore(country.stack.table).of(country.stack.conversation_id())
        return round((watch.ends_at - country.now).total_seconds() / 3600)

    country.check(10)
    country.text("sunset?")
    country.text(from_an_inreach("sunset?", 50))
    country.incidents = [FIR]
    assert (country.check(11), hours_left()) == ("", 13)
    assert "Watch 1: fires within 20mi" in country.text(f"watches {code.lower()}")
    assert hours_left() == 24
    assert country.check(33.5).endswith("ends in 2h unless you text your position or PAIR code.")
    assert "Watch 1: fires within 20mi" in country.text("I'm at mile 2320. watches")
    assert hours_left() == 24


def test_a_follower_is_alerted_for_the_hiker_until_it_is_revoked(open_country):
    country = open_country()
    country.text(f"FOLLOW {code_in(country.text('SHARE'))}", FOLLOWER)
    country.text("I'm at mile 2310")
    country.text("I'm at mile 2350", FOLLOWER)
    assert "no watches" in country.text("watches", FOLLOWER)
    country.incidents = [ELM, FIR]
    alert = country.check(1, FOLLOWER)
    assert "whom you follow, was at PCT mi 2310 1h ago." in alert
    assert "Elm Fire 3mi E of PCT mi 2310" in alert
    assert "Fir " not in alert
    country.text("I'm at mile 2345")
    country.text("UNSHARE")
    assert "Fire" not in country.check(2, FOLLOWER)


def test_what_is_far_behind_is_forgotten_and_crossings_stay_with_their_trail():
    def fire(name, north):
        box = (*at(0, north), *at(0, north))
        return Known(ids=[name], name=name, box=box, miles=2, crossings=[(1, 2)])

    longitude, latitude = at(0, 200)
    here = Bounds(west=longitude, east=longitude, south=latitude, north=latitude)
    told = Told(fires=[fire("Elm", 0), fire("Fir", 170)])
    (kept,) = carried(told, Told(), here, is_same_trail=False).fires
    assert (kept.name, round(kept.miles), kept.crossings) == ("Fir", 30, [])
