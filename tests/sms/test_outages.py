"""A text outlasts a carrier or a table that is down, and a text that fails by itself does not."""

import json
import re
from datetime import UTC, datetime, timedelta

import pytest

from infra.local.scenes.demo import demo_scene
from infra.local.simulation import NoAnswer, simulated
from tests.sms.helpers import (
    INREACH,
    arrive,
    dead_letters,
    fail_calls,
    saying,
    take_carrier_down_for_long,
    take_down,
    texts_sent,
    turns,
)
from trailtext.clock import real_now
from trailtext.sms.inbound.tries import MAX_TRIES, RETRY_PAUSE_S, Tries

pytestmark = pytest.mark.long

FALL = "buddy fell hit his head not waking up" + INREACH


@pytest.fixture
def simulation():
    scene = demo_scene()
    with simulated(scene, scene.now) as running:
        yield running


def waited_s(stack, since):
    return stack.carrier.sent[0].at_s - since.timestamp()


def is_a_write_of(record):
    return lambda call: record in call.request.body and b'"Item"' in call.request.body


@pytest.mark.parametrize("service", ["sms-voice", "dynamodb"])
def test_a_question_is_answered_afresh_after_a_quarter_of_an_hour(simulation, service):
    stack = simulation.stack
    simulation.time.skip(25 * 60)  # so that the perimeter's age changes during the outage
    start = real_now()
    take_down(stack, service, seconds=15 * 60)
    answer = " ".join(stack.text("fires" + INREACH).replies)
    assert "Alder Fire" in answer
    assert "mapped 10h ago" in answer
    assert 15 * 60 <= waited_s(stack, start) <= 17 * 60
    assert dead_letters(stack) == []


@pytest.mark.parametrize("service", ["sms-voice", "dynamodb"])
def test_after_half_an_hour_it_gets_an_apology_instead(simulation, service):
    stack = simulation.stack
    take_down(stack, service, seconds=32 * 60)
    (apology,) = stack.text("thanks").replies
    assert "could not be answered" in apology
    assert len(dead_letters(stack)) == 1


def test_forget_is_obeyed_however_late(simulation):
    take_down(simulation.stack, "dynamodb", seconds=32 * 60)
    assert "erased" in simulation.stack.text("FORGET").replies[0]


@pytest.mark.parametrize("text", ["fires" + INREACH, "im at 47.4280, -121.4135. fires?"])
def test_a_position_is_as_old_as_its_text(simulation, text):
    stack = simulation.stack
    take_carrier_down_for_long(stack, seconds=25 * 60)
    assert re.search(r"as of 2\dmin ago", " ".join(stack.text(text).replies))
    assert re.search(r"position 2\dmin ago", stack.text("my friend is not breathing").replies[0])


def test_so_is_that_in_a_late_emergency_reply_under_a_scenes_clock(demo):
    take_carrier_down_for_long(demo, seconds=12 * 60)
    (urgent,) = (one for one in demo.text(FALL).replies if "cannot send rescue" in one)
    assert re.search(r"position 1\dmin ago", urgent)


def test_and_that_in_the_first_part_of_a_split_text(demo):
    demo.text("(1/2) my friend is not" + INREACH)
    demo.time.skip(15 * 60)
    assert "position 15min ago" in demo.text("(2/2) breathing").replies[0]


def test_an_emergency_and_a_stop_outlast_the_carrier(simulation):
    stack, start = simulation.stack, real_now()
    take_down(stack, "sms-voice", seconds=15 * 60)
    arrive(stack, FALL, "fall")
    arrive(stack, "STOP", "stop")
    stack.aws.settle()
    assert sorted(text[:16] for text in texts_sent(stack)) == [
        "DEMO Emergency? ",
        "DEMO You are opt",
    ]
    assert 15 * 60 <= waited_s(stack, start) <= 15 * 60 + 20


