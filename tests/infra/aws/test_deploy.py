import json
import os
import subprocess

import pytest
from botocore.exceptions import LoginError
from botocore.session import Session

from infra.aws.deploy.account import Blocked, forgo_instance_metadata, open_account
from infra.aws.deploy.parameters import as_overrides
from infra.aws.deploy.steps import PINNED_SAM
from infra.aws.template import template_path
from tests.infra.aws.account import ARN, NUMBER, TOPIC, Refusal
from tests.infra.aws.conftest import SUPPORT, TWILIO
from trailtext.sources.refresh import FeedStatus

pytestmark = pytest.mark.usefixtures("account")

HASH_KEY = "/trailtext/TRAILTEXT_HASH_KEY"
HELP = "Not rescue: in an emergency use SOS or 911."


def test_a_first_deploy_ends_with_a_linked_number(deploy, account):
    ran = deploy()

    assert ran.code == 0, ran.err
    assert [run["argv"][0] for run in account.sam_runs] == ["build", "deploy"]
    assert len(account.parameters[HASH_KEY]) == 64
    assert account.number["TwoWayEnabled"]
    assert account.number["TwoWayChannelArn"] == TOPIC
    assert account.number["SelfManagedOptOutsEnabled"]
    assert account.keywords.keys() == {"HELP"}
    assert HELP in account.keywords["HELP"]
    assert account.keywords["HELP"].endswith(SUPPORT)
    assert account.raised_alarms == set()
    assert account.calls.index("Invoke") < account.calls.index("UpdatePhoneNumber")
    assert "perimeters: 7" in ran.out
    assert ran.out.partition("Left to do")[2].count("  - ") == 2


def test_by_default_make_builds_and_the_pinned_sam_deploys(
    deploy, trailtext, account, tmp_path, monkeypatch
):
    monkeypatch.setattr("infra.aws.deploy.steps.template_path", lambda: tmp_path / "template.yaml")
    assert "from a clone" in trailtext("deploy", "--phone-number", NUMBER).err
    (tmp_path / "Makefile").write_text(
        f"build:\n\tmkdir -p $(dir {PINNED_SAM}) && cp sam {PINNED_SAM}\n"
    )

    ran = trailtext("deploy", "--phone-number", NUMBER)

    assert ran.code == 0, ran.err
    assert [run["argv"][0] for run in account.sam_runs] == ["deploy"]


def test_secrets_reach_parameter_store_and_nothing_else(deploy, account):
    secrets = {"ANTHROPIC_API_KEY": "sk-first-secret", "TRAILTEXT_MCP_TOKEN_TRACKER": "mcp-secret"}

    ran = deploy(**secrets)

    assert {name: account.parameters[f"/trailtext/{name}"] for name in secrets} == secrets
    seen = ran.out + ran.err + json.dumps(account.sam_runs) + deploy("--dry-run", **secrets).out
    assert not [value for value in account.parameters.values() if value in seen]


def test_a_refused_secret_is_not_quoted(deploy, account):
    account.refusals["PutParameter"] = Refusal("ValidationException", "Value 'sk-secret' is bad")

    ran = deploy(ANTHROPIC_API_KEY="sk-secret")

    assert ran.code == 1
    assert "PutParameter" in ran.err
    assert "sk-secret" not in ran.err


def test_a_second_deploy_keeps_the_hash_key_and_whatever_it_is_not_given(deploy, account):
    deploy("--set", "KeepDays=7", ANTHROPIC_API_KEY="old", TRAILTEXT_FIRMS_KEY="firms")
    before = dict(account.parameters)

    ran = deploy(number=None, ANTHROPIC_API_KEY="new", TRAILTEXT_HASH_KEY="another")

    assert ran.code == 0, ran.err
    assert account.parameters == before | {"/trailtext/ANTHROPIC_API_KEY": "new"}
    assert "--parameter-overrides" not in account.sam_runs[-1]["argv"]


def test_a_saved_hash_key_can_be_restored(deploy, account):
    deploy(TRAILTEXT_HASH_KEY="saved")

    assert account.parameters[HASH_KEY] == "saved"


