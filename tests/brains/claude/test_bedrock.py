"""Claude through Amazon Bedrock: the SDK's own client for it, against Bedrock's rules."""

import pytest
from anthropic import AnthropicBedrock, BadRequestError

from functions._claude import BEDROCK_KEY, anthropic_client, model_id
from infra.local.scenes.demo import demo_scene
from infra.local.scripted_claude import (
    ScriptedClaude,
    bedrock_environment,
    reply,
    say,
    use,
)
from infra.local.server import HttpResponse, serving
from infra.local.stack import LocalStack
from tests.brains.claude.turns import CROSSING, PASS, SEARCH

HELLO = {"max_tokens": 9, "messages": [{"role": "user", "content": "Hello"}]}


@pytest.fixture(scope="module")
def stack(address):
    with LocalStack(demo_scene(), bedrock_environment(address)) as stack:
        yield stack


def breakpoints(request):
    contents = [message["content"] for message in request["messages"]]
    blocks = [block for content in contents if isinstance(content, list) for block in content]
    return [block["type"] for block in blocks if "cache_control" in block]


def test_a_turn_needs_no_key_and_its_breakpoint_follows_it(ask, script):
    answer = ask(f"fires near {PASS}", say("", "pause_turn"), use(SEARCH), reply(asked=["fires"]))
    assert (answer.brain, CROSSING in answer.text) == ("claude", True)
    assert [breakpoints(one) for one in script.requests] == [["text"], [], ["tool_result"]]


def test_code_asks_the_small_model_there_too(stack, script):
    script.turns.append(say("2402"))
    (step,) = stack.call(("run_code", {"code": "await ask_model('Mile?', {'type': 'number'})"}))
    assert step.outcome.result["value"] == 2402
    assert script.requests[0]["model"] == "claude-haiku-5-5"


def test_a_throttle_is_tried_again_and_a_refusal_goes_to_the_rules(ask, script):
    throttled, denied = (HttpResponse.json({"message": "No"}, status) for status in (429, 403))
    answer = ask(f"fires near {PASS}", throttled, denied)
    assert (answer.brain, len(script.requests)) == ("rules", 2)


@pytest.mark.parametrize(
    ("name", "id_"),
    [("claude-opus-5-5", "us.anthropic.claude-opus-5-5"), ("us.anthropic.claude-x",) * 2],
)
def test_a_models_name_becomes_an_inference_profiles(stack, name, id_):
    assert model_id(name) == id_


def test_a_local_run_leaves_the_computer_only_with_a_bedrock_key(stack, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_BEDROCK_BASE_URL")
    monkeypatch.delenv(BEDROCK_KEY, raising=False)
    assert anthropic_client().base_url.host == "127.0.0.1"
    monkeypatch.setenv(BEDROCK_KEY, "a-key")
    assert anthropic_client().base_url.host == "bedrock-runtime.us-east-1.amazonaws.com"


@pytest.mark.parametrize(
    "given",
    [
        {"model": "claude-sonnet-5-5"},
        {"model": "anthropic.claude-sonnet-5-5"},
        {"model": "us.anthropic.claude-sonnet-5-5", "cache_control": {"type": "ephemeral"}},
    ],
)
def test_the_stand_in_refuses_what_only_anthropic_takes(given):
    with serving(ScriptedClaude(otherwise=say("Hi"))) as url:
        client = AnthropicBedrock(base_url=url, max_retries=0)
        assert client.messages.create(model="us.anthropic.claude-sonnet-5-5", **HELLO).content
        with pytest.raises(BadRequestError):
            client.messages.create(**HELLO, **given)
