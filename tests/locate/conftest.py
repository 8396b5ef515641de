from datetime import timedelta

import pytest

from functions import _aws, _sources
from functions._locator import locator
from infra.local.scenes.scene import load_scene
from infra.local.stack import LocalStack
from tests.locate.made import write_scene
from trailtext.clock import Deadline
from trailtext.tools.call import Context, Hiker


@pytest.fixture(scope="session")
def made_scene(tmp_path_factory):
    return load_scene(write_scene(tmp_path_factory.mktemp("places")))


@pytest.fixture(scope="module")
def made(made_scene):
    """One stack for a whole module, whose tests must therefore leave its feeds working."""
    with LocalStack(made_scene) as stack:
        yield stack


def locator_for(position=None, hours_old=0, earlier=(), seconds=30):
    """On whichever stack is running."""
    hiker = Hiker(position=position, positioned_at=_aws.now() - timedelta(hours=hours_old))
    context = Context(
        conversation_id="c",
        attempt_id="a",
        keep_for_s=3600,
        hiker=hiker,
        earlier_areas=list(earlier),
    )
    return locator(_sources.sources(Deadline.after(seconds)), context)
