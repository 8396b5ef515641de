from datetime import date

import pytest

from trailtext.tools.conditions import Period
from trailtext.wording.skies import periods_with

FORECAST = [
    Period(
        name=name,
        days_ahead=0,
        day=date(2026, 8, 14),
        daytime=True,
        summary=summary,
        **{"temperature_f": 60} | more,
    )
    for name, summary, more in [
        ("a", "Sunny", {"gust_mph": 25}),
        ("b", "Areas Of Smoke", {"precipitation_percent": 30}),
        ("c", "Chance T-storms", {}),
        ("d", "Light Snow", {"temperature_f": 30, "precipitation_percent": 70}),
        ("e", "Partly Sunny", {"precipitation_percent": 10}),
    ]
]


@pytest.mark.parametrize(
    ("sky", "names"),
    [
        ("storms", "bc"),
        ("rain", "bc"),
        ("snow", "bd"),
        ("wind", "a"),
        ("frost", "d"),
        ("dry", "be"),
    ],
)
def test_a_chance_that_the_summary_does_not_name_is_never_hidden(sky, names):
    assert "".join(one.name for one in periods_with(sky, FORECAST)) == names


def test_a_forecast_that_stays_wet_has_no_dry_spell():
    assert periods_with("dry", FORECAST[:4]) == []
