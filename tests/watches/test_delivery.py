"""Once and only once, within the budgets, and never after STOP or FORGET."""

import json
from datetime import timedelta

import pytest
from botocore.exceptions import ClientError

from functions import _watches
from infra.local.carrier import Rejection
from infra.local.server import HttpResponse
from infra.local.stack import HIKER
from tests.hazards.made import incident, point
from tests.sms.helpers import items, take_carrier_down_for_long
from trailtext.state.watches import WatchStore

pytestmark = pytest.mark.long

WATCH = "watch PCT mile 2330"
INREACH = " inreachlink.com/gAb-12_cD  (47.4280, -121.0)"
ELM, FIR = incident("Elm", point(6, 30)), incident("Fir", point(-9, 30))


def is_a_watch_write(call):
    target = call.request.headers.get("x-amz-target", "")
    return target.endswith("PutItem") and b'"watches#' in call.request.body


def break_the_carrier_once(stack):
    faults = [HttpResponse.json({"__type": "InternalServerException"}, 500)]
    stack.aws.intercept = lambda call, proceed: (
        faults.pop() if faults and call.service == "sms-voice" else proceed()
    )


def watches_in(stack):
    return [item for item in items(stack) if item["pk"]["S"].startswith("watches#")]


def test_a_run_that_is_repeated_or_crashes_alerts_once(open_country, failures):
    country = open_country()
    country.text(WATCH)
    stack, country.incidents = country.stack, [ELM]
    break_the_carrier_once(stack)
    assert country.check(1).count("New: Elm Fire 6mi E of PCT mile 2330") == 1
    assert country.check(3) == ""
    assert len(failures) == 1
    failures.clear()

    country.incidents = [ELM, FIR]
    stack.router.invoke("check_watches", {})  # the schedule fires twice
    assert country.check(4).count("New: ") == 1
    assert country.check(5) == ""


def test_an_alert_that_could_not_go_is_worded_afresh(open_country, failures):
    country = open_country()
    country.text(WATCH)
    country.incidents = [ELM]
    take_carrier_down_for_long(country.stack, 3600)  # longer than the queue keeps its message
    assert country.check(1) == ""
    failures.clear()
    country.stack.time.skip(3600)
    country.incidents = [incident("Elm", point(5, 30))]
    assert country.check(4).startswith("New: Elm Fire 5mi E")


def test_a_refused_alert_goes_once_the_cause_is_mended_and_its_tries_cost_no_budget(
    open_country, failures
):
    country = open_country({"TRAILTEXT_SENDER_TEXTS_PER_DAY": "4"})
    country.text(WATCH)
    spent = Rejection("ServiceQuotaExceededException", "MONTHLY_SPEND_LIMIT_REACHED_FOR_TEXT")
    country.stack.carrier.rejections["SendTextMessage"] = [spent] * 4
    country.incidents = [ELM]
    assert [country.check(hours) for hours in (3, 4, 5, 6)] == [""] * 4
    assert len(failures) == 4
    failures.clear()
    assert country.check(7).startswith("New: Elm Fire 6mi E")
    assert country.check(8) == ""


def test_an_opt_out_that_only_the_carrier_heard_ends_every_watch(open_country):
    country = open_country()
    country.text(WATCH)
    country.text("watch PCT mile 2301")
    country.stack.carrier.opted_out.add(HIKER)
    country.incidents = [ELM]
    assert country.check(1) == ""
    assert WatchStore(country.stack.table).kept_for(country.stack.conversation_id()) == []


def test_an_alert_over_the_budget_waits_for_the_next_day_even_past_the_end(open_country):
    country = open_country({"TRAILTEXT_SENDER_TEXTS_PER_DAY": "1"})
    country.text(f"{WATCH} for 2 hours")  # at 22:00 UTC
    country.incidents = [FIR]
    assert "Fir Fire" in country.check(0.5)
    country.incidents = [FIR, ELM]
    assert country.check(1) == country.check(1.5) == ""
    assert country.check(2.5).startswith("New: Elm Fire")
    assert WatchStore(country.stack.table).at([watches_in(country.stack)[0]["sk"]["S"]]) == []


