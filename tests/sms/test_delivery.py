from collections import Counter
from urllib.request import urlopen

import pytest

from bench.faults import CALLS, WRONG, Fault, measure
from functions import _sms
from infra.aws.doctor.number import SIMULATOR
from infra.local.carrier import Rejection
from infra.local.server import HttpResponse
from infra.local.stack import HIKER
from tests.sms.helpers import (
    ADVICE,
    INREACH,
    arrive,
    dead_letters,
    mapping,
    saying,
    texts_sent,
    turns,
)
from trailtext.clock import Deadline
from trailtext.sms.carriers.carrier import Throttled
from trailtext.sms.outbound.courier import Addressee
from trailtext.tools import invoker

pytestmark = pytest.mark.long


def test_the_text_goes_first_and_then_the_map(sms_stack):
    stack = sms_stack(mapping())
    exchange = stack.text("draw it")
    assert [bool(one.image) for one in stack.carrier.sent] == [False, True]
    assert exchange.jpeg.startswith(b"\xff\xd8")


def test_no_picture_goes_to_a_satellite_messenger_even_when_its_tail_is_off(sms_stack):
    stack = sms_stack(mapping())
    assert stack.text("draw it" + INREACH).jpeg is None
    assert stack.text("draw it again").jpeg is None


def test_nor_when_only_the_last_part_of_a_split_text_has_the_tail(sms_stack):
    stack = sms_stack(mapping())
    arrive(stack, "(1/2) draw", "a")
    arrive(stack, "(2/2) the trail" + INREACH, "b")
    stack.aws.settle()
    assert [bool(one.image) for one in stack.carrier.sent] == [False]


@pytest.mark.parametrize(
    ("carrier", "sender"),
    [("aws", "+447700900123"), ("aws", "+18765550100"), ("sns", "+12065550123")],
)
def test_a_link_stands_in_where_mms_cannot_go(sms_stack, carrier, sender):
    exchange = sms_stack(mapping(), carrier=carrier).text("draw it", sender=sender)
    (reply,) = exchange.replies
    assert exchange.jpeg is None
    with urlopen(reply.split("Map: ")[1], timeout=10) as page:
        assert page.status == 200


def test_a_refused_mms_is_followed_by_the_link(sms_stack):
    stack = sms_stack(mapping())
    spent = Rejection("ServiceQuotaExceededException", "MONTHLY_SPEND_LIMIT_REACHED_FOR_MEDIA")
    stack.carrier.rejections["SendMediaMessage"] = [spent]
    exchange = stack.text("draw it")
    assert exchange.replies[-1].endswith(exchange.steps[-1].outcome.picture.url)


def test_an_mms_that_fails_later_is_followed_by_the_link_once(sms_stack):
    stack = sms_stack(mapping())
    url = stack.text("draw it").steps[-1].outcome.picture.url
    text, picture = stack.carrier.sent
    reports = [text.delivery_event("BLOCKED"), picture.delivery_event("SUCCESSFUL")]
    for report in reports + 2 * [picture.delivery_event("CARRIER_BLOCKED")]:
        stack.aws.publish(stack.known["DeliveryTopic"], report)
    stack.aws.settle()
    assert texts_sent(stack)[1:] == [f"Map: {url}"]


def test_no_receipt_is_no_news_and_a_late_failure_gets_no_link(sms_stack):
    stack = sms_stack(mapping())
    stack.text("draw it")
    _, picture = stack.carrier.sent

    def report(outcome):
        stack.aws.publish(stack.known["DeliveryTopic"], picture.delivery_event(outcome))
        stack.aws.settle()

    report("UNKNOWN")
    stack.time.skip(12 * 3600)
    report("TTL_EXPIRED")
    assert stack.carrier.sent[2:] == []


@pytest.mark.parametrize("refusal", [None, "AccessDeniedException"])
def test_the_doctors_dry_run_is_checked_under_the_senders_policy_and_not_sent(demo, refusal):
    demo.carrier.rejections["SendTextMessage"] = [Rejection(refusal)] if refusal else []
    assert demo.router.invoke("sms_events", {"dryRunTo": SIMULATOR}) == {"refusal": refusal}
    assert demo.carrier.sent == []


