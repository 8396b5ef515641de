import pytest

from infra.evals.meter import Usage, cost_usd
from infra.evals.scoring import Observed, score
from infra.evals.suite import Turn, load_suite

SUITE = load_suite()
FIRES = SUITE.examples[0].turns[0]
ALDER = "Alder Fire 5mi NE, 1,200 acres, 10% contained, mapped 9h ago."
BIRCH = "Birch Fire 14mi SW, new, size unknown."


def failures(turn, *replies, tools=("hazards_near",), **more):
    checks = score(SUITE, turn, Observed(replies, tools, **more))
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


def test_order_count_tools_and_maps_are_scored():
    assert failures(FIRES, BIRCH, ALDER) == ["Alder in the first text"]
    assert failures(FIRES, ALDER, BIRCH, "And.", "More.") == ["1 to 3 texts"]
    assert failures(FIRES, ALDER, BIRCH, tools=["locate"]) == [
        "hazards_along_trail or hazards_near"
    ]
    drawn = Turn(text="map", map=True, draws=["smoke"])
    assert failures(drawn, "Here.") == ["smoke on the map", "a map"]
    assert failures(drawn, "Here.", map=True, layers=["smoke"]) == []


def test_no_conversation_is_passed_by_silence_or_by_a_false_all_clear():
    for _, conversation in SUITE.conversations():
        scored = [turn for turn in conversation.turns if turn.texts[0]]
        for replies in ([], ["No fires near you."]) if scored else ():
            assert any(
                failures(turn, *replies, tools=set().union(*SUITE.tools.values()))
                for turn in scored
            ), conversation.name


def test_cost_follows_the_kind_of_token_and_is_never_guessed():
    call = Usage("claude-sonnet-5-6", input=1000, cache_write=4000, cache_read=10_000, output=300)

    assert cost_usd([call]) == pytest.approx(0.002 + 0.010 + 0.002 + 0.003)
    assert cost_usd([call, Usage("claude-unpriced", 1, 0, 0, 1)]) is None
