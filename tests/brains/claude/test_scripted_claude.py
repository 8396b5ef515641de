"""The stand-in is only of use if it refuses what the API refuses."""

import json

import pytest

from infra.local.scripted_claude import ScriptedClaude, say, use
from infra.local.server import HttpRequest

HEADERS = {"x-api-key": "key", "anthropic-version": "2026-10-21"}
HELLO = {"role": "user", "content": "hi"}
CACHED = {"type": "text", "text": "a", "cache_control": {"type": "ephemeral"}}
RESULT = {"type": "tool_result", "tool_use_id": "toolu_1_0", "content": "{}"}
PNG = {"type": "base64", "media_type": "image/jpeg", "data": "iVBORw=="}


def post(model, /, headers=HEADERS, **fields):
    body = {"model": "claude-sonnet-5-6", "max_tokens": 9, "messages": [HELLO], **fields}
    return model(HttpRequest("POST", "/v1/messages", headers, json.dumps(body).encode()))


def tool(strict=False, **schema):
    return {
        "tools": [{"name": "t", "strict": strict, "input_schema": {"type": "object", **schema}}]
    }


def user(*blocks):
    return {"role": "user", "content": list(blocks)}


@pytest.mark.parametrize(
    ("reason", "fields"),
    [
        ("temperature", {"temperature": 0}),
        ("model", {"model": "claude-3-5-sonnet"}),
        ("forced", {"tool_choice": {"type": "any"}}),
        ("thinking", {"thinking": {"type": "disabled"}}),
        ("thinking", {"thinking": {"type": "enabled", "budget_tokens": 1024}}),
        ("effort", {"output_config": {"effort": "tiny"}}),
        ("prefill", {"messages": [HELLO, {"role": "assistant", "content": "Well"}]}),
        ("non-empty", {"messages": [{"role": "user", "content": " "}]}),
        ("malformed", {"messages": [{"role": "user", "content": "\ud83d"}]}),
        ("do not match", {"messages": [user(RESULT)]}),
        ("media type", {"messages": [user({"type": "image", "source": PNG})]}),
        ("at most 4", {"system": [CACHED] * 5}),
        ("'object'", tool(type="array")),
        ("nullable", tool(properties={"a": {"nullable": True}})),
        ("nowhere", tool(properties={"a": {"$ref": "#/$defs/A"}})),
        ("additionalProperties", tool(strict=True)),
    ],
)
def test_a_bad_request_is_refused(reason, fields):
    model = ScriptedClaude(say("Hello."))
    assert post(model, **fields).status in (400, 404)
    assert reason in model.rejections[0]
    assert post(model).status == 200


def test_a_key_is_needed():
    assert post(ScriptedClaude(say("Hello.")), headers={}).status == 401


def test_a_replayed_turn_must_keep_its_past_and_answer_its_calls():
    model = ScriptedClaude(use(("t", {})), otherwise=say("Done."))
    said = {"role": "assistant", "content": json.loads(post(model, system="A").body)["content"]}

    def status(*blocks, system="A", first=HELLO, **fields):
        return post(model, system=system, messages=[first, said, user(*blocks)], **fields).status

    assert status(RESULT) == 200
    assert status(RESULT, system="B") == 400
    assert status(RESULT, **tool()) == 400
    assert status(RESULT, first={"role": "user", "content": "ho"}) == 400
    assert status(CACHED) == 400
    assert status(CACHED, RESULT) == 400
    assert status(RESULT | {"is_error": True, "status": "failed"}) == 400
