from datetime import timedelta
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from infra.local.carrier import Rejection
from infra.local.scripted_claude import ScriptedClaude, reply, say
from infra.local.stack import HIKER
from tests.sms.helpers import (
    ADVICE,
    INREACH,
    TRAIL_MAP,
    arrive,
    items,
    mapping,
    saying,
    texts_sent,
    turns,
)
from trailtext.wording import fixed


def test_stop_silences_until_start(sms_stack):
    model = saying("Push on.")
    stack = sms_stack(model)
    assert "opted out" in stack.text("STOP" + INREACH).replies[0]
    assert stack.text("any advice?").replies == []
    assert "911" in stack.text("help").replies[0]
    assert model.requests == []
    assert "opted in" in stack.text("START" + INREACH).replies[0]
    assert "Push on" in stack.text("stop at the lake?").replies[0]
    assert "Push on" in stack.text("End of the trail?").replies[0]


def test_a_late_duplicate_of_stop_does_not_undo_start(sms_stack):
    stack = sms_stack(saying("Hello."))
    stack.text("STOP", message_id="stop")
    stack.text("START")
    assert stack.text("STOP", message_id="stop").replies == []
    assert stack.text("anyone there").replies


def test_a_confirmation_that_failed_is_sent_by_the_retry(demo):
    demo.carrier.rejections["SendTextMessage"] = [Rejection("InternalServerException")]
    assert demo.text("STOP").replies == [f"DEMO {fixed.STOPPED(brand='TrailText')}"]


def test_stop_holds_back_an_answer_that_was_waiting(sms_stack):
    stack = sms_stack(saying("Hello."))
    arrive(stack, "anyone there", "a")
    arrive(stack, "STOP", "b")
    stack.aws.settle()
    assert len(texts_sent(stack)) == 1


def test_stop_outlasts_the_conversation_except_on_a_pooled_number(sms_stack):
    stack = sms_stack(saying("Hello."))
    stack.text("STOP")
    stack.text("STOP" + INREACH, sender="+12065550177")
    stack.set_now(stack.scene.now + timedelta(days=90))
    assert stack.text("anyone there").replies == []
    assert stack.text("anyone there" + INREACH, sender="+12065550177").replies


def test_more_gives_the_rest_without_the_model(sms_stack):
    model = saying(" ".join(ADVICE))
    stack = sms_stack(model)
    first = stack.text("blisters?").replies
    asked = len(model.requests)
    rest = stack.text("more").replies
    assert len(first) == 3
    assert "MORE" in first[-1]
    assert all(any(sentence in text for text in first + rest) for sentence in ADVICE)
    assert "no more" in stack.text("MORE").replies[0]
    assert len(model.requests) == asked


def test_more_says_how_old_the_rest_is_and_withholds_it_after_an_hour(sms_stack):
    stack = sms_stack(saying(" ".join(ADVICE)))
    stack.text("SHORT")
    stack.text("blisters?")
    stack.set_now(stack.scene.now + timedelta(minutes=40))
    later = stack.text("more").replies
    assert later[0].startswith("DEMO 1/3 From 40min ago: ")
    assert later[-1].endswith("Text MORE")
    stack.set_now(stack.scene.now + timedelta(minutes=61))
    assert "out of date" in stack.text("more").replies[0]
    assert "no more" in stack.text("more").replies[0]


def test_short_replies_fit_one_satellite_bubble(sms_stack):
    stack = sms_stack(saying(ADVICE[0]))
    stack.text("SHORT")
    assert max(map(len, stack.text("blisters?").replies)) <= 70
    stack.text("LONG")
    assert len(stack.text("blisters again?").replies) == 1


def test_text_only_stops_maps_until_maps_on(sms_stack):
    stack = sms_stack(mapping())
    stack.text("text only")
    assert stack.text("draw it").jpeg is None
    stack.text("maps on")
    assert stack.text("draw it now").jpeg


def test_forget_erases_all_but_the_opt_out_and_counters(sms_stack):
    stack = sms_stack(mapping())
    stack.text("PAIR")
    link = stack.text("I am at 47.4280, -121.4135, draw it").steps[-1].outcome.picture.url
    stack.text("STOP")
    stack.text("FORGET", message_id="forget")
    theirs = [item for item in items(stack) if stack.conversation_id() in str(item)]
    left = {item["sk"]["S"] for item in theirs if not item["pk"]["S"].startswith("standing#")}
    assert left == {"reply#forget"}
    assert "47.428" not in str(items(stack))
    assert stack.bucket.keys("conversations/") == []
    with pytest.raises(HTTPError, match="404"):
        urlopen(link, timeout=10)
    assert stack.text("still out?").replies == []


def test_forget_erases_the_language_and_what_was_told_and_asked(sms_stack):
    model = ScriptedClaude(
        reply(
            ("hazards_near", {"location": "me"}), asked=["fires"], language="es", general="ampolla"
        ),
        say("No la revientes."),
        reply(("set_watch", {"kind": "fires", "location": "me"}), *TRAIL_MAP, language="es"),
    )
    stack = sms_stack(model)
    stack.text("estoy en 47.4280, -121.4135, hay incendios? y una ampolla")
    stack.text("vigila aqui")
    kept = ('"told":[{', '"general":{', '"language":"es"', '"scope":{', '"sentences":["')
    assert [field for field in kept if field not in str(items(stack))] == []
    stack.text("FORGET")
    assert [field for field in (*kept, '"own_steps":[{') if field in str(items(stack))] == []


def test_a_pairing_code_carries_a_conversation_past_the_allow_list(sms_stack):
    model = saying("Hello.")
    stack, other = sms_stack(model, allowed_numbers=HIKER), "+12065550188"
    stack.text("my dog is called Biscuit")
    code = stack.text("pair").replies[0].split("PAIR ")[1].split()[0]
    assert "private line" in stack.text("PAIR 2AAAAAAA", sender=other).replies[0]
    assert stack.text("hello?", sender=other).replies == []
    assert "Paired" in stack.text(f"pair {code.lower()}{INREACH}", sender=other).replies[0]
    assert stack.text("what is my dog called", sender=other).replies
    assert "Biscuit" in str(turns(model)[-1]["messages"])


def test_a_pooled_numbers_code_lasts_just_as_long_as_its_conversation(demo):
    def at(hours, body, sender=HIKER):
        demo.set_now(demo.scene.now + timedelta(hours=hours))
        return demo.text(body + INREACH, sender).replies[0]

    code = at(0, "PAIR").split("PAIR ")[1].split()[0]
    at(5, "thanks")
    assert "Paired" in at(10, f"PAIR {code}", "+12065550188")
    at(12, "thanks")  # the number's next holder
    assert "expired" in at(12, f"PAIR {code}", "+12065550188")
