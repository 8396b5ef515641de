import pytest

from infra.local.scenes.demo import demo_scene
from infra.local.scripted_claude import ScriptedClaude, environment
from infra.local.server import serving
from infra.local.stack import LocalStack
from tests.brains.claude.turns import Turns
from trailtext.brains.claude import model


@pytest.fixture(scope="module")
def _served():
    script = ScriptedClaude()
    with serving(script) as url:
        yield script, url


@pytest.fixture
def script(_served, monkeypatch):
    """A request that the API would refuse fails the test."""
    script, _ = _served
    script.__init__()
    monkeypatch.setattr(model, "PAUSES_S", (0.01, 0.01))
    yield script
    assert script.rejections == []


@pytest.fixture(scope="module")
def address(_served):
    return _served[1]


@pytest.fixture(scope="module")
def stack(address):
    with LocalStack(demo_scene(), environment(address)) as stack:
        yield stack


@pytest.fixture
def ask(stack, script):
    yield Turns(stack, script)
    assert stack.router.crashes == []
