"""Builds the Claude brain from the function's environment."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

from botocore.exceptions import BotoCoreError, ClientError

from functions import _secrets
from functions._telemetry import logger
from trailtext.settings import Settings

if TYPE_CHECKING:
    from anthropic import Anthropic

    from trailtext.brains.claude.brain import Claude


class BrainSettings(Settings):
    brain: Literal["claude", "rules"] = "claude"


def claude(spend: Callable[[int], None] = lambda tokens: None) -> Claude | None:
    """None when the rule brain is to answer, which then starts without importing the SDK."""
    if BrainSettings.from_environment().brain == "rules":
        return None
    try:
        client = anthropic_client()
    except (BotoCoreError, ClientError):
        logger.warning("The model's key could not be read")
        return None
    if client is None:
        return None
    from trailtext.brains.claude.brain import Claude
    from trailtext.brains.claude.model import Model, ModelSettings

    return Claude(Model(client, ModelSettings.from_environment(), spend))


def anthropic_client() -> Anthropic | None:
    key = _secrets.secret("ANTHROPIC_API_KEY")
    return _client(key, os.environ.get("ANTHROPIC_BASE_URL") or None) if key else None


@lru_cache(maxsize=1)
def _client(key: str, base_url: str | None) -> Anthropic:
    from anthropic import Anthropic

    # Traces would carry hikers' texts and positions.
    return Anthropic(api_key=key, base_url=base_url, max_retries=0, open_telemetry=False)
