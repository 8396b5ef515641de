import os
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, settings

from bench._data import SHARED_DATA
from infra.local.aws import LocalAws
from infra.local.cloud import OFFLINE_AWS, name_resources
from infra.local.environment import borrowed_environment
from infra.local.server import serving
from trailtext.storage import Bucket, Table

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

TEST_SWITCHES = ("TRAILTEXT_REQUIRE_EXTRAS", "TRAILTEXT_SHARED_DATA")


@pytest.fixture(scope="session", autouse=True)
def offline():
    """No test can reach a real account or model, whatever the shell holds."""
    inherited = [name for name in os.environ if name.startswith(("ANTHROPIC_", "TRAILTEXT_"))]
    unset = {name: None for name in inherited if name not in TEST_SWITCHES}
    with borrowed_environment(unset | OFFLINE_AWS):
        yield


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip(f"no real data at {SHARED_DATA}; set TRAILTEXT_SHARED_DATA")
    return SHARED_DATA


@pytest.fixture
def open_stack():
    """Starts a LocalStack. A function that crashes fails the test, unless it clears `crashes`."""
    from infra.local.stack import LocalStack

    crashes = []
    with ExitStack() as running:

        def start(scene, **environment):
            running.close()
            stack = running.enter_context(LocalStack(scene, environment))
            stack.router.crashes = crashes
            return stack

        yield start
    if crashes:
        raise crashes[0]


@pytest.fixture
def demo(open_stack):
    from infra.local.scenes.demo import demo_scene

    return open_stack(demo_scene())


@dataclass
class SettableClock:
    now: datetime

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return SettableClock(datetime(2026, 8, 14, 22, tzinfo=UTC))


@pytest.fixture
def storage():
    """moto alone, with no functions or carrier."""
    with serving(lambda request: aws(request)) as url:
        aws = LocalAws(url, name_resources(url), router=None, carrier=None)
        yield aws
        aws.close()


@pytest.fixture
def table(storage, clock):
    return Table(storage.own_client("dynamodb"), storage.known["Table"], clock)


@pytest.fixture
def bucket(storage):
    return Bucket(storage.own_client("s3"), storage.known["Bucket"])
