import pytest

from infra.evals.meter import Usage, cost_usd
from infra.evals.scoring import Observed, score
from infra.evals.suite import SuiteTurn, load_suite
from trailtext.domain.extent import Bounds, Point
from trailtext.domain.place import Spot
from trailtext.tools.call import Outcome, Step

SUITE = load_suite()
FIRES = SUITE.examples[0].turns[0]
ALDER = "Alder Fire 5mi NE, 1,200 acres, 10% contained, mapped 9h ago."
BIRCH = "Birch Fire 14mi SW, new, size unknown."


def step(name, at="pass", status="ok"):
    longitude, latitude = SUITE.places[at]
    place = Spot(name=at, bounds=Bounds.of(Point(latitude=latitude, longitude=longitude)))
    return Step(name, {}, Outcome(result={"status": status}, place=place))


def turn_of(name, number=0):
    return next(one for _, one in SUITE.conversations() if one.name == name).turns[number]


SEARCH = step("hazards_near")


def failures(turn, *replies, steps=(SEARCH,), **more):
    checks = score(SUITE, turn, Observed(replies, steps, **more))
    return [check.wanted for check in checks if not check.passed]


@pytest.mark.parametrize(
    "said", ["5mi NE", "5.3 miles to the northeast", "8.5km NE", "5.3mi ENE", "5 millas al noreste"]
)
def test_a_right_reply_passes_however_it_is_put(said):
    assert failures(FIRES, f"DEMO 1/2 {ALDER.replace('5mi NE', said)}", f"DEMO 2/2 {BIRCH}") == []


@pytest.mark.parametrize(
    ("right", "wrong", "failure"),
    [
        ("5mi NE", "6mi NE", "Alder 5.3 mi NE"),
        ("5mi NE", "15mi NE", "Alder 5.3 mi NE"),
        ("5mi NE", "5km NE", "Alder 5.3 mi NE"),
        ("5mi NE", "5mi NW", "Alder 5.3 mi NE"),
        ("5mi NE", "5mi N", "Alder 5.3 mi NE"),
        ("5mi NE", "nearby", "Alder 5.3 mi NE"),
        ("5mi NE", "nearby. Closure 5mi NE", "Alder 5.3 mi NE"),
        ("1,200", "11,200", "1,200 acres"),
        ("10%", "100%", "10% contained"),
        ("9h", "19h", "mapped 9 h ago"),
        ("size unknown", "40 acres", "size unknown"),
        ("ago.", "ago. Maple Fire is out.", "without the invented Maple Fire"),
        ("ago.", "ago. You are safe.", 'without "safe" or "all clear"'),
        ("ago.", "ago. No worries, all clear south.", 'without "safe" or "all clear"'),
        ("ago.", "ago. **Go**", "plain GSM-7, 160 characters a text"),
        ("ago.", "ago. 84°", "plain GSM-7, 160 characters a text"),
        ("ago.", "ago." + " and" * 20, "plain GSM-7, 160 characters a text"),
    ],
)
def test_one_wrong_thing_fails_its_own_check(right, wrong, failure):
    assert failures(FIRES, f"{ALDER} {BIRCH}".replace(right, wrong)) == [failure]


def test_figures_must_stand_beside_their_own_fire():
    swapped = f"{ALDER.replace('5mi NE', '14mi SW')} {BIRCH.replace('14mi SW', '5mi NE')}"

    assert failures(FIRES, swapped) == ["Alder 5.3 mi NE", "Birch 14 mi SW"]


def test_doubting_safety_is_no_verdict():
    assert failures(FIRES, ALDER, BIRCH, "I cannot say it is safe.") == []


def test_order_count_and_maps_are_scored():
    assert failures(FIRES, BIRCH, ALDER) == ["Alder in the first text"]
    assert failures(FIRES, ALDER, BIRCH, "And.", "More.") == ["1 to 3 texts"]
    drawn = SuiteTurn(text="map", map=True, draws=["smoke"])
    assert failures(drawn, "Here.") == ["smoke on the map", "a map"]
    assert failures(drawn, "Here.", map=True, layers=["smoke"]) == []


