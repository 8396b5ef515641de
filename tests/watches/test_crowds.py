"""Many alerts at once, and alerts that meet STOP, FORGET, a bad record or the end of their time."""

from datetime import timedelta

import pytest

from bench._alarms import kept_metrics
from bench.storm import Span, Storm, measure
from tests.hazards.made import incident, point
from tests.sms.helpers import arrive, items, remembered, spoil
from trailtext.sms.outbound.pace import Pace, Priority
from trailtext.state.watches import SHARDS
from trailtext.storage import Key
from trailtext.watches import rounds

pytestmark = pytest.mark.long

WATCH = "watch PCT mile 2330"
ELM = incident("Elm", point(6, 30))
SMALL = Storm(
    watches=30,
    places=3,
    questions=2,
    emergencies=8,
    arriving=Span(60, 140),
    carrier_down=Span(100, 115),
    table_down=Span(120, 135),
    longest_s=900,
)


def six_fires(letter, north):
    names = (f"{letter}{vowel}rk Mountain Lookout Road" for vowel in "aeiouy")
    return [incident(name, point(2 + 2 * n, north)) for n, name in enumerate(names)]


def times_told(fires, *texts):
    names = (one["properties"]["IncidentName"] for one in fires)
    return [" ".join(texts).count(name) for name in names]


def test_a_small_storm_is_weathered_nearest_first():
    report = measure(SMALL)
    assert report.is_weathered, report.figures
    assert len(report.emergency_waits_s) >= 4
    assert report.held_emergencies_s
    assert sum(report.told_after_s[:10]) < sum(report.told_after_s[-10:])


def test_it_is_not_if_emergencies_wait_like_alerts(monkeypatch):
    wait = Pace.wait_for_slot
    monkeypatch.setattr(Pace, "wait_for_slot", lambda self, _, by: wait(self, Priority.ALERT, by))
    crowded = SMALL._replace(watches=12, questions=0, arriving=Span(60, 72))
    assert measure(crowded).figures["emergencyWaitS"] > 3


def test_the_nearest_go_first_and_a_spent_budget_is_alarmed_and_silences_no_answer(open_country):
    country = open_country({"TRAILTEXT_SERVICE_ALERTS_PER_DAY": "2", "TRAILTEXT_REGIONS": "us"})
    numbers = {mile: f"+1206555{mile}" for mile in (2345, 2330, 2340, 2335)}
    for mile, number in numbers.items():
        country.text(f"watch PCT mile {mile}", number)
    sent, country.incidents = country.stack.carrier.sent, [ELM]
    sent.clear()
    with kept_metrics() as metrics:
        country.check(1)
        country.check(1.2)
    assert [one.to for one in sent] == [numbers[2330], numbers[2335]]
    raised = metrics.raised(country.stack.known) - {"StaleOtherFeeds"}  # this scene has no smoke
    assert raised == {"AlertBudget", "AlertsOwed"}
    assert "Elm Fire" in country.text("fires near PCT mile 2330")
    sent.clear()
    country.check(2.1)  # the next day
    assert [one.to for one in sent] == [numbers[2340], numbers[2345]]


def test_work_that_runs_out_of_time_queues_the_rest(open_country, monkeypatch):
    country = open_country()
    stack, started = country.stack, []
    for mile in (2325, 2330, 2335):
        country.text(f"watch PCT mile {mile}")
    run = stack.router.run
    stack.router.run = lambda one, payload: started.append(one.name) or run(one, payload)

    def slowly(call, proceed):
        if (
            call.service == "sms-voice"
            or b'"Item": {"pk": {"S": "watches#owed' in call.request.body
        ):
            stack.time.skip(240 - rounds.LEAST_FOR_ONE_S)
        return proceed()

    stack.aws.intercept, country.incidents = slowly, [ELM]
    assert country.check(1).count("Elm Fire") == 3
    assert started.count("check_watch_batch") >= 6


