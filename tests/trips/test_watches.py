import pytest

from tests.infra.cli.conftest import trailtext  # noqa: F401
from tests.trips.test_following import HIKER, played

pytestmark = pytest.mark.long


def test_a_watch_near_me_walks_to_the_dogwood_fire_and_one_on_here_does_not(trailtext):  # noqa: F811
    walking, _, *_, moved, alerted = played(trailtext, "walking_watch")
    assert "fires within 10mi of your latest position" in walking[HIKER]
    assert moved == {}
    assert alerted.keys() == {HIKER}
    assert "New: Dogwood Fire 2.5mi W of you" in alerted[HIKER]


def test_the_next_holder_of_a_pooled_number_is_shown_nothing_and_moves_nothing(trailtext):  # noqa: F811
    steps = [one.get(HIKER, "") for one in played(trailtext, "pooled_number")]
    more, where, listed, own_more, refused, no_code, waited, with_the_code = steps[5:]
    assert all("inReach numbers are shared" in one for one in (more, refused, no_code))
    assert "Watch 1: shown only with your position or PAIR code" in listed
    assert not any("PCT" in one or "47." in one for one in (where, listed, own_more))
    assert waited == ""
    assert "your latest position until Sat Aug 15 4pm" in with_the_code  # by the text at 4pm
