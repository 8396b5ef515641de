"""No kind of message, and no handful of numbers, can spend what the others need."""

from datetime import timedelta
from types import SimpleNamespace

import pytest

from bench._alarms import kept_metrics
from infra.local.scripted_claude import ScriptedClaude, reply
from infra.local.stack import HIKER
from tests.sms.helpers import INREACH, fail_calls, items, saying, turns
from trailtext.state.budgets import Allowance, Budgets, BudgetSettings, Ration
from trailtext.state.senders import Sender, Senders
from trailtext.state.tokens import tokens_of
from trailtext.state.watches import WatchStore

pytestmark = pytest.mark.long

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


@pytest.mark.parametrize("are_known", [False, True])
@pytest.mark.parametrize("counter", ["emergencies", "notices"])
def test_a_few_numbers_leave_a_newcomer_its_first_fixed_texts(table, counter, are_known):
    budgets = Budgets(table, BudgetSettings(stranger_texts_per_day=20), lambda *_: None)
    allowance = Allowance(counter, 10)

    def drawn_by(number):
        drawn = 0
        while budgets.allows(allowance, number):
            budgets.spend(counter, number)
            drawn += 1
        return drawn

    for number in "abc":
        if are_known:
            Senders(table).put(number, Sender(), timedelta(days=1))
        drawn_by(number)
    newcomers = [drawn_by(str(number)) for number in range(6)]
    assert (newcomers[0], newcomers[-1]) == (2, 0)


@pytest.mark.parametrize("has_model", [False, True])
@pytest.mark.parametrize("texts", [[FALL], ["(1/2) my friend is not", "(2/2) breathing"]])
def test_an_emergency_past_its_own_budget_is_paid_for_as_an_answer(sms_stack, has_model, texts):
    model = ScriptedClaude(otherwise=reply(emergency=True)) if has_model else None
    stack = sms_stack(model, stranger_texts_per_day=0)
    first, *rest = [stack.text(text + INREACH) for text in texts][-1].replies
    assert "cannot send rescue" in first
    assert "cannot send rescue" not in str(rest)


def test_keywords_leave_the_short_answers_and_everyones_reserve(sms_stack):
    stack = sms_stack(service_texts_per_day=20)
    Budgets(stack.table, BudgetSettings(), lambda *_: None).spend("texts", "others", 16)
    for keyword in ("MORE", "SHORT", "LONG", "TEXT ONLY", "MAPS ON"):
        assert len(stack.text(keyword).replies) == 1
    assert "Alder Fire" in str(stack.text("fires near 47.428,-121.4135").replies)


@pytest.mark.parametrize(("notices_spent", "confirmations"), [(0, 1), (20, 0)])
def test_a_watch_can_be_ended_past_every_budget(sms_stack, notices_spent, confirmations):
    stack = sms_stack(sender_texts_per_day=10)
    stack.text("watch 47.428,-121.4135")
    store, hiker = WatchStore(stack.table), stack.conversation_id()
    assert store.of(hiker)
    budgets = Budgets(stack.table, BudgetSettings(), lambda *_: None)
    budgets.spend("texts", hiker, 10)
    budgets.spend("notices", hiker, notices_spent)
    assert [" off" in one for one in stack.text("UNWATCH 1").replies] == [True] * confirmations
    assert store.of(hiker) == []


def test_the_tokens_of_a_try_that_fails_are_counted(sms_stack):
    stack = sms_stack(saying("Hello."))
    fail_calls(
        stack, lambda call: b'"reply#one"' in call.request.body and b'"Item"' in call.request.body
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