@pytest.mark.parametrize("carrier", ["aws", "sns", "twilio"])
def test_a_dry_run_calls_nothing(trailtext, account, monkeypatch, carrier):
    monkeypatch.setenv("PATH", "")

    ran = trailtext("deploy", "--dry-run", "--carrier", carrier)

    assert ran.code == 0
    assert account.calls == []
    assert f"{PINNED_SAM} deploy" in ran.out
    assert ("webhook" if carrier == "twilio" else "self-managed") in ran.out


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--phone-number", "800-555-0100"], "+18005550100"),
        (["--carrier", "pigeon"], "aws, sns, twilio"),
        (["--set", "KeepDays=5"], "1, 3, 7"),
        (["--set", "ConcurrentConversations=1"], "from 2 to 1000"),
        (["--set", "MessagesPerSecond=0.5"], "whole number"),
        (["--set", "Colour=red"], "no parameter 'Colour'"),
        (["--set", "KeepDays"], "NAME=VALUE"),
        (["--contact", "a\\b"], "backslash"),
        (["--brand", ""], "up to 30 characters"),
        (["--support", "x" * 61], "up to 60 characters"),
        (["--link-domain", "https://maps.example.org"], "as maps.example.org"),
        (["--alarm-email", "nobody"], "AlarmEmail"),
        (["--stack", "AWS-line"], "cannot name the stack"),
        (["--stack", "x" * 41], "cannot name the stack"),
        (["--sam", "no-such-sam"], "not a program"),
    ],
)
def test_bad_input_is_refused_before_any_call(deploy, account, words, said):
    ran = deploy(*words)

    assert (ran.code, account.calls, account.sam_runs) == (1, [], [])
    assert said in ran.err


@pytest.mark.parametrize(
    ("details", "said"),
    [
        ({"PhoneNumber": "+18005550199"}, f"no number {NUMBER}"),
        ({"PoolId": "pool-1"}, "pool-1"),
        ({"NumberCapabilities": ["VOICE"]}, "cannot send SMS"),
        ({"TwoWayEnabled": True, "TwoWayChannelArn": ARN("sns", "other")}, "--take-over"),
    ],
)
def test_an_unfit_number_stops_it_before_any_change(deploy, account, details, said):
    account.number |= details

    ran = deploy()

    assert (ran.code, account.writes, account.sam_runs) == (1, [], [])
    assert said in ran.err


def test_a_mistyped_allow_list_is_refused_without_being_shown(deploy, account):
    ran = deploy(TRAILTEXT_ALLOWED_NUMBERS="+12065550123, 206-555-0124")

    assert (ran.code, account.calls) == (1, [])
    assert "0124" not in ran.err.partition("Write it")[0]


def test_a_first_deploy_needs_a_number(deploy):
    assert "--phone-number" in deploy(number=None).err


def test_a_number_in_use_can_be_taken_over(deploy, account):
    account.number |= {"TwoWayEnabled": True, "TwoWayChannelArn": ARN("sns", "other")}

    assert deploy("--take-over").code == 0
    assert account.number["TwoWayChannelArn"] == TOPIC


@pytest.mark.parametrize("step", ["build", "deploy"])
def test_when_sam_fails_the_number_is_untouched_and_a_rerun_finishes(deploy, account, step):
    ran = deploy(SAM_FAILS_AT=step)

    assert ran.code == 1
    assert f"sam {step} failed" in ran.err
    assert not account.number["TwoWayEnabled"]
    assert deploy().code == 0
    assert account.calls.count("PutParameter") == 1


def test_a_stack_that_never_came_up_must_be_deleted(deploy, account):
    deploy()
    account.stack_status = "ROLLBACK_COMPLETE"

    assert "Delete it" in deploy().err


def test_a_new_account_is_told_what_is_left(deploy, account):
    account.tier, account.spend_usd, account.concurrency = "SANDBOX", 1, 10
    account.number["Status"] = "PENDING"
    account.feeds["smoke"] = FeedStatus(status="unavailable", reason="HTTP 404")

    ran = deploy()

    assert ran.code == 0
    assert "UpdatePhoneNumber" not in account.calls
    assert "smoke: UNAVAILABLE, HTTP 404" in ran.out
    left = ran.out.partition("Left to do")[2]
    spend = "$1 a month. Ask for more in Service Quotas"
    for chore in ("registration", "production access", spend, "Concurrent executions"):
        assert chore in left


