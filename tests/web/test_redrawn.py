"""A redrawn map keeps its answer, on its page and in MORE, and the page says how old that is."""

import re
from datetime import timedelta

import httpx2

from infra.local.scripted_claude import reply
from tests.brains.rules.conftest import Chat
from tests.brains.rules.test_conversations import scripted
from trailtext.domain.map_changes import MapChanges
from trailtext.sms.outbound.replies import _with_the_rest_of
from trailtext.state.map_answers import MapAnswer, load_map_answer, save_map_answer
from trailtext.state.senders import Sender

__all__ = ["scripted"]
QUESTION = "fires near PCT Washington section J?"


def page_of(exchange):
    html = httpx2.get(exchange.steps[-1].result.map_url, trust_env=False, timeout=60).text
    return " ".join(re.sub(r"<[^>]+>", " ", html.partition("<main>")[2]).split())


def test_the_answer_outlasts_redrawing_and_is_dated(demo):
    assert "1 more, text MORE" in " ".join(demo.text(QUESTION).replies)
    demo.set_now(demo.scene.now + timedelta(minutes=20))
    for text in ("drop the closures", "center on Narnia", "recenter"):
        demo.text(text)
    (more,) = demo.text("MORE").replies
    assert "From 20min ago: Cedar Flat" in more

    demo.set_now(demo.scene.now + timedelta(hours=5))
    page = page_of(redrawn := demo.text("zoom out"))
    assert "Made under 1min ago. This page is not updated. Map of PCT WA Section J, zoomed" in page
    assert "As of Fri Aug 14, 3pm PDT, 5h ago. Ages and days below count from then. Alder" in page
    assert "Cedar Flat" in page
    assert "closures hidden" not in page

    demo.set_now(demo.scene.now + timedelta(hours=8))
    page = page_of(redrawn)
    assert "As of 3h ago: Map of PCT WA Section J, zoomed out. Its oldest layer is 5h" in page
    assert re.search(r"As of 3h ago: Fires .* Fire outlines mapped 14h", page)


def test_claude_redraws_twice_from_the_map_that_was_sent(demo, scripted):
    chat = Chat(demo)
    chat.say(QUESTION)
    first = chat.steps[-1].result.map_id
    again = ("generate_map", {"fromMap": "last", "without": ["smoke"], "style": "plain"})
    text = chat.say("plain, and no smoke", scripted(reply(again, again)))
    assert (chat.answer.brain, chat.answer.changes.from_map) == ("claude", first)
    assert chat.answer.goes_on
    assert "It did not have smoke to take off." in text


def test_a_long_chain_keeps_the_first_answer_and_the_latest(table, clock):
    for at in range(7):
        changes = MapChanges(from_map=str(at - 1), from_made_at=clock.now, zoom=9, style="topo")
        answer = MapAnswer(map_id=str(at), text=f"Fire {at}.", changes=changes)
        save_map_answer(table, "hiker", answer, timedelta(days=1))
    kept = load_map_answer(table, "hiker", "6").answers(clock.now)
    assert [one.sentences for one in kept] == [[f"Fire {at}."] for at in (6, 5, 4, 3, 0)]


def test_two_rests_are_joined_and_dated_by_the_older(clock):
    earlier = Sender(unsent="Birch Fire. Cedar Fire.", unsent_written_at=clock.now)

    def rest_after(minutes):
        at = clock.now + timedelta(minutes=minutes)
        own = Sender(unsent="Heat. Cedar Fire.", unsent_written_at=at)
        kept = _with_the_rest_of(earlier, own)
        return kept.unsent, (kept.unsent_written_at - clock.now).seconds / 60

    assert rest_after(5) == ("Heat. Cedar Fire. Birch Fire.", 0)
    assert rest_after(61) == ("Heat. Cedar Fire.", 61)
