import errno
import gc
import os
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from urllib.parse import urlsplit

import pytest
from botocore.auth import AUTH_TYPE_MAPS, S3SigV4Auth, SigV4Auth
from hypothesis import HealthCheck, Phase, settings

from bench._data import SHARED_DATA
from infra.local.aws import LocalAws
from infra.local.clocks import SkippingTime
from infra.local.cloud import OFFLINE_AWS, name_resources
from infra.local.environment import borrowed_environment
from infra.local.server import serving
from trailtext import clock as service_clock
from trailtext.storage import Bucket, Table

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.too_slow],
    phases=[Phase.explicit, Phase.generate, Phase.shrink],  # explaining a failure takes minutes
)
settings.load_profile("seeded")

TEST_SWITCHES = ("TRAILTEXT_REQUIRE_EXTRAS", "TRAILTEXT_SHARED_DATA")

# At its defaults the collector takes a tenth of the run, going through objects that all stay.
gc.set_threshold(50_000, 10, 50)


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def offline():
    """No test can reach a real account or model, whatever the shell holds."""
    inherited = [name for name in os.environ if name.startswith(("ANTHROPIC_", "TRAILTEXT_"))]
    unset = {name: None for name in inherited if name not in TEST_SWITCHES}
    with borrowed_environment(unset | OFFLINE_AWS):
        yield


@pytest.fixture(scope="session", autouse=True)
def unslept():
    """In a stack, a pause for a retry or for the number's pace only moves the clock."""

    def wait_for_another_thread(seconds):
        """A lease's holder works in real time, so skipping would only run the deadline out."""
        kept = service_clock.time
        (time if isinstance(kept, SkippingTime) else kept).sleep(seconds)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(SkippingTime, "sleep", SkippingTime.skip)
        patch.setattr("trailtext.leases.pause", wait_for_another_thread)
        yield


@pytest.fixture(scope="session", autouse=True)
def signing_as_deployed():
    """No function's bundle has awscrt, whose signer is also the slower."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(AUTH_TYPE_MAPS, "v4", SigV4Auth)
        patch.setitem(AUTH_TYPE_MAPS, "s3v4", S3SigV4Auth)
        yield


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip(f"no real data at {SHARED_DATA}; set TRAILTEXT_SHARED_DATA")
    return SHARED_DATA


@pytest.fixture(scope="session")
def warm_stack():
    """A new LocalStack at the last one's address, so that the SDK's clients are not made again."""
    from functions import _aws
    from infra.local.stack import LocalStack

    spare_ports = []

    @contextmanager
    def opened(scene, environment):
        with ExitStack() as running:
            port = spare_ports.pop() if spare_ports else 0
            try:
                stack = running.enter_context(LocalStack(scene, environment, port))
            except OSError as error:
                if error.errno != errno.EADDRINUSE:
                    raise
                stack = running.enter_context(LocalStack(scene, environment))
            untouched = stack.aws.intercept
            yield stack
            # Faults spend a client's quota of retries, and a straggler would call the next stack.
            if stack.aws.intercept is untouched and not stack.router.at_work:
                spare_ports.append(urlsplit(stack.aws.url).port)
            else:
                _aws._client.cache_clear()

    return opened


@pytest.fixture
def open_stack(warm_stack):
    """Starts a LocalStack. A function that crashes fails the test, unless it clears `crashes`."""
    crashes = []
    with ExitStack() as running:

        def start(scene, **environment):
            running.close()
            stack = running.enter_context(warm_stack(scene, environment))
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
