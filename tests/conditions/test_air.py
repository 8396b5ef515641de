from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest

from infra.local.scenes.demo.fires import smoke_kml
from trailtext.conditions.air import air_quality, category
from trailtext.errors import Unavailable
from trailtext.sources.open_meteo import KEY_VARIABLE


@pytest.mark.parametrize(
    ("aqi", "name"),
    [(0, "good"), (50, "good"), (51, "moderate"), (151, "unhealthy"), (301, "hazardous")],
)
def test_categories_are_the_epas(aqi, name):
    assert category(aqi) == name


def test_local_times_are_read_with_their_offset(services, air, spot):
    services.serve(air_quality=air)
    answer = air_quality(services.sources, spot())
    assert (answer.aqi, answer.as_of, answer.unavailable) == (165, services.clock.now, ["smoke"])
    assert [(day.days_ahead, day.max_aqi) for day in answer.days] == [(0, 172), (1, 157), (2, 78)]


def test_a_key_goes_to_the_paid_host_alone(services, air, spot):
    services.serve(air_quality=air)
    free = services.sources
    paid = replace(free, upstream=replace(free.upstream, secret={KEY_VARIABLE: "paid"}.get))
    assert [air_quality(sources, spot()).aqi for sources in (free, paid)] == [165, 165]
    asked = [one for one in services.upstreams.requests if "open-meteo" in one.path]
    assert [(one.path.split("/")[1], one.query.get("apikey")) for one in asked] == [
        ("air-quality-api.open-meteo.com", None),
        ("customer-air-quality-api.open-meteo.com", "paid"),
    ]


def test_a_null_or_old_current_value_gives_way_to_this_hours(services, air, spot):
    air["current"]["us_aqi"] = air["hourly"]["us_aqi"][0] = None
    services.serve("2026-08-15T06:20-07:00", air_quality=air)
    assert air_quality(services.sources, spot()).aqi == 140


def test_a_recording_is_good_only_near_its_time(services, recorded, spot):
    file = recorded / "open-meteo/air_quality_current_multi_2026-06-27.json"
    services.serve("2026-06-27T07:30Z", air_quality=file)
    assert air_quality(services.sources, spot(51.5, -0.1)).aqi == 32
    services.clock.now += timedelta(hours=12)
    with pytest.raises(Unavailable, match="out of date"):
        air_quality(services.sources, spot(51.5, -0.1))


def test_a_recording_with_no_aqi_is_not_clean_air(services, recorded, spot):
    file = recorded / "open-meteo/air_quality_hourly_2023-01-01.json"
    services.serve("2023-01-01T04:00Z", air_quality=file)
    with pytest.raises(Unavailable, match="no values"):
        air_quality(services.sources, spot(40, 116.4))


@pytest.mark.parametrize("fault", ["http-500", "error-200", "garbage"])
def test_with_the_model_down_only_smoke_overhead_is_worth_an_answer(services, air, spot, fault):
    services.serve(air_quality=air, smoke=smoke_kml(services.clock.now, np.random.default_rng(1)))
    services.upstreams.faults["airQuality"] = fault
    answer = air_quality(services.sources, spot())
    assert (answer.aqi, answer.smoke_overhead) == (None, "heavy")
    assert answer.unavailable == ["air quality"]
    with pytest.raises(Unavailable):
        air_quality(services.sources, spot(48.5))
