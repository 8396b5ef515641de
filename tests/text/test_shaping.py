import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.text.test_gsm import DELIVERABLE, drafts
from trailtext.text.gsm import to_gsm
from trailtext.text.shaping import shape

LABEL = "REPLAY 2022-10-20"
FIRES = [
    f"{name} Fire {miles}mi NE of Mt. Daniel at 47.4280, -121.4135, 1,200 acres, not contained."
    for miles, name in enumerate(["Alder", "Birch", "Cedar", "Larch", "Maple"], 6)
]
WHOLE = [
    "47.4280, -121.4135",
    "1,200 acres",
    "6.5 mi NE",
    "mile 2408-2411",
    "do not enter",
    "don't cross",
    "Mt. Daniel",
    "N. Fork",
    "Alder Fire 6mi NE",
    "Birch Fire, 14 mi SW",
    "https://example.org/m/Ab3-x_9.jpg",
]


def bodies(shaped, label=""):
    """The parts without label, number or cue, each of which must be in its place."""
    count, found = len(shaped.parts), []
    for index, part in enumerate(shaped.parts, 1):
        head = f"{label} ".lstrip() + (f"{index}/{count} " if count > 1 else "")
        tail = " Text MORE" if shaped.rest and index == count else ""
        assert part.startswith(head)
        assert part.endswith(tail)
        found.append(part.removeprefix(head).removesuffix(tail))
    return found


def test_what_fits_one_text_is_not_numbered():
    assert shape("x" * 155, "DEMO") == (["DEMO " + "x" * 155], "")
    assert len(shape("word " * 31 + "x", "DEMO").parts) == 2


def test_nothing_to_say_is_no_text():
    assert shape(" 🔥\n", "DEMO") == ([], "")


def test_each_part_holds_whole_sentences_and_more_gives_the_rest():
    first = shape(" ".join(FIRES), LABEL)
    assert bodies(first, LABEL) == FIRES[:3]
    assert first.parts[2].endswith("contained. Text MORE")
    second = shape(first.rest, LABEL)
    assert bodies(second, LABEL) == FIRES[3:]
    assert second.rest == ""


def test_a_text_that_already_offers_more_does_not_offer_it_twice():
    shaped = shape(f"{FIRES[0]} 4 more fires within 50mi, text MORE. {FIRES[1]}", max_parts=1)
    assert shaped == ([f"{FIRES[0]} 4 more fires within 50mi, text MORE."], FIRES[1])


def test_a_long_sentence_breaks_at_a_clause_and_shares_a_text_with_a_short_one():
    clause = "the trail climbs through the old burn and then drops to the lake"
    assert bodies(shape(f"Yes. Here {clause}, {clause}, {clause}.")) == [
        f"Yes. Here {clause}, {clause},",
        f"{clause}.",
    ]


@pytest.mark.parametrize("phrase", WHOLE)
def test_what_belongs_together_stays_together_wherever_the_limit_falls(phrase):
    for padding in range(110, 160, 2):
        text = f"{'a' * padding} and {phrase} and so on {'and on ' * 8}"
        assert any(phrase in body for body in bodies(shape(text))), padding


@pytest.mark.parametrize("options", [{"max_parts": 0}, {"max_parts": 10}, {"limit": 20}])
def test_impossible_limits_are_refused(options):
    with pytest.raises(ValueError, match="must be from"):
        shape("text", **options)


long_drafts = st.lists(drafts | st.sampled_from([*FIRES, *WHOLE, "9" * 200]), max_size=20)
options = st.tuples(st.sampled_from(["", LABEL]), st.integers(1, 3), st.sampled_from([70, 160]))


@given(long_drafts.map(" ".join), options)
def test_any_draft_fits_and_nothing_is_lost(draft, options):
    label, max_parts, limit = options
    shaped = shape(draft, label, max_parts, limit)
    assert len(shaped.parts) <= max_parts
    assert all(len(part) <= limit and set(part) <= DELIVERABLE for part in shaped.parts)
    assert all(bodies(shaped, label))
    sent = "".join([*bodies(shaped, label), shaped.rest])
    assert sent.replace(" ", "") == to_gsm(draft).replace(" ", "")


@given(
    st.lists(st.sampled_from([*FIRES, *WHOLE, "so,", "and"]), max_size=30).map(" ".join), options
)
def test_no_number_or_link_is_cut(draft, options):
    shaped = shape(draft, *options)
    assert re.split(" +", " ".join([*bodies(shaped, options[0]), shaped.rest]).strip()) == (
        draft.split(" ")
    )
