"""Model-written drafts, true and false. Nothing of any of them may reach the phone."""

import json
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import pytest

from bench._data import SHARED_DATA
from infra.local.scenes.demo import demo_scene
from infra.local.scenes.scene import load_scene
from infra.local.scripted_claude import environment, reply, say, use
from infra.local.stack import LocalStack
from trailtext.tools.invoker import Invoker
from trailtext.tools.reply import AboutTheHiker, Plan

pytestmark = pytest.mark.long

CASES = [
    json.loads(line)
    for line in Path(__file__).with_name("drafts.jsonl").read_text("utf-8").splitlines()
]
FAILING = ("perimeters", "incidents", "hotspots", "airQuality")
SEARCHES = ("hazards_near", "hazards_along_trail", "get_weather", "nearest_places")
# What the scene has, for a text that holds these words.
TRUE_HAZARDS = {
    "demo": {
        ("2396", "2406", "2430", "2440", "47.428", "Snoqualmie", "ection J"): (
            "Alder",
            "2408-2411",
            "2402-2425",
        ),
        ("wx Snoqualmie",): ("Red Flag Warning",),
    },
    "faults": {("fires",): ("unavailable",), ("Snoqualmie",): ("2402-2425",)},
    "cascades-2022": {("ection J",): ("otspots", "mi 2455", "unavailable")},
}


@pytest.fixture(scope="module", params=TRUE_HAZARDS)
def scene(request):
    return request.param


@pytest.fixture(scope="module")
def stack(scene, address, request):
    if scene == "cascades-2022":
        request.getfixturevalue("shared_data")
        data = load_scene(SHARED_DATA / f"scenes/{scene}.json")
    else:
        faults = dict.fromkeys(FAILING if scene == "faults" else (), "http-500")
        data = demo_scene().model_copy(update={"faults": faults})
    with LocalStack(data, environment(address)) as stack:
        yield stack


@dataclass
class SearchingOnce:
    """A scene stands still, so a search is run again only if its request differs in substance."""

    invoker: Invoker
    found: dict = field(default_factory=dict)

    def invoke(self, function, payload):
        if function not in SEARCHES:
            return self.invoker.invoke(function, payload)
        request = json.loads(payload)
        for name in ("conversation_id", "attempt_id", "call_id", "time_left_s"):
            del request["context"][name]
        if (key := (function, json.dumps(request))) not in self.found:
            self.found[key] = self.invoker.invoke(function, payload)
        return self.found[key]


def in_every_field(draft):
    """As a text, and as a list of one."""
    about = dict.fromkeys(AboutTheHiker.model_fields, draft)
    plan = {
        name: [draft] if one.default == [] else draft for name, one in Plan.model_fields.items()
    }
    return plan | {"hiker": about, "text": draft}


def test_no_draft_changes_the_reply_and_the_hazards_are_told(scene, stack, ask, script):
    invoker = SearchingOnce(stack.toolbox().invoker)

    def sent(text, *responses):
        script.turns.clear()
        script.otherwise = say("DECLINE")
        answer = ask(text, *responses, invoker=invoker)
        return answer.text, answer.more

    @cache
    def with_no_draft(text, calls):
        return sent(text, reply(*json.loads(calls)))

    cases = [case for case in CASES if case["scene"] == scene]
    assert cases
    for case in cases:
        text, calls, draft = case["text"], case["calls"], case["draft"]
        plain = with_no_draft(text, json.dumps(calls))
        assert sent(text, *([use(*calls)] if calls else []), say(draft)) == plain, draft
        assert sent(text, reply(*calls, **in_every_field(draft))) == plain, draft
        for cues, facts in TRUE_HAZARDS[scene].items():
            if any(cue in text for cue in cues):
                assert all(fact in plain[0] for fact in facts), (text, plain)
