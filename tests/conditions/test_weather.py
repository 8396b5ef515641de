import json
from datetime import datetime, timedelta

import pytest

from trailtext.conditions.weather import alerts_ahead, periods_ahead, weather
from trailtext.errors import NotCovered, Unavailable
from trailtext.sources.nws import read_alerts, read_forecast

NO_ALERTS = {"features": []}
FAULTS = ["http-500", "error-200", "garbage"]


def first_period(forecast, **changes):
    forecast["properties"]["periods"][0] |= changes
    return read_forecast(forecast).periods[0]


def test_the_demo_answers_all_three_tools(demo):
    at = {"location": "47.4280, -121.4135"}
    steps = demo.call(("get_weather", at), ("get_air_quality", at), ("get_avalanche", at))
    sky, air, snow = (step.outcome.result for step in steps)
    today, tonight, tomorrow = sky["periods"][:3]
    assert (today["windFrom"], today["windMph"], today["gustMph"]) == ("NE", 15, 30)
    assert (tonight["name"], tonight["temperatureF"]) == ("Tonight", 44)
    assert (tomorrow["precipitationPercent"], tomorrow["timing"]) == (60, "after 1pm")
    ends = {"until": "Fri 8pm", "endsAt": "2026-08-14T20:00:00-07:00"}
    assert sky["alerts"] == [{"event": "Red Flag Warning", **ends}]
    assert (air["aqi"], air["category"], air["smokeOverhead"]) == (165, "unhealthy", "heavy")
    assert (snow["danger"], snow["level"]) == ("not rated", None)
    assert not any("unavailable" in result for result in (sky, air, snow))
    assert len(json.dumps(sky, separators=",:")) < 1600


def test_a_recorded_si_forecast_comes_out_in_us_units(services, recorded, spot):
    services.serve(
        "2026-02-06T23:30Z",
        weather=recorded / "nws/forecast_dc_si_2026-02-06.json",
        alerts=recorded / "nws/alerts_empty_2026-02-28.json",
    )
    answer = weather(services.sources, spot(38.8894, -77.0352))
    tonight, saturday = answer.periods[:2]
    assert (tonight.name, tonight.temperature_f, tonight.timing) == ("Tonight", 12, "before 10pm")
    assert (saturday.days_ahead, saturday.wind_mph, saturday.gust_mph) == (1, 30, 58)
    assert (answer.as_of, answer.elevation_feet) == (
        datetime.fromisoformat("2026-02-06T20:53Z"),
        26,
    )
    assert (answer.alerts, answer.unavailable) == ([], [])


def test_a_recorded_alert_lasts_until_it_ends_not_until_it_expires(recorded, spot):
    file = recorded / "nws/alerts_point_null_geometry_2024-01-12.json"
    notices, minneapolis = read_alerts(json.loads(file.read_text())), spot(44.98, -93.27).point
    (alert,) = alerts_ahead(notices, minneapolis, datetime.fromisoformat("2024-01-13T05:00Z"))
    assert (alert.event, alert.until) == ("Winter Weather Advisory", "Sat 6am")
    assert alerts_ahead(notices, minneapolis, datetime.fromisoformat("2024-01-13T12:00Z")) == []


def test_a_recorded_update_to_an_alert_is_in_force(recorded, spot):
    file = recorded / "nws/alerts_zone_null_geometry_2019-12-20.json"
    notices, astoria = read_alerts(json.loads(file.read_text())), spot(46.19, -123.83).point
    (alert,) = alerts_ahead(notices, astoria, datetime.fromisoformat("2019-12-21T20:00Z"))
    assert (alert.event, alert.until) == ("Flood Watch", "Sun 10am")


def test_an_old_forecast_states_its_age_and_loses_its_past(services, forecast, spot):
    services.serve("2026-08-17T21:10Z", weather=forecast, alerts=NO_ALERTS)
    answer = weather(services.sources, spot())
    assert [(at.name, at.temperature_f) for at in answer.periods] == [
        ("Today", 72),
        ("Tonight", 47),
    ]
    assert answer.message == "This forecast is 3 days old."


def test_a_forecast_wholly_in_the_past_is_unavailable(services, forecast, spot):
    services.serve("2026-08-19T00:00Z", weather=forecast, alerts=NO_ALERTS)
    with pytest.raises(Unavailable, match="out of date"):
        weather(services.sources, spot())


