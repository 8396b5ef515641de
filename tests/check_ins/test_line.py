"""Check-ins through every function. Each test has numbers of its own on one stack."""

import re
from datetime import timedelta
from itertools import count

import pytest

from bench.check_ins import WRONG, Trip, fall_overdue, measure
from infra.local import events
from infra.local.carrier import Rejection
from infra.local.scenes.demo import demo_scene
from infra.local.scripted_claude import ScriptedClaude, environment, reply
from infra.local.server import serving
from tests.sharing.people import fetch, page_of
from tests.sms.helpers import fail_calls, items
from trailtext.state.check_ins import CheckInStore
from trailtext.state.following_watches import start_following_watch
from trailtext.state.follows import Follows
from trailtext.state.senders import standing_partition
from trailtext.storage import Key

pytestmark = pytest.mark.long

MISSED, ENDED = "Ann missed a check-in", "Ann ended their check-in"


class Line:
    def __init__(self, stack, claude):
        self.stack, self.claude, self._trips = stack, claude, count()

    def overdue(self, followers=1):
        """A hiker and their followers, whom the next scheduled run will tell."""
        trip = next(self._trips)
        hiker, *others = (f"+12065551{trip:02}{at}" for at in range(followers + 1))
        fall_overdue(self.stack, Trip(hiker, others, None))
        return hiker, *others

    def check(self):
        self.stack.router.invoke("check_watches", {})
        self.stack.aws.settle()

    def sent_to(self, number):
        return " ".join(one.text for one in self.stack.carrier.sent if one.to == number)

    def stored(self, hiker):
        return CheckInStore(self.stack.table).get(self.stack.conversation_id(hiker))

    def spend_all(self, number):
        partition = standing_partition(self.stack.conversation_id(number))
        for budget in ("texts", "notices", "alerts"):
            key = Key(partition, f"spent#{budget}#{self.stack.table.clock():%Y-%m-%d}")
            self.stack.table.add(key, 10**9, timedelta(days=1))


@pytest.fixture(scope="class")
def line(warm_stack):
    claude = ScriptedClaude(otherwise=reply())
    with serving(claude) as address, warm_stack(demo_scene(), environment(address)) as stack:
        yield Line(stack, claude)


