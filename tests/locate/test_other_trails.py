import pytest

from tests.locate.conftest import locator_for
from tests.locate.made import SNOQUALMIE
from trailtext.errors import Invalid, NotFound

pytestmark = pytest.mark.usefixtures("made")


@pytest.mark.parametrize("text", ["NCT", "the N.C.T.", "north country trail"])
def test_a_superroute_is_its_sections_without_their_approaches(text):
    area = locator_for().trail(text)
    assert area.trail.last_mile == pytest.approx(138, abs=0.1)
    assert area.bounds.east == pytest.approx(-72.9)
    assert area.assumption == "Miles are unofficial, from its south end."
    assert "OpenStreetMap" in area.trail.credit


def test_miles_and_states_narrow_it():
    assert locator_for().resolve("North Country Trail mile 69").point.latitude == pytest.approx(
        43, abs=0.01
    )
    assert locator_for().trail("NCT", 0, 69).bounds.north == pytest.approx(43, abs=0.01)
    assert locator_for().resolve("NCT in Vermont").bounds.south > 42.7
    with pytest.raises(Invalid, match="ends at mile 138"):
        locator_for().resolve("North Country Trail mile 500")


def test_namesakes_are_settled_by_state_or_position():
    assert locator_for().trail("Ridge Trail, CO").bounds.south == pytest.approx(39)
    nearby = locator_for(SNOQUALMIE).trail("Ridge Trail")
    assert nearby.assumption.startswith("Assuming the Ridge Trail (WA).")


@pytest.mark.parametrize(
    "text", ["ODT", "Colorado Ridge Trail", "what direction", "Rudge Trail", '"];out;', "PCTA"]
)
def test_a_similar_name_is_not_a_match(text):
    with pytest.raises(NotFound):
        locator_for().trail(text)


def test_a_trail_is_fetched_once(made):
    locator_for().trail("High Sierra Trail")
    asked = len(made.upstreams.requests)
    assert locator_for().trail("HST").name == "High Sierra Trail"
    assert len(made.upstreams.requests) == asked
