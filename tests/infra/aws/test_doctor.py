import json
import socket

import pytest
from botocore.session import Session

from infra.aws.deploy.account import Blocked, open_account
from infra.aws.deploy.secrets import stored_secrets
from infra.aws.doctor.feeds import judge_feed
from infra.aws.doctor.model import check_models
from infra.aws.doctor.upstreams import check_upstreams
from infra.aws.doctor.wiring import check_alarms, check_stack
from infra.local.scenes.demo import demo_scene
from infra.local.scenes.upstreams import SceneUpstreams, addresses
from infra.local.scripted_claude import ScriptedClaude, environment, fail, say
from infra.local.server import HttpResponse, serving
from tests.infra.aws.account import ALARM_TOPIC, TOPIC, Refusal
from tests.infra.aws.conftest import TWILIO
from trailtext.sources.wfigs import INCIDENTS, read_fires
from trailtext.tools.registry import TOOLS

pytestmark = [pytest.mark.long, pytest.mark.usefixtures("account")]


def verdicts(findings):
    """Those that did not pass, each of which must have a fix."""
    unwell = [finding for finding in findings if finding.verdict != "pass"]
    assert all(finding.fix for finding in unwell)
    return {finding.subject: finding.verdict for finding in unwell}


def examine():
    account = open_account(None)
    stack = account.stack("trailtext")
    secrets = stored_secrets(account, "trailtext")
    return verdicts([*check_stack(account, stack, secrets), *check_alarms(account, stack)])


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture
def as_if_live(monkeypatch):
    """The demo's data at the addresses that a run with no scene uses."""
    scene = demo_scene()
    with serving(SceneUpstreams(scene, lambda: scene.now)) as url:
        for name, value in (addresses(url) | {"TRAILTEXT_NOW": scene.now.isoformat()}).items():
            monkeypatch.setenv(name, value)
        yield


def test_a_sound_stack_passes_with_its_own_key_and_nothing_is_changed(
    deploy, trailtext, account, as_if_live, monkeypatch
):
    deploy("--set", "Model=claude-opus-5-6", ANTHROPIC_API_KEY="stored-secret")
    account.calls.clear()
    model, keys = ScriptedClaude(otherwise=say("OK")), []

    def api(request):
        keys.append(request.headers.get("x-api-key") or request.headers["authorization"])
        return model(request)

    with serving(api) as url:
        for name, value in environment(url).items():
            monkeypatch.setenv(name, value)
        ran = trailtext("doctor")

    assert ran.code == 0, ran.out
    assert ran.out.count("WARN") == 2  # there is no network, and the demo has no hotspots in Alaska
    assert account.writes == []
    assert all(key.endswith("stored-secret") for key in keys)
    assert "stored-secret" not in ran.out + ran.err
    assert [request["model"] for request in model.requests] == [
        "claude-opus-5-6",
        "claude-haiku-5-5",
    ]
    assert [tool["name"] for tool in model.requests[0]["tools"]] == [*TOOLS, "reply"]


def test_with_nothing_reachable_each_failure_has_its_line(
    trailtext, account, closed_port, monkeypatch
):
    account.refusals["GetCallerIdentity"] = Refusal("InvalidClientTokenId")
    for name, value in addresses(closed_port).items():
        monkeypatch.setenv(name, value)

    ran = trailtext("doctor")

    assert ran.code == 1
    assert "Sign in to AWS" in ran.out
    upstreams = ran.out.count("Check the network.")
    assert upstreams > 16
    assert ran.err.strip().endswith(f"0 passed, 2 warned, {upstreams + 1} failed.")


def test_an_endpoint_that_does_not_answer_is_said_to_be_unreachable(closed_port, monkeypatch):
    monkeypatch.setattr("infra.aws.deploy.account.Session", Session)
    monkeypatch.setenv("AWS_ENDPOINT_URL", closed_port)

    with pytest.raises(Blocked, match="could not be reached"):
        open_account(None)


@pytest.mark.parametrize(
    ("harm", "found"),
    [
        (lambda it: it.number.update(TwoWayEnabled=False), {"Number": "fail"}),
        (lambda it: it.number.update(TwoWayChannelArn=ALARM_TOPIC), {"Number": "fail"}),
        (lambda it: it.number.update(SelfManagedOptOutsEnabled=False), {"Opt-outs": "fail"}),
        (
            lambda it: it.number.update(SelfManagedOptOutsEnabled=False, NumberType="TOLL_FREE"),
            {"Opt-outs": "warn", "Opting back in": "fail"},
        ),
        (lambda it: it.number.update(NumberCapabilities=["SMS"]), {"Pictures": "warn"}),
        (lambda it: it.keywords.update(HELP="Msg rates apply"), {"HELP text": "fail"}),
        (lambda it: it.keywords.update(HELP="Call 206-555-0100"), {"HELP text": "warn"}),
        (lambda it: it.keywords.update(HELP="Mail a@example.org, or call 911"), {}),
        (lambda it: it.dry_run.update(refusal="AccessDeniedException"), {"Dry-run text": "fail"}),
        (lambda it: it.dry_run.clear(), {"Dry-run text": "warn"}),
        (lambda it: setattr(it, "tier", "SANDBOX"), {"Sandbox": "fail"}),
        (
            lambda it: setattr(it, "spend_usd", 1),
            {"SMS spend limit": "fail", "MMS spend limit": "warn"},
        ),
        (
            lambda it: setattr(it, "spend_usd", 20),
            {"SMS spend limit": "warn", "MMS spend limit": "warn"},
        ),
        (lambda it: setattr(it, "reader_state", "Disabled"), {"Inbound path": "fail"}),
        (lambda it: it.subscriptions[TOPIC].clear(), {"Inbound path": "fail"}),
        (lambda it: it.subscriptions[ALARM_TOPIC].clear(), {"Alarm email": "warn"}),
        (
            lambda it: it.subscriptions.update({ALARM_TOPIC: [("PendingConfirmation", "a@b")]}),
            {"Alarm email": "warn"},
        ),
        (lambda it: it.lost_functions.add("locate"), {"Functions": "fail"}),
        (lambda it: it.raised_alarms.add("DeadLettersAlarm"), {"Alarm": "fail"}),
        (lambda it: it.parameters.clear(), {"Secrets": "fail"}),
        (lambda it: it.parameters.update({"/trailtext/ANTHROPIC_KEY": "x"}), {"Secrets": "warn"}),
        (
            lambda it: it.refusals.update(ListFunctions=Refusal("AccessDeniedException")),
            {"Functions": "fail"},
        ),
    ],
)
def test_each_harm_is_found_and_nothing_else(deploy, account, harm, found):
    deploy()
    harm(account)

    assert examine() == found


