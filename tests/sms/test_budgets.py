"""No kind of message, and no handful of numbers, can spend what the others need."""

from types import SimpleNamespace

import pytest

from bench._alarms import kept_metrics
from infra.local.stack import HIKER
from tests.sms.helpers import INREACH, fail_calls, items, saying, turns
from trailtext.state.budgets import Budgets, BudgetSettings, Ration
from trailtext.state.tokens import tokens_of

OTHER = "+12065550199"
FALL = "buddy fell hit his head not waking up"


@pytest.fixture
def budgets(table):
    return Budgets(table, BudgetSettings(), lambda budget, percent: None)


def test_seventeen_numbers_leave_a_newcomer_a_full_answer(budgets):
    for number in map(str, range(17)):
        while (ration := budgets.left(number).ration) is not Ration.NONE:
            budgets.spend("texts", number, 3 if ration is Ration.SHORT else 12)
            budgets.spend("short", number, int(ration is Ration.SHORT))
    assert budgets.left("newcomer").ration is Ration.FULL


def test_twenty_numbers_leave_a_newcomer_the_model(budgets):
    for number in map(str, range(20)):
        while budgets.left(number).has_tokens:
            budgets.spend("tokens", number, 100_000)
    assert budgets.left("newcomer").has_tokens


def test_alerts_and_answers_have_their_own_and_reports_leave_room_for_fires(budgets):
    budgets.spend("texts", "talker", 1000)
    budgets.spend("alerts", "others", 5000)
    assert budgets.has_alerts("talker", is_of_fires=True)
    assert not budgets.has_alerts("talker", is_of_fires=False)
    budgets.spend("alerts", "others", 5000)
    assert not budgets.has_alerts("talker", is_of_fires=True)


def test_the_reserve_gives_short_answers_on_hazards_after_an_alarm(sms_stack):
    model = saying("Hello.")
    stack = sms_stack(model, service_texts_per_day=100)
    Budgets(stack.table, BudgetSettings(), lambda *_: None).spend("texts", "others", 79)
    with kept_metrics() as metrics:
        assert stack.text("anyone there", OTHER).brain == "claude"
    assert metrics.raised(stack.known) == {"AnswerBudget"}
    (notice,) = stack.text("thanks").replies
    assert "very busy" in notice
    short = stack.text("fires near 47.428,-121.4135")
    assert ("Alder Fire" in short.replies[0], short.jpeg, len(turns(model))) == (True, None, 1)
    assert stack.text("MAPS ON").replies


def test_strangers_draw_only_so_much_in_all_and_a_hiker_is_no_stranger(sms_stack):
    stack = sms_stack(stranger_texts_per_day=1)
    stack.text("thanks")
    with kept_metrics() as metrics:
        helped = [len(stack.text("HELP", f"+1206555010{at}").replies) for at in range(2)]
    assert (helped, metrics.raised(stack.known)) == ([1, 0], {"StrangerBudget"})
    assert "cannot send rescue" in stack.text(FALL + INREACH, OTHER).replies[0]
    assert "cannot send rescue" in stack.text(FALL + INREACH, HIKER).replies[0]
    assert "cannot send rescue" not in str(stack.text(FALL + INREACH, "+12065550102").replies)


def test_the_tokens_of_a_try_that_fails_are_counted(sms_stack):
    stack = sms_stack(saying("Hello."))
    fail_calls(
        stack, lambda call: b'"reply#one"' in call.request.body and b"Item" in call.request.body
    )
    assert "could not be answered" in stack.text("anyone there", message_id="one").replies[0]
    spent = [int(one["tally"]["N"]) for one in items(stack) if "spent#tokens" in one["sk"]["S"]]
    assert len(spent) == 2
    assert min(spent) > 2 * 3000  # the prompt, twice


def test_tokens_count_by_their_price():
    usage = SimpleNamespace(
        input_tokens=1,
        output_tokens=100,
        cache_creation_input_tokens=8,
        cache_read_input_tokens=200,
    )
    assert tokens_of(usage) == 1 + 500 + 10 + 20
