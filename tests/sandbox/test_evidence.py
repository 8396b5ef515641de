"""What the fact check is told of a run, and what it then lets through."""

import pytest

from infra.local.scripted_claude import ScriptedClaude, environment, say, use
from infra.local.server import serving
from trailtext.sandbox.evidence import Evidence
from trailtext.tools.call import Outcome, Step
from trailtext.tools.code import EARLIER_ROWS

ALONG = 'r = await hazards_along_trail(trailName="PCT WA Section J")\n'


def test_a_long_list_is_cut_to_the_nearest_the_close_and_the_named():
    fires = [{"name": f"Creek {n}", "distanceMiles": n / 4} for n in range(3000)]
    result = {"status": "ok", "fires": fires, "moreFires": 2}
    evidence = Evidence(
        steps=[Step(name="hazards_near", arguments={}, outcome=Outcome(result=result))]
    )
    (step,) = evidence.inner_steps(r'{"output": "largest:\nCREEK 2500, and Ghost"}')
    assert step.outcome.result["fires"] == [*fires[:21], fires[2500]]
    assert step.outcome.result["moreFires"] == 2 + 3000 - 22


def test_hazards_are_passed_on_when_the_code_then_fails(coder):
    (inner,) = coder.step(ALONG + "1 / 0").outcome.inner_steps
    assert inner.outcome.result["fires"][0]["name"] == "Alder"


def test_a_later_run_vouches_for_real_rows_as_they_were_found(coder):
    coder.value(ALONG + 'r["fires"][0]["acres"] = 5\nr["fires"][1]["name"] = "Ghost"')
    (inner,) = coder.step('[[f["name"], f["acres"]] for f in r["fires"][:2]]').outcome.inner_steps
    assert inner.name == EARLIER_ROWS
    assert [(f["name"], f["acres"]) for f in inner.outcome.result["fires"]] == [("Alder", 1200)]


@pytest.fixture
def converse(coder, stack, setenv):
    """Sends a text that the model answers by running `code`, and then with `draft`."""

    def send(text, code, draft):
        model = ScriptedClaude(use(("run_code", {"code": code})), otherwise=say(draft))
        with serving(model) as url:
            setenv(environment(url))
            return " ".join(stack.text(text, sender=coder.sender).replies), model

    return send


TRUE_DRAFT = "Alder Fire, 1200 acres, crosses PCT mi 2408-2411. Closed mi 2402-2425."


def test_a_fire_found_in_code_may_be_named(converse):
    reply, _ = converse("biggest fire on PCT WA section J?", ALONG + 'r["fires"][0]', TRUE_DRAFT)
    assert TRUE_DRAFT in reply


def test_a_fire_made_up_in_code_may_not(converse):
    code = ALONG + '{"fires": [{"name": "Gho" + "st", "acres": 1200, "distanceMiles": 0}]}'
    reply, _ = converse("fires on PCT WA section J?", code, f"{TRUE_DRAFT} Also the Ghost Fire.")
    assert "Ghost" not in reply
    assert "Alder" in reply


def test_code_cannot_hide_a_fire_that_its_calls_found(converse):
    reply, _ = converse("fires on PCT WA section J?", ALONG + "[]", "No fires on Section J.")
    assert "Alder" in reply


def test_a_later_text_may_name_a_fire_from_a_saved_variable(coder, converse):
    coder.value(ALONG + "1")
    draft = "The smallest saved was Cedar Flat RX, 180 acres."
    reply, model = converse("which was smallest in my list?", 'r["fires"][-1]', draft)
    assert "r: {status, place" in str(model.requests[0]["messages"])
    assert draft in reply
