import json
from datetime import timedelta

import pytest

from infra.local.scripted_claude import ScriptedClaude, reply
from infra.local.stack import HIKER
from tests.sharing.people import DAD, MOM, SPOT, code_in, fetch, page_of, said, start_following
from tests.sms.conftest import sms_stack  # noqa: F401
from tests.sms.helpers import INREACH, items
from trailtext.sms.inbound.guesses import TRIES_PER_DAY
from trailtext.state.conversations import load_conversation
from trailtext.storage import Key

pytestmark = pytest.mark.long


def test_a_report_its_page_and_what_forget_leaves(demo):
    start_following(demo)
    demo.text("the secret word is marmot")
    report = demo.text("where is she?", MOM)
    page = fetch(url := page_of(report))
    assert report.replies[0].startswith(f"DEMO 1/3 Ana was at PCT mi 2396 nobo ({SPOT})")
    assert not {"you", "your", "here", "marmot"} & {*said(report).lower().replace(":", " ").split()}
    assert "Birch Fire" in page.text  # which waits for MORE
    assert "marmot" not in page.text
    assert fetch(f"{url}.jpg").content == report.jpeg
    map_id = next(one["pk"]["S"][5:] for one in items(demo) if one["sk"]["S"] == "map")
    assert fetch(f"{demo.web_url}/m/{map_id}.jpg").status_code == 404
    assert "Birch Fire" in said(demo.text("MORE", MOM))

    follower = demo.conversation_id(MOM)
    assert load_conversation(demo.table, follower).hiker.position is None
    assert "2396" not in json.dumps([one for one in items(demo) if follower in one["pk"]["S"]])

    demo.text("FORGET")
    assert [fetch(one).status_code for one in (url, f"{url}.jpg")] == [404, 404]
    assert "47.42" not in json.dumps(items(demo))
    assert demo.bucket.keys("conversations/") == []


def test_a_page_expires_and_says_when_the_hiker_has_moved(demo):
    start_following(demo)
    demo.text("TEXT ONLY", MOM)
    url = page_of(demo.text("WHERE", MOM))
    demo.set_now(demo.scene.now + timedelta(hours=11))
    demo.text("I am at 47.4500, -121.4000")
    assert "47.4500, -121.4000, sent under 1min ago" in fetch(url).text
    assert "newer than the answer" in fetch(url).text
    demo.set_now(demo.scene.now + timedelta(hours=12))
    assert fetch(url).status_code == 404


def test_short_texts_do_not_crowd_out_a_fire(demo):
    code = code_in(demo.text("PCT mile 2409. SHARE Ben"))
    for text in (f"FOLLOW {code}", "SHORT"):
        demo.text(text, MOM)
    report = said(demo.text("is he ok? no map", MOM))
    assert "Ben was at PCT mi 2409" in report
    assert "inside the Alder Fire perimeter" in report
    assert "call 911" in report


def test_who_is_refused(demo):
    code = code_in(demo.text("SHARE"))
    assert "your own code" in said(demo.text(f"FOLLOW {code}"))
    assert "ordinary phone" in said(demo.text(f"FOLLOW {code}{INREACH}", DAD))
    joined = [said(demo.text(f"FOLLOW {code}", f"+1206555030{at}")) for at in range(6)]
    assert ["You now follow Hiker 0123" in one for one in joined] == [True] * 5 + [False]
    assert "sent no position yet" in said(demo.text("where is he?", "+12065550300"))
    assert "0301, 0302, 0303 and 0304" in said(demo.text("UNSHARE 0300"))
    assert "wrong or has expired" in said(demo.text(f"FOLLOW {code}", "+12065550300"))
    code = code_in(demo.text("SHARE"))
    demo.set_now(demo.scene.now + timedelta(hours=24))
    assert "wrong or has expired" in said(demo.text(f"FOLLOW {code}", MOM))


def test_a_parent_who_pastes_an_inreach_text_can_still_follow_and_ask(demo):
    code = code_in(demo.text(f"SHARE as Ana{INREACH}"))
    assert "only FOLLOW and the code" in said(demo.text(f"FOLLOW {code}{INREACH}", MOM))
    assert "You now follow Ana" in said(demo.text(f"FOLLOW {code}", MOM))
    assert "Ana was at" not in said(demo.text(f"WHERE{INREACH}", MOM))
    assert "Ana was at" in said(demo.text("WHERE", MOM))


def test_a_warning_that_counts_as_told_is_not_dropped_beside_a_share(demo):
    assert "Alder Fire" in said(demo.text(f"thanks a lot friend. share{INREACH}"))


def test_a_code_admits_to_a_private_line_unless_it_was_guessed_at(sms_stack):  # noqa: F811
    stack = sms_stack(allowed_numbers=HIKER)
    code = code_in(stack.text("SHARE"))
    assert "private line" in said(stack.text("FOLLOW 2ABCDEFG", DAD))
    (tries,) = (one for one in items(stack) if one["sk"]["S"].startswith("spent#codes"))
    stack.table.add(Key(tries["pk"]["S"], tries["sk"]["S"]), TRIES_PER_DAY - 1, timedelta(days=1))
    assert stack.text(f"FOLLOW {code}", DAD).replies == []
    assert "You now follow" in said(stack.text(f"FOLLOW {code}", MOM))
    assert "sent no position yet" in said(stack.text("WHERE", MOM))


def test_a_private_line_takes_an_inreachs_ok_for_as_long_as_its_sharing_lasts(sms_stack):  # noqa: F811
    stack = sms_stack(allowed_numbers=HIKER)
    stack.text(f"FOLLOW {code_in(stack.text('SHARE'))}", MOM)
    stack.text(f"PAIR {code_in(stack.text('PAIR'))}{INREACH}", DAD)
    stack.text(f"check in in 8 hours{INREACH}", DAD)
    stack.set_now(stack.table.clock() + timedelta(hours=7))
    assert "private line" in said(stack.text("OK inreachlink.com/gAb (39.5, -106.0)", DAD))
    assert "OK received" in said(stack.text(f"OK{INREACH}", DAD))


def test_claude_hears_other_wordings_and_is_never_shown_the_position(sms_stack):  # noqa: F811
    model = ScriptedClaude(
        reply(), reply(sharing="share"), reply(sharing="ask"), reply(sharing="list")
    )
    stack = sms_stack(model)
    stack.text(f"I am at {SPOT}")
    code = code_in(stack.text("keep the folks in the loop about my whereabouts"))
    stack.text(f"FOLLOW {code}", MOM)
    stack.text("TEXT ONLY", MOM)
    assert f"Hiker 0123 was at PCT mi 2396 ({SPOT})" in said(stack.text("and our wanderer?", MOM))
    assert "You follow Hiker 0123" in said(stack.text("who have I signed up for", MOM))
    assert len(model.requests) == 4
    assert not any("47.42" in json.dumps(one["messages"]) for one in model.requests[2:])