@pytest.mark.parametrize("words", [["STOP", "START"], ["FORGET"], ["stop watching"]])
def test_these_end_a_watch_and_erase_its_number(open_country, words):
    country = open_country()
    country.text(WATCH)
    country.text(WATCH, "+12065550199")
    for word in words:
        country.text(word)
    assert len(watches_in(country.stack)) == 1
    country.incidents = [ELM]
    assert country.check(1) == ""
    assert country.stack.carrier.sent[-1].to == "+12065550199"


def test_a_check_under_way_does_not_bring_back_an_ended_watch(open_country):
    country = open_country()
    country.text(WATCH)
    stack = country.stack

    def end_first(call, proceed):
        if is_a_watch_write(call):
            WatchStore(stack.table).end_all(stack.conversation_id())
        return proceed()

    stack.aws.intercept, country.incidents = end_first, [ELM]
    assert country.check(1) == ""
    assert watches_in(stack) == []


def test_an_inreach_watch_outlives_its_conversation_but_not_a_day(open_country):
    country, other = open_country(), "+12065550199"
    confirmation = country.text(f"text me if a fire starts within 20mi thru sunday{INREACH}")
    assert "20mi of your latest position until Sat Aug 15 3pm PDT" in confirmation
    assert "renews it for 24h, at most to Sun Aug 16." in confirmation
    country.text(f"watch here{INREACH}", other)
    country.incidents = [ELM]
    assert "Elm Fire" in country.check(20)
    country.text("STOP", other)
    assert len(watches_in(country.stack)) == 1
    country.incidents = [ELM, FIR]
    assert country.check(24.1) == ""


def test_the_number_is_stored_sealed_to_its_conversation(open_country):
    country = open_country()
    stack, calls = country.stack, []
    stack.aws.intercept = lambda call, proceed: calls.append(call) or proceed()
    country.text(WATCH)
    country.incidents = [ELM]
    assert country.check(1)
    assert {call.service for call in calls if HIKER[1:].encode() in call.request.body} == {
        "sqs",
        "sms-voice",
    }
    assert HIKER[1:] not in json.dumps(items(stack))
    assert not any(call.request.headers.get("x-amz-target", "").endswith("Scan") for call in calls)
    (watch,) = WatchStore(stack.table).of(stack.conversation_id())
    with pytest.raises(ClientError, match="InvalidCiphertext"):
        _watches.seal().open(watch.recipient.sealed_number, "another")


def test_an_outage_is_told_once_and_again_only_after_a_recovery(open_country):
    country = open_country(faults={"hotspots": "garbage"})
    assert "Hotspots unavailable." in country.text(WATCH)
    told = []
    for hours, is_down in [(1, True), (4, True), (9, True), (10, False), (12, True), (13, True)]:
        country.faults = {"hotspots": "garbage"} if is_down else {}
        told += [hours] * ("silence tells you nothing" in country.check(hours))
    assert told == [4, 13]


def test_changes_that_do_not_fit_are_counted_and_kept_for_more(open_country):
    country = open_country()
    country.text(WATCH)
    names = ["Ash", "Beech", "Cherry", "Date", "Elder", "Fig", "Gum", "Hazel"]
    country.incidents = [incident(name, point(3 + 2 * n, 30)) for n, name in enumerate(names)]
    alert = country.check(1)
    assert alert.startswith("New: Ash Fire 3mi E")
    assert "more, text MORE." in alert
    country.stack.set_now(country.now + timedelta(minutes=5))
    everything = " ".join([alert, country.text("MORE"), country.text("MORE")])
    assert [everything.count(f"{name} Fire") for name in names] == [1] * len(names)
