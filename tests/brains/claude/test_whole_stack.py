"""Texts through every function, with Claude's responses scripted."""

import json
import re

import pytest

from infra.local.scenes.demo import demo_scene
from infra.local.scenes.scene import load_scene
from infra.local.scripted_claude import environment, reply, say, tool_results, use
from tests.brains.claude.turns import CROSSING, SECTION
from trailtext.tools.registry import TOOLS

MAP_CALLS = (
    ("retrieve_wildfire_layer", {"location": SECTION}),
    ("retrieve_trail_layer", {"trailName": SECTION}),
    ("generate_map", {"style": "plain"}),
)
QUESTION = f"Show me fires near {SECTION}"


@pytest.fixture
def stack(open_stack, address):
    return open_stack(demo_scene(), **environment(address))


def test_a_map_question_takes_one_model_call_and_the_map_can_be_looked_at(stack, script):
    script.turns.append(reply(*MAP_CALLS, ("hazards_along_trail", {"trailName": SECTION})))
    exchange = stack.text(QUESTION)
    assert (exchange.brain, len(script.requests)) == ("claude", 1)
    assert CROSSING in exchange.replies[0]
    assert exchange.jpeg
    assert [tool["name"] for tool in script.requests[0]["tools"]] == [*TOOLS, "reply"]

    script.turns += [use(("view_map", {"mapId": "last"})), reply(seen="It is a fire's outline.")]
    exchange = stack.text("what is the red shape?")
    assert exchange.replies == ["DEMO Unchecked, as an AI read it: It is a fire's outline."]
    assert exchange.jpeg is None
    assert script.requests[-1]["messages"][-1]["content"][0]["content"][1]["type"] == "image"


def test_no_geometry_reaches_a_model_that_reads_its_results(stack, script):
    script.turns += [use(*MAP_CALLS), say("Here is your map.")]
    exchange = stack.text(QUESTION)
    assert CROSSING in exchange.replies[0]
    assert [step.name for step in exchange.steps] == [name for name, _ in MAP_CALLS]
    assert len(json.dumps(tool_results(script.requests[1]), separators=(",", ":"))) <= 450
    assert not re.search(r"-12\d\.\d", json.dumps(script.requests))


def test_a_trail_over_a_regions_fires_gets_its_own_hazards(stack, script):
    script.turns.append(
        reply(("retrieve_wildfire_layer", {"location": "Cascades"}), *MAP_CALLS[1:])
    )
    assert CROSSING in stack.text(QUESTION).replies[0]


@pytest.mark.parametrize("location", ["Cascades", SECTION])
def test_hotspots_that_claude_never_saw_lead_the_reply(
    open_stack, address, script, shared_data, location
):
    scene = load_scene(shared_data / "scenes/cascades-2022.json")
    stack = open_stack(scene, **environment(address))
    script.turns.append(reply(("retrieve_wildfire_layer", {"location": location}), *MAP_CALLS[1:]))
    exchange = stack.text(QUESTION)
    assert (exchange.brain, len(script.requests)) == ("claude", 1)
    assert re.search(r"1/\d Hotspots .* mi 2455", exchange.replies[0])


def test_an_emergency_with_nothing_to_add_is_one_text(stack, script):
    script.turns.append(reply(emergency=True))
    (text,) = stack.text("my buddy went quiet and turned blue").replies
    assert text.startswith("DEMO Emergency?")


def test_claude_can_raise_the_emergency_text(stack, script):
    script.turns.append(reply(emergency=True))
    replies = stack.text("my buddy is real pale and talking nonsense 47.4280, -121.4135").replies
    assert replies[0].startswith("DEMO Emergency? Press SOS or call/text 911 now.")
    assert len(script.requests) == 1
