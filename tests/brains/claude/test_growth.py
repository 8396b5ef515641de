import pytest

from infra.local.scripted_claude import reply
from tests.brains.claude.turns import CROSSING, PASS, SEARCH


@pytest.mark.parametrize(
    ("text", "asked"),
    [(f"is that thing gaining on {PASS}?", "growth"), (f"is the fire by {PASS} growing?", "fires")],
)
def test_growth_is_told_if_claude_or_the_rules_read_the_question(ask, text, asked):
    answer = ask(text, reply(SEARCH, asked=[asked]))
    assert answer.brain == "claude"
    assert CROSSING in answer.text
    assert "grew 723 acres, mostly to the SW (outlines of 32h and 8h ago)" in answer.text