def test_a_rate_above_the_numbers_and_closed_web_pages_are_found(deploy, outside):
    deploy("--set", "MessagesPerSecond=3")
    outside.web_status = 403

    assert examine() == {"Sending rate": "warn", "Web pages": "fail"}


def test_a_webhook_that_twilio_would_not_retry_is_found(deploy, account, outside):
    deploy("--carrier", "twilio", **TWILIO)
    outside.twilio_number["sms_url"] = f"{account.web_url}/twilio/sms"

    assert examine() == {"Webhook": "warn", "Opt-outs": "warn"}


def test_twilios_webhook_and_trial_are_found(deploy, outside):
    deploy("--carrier", "twilio", **TWILIO)
    outside.twilio_type, outside.twilio_number["sms_application_sid"] = "Trial", "AP1"

    assert examine() == {"Number": "fail", "Twilio account": "fail", "Opt-outs": "warn"}


def test_a_scene_is_checked_without_aws_and_each_fault_fails_its_own_source(
    trailtext, account, tmp_path
):
    faults = {"perimeters": "error-200", "airQuality": "garbage", "terrain": "http-500"}
    scene = demo_scene().model_copy(update={"faults": faults, "avalanche": None, "network": ()})
    (tmp_path / "scene.json").write_text(scene.model_dump_json(by_alias=True))

    ran = trailtext("doctor", "--scene", str(tmp_path / "scene.json"))

    assert (ran.code, account.calls) == (1, [])
    assert "WARN  Trail network         There is none" in ran.out
    assert [line[6:27].strip() for line in ran.out.splitlines() if line.startswith("FAIL")] == [
        "Feed perimeters",
        "Air quality",
        "Avalanche",
        "Topo tiles",
        "Imagery tiles",
        "Terrain tiles",
    ]


@pytest.mark.parametrize(
    ("refused", "key", "said"),
    [("noaa-21", "", "file is missing: 1"), ("/api/area/", "firms-secret", "key was refused")],
)
def test_what_the_hotspot_reader_forgives_is_found(open_stack, refused, key, said):
    scene = demo_scene()
    upstreams = SceneUpstreams(scene, lambda: scene.now)
    with serving(lambda it: HttpResponse(404) if refused in it.path else upstreams(it)) as url:
        open_stack(scene, TRAILTEXT_FIRMS_KEY=key, **addresses(url))
        found = {finding.subject: finding for finding in check_upstreams(in_scene=False)}

    assert found["Feed hotspots"].verdict == "warn"
    assert said in found["Feed hotspots"].detail
    assert "firms-secret" not in repr(found)


@pytest.mark.parametrize(
    ("change", "copies", "verdict", "said"),
    [
        (lambda text: text, 10, "pass", "10"),
        (lambda text: text.replace("IncidentSize", "Size"), 10, "fail", "IncidentSize"),
        (lambda text: text.replace("IncidentSize", "Size"), 2, "warn", "IncidentSize"),
        (lambda text: text.replace("IncidentName", "Title"), 1, "fail", "IncidentName"),
        (lambda text: text.replace("[-121.296", "[121.296"), 10, "fail", "North America"),
        (lambda text: text.replace(": 178", ": 168"), 10, "warn", "newest record"),
    ],
)
def test_a_renamed_or_changed_field_is_found(change, copies, verdict, said):
    scene = demo_scene()
    alder = change(json.dumps(json.loads(scene.incidents.read_text())["features"][0]))
    records = [json.loads(alder) for _ in range(copies)]
    for number, record in enumerate(records):
        record["properties"] |= {"IrwinID": str(number), "UniqueFireIdentifier": None}

    finding = judge_feed("Feed", INCIDENTS, read_fires("fires", records).features, scene.now)

    assert finding.verdict == verdict
    assert said in finding.detail


@pytest.mark.parametrize(
    ("answer", "fix"), [(fail(401), "working key"), (fail(404), "--set"), (fail(400), "credit")]
)
def test_a_model_that_refuses_gets_the_fix_for_its_refusal(monkeypatch, answer, fix):
    with serving(ScriptedClaude(otherwise=answer)) as url:
        for name, value in environment(url).items():
            monkeypatch.setenv(name, value)
        findings = list(check_models())

    assert [(one.verdict, fix in one.fix) for one in findings] == [("fail", True)] * 2
