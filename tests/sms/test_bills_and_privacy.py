import json
from datetime import timedelta

from infra.local.stack import HIKER
from tests.sms.helpers import INREACH, fail_calls, items, mapping, saying, turns

OTHER = "+12065550199"


def test_a_senders_limit_gives_one_notice_and_lifts_the_next_day(sms_stack):
    stack = sms_stack(saying("Hello."), sender_texts_per_day=2)
    replies = [stack.text(f"question {number}").replies for number in range(5)]
    assert [len(each) for each in replies] == [1, 1, 1, 0, 0]
    assert "limit" in replies[2][0]
    assert stack.text("FORGET").replies == stack.text("and now?").replies == []
    assert "Hello" in stack.text("question", sender=OTHER).replies[0]
    stack.set_now(stack.scene.now + timedelta(days=1))
    assert "Hello" in stack.text("question").replies[0]


def test_the_services_limit_holds_for_everyone(sms_stack):
    stack = sms_stack(saying("Hello."), service_texts_per_day=1)
    stack.text("question")
    assert "limit" in stack.text("question", sender=OTHER).replies[0]


def test_past_the_token_limit_the_rules_answer_after_one_notice(sms_stack):
    model = saying("Hello.")
    stack = sms_stack(model, sender_tokens_per_day=1)
    assert stack.text("question").brain == "claude"
    second, third = stack.text("fires" + INREACH), stack.text("any fires" + INREACH)
    assert (second.brain, len(turns(model))) == ("rules", 1)
    assert "AI limit" in second.replies[0]
    assert "Alder" in third.replies[0]


def test_other_countries_get_nothing(sms_stack):
    stack = sms_stack(saying("Hello."), countries="+1, 44")
    numbers = (HIKER, "+447700900123", "+18765550100", "+33612345678")
    assert [len(stack.text("hi", sender=number).replies) for number in numbers] == [1, 1, 0, 0]


def test_nothing_stored_holds_the_number_and_all_of_it_expires(sms_stack):
    stack = sms_stack(mapping())
    stack.text("draw it")
    assert HIKER[2:] not in str(items(stack)) + str(stack.bucket.keys(""))
    latest = (stack.scene.now + timedelta(days=30)).timestamp()
    in_real_time = ("second#", "tries#")
    own = [item for item in items(stack) if not item["sk"]["S"].startswith(in_real_time)]
    assert all(int(item["expiresAt"]["N"]) <= latest for item in own)


def test_a_pooled_number_is_forgotten_in_hours(sms_stack):
    model = saying("Hello.")
    stack = sms_stack(model)
    stack.text("my dog is called Biscuit" + INREACH)
    stack.text("my cat is called Pickle", sender=OTHER)
    stack.set_now(stack.scene.now + timedelta(hours=7))
    asked = len(model.requests)
    assert stack.text("who am i").brain == "claude"
    assert not any(word in str(model.requests[asked:]) for word in ("Biscuit", "47.428"))
    stack.text("who am i", sender=OTHER)
    assert "Pickle" in str(turns(model)[-1]["messages"])


def test_no_log_or_metric_holds_a_number_position_or_message(open_stack, demo, capsys):
    stack = open_stack(demo.scene, POWERTOOLS_LOG_LEVEL="INFO", POWERTOOLS_METRICS_DISABLED="false")
    stack.text("fires near me Biscuit" + INREACH)
    fail_calls(stack, lambda call: call.service == "dynamodb", times=2)
    stack.text("weather Biscuit" + INREACH)
    broken = json.dumps({"originationNumber": HIKER + " Biscuit"})
    stack.aws.publish(stack.known["InboundTopic"], broken)
    stack.aws.settle()
    written = "".join(capsys.readouterr())
    assert all(word in written for word in ("Tool finished", "TurnFailures", "MalformedEvents"))
    assert not any(private in written for private in (HIKER[2:], "47.428", "121.41", "Biscuit"))
