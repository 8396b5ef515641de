import json

import httpx2

from infra.aws.template import functions
from infra.local.sam_local import EVENTS, HOST, offer_to_sam
from infra.local.scenes.demo import demo_scene
from infra.local.scripted_claude import ScriptedClaude, environment, say
from infra.local.server import serving
from tests.infra.local.examples import MILE, SECRETS, wrong_answers


def test_every_function_has_an_event_file():
    assert {path.stem for path in EVENTS.glob("*.json")} == set(functions())


def test_every_handler_answers_its_event_file(open_stack):
    with serving(ScriptedClaude(say(MILE))) as url:
        stack = open_stack(demo_scene(), TRAILTEXT_BRAIN="rules", **environment(url), **SECRETS)
        assert wrong_answers(stack) == {}
    *answer, picture = stack.carrier.sent  # and no link, as the failed MMS's map is not stored
    assert "Alder Fire" in answer[0].text
    assert picture.image


def test_the_environment_file_needs_one_port_and_holds_no_model_key(open_stack, tmp_path):
    stack = open_stack(demo_scene(), ANTHROPIC_API_KEY="private")
    offer_to_sam(stack, tmp_path / "env.json")
    text = (tmp_path / "env.json").read_text()
    variables = json.loads(text)["HazardsNear"]
    assert "private" not in text
    assert variables["TRAILTEXT_TABLE"] == stack.known["Table"]
    assert variables["TRAILTEXT_PERIMETERS_URL"].startswith(variables["AWS_ENDPOINT_URL"])
    avalanche = variables["TRAILTEXT_AVALANCHE_URL"].replace(HOST, "127.0.0.1")
    assert httpx2.get(avalanche, headers={"User-Agent": "TrailText"}).json()["features"]
