from datetime import timedelta

import pytest
import shapely

from functions import _sources
from infra.local.scenes.demo import abroad
from infra.local.scenes.demo.build import LOCAL_NOW
from trailtext.clock import Deadline
from trailtext.conditions.avalanche import avalanche
from trailtext.conditions.weather import weather
from trailtext.errors import NotCovered, Unavailable
from trailtext.locate.area import Area
from trailtext.sources import canada_places, world_places
from trailtext.sources.canada_alerts import read_alerts
from trailtext.sources.world_weather import read_forecast
from trailtext.tools.reply import Asked
from trailtext.wording.conditions import avalanche_facts
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice
from trailtext.wording.weather import weather_facts

MANNING, LOUISE, TORONTO, CHAMONIX = (
    (49.064, -120.782),
    (51.43, -116.18),
    (43.7, -79.4),
    (45.9, 6.9),
)
FAULTS = ("http-500", "error-200", "garbage")


@pytest.fixture(autouse=True)
def everywhere(monkeypatch):
    monkeypatch.setenv("TRAILTEXT_REGIONS", "all")


@pytest.fixture
def invented(services):
    services.serve(
        world_weather=abroad.forecast(LOCAL_NOW),
        canada_alerts=abroad.canada_alerts(LOCAL_NOW),
        canada_avalanche=abroad.canada_avalanche(LOCAL_NOW, ("high", "moderate", "norating")),
    )
    return services


def warnings_said(services, area):
    view = Viewpoint(area.place, Voice(services.clock.now))
    facts = weather_facts(weather(services.sources, area), view, {Asked.WARNINGS})
    return " ".join(fact.text for fact in facts)


def test_the_recordings_give_torontos_night(services, recorded, spot):
    services.serve(
        "2026-03-06T02:05Z",
        world_weather=recorded / "open-meteo/forecast_imperial_2026-03-05.json",
        canada_alerts=recorded / "eccc/alerts_bbox_2026-03-06.json",
    )
    found = weather(services.sources, spot(*TORONTO))
    tonight, friday = found.periods[:2]
    assert (tonight.name, tonight.gust_mph, found.elevation_feet) == ("Tonight", 33, 541)
    assert (friday.name, friday.temperature_f, found.as_of) == ("Friday", 36, None)
    assert [(one.event, one.until) for one in found.alerts] == [
        ("Yellow Freezing Rain Warning", "Fri 1am")
    ]
    services.clock.now += timedelta(hours=5)  # past its expected end, and not withdrawn
    assert [one.until for one in weather(services.sources, spot(*TORONTO)).alerts] == ["Fri 3:04am"]


def test_the_recorded_bulletins(services, recorded, spot):
    folder = recorded / "avalanche-canada"
    services.serve("2025-12-28T20:00Z", canada_avalanche=folder / "point_banff_2025-12-28.json")
    found = avalanche(services.sources, spot(*LOUISE))
    assert [one.level for one in found.bands] == [3, 2, 1]
    assert (found.danger, found.until, found.center) == ("considerable", "Sun 5pm", "Parks Canada")
    assert found.zone.endswith("Little Yoho")
    services.serve("2025-12-29T00:00Z", canada_avalanche=folder / "point_banff_2025-12-28.json")
    assert avalanche(services.sources, spot(*LOUISE)).danger == "not rated"
    early = folder / "point_off_season_2025-10-01.json"
    services.serve("2025-10-02T12:00Z", canada_avalanche=early)
    found = avalanche(services.sources, spot(49.5, -57.8))
    assert (found.danger, found.bands) == ("not rated", [])


def test_each_band_is_told_and_an_unrated_one_is_not_low(invented, spot):
    found, area = avalanche(invented.sources, spot(*MANNING)), spot(*MANNING)
    [fact] = avalanche_facts(found, Viewpoint(area.place, Voice(invented.clock.now)))
    assert "alpine high (4 of 5), treeline moderate (2 of 5), below treeline not rated" in fact.text
    line = Area.over("a route", shapely.LineString([(-120.8, 49.1), (-120.7, 49.2)]))
    assert avalanche(invented.sources, line).assumption == "Used the middle of a route."


