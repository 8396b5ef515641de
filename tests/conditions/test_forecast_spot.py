import numpy as np
import pytest
import shapely

from trailtext.conditions.forecast_spot import forecast_spot
from trailtext.errors import Ambiguous
from trailtext.geo.shapes import bounds_of
from trailtext.geo.trail import Trail
from trailtext.locate.area import Area


def stretch(north):
    lonlat = np.array([(-121, 47), (-121, north)], float)
    line, trail = shapely.LineString(lonlat), Trail("PCT", lonlat, np.array([100.0, 200]), "")
    return Area("Section X", line, bounds_of(line), trail=trail)


def test_a_stretch_uses_its_middle_and_says_so():
    spot = forecast_spot(stretch(48))
    point, name, assumption = spot.point, spot.name, spot.assumption
    assert (point.latitude, name) == (47.5, "PCT mile 150")
    assert assumption == "Used the middle of Section X."


def test_a_long_trail_asks_for_a_mile():
    with pytest.raises(Ambiguous) as raised:
        forecast_spot(stretch(49))
    assert raised.value.choices == ["PCT mile 100", "PCT mile 150", "PCT mile 200"]


def test_a_small_region_uses_a_spot_inside_it_and_a_large_one_asks():
    ring = shapely.Point(-121, 47).buffer(0.3).difference(shapely.Point(-121, 47).buffer(0.2))
    point = forecast_spot(Area("a park", ring, bounds_of(ring))).point
    assert shapely.contains_xy(ring, point.longitude, point.latitude)
    with pytest.raises(Ambiguous, match="too large"):
        forecast_spot(Area("a range", ring.buffer(2), bounds_of(ring.buffer(2))))