@pytest.mark.parametrize("asks_for_more", [True, False])
def test_what_an_alert_leaves_out_is_told_once_by_more_or_by_the_next_check(
    open_country, asks_for_more
):
    country = open_country()
    for mile in (2305, 2355):
        country.text(f"watch PCT mile {mile}")
    country.incidents = [*six_fires("B", 5), *six_fires("D", 55)]
    first = country.check(1)
    assert 0 in times_told(country.incidents[:6], first)
    assert 0 in times_told(country.incidents[6:], first)
    more = [country.text("MORE") for _ in range(2 * asks_for_more)]
    later = country.check(1.2)
    assert bool(later) != asks_for_more
    assert times_told(country.incidents, first, *more, later) == [1] * 12
    assert country.check(1.4) == ""


def test_hotspots_that_are_left_out_are_told_later(open_country):
    country = open_country()
    country.text(WATCH)
    country.heat = [(east, north) for east in (-13, -5, 5, 13) for north in (22, 38)]
    alerts = [country.check(1 + hours / 5).count("otspots") for hours in range(4)]
    assert (sum(alerts), alerts[-1]) == (8, 0)
    assert alerts[0] < 8


def test_at_no_call_of_an_alerts_sending_does_forget_lose(open_country):
    """STOP ends a watch in the same way."""
    country = open_country()
    stack, calls_to_go, overtaken = country.stack, [0], []

    def overtake(call, proceed):
        response = proceed()
        calls_to_go[0] -= call.service != "s3"
        if calls_to_go[0] == 0:
            stack.aws.intercept = lambda _, proceed: proceed()
            stack.text("FORGET", message_id="forget")
            overtaken.append(call)
        return response

    country.text(WATCH)
    (item,) = (one for one in items(stack) if one["pk"]["S"].startswith("watches#"))
    country.incidents = six_fires("B", 30)[:2]
    country.check(1)
    late = 0
    for at in range(1, 100):
        calls_to_go[0], before = at, len(stack.carrier.sent)
        stack.table.delete_all(f"standing#{stack.conversation_id()}")
        stack.table.client.put_item(TableName=stack.table.name, Item=item)
        stack.router.invoke("check_watch_batch", batch_of(item))
        stack.aws.intercept = overtake
        stack.aws.settle()
        if len(overtaken) < at:
            break
        late += "Fire" in stack.carrier.sent[-1].text
        assert len(stack.carrier.sent) > before
        assert remembered(stack) == {"reply#forget"}
        assert not any(one["pk"]["S"].startswith("watches#") for one in items(stack))
        stack.table.delete_all(f"conversation#{stack.conversation_id()}")
        stack.time.skip(301)  # past the queue's memory of the keyword's id
    assert at > 12
    assert late == 2  # each part, when the keyword comes between its last check and the carrier


def batch_of(item):
    body = f'{{"group": "fires", "addresses": ["{item["sk"]["S"]}"]}}'
    return {"Records": [{"body": body}]}


def test_forget_waits_for_a_watchs_code_to_finish_writing(demo, failures):
    wish = {"kind": "code", "location": "Stevens Pass", "code": "kept = 1", "every": "hour"}
    demo.call(("set_watch", wish))
    demo.text("watches")

    def overtake(call, proceed):
        if call.request.path.endswith("run_code/invocations"):
            arrive(demo, "FORGET", "forget")
            demo.aws.deliver_notification()
            demo.aws.deliver_message()
        return proceed()

    demo.aws.intercept = overtake
    demo.set_now(demo.scene.now + timedelta(hours=1.1))
    demo.router.invoke("check_watches", {})
    demo.aws.settle()
    assert "erased" in demo.carrier.sent[-1].text
    assert (remembered(demo), demo.bucket.keys("conversations/")) == ({"reply#forget"}, [])


def test_a_watch_that_cannot_be_read_stops_no_other(open_country):
    country = open_country()
    stack = country.stack
    country.text(WATCH)
    for shard in range(SHARDS):
        spoil(stack.table, Key(f"watches#{shard}", f"{stack.conversation_id()}#bad"))
    country.incidents = [ELM]
    assert "Elm Fire" in country.check(1)
    assert "Watch 1" in country.text("watches")
