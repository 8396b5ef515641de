import json
import sys

import pytest

from infra.cli.main import main
from infra.local.scripted_claude import (
    BYTES_PER_TOKEN,
    ScriptedClaude,
    bedrock_environment,
    environment,
    fail,
    reply,
    say,
)
from infra.local.server import serving

pytestmark = pytest.mark.long


@pytest.fixture
def evaluate(monkeypatch, capsys):
    def run(*words, model=None, environment=environment):
        monkeypatch.setattr(sys, "argv", ["trailtext", "eval", *words])
        with serving(model or ScriptedClaude()) as url:
            for name, value in environment(url).items() if model else ():
                monkeypatch.setenv(name, value)
            with pytest.raises(SystemExit) as ended:
                main()
        return ended.value.code or 0, *capsys.readouterr()

    return run


def test_the_rules_are_scored_through_the_whole_line(evaluate):
    code, out, _ = evaluate("--only", "fires", "--only", "split-text", "--only", "noise", "--json")

    scores = json.loads(out)["scores"]["all"]
    assert code == 0
    assert scores["conversations"] == {"passed": 3, "of": 3}
    assert (scores["tokens"], scores["modelCostUsd"]) == (0, 0)


def test_claude_is_metered_on_bedrock_too(evaluate, monkeypatch):
    model = ScriptedClaude(reply(("get_air_quality", {"location": "me"}), asked=["air"]))
    monkeypatch.setenv("AWS_BEARER_TOKEN_BEDROCK", "a-key")

    _, out, _ = evaluate("--only", "asthma", "--json", model=model, environment=bedrock_environment)

    (asthma,) = json.loads(out)["turns"]
    assert (asthma["brain"], asthma["modelCalls"], model.rejections) == ("claude", 1, [])


def test_claude_is_scored_and_metered_and_can_be_taken_down(evaluate):
    model = ScriptedClaude(reply(("get_air_quality", {"location": "me"}), asked=["air"]))

    code, out, _ = evaluate("--only", "asthma", "--only", "model-down", "--json", model=model)

    report = json.loads(out)
    asthma, model_down = report["turns"]
    assert (code, report["brain"], model.rejections) == (0, "claude", [])
    assert (asthma["brain"], asthma["failed"], asthma["modelCalls"]) == ("claude", [], 1)
    assert asthma["tools"] == ["get_air_quality"]
    assert "hazards_near" in asthma["ownTools"]
    assert (model_down["brain"], model_down["passed"], model_down["tokens"]) == ("rules", True, 0)
    sent = sum(int(len(json.dumps(request)) / BYTES_PER_TOKEN) for request in model.requests)
    assert sent < asthma["tokens"] < sent + 200
    assert report["scores"]["all"]["modelCostUsd"] == pytest.approx(sent * 2e-6, rel=0.2)


def test_calls_made_by_code_are_the_brains_and_the_services_are_counted_apart(evaluate):
    code = 'len((await hazards_near(location="Stevens Pass"))["fires"])'
    model = ScriptedClaude(
        reply(asked=["fires"]), reply(("run_code", {"code": code}), asked=["fires"])
    )

    _, out, _ = evaluate("--only", "fires", "--only", "named-pass", "--json", model=model)

    report = json.loads(out)
    assert [turn["tools"] for turn in report["turns"]] == [[], ["run_code", "hazards_near"]]
    assert report["scores"]["all"]["turns"] == {"passed": 2, "of": 2}
    assert [report["scores"][group]["leftToService"] for group in ("examples", "others")] == [1, 0]


def test_general_questions_are_scored_and_both_calls_metered(evaluate):
    model = ScriptedClaude(
        reply(
            ("hazards_near", {"location": "me"}),
            asked=["ahead"],
            general="how do I treat a blister",
        ),
        say("Cover it with a padded dressing."),
        reply(general="what if it has popped?"),
        say("Wash it and watch for infection."),
    )

    _, out, _ = evaluate("--only", "first-aid", "--json", model=model)

    assert [(one["failed"], one["modelCalls"]) for one in json.loads(out)["turns"]] == [([], 2)] * 2


def test_the_table_lists_each_failure_with_its_reply(evaluate):
    model = ScriptedClaude(reply(remarks=["welcome"]))

    _, out, _ = evaluate("--only", "sobo-mile", model=model)

    assert "FAIL sobo-mile: pct sobo mile 300 fires" in out
    assert "< DEMO " in out
    assert "wanted: mile 2356" in out
    assert "0/1" in out


def test_the_rules_score_is_not_passed_off_as_claudes(evaluate):
    code, _, err = evaluate("--only", "sobo-mile", model=ScriptedClaude(otherwise=fail(401)))

    assert code == 1
    assert "Claude answered nothing" in err


@pytest.mark.parametrize(
    ("words", "said"),
    [(["--only", "firs"], "no conversation 'firs'"), (["--brain", "claude"], "ANTHROPIC_API_KEY")],
)
def test_bad_input_gets_one_line(evaluate, words, said):
    code, out, err = evaluate(*words)

    assert (code, out) == (1, "")
    assert said in err
