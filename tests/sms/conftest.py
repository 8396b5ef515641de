from contextlib import ExitStack

import pytest

from infra.local import scripted_claude
from infra.local.scenes.demo import demo_scene
from infra.local.server import serving


@pytest.fixture
def sms_stack(open_stack):
    """Opens the demo with settings, given without their prefix, and a scripted model if any."""
    with ExitStack() as running:

        def start(model=None, **settings):
            environment = {
                f"TRAILTEXT_{name.upper()}": str(value) for name, value in settings.items()
            }
            if model:
                environment |= scripted_claude.environment(running.enter_context(serving(model)))
            return open_stack(demo_scene(), **environment)

        yield start