def test_no_bulletin_is_not_no_danger(services, spot):
    services.serve(canada_avalanche={"report": {"id": ""}})
    for place in (MANNING, CHAMONIX):
        with pytest.raises(NotCovered, match="does not mean no danger"):
            avalanche(services.sources, spot(*place))


def test_only_an_answer_with_no_alerts_says_that_there_are_none(invented, spot):
    for fault in FAULTS:
        invented.upstreams.faults["canadaAlerts"] = fault
        said = warnings_said(invented, spot(*MANNING))
        assert "Weather alerts unavailable" in said
        assert "No weather alerts" not in said
    invented.upstreams.faults.clear()
    assert "Yellow Heat Warning until Fri 9pm" in warnings_said(invented, spot(*MANNING))
    assert "No weather alerts listed" in warnings_said(invented, spot(*LOUISE))
    said = warnings_said(invented, spot(*CHAMONIX))
    assert "not covered" in said
    assert "No weather alerts" not in said
    assert weather(invented.sources, spot(*CHAMONIX)).not_covered == ["weather alerts"]


def test_a_source_that_is_down_is_unavailable(invented, spot):
    for fault in FAULTS:
        invented.upstreams.faults |= {"worldWeather": fault, "canadaAvalanche": fault}
        for ask, place in ((weather, CHAMONIX), (avalanche, MANNING)):
            with pytest.raises(Unavailable):
                ask(invented.sources, spot(*place))
        found = weather(invented.sources, spot(*MANNING))
        assert (found.unavailable, len(found.alerts)) == (["weather forecast"], 1)


def test_a_region_that_is_off_is_not_asked(invented, spot, monkeypatch):
    monkeypatch.setenv("TRAILTEXT_REGIONS", "us")
    for ask in (weather, avalanche):
        with pytest.raises(NotCovered):
            ask(invented.sources, spot(*MANNING))
    assert not invented.upstreams.requests
    monkeypatch.setenv("TRAILTEXT_REGIONS", "us,world")
    assert weather(invented.sources, spot(*MANNING)).not_covered == ["weather alerts"]


def test_a_half_day_names_all_that_falls_and_is_left_out_if_cut_short():
    answer = abroad.forecast(LOCAL_NOW)
    answer["hourly"]["weather_code"][24 + 7] = 73
    answer["hourly"]["temperature_2m"][48 + 10] = None
    periods = read_forecast(answer, LOCAL_NOW.tzinfo, LOCAL_NOW).periods
    assert [(one.summary, one.temperature_f) for one in periods] == [
        ("Mostly Sunny", 73),
        ("Mostly Clear", 45),
        ("Snow then Showers And Thunderstorms", 73),
        ("Mostly Clear", 45),
    ]
    answer["hourly_units"]["temperature_2m"] = "°C"
    with pytest.raises(ValueError, match="units"):
        read_forecast(answer, LOCAL_NOW.tzinfo, LOCAL_NOW)


def test_alerts_come_gravest_first_and_never_in_part():
    def alert(name, colour, status="issued"):
        properties = {"alert_name_en": name, "risk_colour_en": colour, "status_en": status}
        return {"geometry": None, "properties": properties}

    features = [alert("fog advisory", "yellow"), alert("wind warning", "red")]
    answer = {"features": [*features, alert("heat warning", "red", "ended")], "numberMatched": 3}
    events = [one.event for one in read_alerts(answer, [0, 0, 1, 1]).notices]
    assert events == ["Red Wind Warning", "Yellow Fog Advisory"]
    with pytest.raises(Unavailable):
        read_alerts(answer | {"numberMatched": 4}, [0, 0, 1, 1])


def test_a_source_that_hangs_is_given_up_on(demo, spot):
    hung = ("worldWeather", "canadaAlerts", "canadaAvalanche", "canadaPlaces", "worldPlaces")
    demo.upstreams.faults |= dict.fromkeys(hung, "timeout")
    for ask, about in (
        (weather, spot(*MANNING)),
        (avalanche, spot(*MANNING)),
        (canada_places.matching, "Golden"),
        (world_places.matching, "Perth"),
    ):
        with pytest.raises(Unavailable, match="timed out"):
            ask(_sources.sources(Deadline.after(0.2)), about)