def test_a_throttled_text_is_sent_again_and_a_refused_one_is_not(sms_stack):
    stack = sms_stack(saying("Hello."))
    stack.carrier.rejections["SendTextMessage"] = [Rejection("ThrottlingException")]
    assert len(stack.text("one").replies) == 1
    stack.carrier.opted_out.add(HIKER)
    assert stack.text("two").replies == []


@pytest.mark.parametrize("fate", ["delivered", "unknown", "refused", "blocked"])
def test_a_hazard_counts_as_told_only_if_no_text_was_lost(demo, fate):
    if fate == "refused":
        demo.carrier.rejections["SendTextMessage"] = [Rejection("ValidationException")]
    demo.text("weather" + INREACH)
    if fate in ("blocked", "unknown"):
        demo.aws.publish(
            demo.known["DeliveryTopic"], demo.carrier.sent[0].delivery_event(fate.upper())
        )
        demo.aws.settle()
    assert ("Alder Fire" in " ".join(demo.text("weather" + INREACH).replies)) == (
        fate in ("refused", "blocked")
    )


def test_sends_keep_to_the_numbers_rate(sms_stack):
    stack = sms_stack(saying(" ".join(ADVICE[:3])), messages_per_second=1)
    statuses = Counter()

    def watch(call, proceed):
        response = proceed()
        statuses[call.service, response.status] += 1
        return response

    stack.aws.intercept = watch
    assert len(stack.text("blisters?").replies) == 3
    assert statuses["sms-voice", 400] <= 1  # a slot taken late in a second may be used in the next


def test_a_retry_resumes_at_the_unsent_part_without_the_model(sms_stack):
    model = saying(" ".join(ADVICE[:3]))
    stack = sms_stack(model)
    sends = iter([True, False, True, True])
    stack.aws.intercept = lambda call, proceed: (
        proceed() if call.service != "sms-voice" or next(sends) else HttpResponse(500)
    )
    replies = stack.text("blisters?").replies
    assert [sentence in reply for sentence, reply in zip(ADVICE, replies, strict=False)] == [
        True
    ] * 3
    assert len(replies) == 3
    assert len(turns(model)) == 1


def test_an_unreadable_queue_message_is_set_aside_and_the_next_is_answered(demo):
    demo.aws.own_client("sqs").send_message(
        QueueUrl=demo.known["Queue"],
        MessageBody='{"version": 99}',
        MessageGroupId=demo.conversation_id(),
        MessageDeduplicationId="unreadable",
    )
    arrive(demo, "thanks", "one")
    demo.aws.settle()
    assert (len(texts_sent(demo)), dead_letters(demo)) == (1, [{"version": 99}])


def test_a_try_that_has_overrun_sends_nothing_since_the_next_may_have_begun(demo):
    with pytest.raises(Throttled):
        _sms.service(Deadline.after(0)).notify(
            "someone", Addressee("+12065550123"), "late", ["Hello."]
        )
    assert demo.carrier.sent == []


def test_under_injected_faults_nothing_is_lost_or_reordered():
    audit = measure(24, 6)
    faults = [one for one in audit if isinstance(one, Fault)]
    assert {one.kind for one in faults} == set(CALLS)
    assert {one.abandons for one in faults} == {False, True}
    assert [one for one in WRONG if audit[one]] == []


def test_a_throttled_tool_is_waited_for(demo, monkeypatch):
    monkeypatch.setattr(invoker, "THROTTLE_PAUSES_S", (0,) * len(invoker.THROTTLE_PAUSES_S))
    throttled = [HttpResponse(429, b"{}", {"x-amzn-ErrorType": "TooManyRequestsException"})] * 3
    demo.aws.intercept = lambda call, proceed: (
        throttled.pop() if call.service == "lambda" and throttled else proceed()
    )
    (step,) = demo.call(("locate", {"location": "47.428, -121.4135"}))
    assert (step.outcome.status, throttled) == ("ok", [])
