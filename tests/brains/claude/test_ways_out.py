import pytest

from infra.local.scripted_claude import reply, use
from tests.brains.rules.test_ways_out import DIRECTIONS, QUESTION

HERE = {"location": "PCT mile 2406"}


@pytest.mark.parametrize(
    ("calls", "asked"),
    [
        ([("ways_out", HERE)], ["way_out"]),
        ([("ways_out", HERE)], []),
        ([("hazards_near", HERE), ("nearest_places", HERE)], ["way_out"]),
        ([("hazards_near", HERE)], ["fires"]),
        ([("retrieve_way_out_layer", HERE), ("generate_map", {})], []),
    ],
)
def test_the_service_words_the_directions_whatever_claude_calls(ask, calls, asked):
    answer = ask(QUESTION, reply(*calls, asked=asked))
    assert answer.brain == "claude"
    assert answer.text.startswith(DIRECTIONS)
    assert "Not checked on the ground." in answer.text
    assert "straight line" not in answer.text


def test_the_service_words_the_way_that_code_found(ask):
    code = ("run_code", {"code": 'ways = await ways_out(location="PCT mile 2406")'})
    assert ask(QUESTION, use(code), reply(asked=["way_out"])).text.startswith(DIRECTIONS)


def test_picked_facts_cannot_push_out_sos(ask):
    call = ("ways_out", {"location": "PCT mile 2407.5"})
    answer = ask("mile 2407.5, how do I get out", reply(call, asked=["fires"], facts=["1f2"]))
    assert answer.text.startswith("Use SOS or call 911 first.")
