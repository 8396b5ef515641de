import json
import re
from datetime import timedelta

import httpx2

from infra.local.scripted_claude import reply, say
from infra.local.server import HttpResponse
from tests.infra.aws.test_template import our_alarms
from tests.sharing.people import fetch

QUESTION = "Show me fires near PCT Washington section J"
GPX = """<gpx xmlns="http://www.topografix.com/GPX/1/1"><trk><trkseg>
<trkpt lat="47.43" lon="-121.41"/><trkpt lat="47.46" lon="-121.38"/></trkseg></trk></gpx>"""


def said(deployed, text, sender):
    return " ".join(deployed.stack.text(text, sender).replies)


def test_a_text_goes_from_the_sns_event_to_the_mms(deployed, hiker):
    exchange = deployed.stack.text(QUESTION, hiker)
    assert "Alder Fire" in exchange.replies[0]
    assert exchange.jpeg.startswith(b"\xff\xd8")
    assert deployed.did("sms_inbound", "ssm:GetParameters")
    assert deployed.did("converse", "sms-voice:SendMediaMessage")
    assert deployed.stack.text("zoom in", hiker).jpeg not in (None, exchange.jpeg)
    for name in deployed.runtimes.cpu_s():
        assert hiker[1:] not in deployed.log(name)


def test_metrics_come_out_as_the_alarms_name_them(deployed, hiker):
    stack = deployed.stack
    stack.router.invoke("refresh_feeds", {})
    deployed.model.turns.append(say("Hello."))  # which costs tokens and is no reply
    stack.text("fires near Stevens Pass", hiker)
    lines = (deployed.log("refresh_feeds") + deployed.log("converse")).splitlines()
    emitted = [
        (metric["Name"], {name: record[name] for name in group["Dimensions"][0]})
        for record in (json.loads(line) for line in lines if line.startswith('{"_aws"'))
        for group in record["_aws"]["CloudWatchMetrics"]
        for metric in group["Metrics"]
        if group["Namespace"] == "TrailText"
    ]
    for name, dimensions in our_alarms():
        if name in ("StaleFireFeeds", "StaleOtherFeeds", "ModelFailures", "Tokens"):
            assert (name, dimensions | {"service": stack.known["AWS::StackName"]}) in emitted


def test_keywords_emergencies_and_split_texts(deployed, hiker):
    assert "opted out" in said(deployed, "STOP", hiker)
    assert "911" in said(deployed, "I broke my leg and cannot walk", hiker)
    assert "opted in" in said(deployed, "START", hiker)
    assert "STOP" in said(deployed, "HELP", hiker)
    said(deployed, "(1/2) any fires near", hiker)
    assert "Alder" in said(deployed, "(2/2) Snoqualmie Pass?", hiker)


def test_the_catalogues_are_read_by_each_function_that_words_anything(deployed, hiker):
    exchange = deployed.stack.text("mapa de incendios cerca de Snoqualmie Pass", hiker)
    assert "Incendio Alder" in exchange.replies[0]
    page = httpx2.get(exchange.steps[-1].outcome.result["mapUrl"], timeout=30)
    assert '<html lang="es">' in page.text
    assert "emergencia" in said(deployed, "HELP", hiker)


def test_a_route_is_uploaded_used_paired_and_forgotten(deployed, hiker):
    stack, other = deployed.stack, "+12065550199"
    link = re.search(r"http://\S+/r/\w+", said(deployed, "ROUTE", hiker))[0]
    assert httpx2.post(link, content=GPX, timeout=30).status_code == 200
    drawn = stack.text("show me fires near my route", hiker).steps[-1].outcome.result["mapUrl"]
    for ending in ("", ".jpg", ".geojson"):
        assert httpx2.get(drawn + ending, timeout=30).status_code == 200
    code = re.search(r"PAIR \w+", said(deployed, "PAIR", hiker))[0]
    assert "Paired" in said(deployed, code, other)
    assert "deleted" in said(deployed, "DELETE ROUTE", other)
    assert "erased" in said(deployed, "FORGET", hiker)
    assert stack.bucket.keys(f"conversations/{stack.conversation_id(hiker)}/") == []
    assert httpx2.get(drawn, timeout=30).status_code == 404


def test_a_failed_mms_is_followed_by_its_link(deployed, hiker):
    stack = deployed.stack
    stack.text(QUESTION, hiker)
    picture = stack.carrier.sent[-1]
    stack.aws.publish(stack.known["DeliveryTopic"], picture.delivery_event("UNREACHABLE"))
    stack.aws.settle()
    assert picture.context["link"] in stack.carrier.sent[-1].text


