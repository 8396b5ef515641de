import json
from datetime import timedelta

import pytest

from infra.local.scenes.demo import demo_scene
from infra.local.scripted_claude import ScriptedClaude, environment, fail, reply, say, use
from infra.local.server import serving
from tests.watches.conftest import whole
from trailtext.state.watches import WatchStore
from trailtext.tools.code import CALLABLE_FROM_CODE
from trailtext.tools.registry import TOOLS, WITHOUT_WATCHES
from trailtext.trails.route_files.course import read_course

PASS = {"kind": "fires", "location": "Snoqualmie Pass"}
TERMS = (
    "Watch 1 is on: fires within 20mi of Snoqualmie Pass, WA through Sun Aug 16. "
    "Delivery is not guaranteed. Text UNWATCH 1 to turn it off."
)
FURTHER = "Birch Fire 14mi SW of Snoqualmie Pass, WA (size unknown, new 1h ago)."
URGENT = (
    "Alder Fire 5.4mi NE of Snoqualmie Pass, WA, crosses PCT mi 2408-2411 "
    "(1,200 acres, 10% contained, mapped 9h ago). Closed: PCT mi 2402-2425. "
    "Red Flag Warning until Fri 8pm at Snoqualmie Pass, WA."
)


def results(stack, *wishes):
    return [step.outcome.result for step in stack.call(*(("set_watch", one) for one in wishes))]


@pytest.fixture
def claude(open_stack):
    script = ScriptedClaude()
    with serving(script) as address:
        stack = open_stack(demo_scene(), **environment(address))

        def text(*turns):
            script.turns += [use(("set_watch", PASS | {"until": "sunday"})), *turns]
            return stack.text("can u look out for fires by Snoqualmie Pass thru sunday")

        yield stack, script, text
    assert script.rejections == []


def test_only_a_hikers_turn_is_offered_the_tools():
    own = {"set_watch", "list_watches", "end_watch", "check_in"}
    assert TOOLS.keys() - WITHOUT_WATCHES.keys() == own
    assert CALLABLE_FROM_CODE.keys() <= WITHOUT_WATCHES.keys()


def test_what_cannot_be_watched_is_refused_with_its_cause(demo):
    refused = {
        "100mi at most": PASS | {"radiusMiles": 500},
        "can't read that end": PASS | {"until": "I get home"},
        "Where are you?": {"kind": "fires"},
        "Give `code`": PASS | {"kind": "code"},
        "does not parse": PASS | {"kind": "code", "code": "if"},
        "before its first report": PASS | {"kind": "weather", "until": "today"},
    }
    for cause, result in zip(refused, results(demo, *refused.values()), strict=True):
        assert cause in result["message"]
    assert WatchStore(demo.table).of(demo.conversation_id()) == []


def test_a_watch_is_refused_in_a_region_that_is_off_and_says_so_if_it_is_turned_off(
    demo, monkeypatch
):
    banff = PASS | {"location": "51.18, -115.57"}
    assert "Watch 1 is on" in " ".join(demo.text("watch fires near 51.18, -115.57").replies)
    monkeypatch.setenv("TRAILTEXT_REGIONS", "us")
    assert "only the US" in results(demo, banff)[0]["message"]
    for hours in (1, 5):
        demo.set_now(demo.scene.now + timedelta(hours=hours))
        demo.router.invoke("check_watches", {})
        demo.aws.settle()
    assert "unavailable" in " ".join(one.text for one in demo.carrier.sent[-2:])


def test_the_cap_the_longest_watch_and_replacing(demo):
    wishes = [{"kind": "weather", "location": f"PCT mile {2400 + n}"} for n in range(6)]
    *made, sixth, again = results(demo, *wishes, wishes[1] | {"until": "10 weeks"})
    assert [one["number"] for one in made] == [1, 2, 3, 4, 5]
    assert "the most allowed" in sixth["message"]
    assert again["number"] == 2
    assert "until Sun Sep 13 3pm PDT. A watch lasts 30 days at most." in again["terms"]


def test_a_watch_is_ended_by_number_kind_or_place_and_never_by_guess(demo):
    for text in ("watch Stevens Pass", "watch PCT miles 2400-2420", "daily weather for Hope Lake"):
        demo.text(text)
    assert whole(demo.text("stop watching Seattle").replies).startswith("None was turned off.")
    assert whole(demo.text("unwatch 4").replies).startswith("None was turned off.")
    assert whole(demo.text("stop watching stevens pass").replies).startswith("Watch 1 is off")
    assert whole(demo.text("no more weather").replies).startswith("Watch 3 is off")
    assert whole(demo.text("my watches").replies).startswith("Watch 2: fires within 20mi of PCT")


def test_a_route_or_a_region_is_checked_with_no_lookup(demo, failures):
    line = {"type": "LineString", "coordinates": [[-121.25, 47.58], [-121.25, 47.70]]}
    demo.save_route(read_course(json.dumps(line).encode()), demo.conversation_id())
    assert "5mi of your route miles 1-7" in whole(
        demo.text("watch my route miles 1-7 within 5mi").replies
    )
    assert "Watch 2 is on: fires within 20mi of Washington" in whole(
        demo.text("watch Washington").replies
    )
    demo.upstreams.faults["places"] = "http-500"
    assert "Cedar Flat" in whole(one.text for one in demo.run_schedules())  # it did not fit
    demo.set_now(demo.scene.now + timedelta(hours=8))
    alerts = sorted(one.text.partition(" (")[0] for one in demo.run_schedules())
    assert alerts == [
        "DEMO New: Dogwood Fire 2.1mi from your route mi 4",
        "DEMO New: Dogwood Fire near 47.64, -121.20",
    ]


def test_the_service_confirms_a_watch_that_claude_set_whatever_claude_says(claude):
    stack, script, text = claude
    exchange = text(say("Done. No fires nearby."))
    assert exchange.brain == "claude"
    assert whole(exchange.replies) == f"{URGENT} {TERMS} {FURTHER}"
    stack.set_now(stack.scene.now + timedelta(hours=8))
    asked = len(script.requests)
    assert "Dogwood" in stack.run_schedules()[0].text
    assert len(script.requests) == asked


def test_claude_may_not_crowd_out_the_terms(claude):
    _, _, text = claude
    advice = say("Carry plenty of water on this stretch. Drink it often. " * 7)
    assert TERMS in whole(text(reply(general="can u look out"), advice).replies)


def test_a_reassuring_title_is_never_shown(demo):
    code = PASS | {"kind": "code", "code": "None", "title": "Trail is open"}
    results(demo, code, code | {"code": "1", "title": "Camp air"})
    listing = whole(demo.text("my watches").replies)
    assert '("Camp air")' in listing
    assert "open" not in listing


def test_a_watch_that_claude_set_before_failing_is_still_confirmed(claude):
    _, _, text = claude
    exchange = text(fail(400))
    assert exchange.brain == "rules"
    assert "Watch 1 is on" in whole(exchange.replies)