@pytest.mark.parametrize(("kind", "code"), [("TOLL_FREE", 0), ("TEN_DLC", 1)])
def test_only_a_toll_free_number_may_be_refused_its_own_opt_outs(deploy, account, kind, code):
    account.number["NumberType"] = kind
    account.refusals["opt-outs"] = Refusal("ValidationException")

    ran = deploy()

    assert ran.code == code
    assert account.number["TwoWayChannelArn"] == TOPIC
    assert ("Opt-outs stay with AWS" in ran.out) == (kind == "TOLL_FREE")


def test_sns_is_linked_in_the_same_way_and_needs_the_number_shared(deploy, account):
    assert "share it with Amazon SNS" in deploy("--carrier", "sns").out
    assert account.number["TwoWayChannelArn"] == TOPIC

    account.policy = json.dumps({"Statement": [{"Principal": {"Service": "sns.amazonaws.com"}}]})
    assert "share it" not in deploy().out


def test_twilio_gets_the_webhook_and_later_deploys_use_the_stored_login(deploy, account, outside):
    assert "TRAILTEXT_TWILIO_AUTH_TOKEN" in deploy("--carrier", "twilio").err
    wrong = TWILIO | {"TRAILTEXT_TWILIO_AUTH_TOKEN": "wrong"}
    assert "HTTP 401" in deploy("--carrier", "twilio", **wrong).err
    assert account.writes == []

    ran = deploy("--carrier", "twilio", **TWILIO)

    webhook = f"{account.web_url}/twilio/sms#rc=3&rp=all"
    assert outside.twilio_number["sms_url"] == outside.twilio_number["sms_fallback_url"] == webhook
    assert HELP in ran.out.partition("Left to do")[2]
    assert deploy(number=None).code == 0
    assert "DescribePhoneNumbers" not in account.calls


def test_instance_metadata_is_not_asked_unless_the_operator_says_so(monkeypatch):
    for shell, wanted in (({}, "true"), ({"AWS_EC2_METADATA_DISABLED": "false"}, "false")):
        with monkeypatch.context() as patched:
            patched.setattr(os, "environ", shell)
            forgo_instance_metadata()
        assert shell == {"AWS_EC2_METADATA_DISABLED": wanted}


def test_without_credentials_no_call_is_made(account, monkeypatch):
    monkeypatch.setattr("botocore.session.Session.get_credentials", lambda _: None)

    with pytest.raises(Blocked, match="no AWS credentials"):
        open_account("us-west-2")
    assert account.calls == []


def test_a_profile_from_aws_login_can_be_read(tmp_path, monkeypatch):
    (config := tmp_path / "config").write_text("[default]\nlogin_session = someone\n")
    monkeypatch.setenv("AWS_CONFIG_FILE", str(config))
    monkeypatch.setenv("AWS_LOGIN_CACHE_DIRECTORY", str(tmp_path))
    login = Session().get_component("credential_provider").get_provider("login")

    with pytest.raises(LoginError, match="someone"):  # there is no token, but nothing is missing
        login.load()


def test_sam_reads_the_parameters_as_they_were_given():
    python = (template_path().parent / PINNED_SAM).with_name("python")
    if not python.exists():
        pytest.skip("make build installs SAM")
    given = {
        "PhoneNumber": NUMBER,
        "McpServers": '{"a": {"url": "https://a.example/mcp?b=c", "tools": ["d"]}}',
        "Contact": "O'Neil KeepDays=1",
        "Countries": "",
    }
    parse = (
        "import json, sys; from samcli.cli.types import CfnParameterOverridesType as Overrides;"
        "print(json.dumps(Overrides().convert(sys.argv[1:], None, None)))"
    )

    read = subprocess.check_output([python, "-c", parse, *as_overrides(given)])

    assert json.loads(read) == given