class TestOnTheLine:
    def test_no_budget_holds_back_a_notice_an_ok_or_an_end(self, line):
        (hiker, mum), (quitter, dad) = line.overdue(), line.overdue()
        for number in (hiker, mum, quitter, dad):
            line.spend_all(number)
        line.stack.text("check-in off", quitter)
        line.check()
        assert "OK received" in line.stack.text("ok", hiker).replies[0]
        assert re.search(f"{MISSED}.*called nobody.*checked in OK", line.sent_to(mum))
        assert line.stack.text("ok", hiker).replies == []
        assert (ENDED in line.sent_to(dad), MISSED in line.sent_to(dad)) == (True, False)

    def test_an_ok_counts_before_its_turn_has_come(self, line):
        hiker, mum = line.overdue()
        untouched, queue = line.stack.aws.intercept, line.stack.known["Queue"].encode()
        fail_calls(line.stack, lambda call: queue in call.request.body, times=1)
        message = events.inbound_text(hiker, "OK", "held-up")
        line.stack.aws.publish(line.stack.known["InboundTopic"], message)
        line.stack.aws.triggers.next_notification()()
        line.stack.aws.intercept = untouched
        assert (line.stored(hiker).is_open, line.sent_to(hiker)) == (False, "")
        line.check()
        assert (line.sent_to(mum), "OK received" in line.sent_to(hiker)) == ("", True)

    @pytest.mark.parametrize("keyword", ["STOP", "UNSHARE", "FORGET"])
    def test_the_followers_are_told_when_it_is_ended(self, line, keyword):
        hiker, mum = line.overdue()
        line.stack.text(keyword, hiker)
        line.check()
        assert line.sent_to(mum).count(ENDED) == 1
        assert not re.search(f"{MISSED}|47\\.4", line.sent_to(mum))
        assert "was due" not in line.sent_to(hiker)
        hiker_id = line.stack.conversation_id(hiker)
        assert not any(item["sk"]["S"] == hiker_id for item in items(line.stack))

    def test_it_goes_on_for_the_followers_who_are_left_and_ends_with_the_last(self, line):
        hiker, mum, dad = line.overdue(followers=2)
        line.stack.text(f"UNSHARE {mum[-4:]}", hiker)
        loner, friend = line.overdue()
        line.stack.text("STOP", friend)
        line.check()
        told = [MISSED in line.sent_to(number) for number in (mum, dad, friend)]
        assert (told, ENDED in line.sent_to(mum)) == ([False, True, False], True)
        assert "Your check-in is off, because nobody follows you" in line.sent_to(loner)

    @pytest.mark.parametrize("opening", [MISSED, "Ann, whom you follow"])
    def test_a_follow_that_runs_out_stops_a_notice_or_an_alert_halfway(self, line, opening):
        """Nothing tidies up after one that runs out, so only the last look can hold a part back."""
        (hiker, mum), stack = line.overdue(), line.stack
        (follow,) = Follows(stack.table).followers_of(stack.conversation_id(hiker))
        if opening != MISSED:
            stack.text("OK", hiker)
            start_following_watch(stack.table, follow)
        untouched = stack.aws.intercept

        def running_out(call, proceed):
            response = proceed()
            if call.service == "sms-voice" and stack.carrier.sent[-1].to == mum:
                Follows(stack.table).end(follow)
            return response

        stack.aws.intercept = running_out
        line.check()
        stack.aws.intercept = untouched
        assert re.findall(r"DEMO (\d)/", line.sent_to(mum)) == ["1"]
        assert opening in line.sent_to(mum)

    def test_a_notice_that_the_carrier_refuses_is_tried_again(self, line):
        _, mum = line.overdue()
        line.stack.carrier.rejections["SendTextMessage"] = [Rejection("AccessDeniedException")] * 2
        line.check()
        assert line.sent_to(mum) == ""
        line.check()
        assert line.sent_to(mum).count(MISSED) == 1

    def test_claude_sets_one_and_cannot_pass_over_a_wish_that_the_rules_read(self, line):
        hiker, _ = line.overdue()
        wish = {"action": "set", "by": "tomorrow noon"}
        line.claude.turns.append(reply(("check_in", wish), remarks=["no_check_ins"]))
        said = line.stack.text("raise the alarm unless I'm out by lunch tomorrow", hiker)
        words = " ".join(said.replies)
        assert (said.brain, "due Sat 12pm PDT" in words) == ("claude", True)
        assert ("I call nobody" in words, "None was set" in words) == (True, False)
        assert line.stored(hiker).terms.due_at == line.stack.table.clock() + timedelta(hours=21)

        line.claude.turns.append(reply(("check_in", {"action": "end"})))
        assert line.stack.text("when is my check-in?", hiker).brain == "rules"
        assert line.stored(hiker).is_open

    def test_a_text_that_changes_nothing_says_so_and_a_follower_is_told_what_to_ask(self, line):
        hiker, mum = line.overdue()

        def said(text, number):
            return " ".join(line.stack.text(text, number).replies)

        assert "has not changed. Check-in due Fri 2pm" in said("push my check in 2 hours", hiker)
        assert "Text WHERE for the last position of Ann" in said("I'm worried", mum)
        assert "fire alerts for Ann. UNFOLLOW" in said("stop alerts", mum)

    def test_a_followers_page_tells_of_a_missed_one(self, line):
        _, mum = line.overdue()
        line.check()
        assert MISSED in fetch(page_of(line.stack.text("where is she? no map", mum))).text

    def test_after_pair_the_earlier_phone_can_still_see_and_end_it(self, line):
        hiker, mum = line.overdue()

        def said(text):
            return " ".join(line.stack.text(text, hiker).replies)

        line.stack.text(re.search(r"PAIR \w{8}", said("PAIR"))[0], "+12065550298")
        assert "Check-in due" in said("when is my check-in?")
        assert "on your other number" in said("check in by 9pm")
        assert "is off" in said("cancel my check in")
        line.check()
        assert (ENDED in line.sent_to(mum), MISSED in line.sent_to(mum)) == (True, False)

    def test_after_pair_the_earlier_phone_can_still_send_the_ok(self, line):
        hiker, mum = line.overdue()
        code = re.search(r"PAIR \w{8}", line.stack.text("PAIR", hiker).replies[0])[0]
        line.stack.text(code, "+12065550299")
        line.check()
        assert "OK received" in line.stack.text("OK", hiker).replies[0]
        assert re.search(f"{MISSED}.*checked in OK", line.sent_to(mum))


def test_under_faults_each_overdue_notice_is_sent_and_none_after_an_ok():
    audit = measure(hikers=4, seed=1)
    assert {one: audit[one] for one in WRONG} == dict.fromkeys(WRONG, 0)
    assert min(audit[one] for one in ("faults", "whole notices", "overtaken by an OK")) > 0
