from hypothesis import given
from hypothesis import strategies as st

from trailtext.domain.must_tell import MustTell
from trailtext.wording.choosing import choose
from trailtext.wording.fact import Fact, Need

FIRE = MustTell(about="Alder", distance_miles=4)
NEAR = Fact(
    "Alder Fire 4mi NE.", Need.REQUIRED, "1f1", tells=(FIRE,), is_asked=False, is_urgent=True
)
TODAY, TOMORROW = Fact("Sunny.", id="2d1"), Fact("Storms.", Need.SPARE, "2d2")
FACTS = [TODAY, TOMORROW, NEAR]


def sent(picks=(), known=()):
    return [one.text for one in choose(FACTS, picks, known) if one.need < Need.LATER]


@given(st.lists(st.sampled_from(["1f1", "2d1", "2d2", "", "9"])))
def test_urgent_news_leads_whatever_is_picked(picks):
    assert sent(picks)[0] == NEAR.text


def test_picks_keep_their_order_and_the_rest_waits():
    assert sent(["2d2", "2d1"], [FIRE]) == ["Storms.", "Sunny."]
    assert sent(["2d2"], [FIRE]) == ["Storms."]


def test_what_is_known_is_told_again_only_if_it_is_picked_or_closer():
    assert NEAR.text not in sent(known=[FIRE])
    assert sent(["2d1", "1f1"], [FIRE]) == ["Sunny.", NEAR.text]
    assert sent(known=[MustTell(about="Alder", distance_miles=6)])[0] == NEAR.text
