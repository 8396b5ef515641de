"""Real answers of NOAA, the Weather Service and avalanche.org, through the real readers."""

import re
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from httpx2 import Response

from tests.hazards.made import box
from trailtext.domain.extent import Point
from trailtext.errors import NotCovered
from trailtext.sources import nws
from trailtext.sources.avalanche import avalanche_zones
from trailtext.sources.cache import Cache
from trailtext.sources.red_flags import RED_FLAGS
from trailtext.sources.smoke import SMOKE
from trailtext.sources.snapshots import Snapshots
from trailtext.sources.sources import Sources

ALBANY = Point(latitude=42.74, longitude=-73.76)


@pytest.fixture
def recorded(shared_data, clock):
    def dated(found):
        return (clock.now + timedelta(seconds=int(found[1]))).isoformat()

    def read(name, status=200):
        text = (shared_data / "recorded" / name).read_text()
        return Response(status, text=re.sub(r"date:now ([-+]\d+) seconds", dated, text))

    return read


@pytest.fixture
def sources(answered_by, bucket, table, clock):
    def build(respond, secrets=None):
        cache = Cache(bucket, clock.now)
        upstream = replace(answered_by(respond, secrets), cache=cache)
        return Sources(upstream, Snapshots(upstream, bucket, table), cache)

    return build


def test_a_day_with_no_analysis_yet_gives_way_to_the_day_before(answered_by, recorded, clock):
    def respond(request):
        is_today = request.url.path.endswith("20250816.kml")
        return recorded(f"hms/smoke_{'empty_2026-11-22' if is_today else '2025-08-15_excerpt'}.kml")

    clock.now = datetime(2025, 8, 16, 14, tzinfo=UTC)
    plumes, (caveat,) = SMOKE.fetch(answered_by(respond))
    assert "yesterday" in caveat.text
    seen_at = datetime(2025, 8, 15, 14, 20, tzinfo=UTC).timestamp()
    assert plumes.properties == [{"density": "light", "seenAt": seen_at}] * 2


def test_a_forecast_in_us_units(sources, recorded):
    def respond(request):
        is_cell = "/points/" in request.url.path
        return recorded(
            "nws/points_dc.json" if is_cell else "nws/forecast_us_units_relative_times_2026-07.json"
        )

    forecast = nws.forecast(sources(respond), ALBANY).report
    first = forecast.periods[0]
    assert (len(forecast.periods), forecast.elevation_feet) == (14, 367)
    assert (first.temperature_f, first.summary, first.wind_from, first.wind_mph) == (
        85,
        "Patchy Smoke",
        "NW",
        14,
    )


def test_a_point_abroad_is_not_covered(sources, recorded):
    abroad = recorded("nws/points_404_abroad_2026-11-22.json", 404)
    with pytest.raises(NotCovered):
        nws.forecast(sources(lambda request: abroad), ALBANY)


def test_red_flag_warnings_are_placed_by_their_zones(sources, recorded):
    def respond(request):
        if "/zones/fire/" in request.url.path:
            return Response(200, json={"geometry": box(0, 0, 1, 1)})
        return recorded("nws/red_flags_relative_times_2026-07.json")

    answered = sources(respond)
    warnings, caveats = RED_FLAGS.fetch(answered.upstream)
    assert caveats == []
    assert all(row["startsAt"] < row["endsAt"] for row in warnings.properties)
    states = Counter(row["zone"][5:7] for row in warnings.properties)
    assert states == {"CA": 8, "ID": 4, "NE": 4, "OR": 5, "WA": 15, "WY": 10}
    notices = nws.alerts(answered, ALBANY).report.notices
    assert [one.event for one in notices] == ["Red Flag Warning"] * 11


def test_avalanche_zones_out_of_season_are_not_rated(sources, recorded):
    answer = recorded("avalanche/map_layer_off_season_2026-10-21.json")
    zones = avalanche_zones(sources(lambda request: answer)).report.zones
    assert [(zone.name, zone.level, zone.off_season) for zone in zones] == [
        ("Bridgeport Avalanche Center", None, False),
        ("Mt Hood", None, True),
        ("Uintas", None, False),
    ]
