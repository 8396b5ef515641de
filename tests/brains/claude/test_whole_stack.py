"""Texts through every function, on the demo scene, with Claude's turns scripted."""

import json
import re

import pytest

from infra.local.scenes.demo import demo_scene
from infra.local.scenes.scene import load_scene
from infra.local.scripted_claude import environment, fail, say, tool_results, use
from trailtext.tools.registry import TOOLS

SECTION = "PCT Washington Section J"
MAP_CALLS = (
    ("retrieve_wildfire_layer", {"location": SECTION}),
    ("retrieve_trail_layer", {"trailName": SECTION}),
    ("generate_map", {}),
)
QUESTION = f"Show me fires near {SECTION}"


@pytest.fixture
def stack(open_stack, address, script):
    yield open_stack(demo_scene(), **environment(address))
    assert script.rejections == []


def telling_of(report):
    stretches = [
        f"{name} mi {crossing['fromMile']:.0f}-{crossing['toMile']:.0f}."
        for name, hazard in (
            *((f"{fire['name']} Fire crosses", fire) for fire in report["fires"]),
            *(("Closed", closure) for closure in report["closures"]),
        )
        for crossing in hazard.get("crossings", ())
    ]
    near = [
        f"{hazard.get('name', 'Hotspots')} {hazard['distanceMiles']}mi."
        for hazard in (*report["fires"], *report["hotspots"])
        if 0 < hazard["distanceMiles"] <= 5
    ]
    return say(" ".join(stretches + near))


def test_layers_and_a_map_take_two_model_calls_and_no_geometry(stack, script):
    script.turns += [
        use(*MAP_CALLS, ("hazards_along_trail", {"trailName": SECTION})),
        lambda request: telling_of(tool_results(request)[-1]),
    ]
    exchange = stack.text(QUESTION)
    assert (exchange.brain, len(script.requests)) == ("claude", 2)
    assert "Alder Fire crosses" in exchange.replies[0]
    assert exchange.jpeg
    assert [tool["name"] for tool in script.requests[0]["tools"]] == list(TOOLS)
    sizes = [len(block["content"]) for block in script.requests[1]["messages"][-1]["content"]]
    assert sum(sizes[:3]) <= 450
    assert not re.search(r"-12\d\.\d", json.dumps(script.requests))

    script.turns += [use(("view_map", {"mapId": "last"})), say("The red shape is Alder Fire.")]
    assert stack.text("what is the red shape?").brain == "claude"
    assert script.requests[-1]["messages"][-1]["content"][0]["content"][1]["type"] == "image"


def test_a_map_without_its_hazards_is_sent_back_with_them(stack, script):
    def from_the_note(request):
        note = request["messages"][-1]["content"]
        return telling_of(json.loads(re.search(r"hazards_near: (.*)", note)[1]))

    script.turns += [use(*MAP_CALLS), say("Here is your map."), from_the_note]
    exchange = stack.text(QUESTION)
    assert exchange.brain == "claude"
    assert "Alder Fire crosses" in exchange.replies[0]
    assert [step.name for step in exchange.steps] == [name for name, _ in MAP_CALLS]


def test_a_trail_over_a_regions_fires_is_held_to_its_own_hazards(stack, script):
    script.turns += [use(("retrieve_wildfire_layer", {"location": "Cascades"}), *MAP_CALLS[1:])]
    script.otherwise = say("Map of 3 fires in the Cascades.")
    assert "Alder Fire crosses" in stack.text(QUESTION).replies[0]


@pytest.mark.parametrize("location", ["Cascades", SECTION])
def test_hotspots_that_claude_never_saw_lead_its_reply(
    open_stack, address, script, shared_data, location
):
    stack = open_stack(
        load_scene(shared_data / "scenes/cascades-2022.json"), **environment(address)
    )
    fires, plain = (
        ("retrieve_wildfire_layer", {"location": location}),
        ("generate_map", {"style": "plain"}),
    )
    script.turns += [use(fires, MAP_CALLS[1], plain), say("Map of 6 fires near Section J.")]
    exchange = stack.text(QUESTION)
    assert (exchange.brain, len(script.requests)) == ("claude", 2)
    assert re.search(r"Hotspots .* mi 2455.* Map of 6 fires", exchange.replies[0])


@pytest.mark.parametrize("turn", [say("No fires near Section J."), say("", "refusal"), fail(401)])
def test_the_rules_answer_when_claude_does_not(stack, script, turn):
    script.otherwise = turn
    exchange = stack.text(QUESTION)
    assert exchange.brain == "rules"
    assert "Alder" in " ".join(exchange.replies)


def test_code_vouches_for_real_fires_only(stack, script):
    code = f"""
r = await hazards_near(location="{SECTION}")
[r, "Zorro Fire", 3]
"""
    script.turns += [
        use(("run_code", {"code": code})),
        say("Zorro Fire is 3 mi away."),
        say("Alder Fire crosses mi 2408-2411. Closed 2402-2425."),
    ]
    assert stack.text(QUESTION).brain == "claude"
    note = script.requests[-1]["messages"][-1]["content"]
    assert '"Zorro Fire" is not' in note
    assert '"Alder" (covers mi 2408' in note
