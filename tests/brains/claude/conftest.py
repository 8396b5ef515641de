import json
from dataclasses import dataclass, field

import pytest

from functions._claude import claude
from infra.local.scripted_claude import ScriptedClaude, environment
from infra.local.server import serving
from tests.fact_check.turns import NOW
from trailtext.brains.claude import model
from trailtext.brains.claude.brain import LEFT_FOR_THE_RULES_S
from trailtext.brains.occasion import Occasion
from trailtext.clock import Deadline
from trailtext.state.conversations import Conversation
from trailtext.text.reading import Reading
from trailtext.tools.call import Context, Outcome
from trailtext.tools.registry import TOOLS
from trailtext.tools.toolbox import Toolbox

JPEG = b"\xff\xd8 a map"


@dataclass
class Functions:
    """Gives each tool's set outcome, so that the loop can be tested without a stack."""

    outcomes: dict[str, Outcome] = field(default_factory=dict)
    calls: list[tuple[str, dict]] = field(default_factory=list)

    def invoke(self, function, payload):
        self.calls.append((function, json.loads(payload)["arguments"]))
        return self.outcomes[function].model_dump_json().encode()


@pytest.fixture
def functions():
    return Functions()


@pytest.fixture
def script():
    return ScriptedClaude()


@pytest.fixture
def address(script):
    with serving(script) as url:
        yield url


@pytest.fixture
def ask(script, address, functions, monkeypatch):
    """Drafts a reply through the real SDK. A request that the API would refuse fails the test."""
    for name, value in environment(address).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(model, "PAUSES_S", (0.01, 0.01))

    def draft(*turns, text="any fires?", conversation=None, seconds=10, variables=""):
        script.turns.extend(turns)
        conversation = conversation or Conversation()
        context = Context(
            conversation_id="c", attempt_id="a", keep_for_s=60, hiker=conversation.hiker
        )
        deadline = Deadline.after(LEFT_FOR_THE_RULES_S + seconds)
        toolbox = Toolbox(TOOLS, functions, range, context, deadline)
        occasion = Occasion(NOW, "", True, lambda picture: JPEG, variables)
        return claude().draft(Reading(text=text), conversation, toolbox, occasion)

    yield draft
    assert script.rejections == []
