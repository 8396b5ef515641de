"""Tools that a laptop may lack and CI must have."""

import os
from pathlib import Path

import pytest

NODE_MODULES = Path(__file__).parents[1] / ".ci/node_modules"


def need_extra(present, what, installer):
    if not present:
        stop = pytest.fail if os.environ.get("TRAILTEXT_REQUIRE_EXTRAS") == "1" else pytest.skip
        stop(f"{what} is not installed; see .ci/{installer}")
