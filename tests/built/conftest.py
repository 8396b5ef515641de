"""These run what `sam build` made. Start them with `make test-lambda`."""

import json
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import count

import pytest

from bench._tracker import invented_issues, serving_mcp, tracker
from infra.local.runtime import Runtimes, built_functions
from infra.local.scenes.demo import demo_scene
from infra.local.scripted_claude import API_KEY, ScriptedClaude, fail
from infra.local.server import serving
from infra.local.stack import LocalStack
from tests.infra.aws.audit import Audit
from tests.infra.local.examples import SECRETS

_senders = (f"+1206555{number:04}" for number in count(200))


@dataclass
class Deployment:
    stack: LocalStack
    runtimes: Runtimes
    audit: Audit
    model: ScriptedClaude  # once its turns run out it fails, and the rule brain answers

    def did(self, function, action):
        return any((name, one.action) == (function, action) for name, one in self.audit.seen)

    def log(self, function):
        return (self.runtimes.logs / f"{function}.log").read_text()

    def check(self):
        denied, crashes = set(self.audit.denied), list(self.stack.router.crashes)
        self.model.turns.clear()
        for kept in (self.audit.denied, self.audit.seen, self.stack.router.crashes):
            kept.clear()
        assert crashes == []
        assert denied == set()


@contextmanager
def deploying(logs, secrets, carrier="aws", bedrock="none", **settings):
    settings |= {"TRAILTEXT_CARRIER": carrier, "TRAILTEXT_BEDROCK": bedrock}
    with (
        serving(model := ScriptedClaude(otherwise=fail(400))) as model_url,
        LocalStack(demo_scene(), {"ANTHROPIC_BASE_URL": model_url, **settings}) as stack,
        built_functions(stack, logs) as runtimes,
    ):
        for name, value in secrets.items():
            runtimes.set_secret(name, value)
        audit = Audit(stack.known | {"Carrier": carrier, "Bedrock": bedrock})
        stack.aws.intercept = lambda call, proceed: audit(
            call, partial(model, call.request) if call.service == "bedrock" else proceed
        )
        yield Deployment(stack, runtimes, audit, model)


@pytest.fixture(scope="module")
def shared_deployment(tmp_path_factory):
    with serving_mcp(tracker(invented_issues(120, 10_000))) as url:
        servers = json.dumps({"tracker": {"url": url, "tools": ["list_issues"]}})
        secrets = {"ANTHROPIC_API_KEY": API_KEY, **SECRETS}
        with deploying(
            tmp_path_factory.mktemp("logs"), secrets, TRAILTEXT_MCP_SERVERS=servers
        ) as running:
            yield running


@pytest.fixture
def deployed(shared_deployment):
    """A crash, or a call that its function's policy does not allow, fails the test."""
    yield shared_deployment
    shared_deployment.check()


@pytest.fixture
def hiker():
    return next(_senders)
