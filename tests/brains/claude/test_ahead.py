import pytest

from infra.local.scripted_claude import reply, use

HERE = {"location": "PCT mile 2400 nobo"}
PROFILE = """
ahead = await trail_ahead(location="PCT mile 2400 nobo", kind="profile", miles=10)
heights = ahead["profile"][0]
await chart(x=heights["miles"], y=heights["feet"], title="Next 10 miles")
"""


@pytest.mark.parametrize(
    ("calls", "asked"),
    [
        ([("trail_ahead", HERE | {"kind": "camp"})], ["camp"]),
        ([("trail_ahead", HERE | {"kind": "camp"})], ["ahead"]),
        ([], ["camp"]),
    ],
)
def test_the_next_camp_comes_with_what_is_in_its_way(ask, calls, asked):
    answer = ask("mile 2400 nobo, where can we sleep?", reply(*calls, asked=asked))
    assert answer.brain == "claude"
    assert "On the way nobo: a closure at PCT mi 2402. Next mapped camp nobo" in answer.text


def test_code_can_draw_the_profile_and_the_fire_on_it_is_still_told(ask):
    answer = ask("mile 2400 nobo, chart it", use(("run_code", {"code": PROFILE})), reply())
    assert answer.picture
    assert "a closure at PCT mi 2402, then Alder Fire" in answer.text


def test_a_road_asked_for_off_the_long_trails_is_a_way_out(ask, stack):
    (way, *_) = stack.call(("ways_out", {"location": "PCT mile 2406"}))[0].result.exits
    spot = f"{way.latitude}, {way.longitude}"
    call = ("trail_ahead", {"location": spot, "kind": "road"})
    answer = ask(f"{spot} next road?", reply(call, asked=["road"]))
    assert "Mapped way out" in answer.text
    assert "not on a long trail" not in answer.text
