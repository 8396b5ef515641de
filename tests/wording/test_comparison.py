from tests.wording.results import camp, closure, crossing_fire, down, fire, hazards, heat, sent
from trailtext.domain.gaps import DataKind
from trailtext.tools.reply import Asked
from trailtext.wording.comparison import comparison_facts
from trailtext.wording.fact import Need
from trailtext.wording.hazards import Search


def compared(by_mile):
    searches = [Search(found, camp(mile), {Asked.COMPARE}) for mile, found in by_mile.items()]
    return comparison_facts(searches, None)


def test_a_fire_and_a_closure_are_each_told_once():
    facts = compared(
        {
            2400: hazards(crossing_fire(4.1), closures=[closure()]),
            2430: hazards(crossing_fire(3.8, bearing="SW"), closures=[closure()]),
        }
    )
    assert sent(facts) == (
        "PCT mi 2430: Alder Fire 3.8mi SW, beyond closed mi 2402-2425. "
        "PCT mi 2400: Alder Fire 4.1mi NE. Furthest from listed fire: PCT mi 2400. "
        "Alder Fire crosses PCT mi 2408-2411 (mapped 9h ago)."
    )


def test_a_second_fire_near_a_camp_is_told_too():
    facts = compared({2400: hazards(fire(miles=2), fire("Birch", 4)), 2430: hazards(fire(miles=9))})
    assert "Birch Fire 4mi NE of PCT mi 2400" in sent(facts)


def test_with_one_camp_near_a_fire_the_others_cannot_be_cut():
    facts = compared({2400: hazards(fire(miles=2)), 2430: hazards(fire(miles=20))})
    assert [fact.need for fact in facts] == [Need.REQUIRED] * 3


def test_whatever_is_nearest_gives_its_age():
    text = sent(compared({2400: hazards(fire()), 2430: hazards(hotspots=[heat(9)])}))
    assert text.endswith("Alder Fire: mapped 9h ago. Hotspots: seen 2h ago.")


def test_a_camp_whose_fires_are_unknown_is_not_the_furthest_from_fire():
    blind = hazards(gaps=down(DataKind.PERIMETERS))
    text = sent(compared({2400: hazards(fire()), 2430: blind}))
    assert "PCT mi 2430: fires unknown, data is missing." in text
    assert "Furthest" not in text