def test_a_text_that_keeps_failing_ends_in_the_dead_letters(deployed, hiker, monkeypatch):
    def poisoned(call, proceed):
        refusal = HttpResponse.json({"__type": "InjectedFault"}, 400)
        broken = b'"reply#poison"' in call.request.body and b'"Item"' in call.request.body
        return deployed.audit(call, (lambda: refusal) if broken else proceed)

    monkeypatch.setattr(deployed.stack.aws, "intercept", poisoned)
    assert "Sorry" in deployed.stack.text("hello", hiker, "poison").replies[0]
    assert deployed.did("converse", "sqs:ChangeMessageVisibility")
    assert deployed.did("converse", "sqs:SendMessage")


def test_a_text_that_cannot_be_queued_ends_in_the_failed_events(deployed, hiker, monkeypatch):
    def no_queue(call, proceed):
        return HttpResponse.json({}, 400) if call.service == "sqs" else proceed()

    stack = deployed.stack
    monkeypatch.setattr(stack.aws, "intercept", no_queue)
    stack.text("hello", hiker, "unqueued")
    kept = stack.aws.own_client("sqs").receive_message(QueueUrl=stack.known["FailedEvents"])
    assert "unqueued" in kept["Messages"][0]["Body"]
    assert len(stack.router.crashes) == 3
    stack.router.crashes.clear()


def test_watches_are_set_checked_and_ended(deployed, hiker):
    stack, place = deployed.stack, {"location": "Snoqualmie Pass", "until": "3 days"}
    code = 'await retrieve_wildfire_layer(location="Snoqualmie Pass")\n"Mapped."'
    wide = {"kind": "fires", "location": "Washington"}  # too large an outline for the table
    watches = [wide, {"kind": "weather", "at": "6am"}, {"kind": "code", "code": code}]
    deployed.model.turns.append(reply(*[("set_watch", place | one) for one in watches]))
    steps = stack.text("watch the pass for me", hiker).steps
    assert [step.outcome.status for step in steps[:3]] == ["ok"] * 3
    assert deployed.did("set_watch", "s3:PutObject")

    stack.set_now(stack.scene.now + timedelta(days=1))
    deployed.runtimes.go_cold()
    alerts = " ".join(one.text for one in stack.run_schedules() if one.to == hiker)
    assert 'unchecked: "Mapped."' in alerts
    assert "Alder Fire" in alerts  # which the checker searched for itself
    assert deployed.did("check_watch_batch", "lambda:InvokeFunction")
    assert "Failed" not in deployed.log("check_watch_batch")

    deployed.model.turns.append(reply(("list_watches", {}), ("end_watch", {"kind": "weather"})))
    stack.text("no more weather", hiker)
    assert deployed.did("end_watch", "dynamodb:DeleteItem")
    assert "opted out" in said(deployed, "STOP", hiker)
    stack.set_now(stack.scene.now)
    deployed.runtimes.go_cold()


def test_a_follower_is_told_of_a_fire_and_of_a_missed_check_in(deployed, hiker):
    stack, home, inreach = deployed.stack, "+12065550901", "+12065550902"
    shared = said(deployed, "I am at 47.428, -121.4135. SHARE as Ana", hiker)
    assert "You now follow" in said(deployed, re.search(r"FOLLOW \w+", shared)[0], home)
    assert "due Fri 6pm" in said(deployed, "check in by 6pm", hiker)
    page = re.search(r"http\S+/f/\w+", said(deployed, "WHERE", home))[0]
    assert [fetch(page + end).status_code for end in ("", ".jpg")] == [200, 200]
    said(deployed, re.search(r"PAIR \w+", said(deployed, "PAIR", hiker))[0], inreach)

    stack.set_now(stack.scene.now + timedelta(hours=4))
    deployed.runtimes.go_cold()
    told = " ".join(one.text for one in stack.run_schedules() if one.to == home)
    assert ("Ana, whom you follow" in told, "Ana missed a check-in" in told) == (True, True)
    assert "OK received" in said(deployed, "OK", hiker)
    said(deployed, "check in every evening", inreach)
    said(deployed, "UNSHARE", home)
    said(deployed, "FORGET", inreach)
    assert "Failed" not in deployed.log("check_watch_batch")
    stack.set_now(stack.scene.now)
    deployed.runtimes.go_cold()
