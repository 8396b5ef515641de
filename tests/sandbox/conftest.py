from dataclasses import dataclass, replace
from itertools import count

import pytest

from functions import run_code
from infra.local.scenes.demo import demo_scene
from infra.local.stack import LocalStack

_senders = (f"+1206555{number:04}" for number in count(100))


@dataclass
class Coder:
    """One conversation's use of `run_code`."""

    stack: LocalStack
    sender: str

    @property
    def conversation_id(self):
        return self.stack.conversation_id(self.sender)

    def step(self, code):
        return self.stack.call(("run_code", {"code": code}), sender=self.sender)[0]

    def result(self, code):
        return self.step(code).outcome.result

    def value(self, code):
        result = self.result(code)
        assert result["status"] == "ok", result
        return result["value"]

    def failure(self, code):
        result = self.result(code)
        assert result["status"] == "invalid", result
        return result["message"]

    def stranger(self):
        return Coder(self.stack, next(_senders))


@pytest.fixture(scope="module")
def stack():
    """Shared by a module's tests, each of which has a sender of its own."""
    with LocalStack(demo_scene()) as running:
        yield running


@pytest.fixture
def coder(stack):
    yield Coder(stack, next(_senders))
    stack.set_now(stack.scene.now)
    crashes, stack.router.crashes = stack.router.crashes, []
    if crashes:
        raise crashes[0]


@pytest.fixture
def limit(monkeypatch):
    return lambda **lower: monkeypatch.setattr(
        run_code, "LIMITS", replace(run_code.LIMITS, **lower)
    )


@pytest.fixture
def setenv(stack):
    with pytest.MonkeyPatch.context() as patch:
        yield lambda variables: [patch.setenv(*pair) for pair in variables.items()]
