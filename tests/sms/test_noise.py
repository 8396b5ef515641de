import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from infra.local import events
from infra.local.stack import HIKER
from tests.sms.helpers import arrive, saying, texts_sent, turns

pytestmark = pytest.mark.long

shared_stack = settings(max_examples=25, suppress_health_check=list(HealthCheck))


@pytest.mark.parametrize(
    "body",
    ["Liked “Alder Fire 6mi NE. If in danger use SOS.”", "Auto-reply: driving, will answer later"],
)
def test_noise_gets_no_reply_and_no_model_call(sms_stack, body):
    model = saying("Hello.")
    assert sms_stack(model).text(body).replies == []
    assert model.requests == []


def test_an_unrecognised_auto_reply_gets_one_answer(sms_stack):
    stack = sms_stack(saying("Hello."))
    assert [len(stack.text("Gone fishing.").replies) for _ in range(4)] == [1, 0, 0, 0]
    assert stack.text("a real question").replies


def test_a_repeated_request_is_answered_again(demo):
    assert all(demo.text("nearest town to 47.428, -121.4135").replies for _ in range(3))


def test_parts_are_joined_in_order_and_answered_once(sms_stack):
    model = saying("Noted.")
    stack = sms_stack(model)
    arrive(stack, "second half (2/2)", "b")
    arrive(stack, "(1/2) first half", "a")
    stack.aws.settle()
    stack.text("second half (2/2)", message_id="b")
    assert len(texts_sent(stack)) == len(turns(model)) == 1
    assert "first half second half" in str(model.requests[0]["messages"])


def test_a_missing_part_is_asked_for_once_and_old_parts_are_not_reused(sms_stack):
    stack = sms_stack(saying("Noted."))
    assert "Part 2 and 3" in stack.text("(1/3) one").replies[0]
    assert stack.text("(3/3) three").replies == []
    assert "Noted" in stack.text("(2/3) two").replies[0]
    assert "Part 1 and 3" in stack.text("(2/3) another").replies[0]


@pytest.mark.parametrize(
    "body",
    [
        "weather at Stevens Pass 3/4",
        "I'm driving up, will get back to you. any fires at Stevens Pass",
    ],
)
def test_a_question_that_only_looks_like_a_part_or_an_auto_reply_is_answered(sms_stack, body):
    model = saying("Noted.")
    sms_stack(model).text(body)
    assert "Stevens Pass" in str(model.requests[0]["messages"])


@shared_stack
@given(st.text(st.characters(), max_size=60) | st.just("x" * 100_000) | st.just("cut \ud83d"))
def test_any_text_is_handled(demo, body):
    replies = demo.text(body).replies
    assert demo.router.crashes == []
    assert not any("Sorry, your text" in reply for reply in replies)


junk = st.recursive(
    st.none() | st.integers() | st.text(max_size=8) | st.just(HIKER),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(["Records", "Sns", "Message", "originationNumber"]), inner
        )
    ),
    max_leaves=6,
)


@shared_stack
@given(junk, st.sampled_from(["sms_inbound", "sms_events"]))
def test_a_malformed_event_is_passed_over(demo, value, function):
    for event in (value, {"Records": [value]}, events.sns_event("topic", value)):
        assert demo.router.invoke(function, event) == {}
    assert demo.carrier.sent == []
