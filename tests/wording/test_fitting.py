from hypothesis import given
from hypothesis import strategies as st

from tests.wording.results import VOICE
from trailtext.domain.must_tell import MustTell
from trailtext.wording.fact import Fact, Need
from trailtext.wording.fitting import MAX_TEXTS, Texts, fit

TEXTS = Texts("DEMO")


def words(name, length):
    return f"{name} {'blah ' * length}"[: length - 1].strip() + "."


def fact(name, length, need=Need.ANSWER, **rest):
    return Fact(words(name, length), need, **rest)


def some(needs, longest, most):
    return st.lists(st.tuples(st.sampled_from(needs), st.integers(20, longest)), max_size=most)


@given(some([Need.REQUIRED], 70, 5), some([*Need][1:], 150, 8), st.randoms(use_true_random=False))
def test_required_facts_are_never_the_ones_cut(required, others, random):
    facts = [fact(f"F{n}", length, need) for n, (need, length) in enumerate([*required, *others])]
    random.shuffle(facts)
    reply = fit(facts, VOICE, TEXTS)
    assert TEXTS.count(reply.text) <= MAX_TEXTS
    for one in facts:
        is_sent = one.text in reply.text
        assert is_sent or one.need is not Need.REQUIRED
        assert is_sent == (one in reply.told) != (one.text in reply.more)
        assert is_sent or one.need > Need.WANTED or "Text MORE for the rest." in reply.text


def test_a_required_fact_is_not_cut_to_give_another_at_length():
    facts = [fact(f"F{n}", 140, Need.REQUIRED, brief=words(f"F{n}", 60)) for n in range(6)]
    assert fit(facts, VOICE, TEXTS).told == facts


def test_a_missing_feed_outlasts_the_third_of_too_many_hazards():
    fires = [fact(f"F{n}", 120, Need.REQUIRED, hazards=1, series="here") for n in range(5)]
    gap = fact("Gap", 120, Need.REQUIRED)
    reply = fit([*fires, gap], VOICE, TEXTS)
    assert reply.told == [*fires[:2], gap]
    assert "3 more, text MORE." in reply.text


def test_a_spare_fact_fills_a_text_but_never_costs_one():
    answer, short, long = fact("A", 100), fact("B", 40, Need.SPARE), fact("C", 90, Need.SPARE)
    reply = fit([answer, long, short], VOICE, TEXTS)
    assert (reply.told, reply.more) == ([answer, short], long.text)


def test_caveats_and_footnotes_come_once_and_only_with_their_facts():
    notes = {"caveats": ("Assuming.",), "footnotes": ("Old.", "You.")}
    facts = [Fact("One.", **notes), Fact("Two.", implies=("You.",), **notes)]
    facts.append(Fact("Three.", Need.LATER, footnotes=("Older.",)))
    assert fit(facts, VOICE, TEXTS).text == "One. Assuming. Two. Old."


def test_a_warning_moves_up_only_to_save_a_text():
    warning = fact("Warning", 60, Need.REQUIRED, tells=(MustTell(about="wind"),))
    first, long, short = fact("A", 80), fact("B", 130), fact("C", 80)
    assert fit([first, long, warning], VOICE, TEXTS).text.split(". ")[1].startswith("Warning")
    assert fit([first, short, warning], VOICE, TEXTS).text.endswith(warning.text)
