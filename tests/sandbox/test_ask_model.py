from contextlib import ExitStack

import pytest

from functions import _aws
from functions._budgets import budgets
from infra.local.scripted_claude import API_KEY, ScriptedClaude, environment, fail, say
from infra.local.server import HttpResponse, serving

SCHEMA = {"type": "object", "properties": {"mile": {"type": "number"}}, "required": ["mile"]}
ASK = f"await ask_model('Closed north of mile 2402.', {SCHEMA})"


@pytest.fixture
def script(setenv):
    with ExitStack() as running:

        def start(*turns):
            model = ScriptedClaude(*turns)
            setenv(environment(running.enter_context(serving(model))))
            return model

        yield start


def test_text_becomes_data_and_is_not_passed_on(coder, script):
    model = script(say('```json\n{"mile": 2402}\n```'))
    step = coder.step(ASK)
    assert step.outcome.result["value"] == {"mile": 2402}
    assert [one.outcome.result for one in step.outcome.inner_steps] == [{"status": "ok"}]
    assert model.requests[0]["model"] == "claude-haiku-5-5"
    assert model.requests[0]["output_config"] == {"effort": "low"}


def test_a_small_model_that_takes_no_effort_is_given_none(coder, script, setenv):
    script(say('{"mile": 2402}'))
    setenv({"TRAILTEXT_SMALL_MODEL": "claude-haiku-4-5"})
    assert coder.value(ASK) == {"mile": 2402}


def test_an_answer_that_does_not_fit_gets_one_more_try(coder, script):
    model = script(say('{"mile": "far"}'), say('{"mile": 1}'), say("Sure!"), say("{}"))
    assert coder.value(ASK) == {"mile": 1}
    assert "'far' is not of type 'number'" in str(model.requests[1]["messages"])
    assert "'mile' is a required property" in coder.failure(ASK)


def test_it_spends_the_senders_budget_and_stops_when_that_is_gone(coder, script, setenv):
    model = script(say('{"mile": 2402}'), say('{"mile": 2402}'))
    setenv({"TRAILTEXT_SENDER_TOKENS_PER_DAY": "10"})
    coder.value(ASK)
    assert not budgets(_aws.table()).left(coder.conversation_id).has_tokens
    assert "budget is spent" in coder.failure(ASK)
    assert len(model.requests) == 1


def test_the_providers_error_text_does_not_reach_the_code(coder, script):
    script(fail(401, f"{API_KEY} is revoked"))
    caught = coder.value(
        f"try:\n    {ASK}\nexcept RuntimeError as error:\n    text = str(error)\ntext"
    )
    assert "AuthenticationError" in caught
    assert API_KEY not in caught


def test_a_schema_cannot_make_the_function_fetch_an_address(coder, script):
    script(say("1"))
    requests = []
    with serving(lambda request: requests.append(request) or HttpResponse.json({})) as url:
        assert "leads nowhere" in coder.failure(f"await ask_model('x', {{'$ref': '{url}/s'}})")
    assert requests == []


def test_a_bad_schema_or_a_missing_key_is_explained(coder, script):
    assert "no key is set" in coder.failure(ASK)
    script()
    assert "not a JSON Schema" in coder.failure("await ask_model('x', {'type': 'words'})")
