import pytest

from trailtext.domain.extent import Point
from trailtext.geo.countries import country_at
from trailtext.geo.states import in_united_states


@pytest.mark.parametrize(
    ("latitude", "longitude", "country"),
    [
        (47.428, -121.4135, "US"),
        (49.064, -120.782, "CA"),  # Manning Park
        (48.98, -123.05, "US"),  # Point Roberts
        (48.43, -123.37, "CA"),  # Victoria, south of the 49th parallel
        (18.3, -65.79, "US"),  # Puerto Rico
        (32.5, -116.5, "MX"),
        (45.92, 6.87, "FR"),
        (-31.95, 115.86, "AU"),
        (22.3, 103.77, "VN"),
        (18.59, 98.49, "TH"),
        (40, -140, None),
    ],
)
def test_a_point_has_its_country(latitude, longitude, country):
    assert country_at(Point(latitude=latitude, longitude=longitude)) == country


def test_no_ground_on_the_border_is_left_without_a_country():
    for step in range(-40, 41):
        for longitude in (-120.8, -113.9, -104.0):
            point = Point(latitude=49 + step / 4000, longitude=longitude)
            assert country_at(point) == ("US" if in_united_states(point) else "CA")
