from datetime import timedelta

import pytest
import shapely
from shapely.geometry import mapping

from trailtext.conditions.avalanche import avalanche
from trailtext.errors import NotCovered, Unavailable
from trailtext.geo.shapes import bounds_of
from trailtext.locate.area import Area

NOW = "2026-01-10T20:00Z"


def zone(south=47, **changes):
    properties = {
        "name": f"Zone {south}",
        "center": "A Center",
        "danger_level": 3,
        "travel_advice": "Dangerous conditions.",
        "start_date": "2026-01-10T02:00:00",
        "end_date": "2026-01-11T02:00:00",
        "timezone": "America/Los_Angeles",
        "warning": {"product": None},
    }
    outline = mapping(shapely.box(-122, south, -121, south + 1))
    return {"geometry": outline, "properties": properties | changes}


def test_the_recording_rates_snoqualmie_pass(services, recorded, spot):
    services.serve(
        "2025-12-28T20:00Z", avalanche=recorded / "avalanche/map_layer_2025-12-28.geojson"
    )
    answer = avalanche(services.sources, spot())
    assert (answer.zone, answer.danger, answer.until) == ("Snoqualmie Pass", "moderate", "Sun 6pm")
    with pytest.raises(NotCovered):
        avalanche(services.sources, spot(47.6, -122.33))


def test_a_rating_is_withdrawn_at_its_expiry_in_utc(services, spot):
    services.serve(
        "2026-01-11T01:59Z", avalanche={"features": [zone(warning={"product": "warning"})]}
    )
    answer = avalanche(services.sources, spot())
    assert (answer.danger, answer.until, answer.warning) == ("considerable", "Sat 6pm", True)
    services.clock.now += timedelta(minutes=1)
    answer = avalanche(services.sources, spot())
    assert (answer.danger, answer.level, answer.advice) == ("not rated", None, None)
    assert "expired Sat 6pm" in answer.message


@pytest.mark.parametrize(
    "changes",
    [{"danger_level": -1}, {"danger_level": 0}, {"danger_level": None}, {"off_season": True}],
)
def test_no_rating_is_never_low(services, spot, changes):
    services.serve(NOW, avalanche={"features": [zone(**changes)]})
    answer = avalanche(services.sources, spot())
    assert (answer.danger, answer.level) == ("not rated", None)


def test_advice_that_says_safe_is_left_out(services, spot):
    services.serve(
        NOW, avalanche={"features": [zone(danger_level=1, travel_advice="Generally safe.")]}
    )
    answer = avalanche(services.sources, spot())
    assert (answer.danger, answer.advice) == ("low", None)


def test_an_extent_gets_its_worst_zone(services):
    zones = [zone(45, danger_level=-1), zone(46, danger_level=1), zone(47, danger_level=4)]
    services.serve(NOW, avalanche={"features": [*zones, zone(48, danger_level=5)]})
    line = shapely.LineString([(-121.5, 45.5), (-121.5, 47.5)])
    answer = avalanche(services.sources, Area("a trail", line, bounds_of(line)))
    assert (answer.danger, answer.message) == ("high", "Highest of 3 zones, 1 not rated.")


def test_an_undated_rating_does_not_outlive_its_feed(services, spot):
    services.serve(NOW, avalanche={"features": [zone(end_date=None)]})
    assert avalanche(services.sources, spot()).level == 3
    services.upstreams.faults["avalanche"] = "garbage"
    services.clock.now += timedelta(hours=1)
    answer = avalanche(services.sources, spot())
    assert (answer.level, list(answer.stale)) == (None, ["avalanche forecast"])


@pytest.mark.parametrize("fault", ["http-500", "error-200", "garbage", None])
def test_a_failed_or_empty_feed_is_unavailable(services, spot, fault):
    services.serve(NOW, avalanche={"features": [zone()] if fault else []})
    services.upstreams.faults["avalanche"] = fault
    with pytest.raises(Unavailable):
        avalanche(services.sources, spot())