def test_an_emergency_does_not_wait_for_a_table_that_hangs_and_is_sent_once(simulation):
    stack, start = simulation.stack, real_now()

    def hang(call, proceed):
        if call.service == "dynamodb" and real_now() - start < timedelta(minutes=5):
            raise NoAnswer
        return proceed()

    stack.aws.intercept = hang
    stack.text(f"(1/2) {FALL}")  # a part cannot be passed on without the table
    assert waited_s(stack, start) < 2
    assert sum("cannot send rescue" in text for text in texts_sent(stack)) == 1


def test_a_try_that_is_abandoned_is_followed_by_the_rules_once_it_has_timed_out(simulation):
    stack, start, reads = simulation.stack, real_now(), []

    def abandon_once(call, proceed):
        if b'"conversation"' in call.request.body and not reads:
            reads.append(simulation.abandon())
        return proceed()

    stack.aws.intercept = abandon_once
    assert stack.text("thanks").replies == ["DEMO Any time. Text again for an update."]
    assert 90 <= waited_s(stack, start) <= 95


def test_deliveries_that_never_ran_use_none_of_the_patience(sms_stack):
    stack = sms_stack(saying("Hello."))
    arrive(stack, "anyone there", "one")
    stack.aws.deliver_notification()
    for _ in range(5):  # as when Lambda is throttled
        assert stack.aws.own_client("sqs").receive_message(QueueUrl=stack.known["Queue"])[
            "Messages"
        ]
        stack.time.skip(91)
    calls = []
    stack.aws.intercept = lambda call, proceed: calls.append(call) or proceed()
    stack.aws.settle()
    assert "Hello" in texts_sent(stack)[0]
    holds = [json.loads(call.request.body) for call in calls if call.service == "sqs"]
    assert [one["VisibilityTimeout"] > 80 for one in holds] == [True]


def test_the_rules_answer_after_two_failures(sms_stack):
    model = saying("Hello.")
    stack = sms_stack(model)
    fail_calls(stack, is_a_write_of(b'"reply#'), times=2)
    assert stack.text("thanks").replies == ["DEMO Any time. Text again for an update."]
    assert len(turns(model)) == 2


def test_a_text_that_keeps_failing_gets_an_apology_and_the_next_is_answered(sms_stack):
    stack, start = sms_stack(saying("Hello.")), real_now()
    fail_calls(stack, is_a_write_of(b'"reply#poison"'))
    arrive(stack, "first", "poison")
    arrive(stack, "second", "fine")
    stack.aws.settle()
    apology, answer = texts_sent(stack)
    assert "could not be answered" in apology
    assert "Hello" in answer
    assert waited_s(stack, start) >= 4 * RETRY_PAUSE_S
    assert [dead["id"] for dead in dead_letters(stack)] == ["poison"]


@pytest.mark.parametrize("first_try_s", [0, 10, 50, 81, 90])
@pytest.mark.parametrize("later_tries_hang", [False, True])
def test_a_failing_text_is_given_up_within_two_minutes(first_try_s, later_tries_hang):
    start = datetime(2026, 8, 14, tzinfo=UTC)
    tries = Tries(first_at=start).after_failing(first_try_s + RETRY_PAUSE_S)
    while plan := tries.plan(start + timedelta(seconds=tries.spent_s)):
        tries = tries.after_failing((plan.allowed_s if later_tries_hang else 0) + RETRY_PAUSE_S)
    assert tries.spent_s <= 110  # which leaves time to apologise


def test_a_watch_that_was_confirmed_starts_even_if_its_turn_is_given_up(simulation):
    stack = simulation.stack
    fail_calls(stack, is_a_write_of(b'"sk": {"S": "conversation"}'), times=MAX_TRIES)
    assert "Watch 1 is on" in " ".join(stack.text("watch Stevens Pass").replies)
    assert len(dead_letters(stack)) == 1
    assert "Watch 1: fires" in stack.text("watches").replies[0]
