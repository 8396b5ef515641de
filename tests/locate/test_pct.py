import pytest

from tests.locate.conftest import locator_for
from tests.locate.made import SNOQUALMIE, SONORA, VERMONT
from trailtext.errors import Ambiguous, Invalid, NotFound
from trailtext.locate.trail_parts import name_of
from trailtext.trails.catalogue import DEFAULT_TRAIL

pytestmark = pytest.mark.usefixtures("made")

WA_J, CA_J = (2396.3, 2467.3), (1018.1, 1093.4)


def miles(area):
    assert area.point is None
    return pytest.approx((area.trail.first_mile, area.trail.last_mile), abs=0.01)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("PCT Washington section J", WA_J),
        ("wa sec j", WA_J),
        ("section J of the pacific crest trail in WA", WA_J),
        ("Pacific Crest Trail, Washington, Section J", WA_J),
        ("fires near PCT WA-J?", WA_J),
        ("PCT Section J (Snoqualmie Pass to Stevens Pass)", WA_J),
        ("Snoqualmie Pass to Stevens Pass", WA_J),
        ("PCT between Stevens Pass, WA and Snoqualmie Pass", WA_J),
        ("PCT from mile 2396.3 to Stevens Pass", WA_J),
        ("California J section", CA_J),
        ("Section A", (0, 109.5)),
        ("pct or section e", (1909.4, 1985.3)),
        ("PCT Oregon section A", (1657.5, 1720.4)),
        ("WA sections J through L", (2396.3, 2655.8)),
        ("PCT in Oregon", (1693.1, 2150)),
        ("the PCT in Oregon and Washington", (1693.1, 2655.8)),
        ("PCT miles 2400-2500", (2400, 2500)),
        ("pct sobo miles 2500 to 2400", (2400, 2500)),
        ("P.C.T.", (0, 2655.8)),
    ],
)
def test_a_stretch_in_any_wording(text, expected):
    assert miles(locator_for().resolve(text)) == expected
    assert miles(locator_for().trail(text)) == expected


def test_every_sections_name_resolves_to_it():
    assert len(DEFAULT_TRAIL.sections) == 29
    for section in DEFAULT_TRAIL.sections:
        area = locator_for().trail(f"PCT {name_of([section])}")
        assert miles(area) == (section.start.mile, section.end.mile)
        assert area.assumption is None


def test_a_letter_in_two_states_is_asked_about():
    with pytest.raises(Ambiguous, match=r"CA .* or WA") as doubt:
        locator_for().trail("PCT Section J")
    assert [miles(locator_for().trail(choice)) for choice in doubt.value.choices] == [CA_J, WA_J]


def test_a_letter_is_settled_by_position_earlier_area_or_miles():
    cascades = locator_for().resolve("Cascades").bounds
    after_cascades = locator_for(earlier=[cascades]).trail("PCT Section J")
    assert (miles(after_cascades), after_cascades.assumption) == (WA_J, "Assuming WA Section J.")
    assert miles(locator_for(SONORA).trail("PCT Section J")) == CA_J
    assert miles(locator_for().trail("PCT Section J", 2400, 2410)) == (2400, 2410)


def test_a_letter_is_not_settled_by_weak_or_conflicting_clues():
    cascades, whole = (locator_for().resolve(name).bounds for name in ("Cascades", "PCT"))
    for locator in (
        locator_for(VERMONT),
        locator_for(SNOQUALMIE, hours_old=24 * 20),
        locator_for(earlier=[whole]),
        locator_for(SONORA, earlier=[cascades]),
    ):
        with pytest.raises(Ambiguous):
            locator.trail("PCT Section J")


def test_a_stated_state_beats_the_hikers_position():
    assert miles(locator_for(SONORA).trail("PCT WA Section J")) == WA_J


def test_miles_narrow_a_name():
    trail = locator_for().trail
    assert miles(trail("PCT WA Section J", from_mile=2420)) == (2420, 2467.3)
    assert miles(trail("PCT WA Section J", to_mile=2420)) == (2396.3, 2420)
    assert miles(trail("PCT", 200, 100)) == (100, 200)
    with pytest.raises(Invalid, match=r"2396\.3-2467\.3"):
        trail("PCT WA Section J", 0, 10)


def test_beyond_the_end():
    with pytest.raises(Invalid, match=r"ends at mile 2655\.8"):
        locator_for().resolve("PCT mile 2700")
    with pytest.raises(Invalid, match=r"ends at mile 2655\.8"):
        locator_for().trail("PCT", 3000)
    last = locator_for().trail("PCT", 2600, 2700)
    assert (miles(last), last.assumption) == ((2600, 2655.8), "The PCT ends at mile 2655.8.")


@pytest.mark.parametrize("text", ["PCT Oregon section J", "PCT section Z", "PCT in Idaho"])
def test_a_part_that_does_not_exist(text):
    with pytest.raises(NotFound):
        locator_for().trail(text)


def test_a_southbound_mile_has_two_readings():
    with pytest.raises(Ambiguous, match="from Canada") as doubt:
        locator_for().resolve("pct sobo mile 300")
    assert [locator_for().resolve(choice).mile for choice in doubt.value.choices] == [300, 2355.8]
    settled = locator_for(SNOQUALMIE).resolve("pct sobo mile 300")
    assert settled.mile == 2355.8
    assert "from Canada" in settled.assumption
    assert locator_for(SNOQUALMIE).resolve("pct sobo mile 2400").mile == 2400


def test_a_mile_with_no_trail_says_which_was_taken():
    area = locator_for().resolve("mm 2396.3")
    assert (area.point.latitude, area.assumption) == (pytest.approx(47.4), "Assuming the PCT.")
    with pytest.raises(NotFound):
        locator_for().resolve("Highway 2 mile 50")


def test_a_mile_outside_the_part_named_is_refused():
    assert locator_for().resolve("PCT WA section J mile 2400").mile == 2400
    for text in ("PCT Oregon mile 50", "mile 12 of WA section J"):
        with pytest.raises(Invalid):
            locator_for().resolve(text)


def test_only_a_spot_beside_the_trail_has_a_mile():
    beside = locator_for().resolve("47.4000, -121.4001")
    assert (beside.trail.name, beside.mile) == ("PCT", pytest.approx(2396.3, abs=0.05))
    away = locator_for().resolve("47.4000, -121.4500")
    assert (away.trail, away.mile) == (None, None)


def test_the_trail_through_a_region_or_around_a_place():
    sierra = locator_for().trail("PCT in the Sierra").trail
    assert sierra.first_mile < 768 < 1158 < sierra.last_mile < 1500
    assert miles(locator_for().trail("PCT near Stevens Pass")) == (2442.3, 2492.3)


def test_the_same_question_gets_the_same_trail_object():
    assert locator_for().trail("PCT WA").trail is locator_for().trail("PCT in Washington").trail