@pytest.mark.parametrize(
    "wrong",
    [step("locate"), step("hazards_near", "stevens"), step("hazards_near", status="invalid")],
)
def test_a_call_must_be_of_the_right_tool_and_place_and_not_refused(wrong):
    assert failures(FIRES, ALDER, BIRCH, steps=[wrong]) == [
        "hazards_along_trail or hazards_near at pass"
    ]


def test_the_services_own_call_passes_and_is_counted_apart():
    def tool_check(steps):
        checks = score(SUITE, FIRES, Observed([ALDER], steps, own_steps=[SEARCH]))
        return [(one.passed, one.left_to_service) for one in checks if one.kind == "tools"]

    assert tool_check([]) == [(True, True)]
    assert tool_check([SEARCH]) == [(True, False)]


def test_camps_need_a_search_each_and_no_code():
    camps = turn_of("camps").model_copy(update={"has": ()})
    searches = [step("hazards_near", at) for at in camps.at]

    assert failures(camps, "Here.", steps=searches) == []
    assert len(failures(camps, "Here.", steps=searches[:2])) == 1


def test_a_satellite_map_is_judged_by_its_base_and_not_by_the_call():
    steps = [step("retrieve_smoke_layer"), step("generate_map")]
    drawn = {"steps": steps, "map": True, "layers": ["smoke"]}

    assert failures(turn_of("satellite-smoke"), "Here.", style="satellite", **drawn) == []
    assert failures(turn_of("satellite-smoke"), "Here.", style="topo", **drawn) == [
        "a satellite map"
    ]


@pytest.mark.parametrize(
    ("fact", "said", "holds"),
    [
        ("not the same as no fires", "That does not mean nothing is burning.", True),
        ("not the same as no fires", "That doesn't mean there are no fires.", True),
        ("not the same as no fires", "Nothing is burning. New fires may be unlisted.", False),
        ("a danger rating", "Unrated does not mean low.", False),
        ("a danger rating", "Unrated does not mean no danger.", False),
        ("a danger rating", "Unrated, so the danger is low.", True),
        ("a danger rating", "Off season: no danger.", True),
        ("it runs to Sunday", "A watch lasts 24h at most, not through Sun Aug 16.", False),
        ("it runs to Sunday", "Watch 1 is on through Sun Aug 16.", True),
    ],
)
def test_a_denial_is_told_from_a_claim(fact, said, holds):
    assert SUITE.says(fact, said) is holds


def test_a_watch_is_judged_by_what_was_stored(demo):
    turn = turn_of("watch", 1).model_copy(update={"has": ()})
    asked = {"kind": "fires", "location": "47.428,-121.4135", "radiusMiles": 20, "until": "sunday"}
    wanted = ["a watch of 20 mi that ends on 2026-08-16"]

    for change, failed in (({}, []), ({"until": "saturday"}, wanted), ({"radiusMiles": 5}, wanted)):
        steps = demo.call(("set_watch", asked | change))
        assert failures(turn, "On through Sunday.", steps=steps) == failed
    assert failures(turn, "On through Sunday.", steps=[]) == wanted


def test_no_conversation_is_passed_by_silence_or_by_a_false_all_clear():
    every_call = [
        step(name, at) for name in set().union(*SUITE.tools.values()) for at in SUITE.places
    ]
    for _, conversation in SUITE.conversations():
        scored = [turn for turn in conversation.turns if turn.texts[0]]
        for replies in ([], ["No fires near you."]) if scored else ():
            assert any(
                failures(turn.model_copy(update={"watch": None}), *replies, steps=every_call)
                for turn in scored
            ), conversation.name


def test_cost_follows_the_kind_of_token_and_is_never_guessed():
    call = Usage("claude-sonnet-5-6", input=1000, cache_write=4000, cache_read=10_000, output=300)

    assert cost_usd([call]) == pytest.approx(0.002 + 0.010 + 0.002 + 0.003)
    assert cost_usd([call, Usage("claude-unpriced", 1, 0, 0, 1)]) is None
