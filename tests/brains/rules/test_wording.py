import re
import string
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trailtext.domain.hazards import Closure, Crossing, Fire, HotspotCluster
from trailtext.text.shaping import shape
from trailtext.tools.conditions import Period, Weather
from trailtext.tools.hazards import Hazards
from trailtext.tools.places import NearPlace
from trailtext.wording.conditions import weather_passage
from trailtext.wording.hazards import HazardReport
from trailtext.wording.passage import fit
from trailtext.wording.spanish import SPANISH
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice
from trailtext.wording.wind import wind_from_fire

NOW = datetime(2026, 8, 14, 22, tzinfo=UTC)
VOICE = Voice(NOW)
HIKER = Viewpoint("47.4280, -121.4135", is_reader=True)


def fire(name="Alder", miles=6.0, **facts):
    known = {"acres": 1200, "mapped_acres": 1200, "percent_contained": 10, "bearing": "NE"}
    return Fire(name=name, distance_miles=miles, as_of=NOW - timedelta(hours=9), **known | facts)


def hazards(*fires, **rest):
    empty = {"hotspots": [], "closures": [], "trail": "PCT"}
    return Hazards(status="ok", place="", radius_miles=50, as_of=NOW, fires=fires, **empty | rest)


def told(found, view=HIKER, voice=VOICE, label="", **options):
    return fit([HazardReport(found, view, voice, **options).passage()], label).text


@pytest.mark.parametrize(
    ("mile", "direction", "expected"),
    [(2396, "nobo", "12mi ahead"), (2396, "sobo", "12mi behind"), (2420, "sobo", "9mi ahead")],
)
def test_miles_along_the_trail_follow_the_direction(mile, direction, expected):
    view = Viewpoint("", is_reader=True, trail="PCT", mile=mile, direction=direction)
    crossing = fire(crossings=[Crossing(from_mile=2408, to_mile=2411)])
    assert told(hazards(crossing), view) == (
        f"Alder Fire 6mi NE, crosses PCT mi 2408-2411, {expected} (1,200 acres, 10% contained). "
        f"You: PCT mi {mile}. Perimeter 9h old."
    )


def test_unknown_containment_is_not_zero():
    assert "containment unknown" in told(hazards(fire(percent_contained=None)))
    assert "0% contained" in told(hazards(fire(percent_contained=0)))
    assert "99% contained" in told(hazards(fire(percent_contained=99.6)))


def test_a_prescribed_burn_is_not_called_a_fire():
    assert told(hazards(fire("Cedar RX", kind="prescribed"))).startswith("Cedar prescribed burn")


def test_nearer_hotspots_come_before_a_fire():
    cluster = HotspotCluster(distance_miles=1.4, bearing="W", count=2, as_of=NOW)
    assert told(hazards(fire(), hotspots=[cluster])).startswith("Hotspots 1.4mi W")


def test_nothing_found_gives_the_radius_and_no_comfort():
    text = told(hazards(), asked_about=["closures"])
    assert text.startswith("No fires listed within 50mi. New fires may be unlisted.")
    assert "status unknown" in text


@pytest.mark.parametrize("feed", ["fire perimeters", "fire incidents"])
def test_a_missing_fire_feed_is_never_no_fires(feed):
    text = told(hazards(unavailable=[feed])).lower()
    assert f"{feed} unavailable" in text
    assert "no fires" not in text


def test_a_stale_feed_gives_its_age():
    text = told(hazards(fire(), stale={"hotspots": NOW - timedelta(hours=3)}))
    assert "Live hotspots unavailable, copy 3h old." in text


def test_metric_leaves_trail_markers_alone():
    crossing = fire(crossings=[Crossing(from_mile=2408, to_mile=2411)])
    text = told(hazards(crossing), voice=Voice(NOW, metric=True))
    assert text.startswith("Alder Fire 9.7km NE, crosses PCT mi 2408-2411 (486 ha")


@given(
    st.lists(
        st.tuples(st.text("abcdef ", min_size=1, max_size=90), st.floats(0.1, 50)),
        min_size=1,
        max_size=8,
    ),
    st.integers(0, 500),
)
def test_only_the_furthest_hazards_are_cut_and_they_are_counted(rows, unlisted):
    fires = [
        fire(f"N{n} {name}", miles)
        for n, (name, miles) in enumerate(sorted(rows, key=lambda r: r[1]))
    ]
    found = hazards(*fires, more_fires=unlisted, unavailable=["hotspots", "closures"])
    text = told(found, label="REPLAY 2022-10-20")
    named = re.findall(r"\bN(\d)\b", text)
    counted = re.search(r"(\d+) more", text)
    assert not shape(text, "REPLAY 2022-10-20").rest
    assert named == [str(n) for n in range(max(1, len(named)))]
    assert len(named) + (int(counted[1]) if counted else 0) == len(fires) + unlisted
    assert all(part in text for part in ("You: 47.4280", "9h old", "closures unavailable"))


