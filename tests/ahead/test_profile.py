import numpy as np
import pytest

from tests.ahead.test_walks import PCT
from tests.hazards.made import NOW
from trailtext.ahead.profile import Profile
from trailtext.ahead.profile_chart import profile_chart
from trailtext.ahead.walks import Walk
from trailtext.tools.ahead import Obstacle, PlaceAhead
from trailtext.wording.voice import Voice

MILES = np.arange(5.0)
HILL = Profile(MILES, np.array([1000.0, 1500, 1200, 2000, 1900]))


def test_climb_and_descent_are_summed_as_far_as_the_place():
    assert [HILL.up_and_down_feet(miles) for miles in (0, 2, 4)] == [
        (0, 0),
        (500, 300),
        (1300, 400),
    ]


def test_a_sum_with_a_part_missing_is_not_given():
    holed = Profile(MILES, np.array([1000, 1500, 1200, np.nan, 1900]))
    assert holed.up_and_down_feet(2) == (500, 300)
    assert holed.up_and_down_feet(4) is None
    assert HILL.up_and_down_feet(6) is None


def test_fewer_heights_keep_both_ends():
    heights = HILL.heights(3, "nobo")
    assert (heights.miles, heights.feet) == ([0, 2, 4], [1000, 1200, 1900])


@pytest.mark.parametrize(("metric", "along", "up"), [(False, 1, 1), (True, 1.609344, 0.3048)])
def test_the_chart_has_the_second_direction_and_its_fire_left_of_0(metric, along, up):
    fire = Obstacle(name="Ash", kind="wildfire", from_mile=1049, to_mile=1047)
    end = PlaceAhead(
        name="", kind="mile", trail_miles=4, mile=1046, direction="sobo", blocked_by=[fire]
    )
    profiles = [(Walk(PCT, 1050, sign, 4), HILL) for sign in (1, -1)]
    chart = profile_chart(profiles, [end], Voice(NOW, metric=metric), "")
    assert chart.x == pytest.approx([*MILES * along, *-MILES * along])
    assert max(chart.series[""]) == pytest.approx(2000 * up)
    ((start, stop, name),) = chart.bands
    assert (start, stop, name) == (pytest.approx(-3 * along), pytest.approx(-along), "Ash Fire")
    assert chart.x_label == ("Kilometres nobo" if metric else "Miles nobo")
