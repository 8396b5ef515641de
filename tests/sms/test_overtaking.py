"""STOP and FORGET win against whatever is under way or is retried."""

from datetime import timedelta

import pytest

from infra.local import events
from infra.local.stack import HIKER
from tests.sms.helpers import (
    INREACH,
    arrive,
    fail_calls,
    items,
    mapping,
    remembered,
    texts_sent,
)
from trailtext.state.watches import WatchStore

pytestmark = pytest.mark.long

FIRES = "fires near 47.428,-121.4135"


@pytest.mark.parametrize(("keyword", "confirmation"), [("STOP", "opted out"), ("FORGET", "erased")])
def test_no_part_or_picture_follows(demo, keyword, confirmation):
    def overtake(call, proceed):
        response = proceed()
        if call.service == "sms-voice" and len(demo.carrier.sent) == 1:
            demo.text(keyword)
        return response

    demo.aws.intercept = overtake
    demo.text(FIRES)
    first, last = demo.carrier.sent
    assert first.text.startswith("DEMO 1/")
    assert confirmation in last.text


def test_a_stop_that_is_put_off_does_not_undo_a_later_start(demo):
    fail_calls(demo, lambda call: call.service == "dynamodb", times=1)
    arrive(demo, "STOP", "stop")
    demo.aws.deliver_notification()
    demo.text("START")
    assert ["opted in" in text for text in texts_sent(demo)] == [True]
    assert demo.text("thanks").replies


def test_but_it_ends_the_watches_that_are_older_than_it(demo):
    demo.text("watch 47.428,-121.4135")
    stop = events.sns_event(demo.known["InboundTopic"], events.inbound_text(HIKER, "STOP"))
    demo.time.skip(60)
    demo.set_now(demo.scene.now + timedelta(minutes=5))
    demo.text("START")
    demo.text("watch Washington")
    demo.router.invoke("sms_inbound", stop)
    assert [watch.number for watch in WatchStore(demo.table).of(demo.conversation_id())] == [2]


def test_nor_does_a_late_start_undo_a_stop(demo):
    start = events.sns_event(demo.known["InboundTopic"], events.inbound_text(HIKER, "START"))
    demo.text("STOP")
    demo.router.invoke("sms_inbound", start)
    demo.text("thanks")
    assert ["opted out" in text for text in texts_sent(demo)] == [True]


def test_what_comes_late_is_neither_answered_nor_stored_after_forget(sms_stack):
    stack = sms_stack(mapping())
    topic = stack.known["InboundTopic"]
    late = [events.sns_event(topic, events.inbound_text(HIKER, one)) for one in (FIRES, "(1/2) I")]
    stack.text("draw it")
    reports = [one.delivery_event("CARRIER_BLOCKED") for one in stack.carrier.sent]
    stack.text("FORGET", message_id="forget")
    for event in late:
        stack.router.invoke("sms_inbound", event)
    for report in reports:
        stack.aws.publish(stack.known["DeliveryTopic"], report)
    stack.aws.settle()
    assert "erased" in stack.carrier.sent[-1].text
    assert remembered(stack) == {"reply#forget"}


def test_an_emergency_reply_stores_no_position(demo):
    arrive(demo, "my friend is not breathing" + INREACH, "one")
    demo.aws.deliver_notification()
    assert "47.428" in texts_sent(demo)[0]
    assert "47.428" not in str(items(demo))


def test_only_an_inreachs_objects_are_marked_to_leave_in_a_day(demo):
    other, s3 = "+12065550199", demo.aws.own_client("s3")
    for sender, tail in ((HIKER, INREACH), (other, "")):
        demo.text("watch Washington" + tail, sender)
    context = demo.toolbox().context.model_copy(update={"keep_for_s": 6 * 3600})
    toolbox = demo.toolbox()
    toolbox.context = context
    toolbox.call("retrieve_trail_layer", {"trailName": "PCT Washington Section J"})
    toolbox.call("run_code", {"code": "kept = 1"})

    def lives(sender):
        keys = demo.bucket.keys(f"conversations/{demo.conversation_id(sender)}/")
        tags = {
            key: s3.get_object_tagging(Bucket=demo.bucket.name, Key=key)["TagSet"] for key in keys
        }
        return {(key.split("/")[2], *(tag["Value"] for tag in own)) for key, own in tags.items()}

    assert lives(HIKER) == {(one, "short") for one in ("watches", "layers", "variables", "runs")}
    assert lives(other) == {("watches",)}