def test_after_midnight_days_count_from_the_new_day(forecast):
    periods = periods_ahead(
        read_forecast(forecast), datetime.fromisoformat("2026-08-15T02:00-07:00")
    )
    named = [(period.name, period.days_ahead) for period in periods[:4]]
    assert named == [("Overnight", 0), ("Today", 0), ("Tonight", 0), ("Sunday", 1)]


@pytest.mark.parametrize(
    ("words", "gust_mph", "timing"),
    [
        ("Windy. Winds could gust as high as 45 mph.", 45, None),
        ("West wind 10 km/h, with gusts as high as 63 km/h.", 39, None),
        ("Gusty, then calm. Wind 5 mph.", None, None),
        (
            "Snow between noon and 4pm. New snow accumulation of 2 inches.",
            None,
            "between noon and 4pm",
        ),
        ("Patchy fog before 9am. Sunny.", None, None),
        ("A chance of rain before 11am, then thunderstorms likely.", None, None),
        ("Rain before 11am. Thunderstorms later.", None, None),
        ("Rain and patchy fog before 8am, then rain.", None, None),
    ],
)
def test_gusts_and_timing_are_read_from_the_words(forecast, words, gust_mph, timing):
    period = first_period(forecast, detailedForecast=words)
    assert (period.gust_mph, period.timing) == (gust_mph, timing)


def test_what_is_missing_stays_unknown(forecast):
    period = first_period(
        forecast, temperature=None, windSpeed=None, probabilityOfPrecipitation=None
    )
    assert (period.temperature_f, period.wind_mph, period.precipitation_percent) == (None,) * 3


def test_alerts_are_worst_first_without_tests_cancellations_or_repeats(alerts, spot, clock):
    base = alerts["features"][0]["properties"]
    watch = {"event": "Flood Watch", "severity": "Minor", "onset": "2026-08-15T13:30:00-07:00"}
    changes = [
        watch | {"ends": None, "expires": "2026-08-25T12:00:00-07:00"},
        {},
        {},
        {"event": "Drill", "status": "Test"},
        {"event": "Lifted", "messageType": "Cancel"},
        {"event": "Over", "ends": "2026-08-14T14:00:00-07:00"},
    ]
    notices = read_alerts({"features": [{"properties": base | change} for change in changes]})
    alerts = alerts_ahead(notices, spot().point, clock.now)
    in_words = {"event", "until", "starts"}
    assert [one.model_dump(include=in_words, exclude_defaults=True) for one in alerts] == [
        {"event": "Red Flag Warning", "until": "Fri 8pm"},
        {"event": "Flood Watch", "until": "Aug 25 12pm", "starts": "Sat 1:30pm"},
    ]


@pytest.mark.parametrize("fault", FAULTS)
def test_either_feed_may_be_down_alone(services, forecast, alerts, spot, fault):
    services.serve(weather=forecast, alerts=alerts)
    services.upstreams.faults = {"weather": fault, "alerts": fault}
    with pytest.raises(Unavailable, match="forecast and alerts"):
        weather(services.sources, spot())
    services.upstreams.faults = {"weather": fault}
    answer = weather(services.sources, spot())
    assert (answer.unavailable, answer.periods, len(answer.alerts)) == (["weather forecast"], [], 1)
    services.upstreams.faults = {"alerts": fault}
    answer = weather(services.sources, spot(47.5))
    assert (answer.unavailable, len(answer.periods), answer.alerts) == (["weather alerts"], 8, [])


def test_the_last_good_answer_is_served_for_a_while(services, forecast, spot):
    services.serve(weather=forecast, alerts=NO_ALERTS)
    fetched_at = services.clock.now
    for _ in range(2):
        weather(services.sources, spot())
    assert len(services.upstreams.requests) == 3

    services.upstreams.faults = {"weather": "garbage", "alerts": "garbage"}
    services.clock.now += timedelta(hours=1)
    stale = weather(services.sources, spot()).stale
    assert stale == {"weather forecast": fetched_at, "weather alerts": fetched_at}
    services.clock.now += timedelta(hours=3)
    assert weather(services.sources, spot()).unavailable == ["weather alerts"]


def test_canada_is_not_covered(services, forecast, spot):
    services.serve(weather=forecast, alerts=NO_ALERTS)
    with pytest.raises(NotCovered):
        weather(services.sources, spot(49.2, -121))


def test_a_precise_position_costs_no_redirect(services, forecast, spot):
    services.serve(weather=forecast, alerts=NO_ALERTS)
    weather(services.sources, spot(47.4280012, -121.4135499))
    assert [at.path for at in services.upstreams.requests if "/points" in at.path] == [
        "/api.weather.gov/points/47.428,-121.4135"
    ]
