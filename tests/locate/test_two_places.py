"""Two places in one `location` are the trail between them, or an error. Never just one."""

import pytest

from infra.local.scenes.demo import demo_scene
from infra.local.stack import LocalStack
from tests.hazards.test_tools import results
from tests.locate.conftest import locator_for
from trailtext.errors import Invalid, NotCovered, NotFound
from trailtext.tools.call import call_of
from trailtext.tools.watches import SET_WATCH

STEVENS, SNOQUALMIE, SPOKANE = "47.74,-121.09", "47.43,-121.41", "47.66,-117.43"


@pytest.fixture(scope="module", autouse=True)
def demo():
    with LocalStack(demo_scene()) as stack:
        yield stack


@pytest.mark.parametrize(
    "text",
    [
        f"from {STEVENS} to {SNOQUALMIE}",
        f"fires from {STEVENS} to {SNOQUALMIE}?",
        f"between {STEVENS} and {SNOQUALMIE}",
        f"from Stevens Pass to {SNOQUALMIE}",
        f"{STEVENS} to {SNOQUALMIE}",
        f"{STEVENS}->{SNOQUALMIE}",
        f"Stevens Pass to {SNOQUALMIE}",
        f"Stevens Pass through {SNOQUALMIE}",
        f"{STEVENS} to Snoqualmie Pass",
        f"PCT {STEVENS} to {SNOQUALMIE}",
        f"{STEVENS} to mile 2396",
        "Stevens Pass to mile 2396",
        "mile 2396 to Stevens Pass",
        "PCT 2396 to Stevens Pass",
        "Stevens Pass to PCT 2396",
    ],
)
def test_by_a_trail_they_are_a_stretch(text):
    stretch = locator_for().resolve(text).stretch
    assert (stretch.first_mile, stretch.last_mile) == pytest.approx((2396, 2467), abs=2)


@pytest.mark.parametrize(
    "text",
    [
        f"from {STEVENS} to {SPOKANE}",
        f"{SPOKANE} to Stevens Pass",
        f"Xyzzy to {SNOQUALMIE}",
        f"{STEVENS} and {SNOQUALMIE}",
        f"{STEVENS} - {SNOQUALMIE}",
        f"{STEVENS} {SNOQUALMIE}",
        f"Stevens Pass and {SNOQUALMIE}",
        f"mile 2450 or {SNOQUALMIE}",
        "PCT mile 2400, mile 2450",
    ],
)
def test_otherwise_they_are_an_error(text):
    with pytest.raises((Invalid, NotCovered, NotFound)):
        locator_for().resolve(text)


@pytest.mark.parametrize(
    "text",
    [
        f"from {SNOQUALMIE}",
        f"close to {SNOQUALMIE}",
        f"heading to {SNOQUALMIE}",
        f"Snoqualmie Pass - {SNOQUALMIE}",
        f"{SNOQUALMIE} and heading north",
        f"{SNOQUALMIE} (47.4301, -121.4102)",
        "PCT mile 2396, 14 miles to go",
    ],
)
def test_one_place_with_other_words_is_still_a_spot(text):
    assert locator_for().resolve(text).point.latitude == pytest.approx(47.43, abs=0.01)


def test_a_search_finds_the_fire_between_the_ends(demo):
    arguments = {"location": f"from {STEVENS} to {SNOQUALMIE}", "radiusMiles": 10}
    (found,) = results(demo, ("hazards_near", arguments))
    assert found["fires"][0]["name"] == "Alder"


def test_a_watch_is_on_the_whole_stretch(demo):
    toolbox = demo.toolbox("+12065550177")
    (step,) = toolbox.run([call_of(SET_WATCH, kind="fires", location=f"{STEVENS} to {SNOQUALMIE}")])
    assert step.place.kind == "stretch"
