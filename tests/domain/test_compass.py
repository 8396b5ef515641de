import pytest

from trailtext.domain.compass import POINTS, compass_point, degrees_of, opposite, same_way


@pytest.mark.parametrize(
    ("degrees", "point"), [(0, "N"), (22, "N"), (23, "NE"), (180, "S"), (292, "W"), (359, "N")]
)
def test_a_bearing_is_one_of_eight_points(degrees, point):
    assert compass_point(degrees) == point


@pytest.mark.parametrize("point", POINTS)
def test_the_opposite_point_is_half_a_turn_away(point):
    assert abs(degrees_of(opposite(point)) - degrees_of(point)) == 180


def test_the_same_way_is_within_45_degrees_across_north():
    assert same_way("NNW", "NNE")
    assert not same_way("NW", "NNE")
    assert not same_way(None, "N")
    assert not same_way("variable", "variable")