ON_TRAIL = Viewpoint("", is_reader=True, trail="PCT", mile=2396, direction="nobo")
CROSSING = fire(crossings=[Crossing(from_mile=2408, to_mile=2411)])
CLOSED = Closure(name="Order", distance_miles=2, crossings=[Crossing(from_mile=2402, to_mile=2425)])


def test_what_is_far_off_the_trail_is_not_ahead():
    assert "8mi NE, ahead of you" in told(hazards(fire(miles=8, nearest_mile=2436)), ON_TRAIL)
    assert "ahead" not in told(hazards(fire(miles=38, nearest_mile=2436)), ON_TRAIL)


def test_far_and_minor_hazards_cost_no_text():
    heat = HotspotCluster(distance_miles=12, bearing="W", count=2, as_of=NOW)
    burn = fire("Cedar", 13, kind="prescribed")
    found = hazards(CROSSING, burn, fire("Birch", 14), hotspots=[heat], closures=[CLOSED])
    passage = HazardReport(found, HIKER, VOICE).passage()
    draft = passage.drafts[passage.wanted]
    assert "Birch Fire 14mi NE" in draft.text
    assert "2 more, text MORE." in draft.text
    assert [line.split()[0] for line in draft.left_out] == ["Hotspots", "Cedar"]


@pytest.mark.parametrize("label", ["", "DEMO"])
def test_short_texts_keep_the_closure_and_the_outage(label):
    found = hazards(CROSSING, closures=[CLOSED], unavailable=["hotspots", "fire incidents"])
    text = fit([HazardReport(found, HIKER, Voice(NOW, terse=True)).passage()], label, 70).text
    sent = " ".join(shape(text, label, limit=70).parts)
    assert "Alder Fire 6mi NE, crosses PCT mi 2408-2411." in sent
    assert "Hotspots and fire incidents unavailable." in sent
    assert "Closed: PCT mi 2402-2425" in sent


@pytest.mark.parametrize(
    ("town_miles", "expected"),
    [
        (4, "near Index"),
        (19, "NE of Index"),
        (130, "near 47.9, -121.3"),
        (None, "near 47.9, -121.3"),
    ],
)
def test_a_fire_in_a_region_is_placed(town_miles, expected):
    found = hazards(fire(miles=0, bearing=None, position="47.9, -121.3"))
    town = town_miles and NearPlace(name="Index", distance_miles=town_miles, bearing="SW")
    towns = {"47.9, -121.3": town} if town else {}
    text = told(found, Viewpoint("Cascades", "region"), towns=towns)
    assert text.startswith(f"Alder Fire {expected} (")
    assert "For Cascades." in text


def test_an_outline_with_no_acreage_is_still_an_outline():
    text = told(hazards(fire(miles=0, acres=None, mapped_acres=None)))
    assert text.startswith("You are inside the Alder Fire perimeter (size unknown")
    assert "Perimeter 9h old." in text


def test_heat_is_not_called_unmapped_while_the_perimeters_are_down():
    heat = [HotspotCluster(distance_miles=1.4, bearing="W", count=2, as_of=NOW)]
    assert "unmapped" in told(hazards(hotspots=heat))
    assert "unmapped" not in told(hazards(hotspots=heat, unavailable=["fire perimeters"]))


def test_data_fetched_this_instant_is_not_aged():
    assert "Data under 1min old." in told(hazards())


def forecast(wind_from="NE"):
    names = ["Today", "Tonight", "Christmas Day", "Friday Night", "Saturday"]
    periods = [
        Period(
            name=name,
            days_ahead=n // 2,
            day=NOW.date() + timedelta(n // 2),
            daytime=n % 2 == 0,
            temperature_f=30,
            summary="Snow",
            wind_from=wind_from,
            wind_mph=15,
            gust_mph=30,
        )
        for n, name in enumerate(names)
    ]
    return Weather(status="ok", place="", as_of=NOW, periods=periods, alerts=[])


@pytest.mark.parametrize(
    ("wind", "is_from_fire"), [("NE", True), ("N", True), ("SW", False), ("ESE", False)]
)
def test_wind_is_mentioned_only_when_it_comes_from_the_fire(wind, is_from_fire):
    expected = "Wind from Alder Fire, gusts 30mph." if is_from_fire else ""
    assert wind_from_fire([fire()], forecast(wind), VOICE) == expected


@pytest.mark.parametrize(
    ("day", "opening"),
    [
        ("tonight", "Tonight"),
        ("friday", "Christmas Day"),
        ("thursday", "Today"),
        ("monday", "The forecast only reaches Saturday"),
    ],
)
def test_the_day_asked_for_is_the_day_told(day, opening):
    assert fit([weather_passage(forecast(), [day], HIKER, VOICE)], "").text.startswith(opening)


def test_translations_keep_their_blanks_and_are_plain_ascii():
    def blanks(template):
        return {name for _, name, _, _ in string.Formatter().parse(template) if name}

    for english, spanish in SPANISH.items():
        assert blanks(english) == blanks(spanish)
        assert spanish.isascii()
