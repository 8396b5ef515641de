import pytest

from functions._claude import claude
from infra.local.scripted_claude import ScriptedClaude, environment, reply
from infra.local.server import serving
from tests.brains.rules.conftest import Chat


@pytest.fixture(scope="module")
def served():
    script = ScriptedClaude()
    with serving(script) as url:
        yield script, environment(url)


@pytest.fixture
def playing(served):
    """Gives a Claude that plays these turns."""
    script, _ = served

    def play(*turns):
        script.__init__(*turns, otherwise=reply(asked=["fires"]))
        return claude()

    yield play
    assert script.rejections == []


@pytest.fixture
def searching(playing):
    """Gives a Claude that searches at a location, or for None no Claude."""
    return lambda at: at and playing(reply(("hazards_near", {"location": at}), asked=["fires"]))


@pytest.fixture
def chat(stack):
    return Chat(stack)
