"""`deploy --bedrock`, and the doctor's calls to Bedrock."""

import pytest

from functions._claude import BEDROCK_KEY
from infra.aws.doctor.checkup import Checkup
from infra.aws.doctor.model import check_models
from infra.local.scripted_claude import ScriptedClaude, bedrock_environment, say
from infra.local.server import HttpResponse, serving

pytestmark = pytest.mark.usefixtures("account")


def test_the_choice_reaches_the_stack_and_is_kept(deploy, account):
    ran = deploy("--bedrock", "us")
    deploy(number=None)

    assert "use case form" in ran.out.partition("Left to do")[2]
    assert account.stack_parameters["Bedrock"] == "us"


@pytest.mark.parametrize(("word", "said"), [("eu", "from us-west-2"), ("yes", "one of none, us")])
def test_a_choice_that_cannot_work_stops_before_anything_is_built(deploy, account, word, said):
    ran = deploy("--bedrock", word, "--region", "us-west-2")

    assert (ran.code, account.sam_runs, account.writes) == (1, [], [])
    assert said in ran.err


def test_the_doctor_calls_the_stacks_profiles_as_the_operator(deploy, monkeypatch):
    deploy("--bedrock", "global")
    model, asked = ScriptedClaude(otherwise=say("OK")), []

    def bedrock(request):
        asked.append((request.path, request.headers["authorization"]))
        return model(request)

    monkeypatch.setattr(Checkup, "_upstreams", lambda _: [])
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "operator")
    monkeypatch.setenv(BEDROCK_KEY, "the-stack-has-none")
    with serving(bedrock) as url:
        monkeypatch.setenv("ANTHROPIC_BEDROCK_BASE_URL", url)
        *_, main, small = Checkup("trailtext", "us-west-2", None).findings()

    assert (main.verdict, small.verdict) == ("pass", "pass")
    assert [path for path, _ in asked] == [
        "/model/global.anthropic.claude-sonnet-5-6/invoke",
        "/model/global.anthropic.claude-haiku-5-5/invoke",
    ]
    assert all("=operator/" in login and "/us-west-2/bedrock/" in login for _, login in asked)


@pytest.mark.parametrize(
    ("key", "status", "verdict", "fix"),
    [
        ("a-key", 400, "fail", "list-inference-profiles"),
        ("a-key", 403, "fail", "Marketplace"),
        ("", 200, "warn", "signed in"),
    ],
)
def test_each_way_to_be_refused_has_its_fix(monkeypatch, key, status, verdict, fix):
    with serving(ScriptedClaude(otherwise=HttpResponse.json({"message": "No"}, status))) as url:
        for name, value in (bedrock_environment(url) | {BEDROCK_KEY: key}).items():
            monkeypatch.setenv(name, value)
        findings = list(check_models())

    assert {(one.verdict, fix in one.fix) for one in findings} == {(verdict, True)}
