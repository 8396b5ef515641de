from datetime import timedelta

import pytest

from functions import _secrets
from infra.local.carrier import Rejection
from infra.local.scripted_claude import ScriptedClaude, fail, reply, say
from infra.local.stack import HIKER
from tests.sms.helpers import INREACH, arrive, fail_calls, saying, texts_sent
from trailtext.text.emergency import emergency_language

FALL = "buddy fell hit his head not waking up"


def test_sms_inbound_answers_by_itself_and_the_normal_answer_follows(sms_stack):
    stack = sms_stack(ScriptedClaude(reply(general=FALL), say("Keep him still and warm.")))
    arrive(stack, FALL + INREACH, "one")
    stack.aws.deliver_notification()
    (urgent,) = texts_sent(stack)
    assert all(words in urgent for words in ("SOS", "911", "47.4280, -121.4135"))
    stack.aws.settle()
    assert "Keep him still" in " ".join(texts_sent(stack)[1:])


def test_it_is_answered_with_the_model_down_and_every_quota_spent(sms_stack):
    stack = sms_stack(
        ScriptedClaude(otherwise=fail(529)), sender_texts_per_day=0, service_texts_per_day=0
    )
    stack.text("anything")
    (urgent,) = stack.text(FALL).replies
    assert "911" in urgent


def test_it_is_answered_after_stop_and_from_outside_the_allow_list(sms_stack):
    stack = sms_stack(allowed_numbers=HIKER)
    stack.text("STOP")
    assert "SOS" in stack.text(FALL).replies[0]
    assert "cannot send" in stack.text(FALL, sender="+12065550199").replies[0]


def test_it_is_answered_when_the_table_is_down(demo):
    fail_calls(demo, lambda call: call.service == "dynamodb")
    arrive(demo, FALL + INREACH, "one")
    demo.aws.deliver_notification()
    assert "47.4280, -121.4135" in texts_sent(demo)[0]


def test_a_remembered_position_comes_with_its_age(demo):
    demo.text("47.4280, -121.4135")
    demo.set_now(demo.scene.now + timedelta(hours=5))
    urgent = demo.text(FALL).replies[0]
    assert "47.4280, -121.4135" in urgent
    assert "5h" in urgent


def test_a_guessed_position_is_not_given_out(demo):
    assert "121.4" not in demo.text(f"{FALL} 47.428 121.4135").replies[0]


@pytest.mark.parametrize("given", ["FT 196 539", "47.428 121.4135", "https://share.google/Ab3"])
def test_the_last_position_does_not_stand_in_for_one_that_cannot_be_read(demo, given):
    demo.text("38.328, -119.637")
    assert demo.text(f"{FALL} {given}").replies[0].endswith("Tell 911 where you are.")


def test_nor_does_it_when_claude_hears_the_emergency(sms_stack):
    stack = sms_stack(ScriptedClaude(reply(asked=["position"]), reply(emergency=True)))
    stack.text("im at 38.328, -119.637")
    replies = stack.text("ankle is sideways, FT 196 539").replies
    assert replies[0].endswith("Tell 911 where you are.")


def test_a_duplicate_delivery_is_answered_once(demo):
    first = demo.text(FALL, message_id="one")
    assert "911" in first.replies[0]
    assert demo.text(FALL, message_id="one").replies == []


def test_one_that_only_shows_once_its_parts_are_joined(sms_stack):
    stack = sms_stack(saying("Noted."))
    arrive(stack, "(1/2) my friend is not", "a")
    arrive(stack, "(2/2) breathing", "b")
    stack.aws.settle()
    assert sum("cannot send rescue" in text for text in texts_sent(stack)) == 1


@pytest.mark.parametrize("text", ["he has gone all grey and floppy", FALL])
def test_claude_can_raise_it_and_it_still_comes_first_and_once(sms_stack, text):
    assert (emergency_language(text) is None) == (text != FALL)
    first, *rest = sms_stack(ScriptedClaude(reply(emergency=True))).text(text + INREACH).replies
    assert first.endswith("cannot send rescue. Your position: 47.4280, -121.4135")
    assert not any("cannot send rescue" in one for one in rest)


def test_a_carrier_fault_is_not_left_to_lambdas_retry(demo):
    demo.carrier.rejections["SendTextMessage"] = [Rejection("InternalServerException")]
    arrive(demo, FALL, "one")
    demo.aws.deliver_notification()
    assert len(texts_sent(demo)) == 1
    assert demo.router.crashes == []


def test_it_is_answered_when_secrets_cannot_be_read_again(sms_stack, monkeypatch):
    stack = sms_stack(secrets_path="/held/")
    monkeypatch.setattr(_secrets, "_read", {})
    monkeypatch.setattr(_secrets, "REREAD_AFTER_S", -1)
    stack.text("HELP")
    fail_calls(stack, lambda call: call.service == "ssm")
    arrive(stack, FALL, "one")
    stack.aws.deliver_notification()
    assert "cannot send rescue" in texts_sent(stack)[1]


def test_the_stored_position_gives_every_reply_its_countrys_number(demo):
    assert "km/h" in " ".join(demo.text("I'm at 44.7000S 169.1000E, wx?").replies)
    assert "call 111 now" in demo.text(FALL).replies[0]
    for text in ("HELP", "can you send the ranger's phone number", "STOP"):
        said = " ".join(demo.text(text).replies)
        assert ("111" in said, "911" in said) == (True, False)
