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
    from anthropic import Anthropic, AnthropicBedrock

    from trailtext.brains.claude.brain import Claude
    from trailtext.brains.claude.model import ModelSettings

BEDROCK_KEY = "AWS_BEARER_TOKEN_BEDROCK"


class BrainSettings(Settings):
    brain: Literal["claude", "rules"] = "claude"
    bedrock: Literal["none", "us", "eu", "global"] = "none"  # where Bedrock may run the model

    @property
    def uses_bedrock(self) -> bool:
        return self.bedrock != "none"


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
    from trailtext.brains.claude.model import Model

    return Claude(Model(client, model_settings(), spend))


def model_settings() -> ModelSettings:
    from trailtext.brains.claude.model import ModelSettings

    settings = ModelSettings.from_environment()
    return settings.model_copy(update={"model": model_id(settings.model)})


def model_id(name: str) -> str:
    """Bedrock takes only an inference profile's id, which may be given whole."""
    settings = BrainSettings.from_environment()
    needs_prefix = settings.uses_bedrock and "anthropic." not in name
    return f"{settings.bedrock}.anthropic.{name}" if needs_prefix else name


def anthropic_client() -> Anthropic | AnthropicBedrock | None:
    if BrainSettings.from_environment().uses_bedrock:
        key = os.environ.get(BEDROCK_KEY) or None
        return _bedrock_client(key, bedrock_url(is_signed=not key), os.environ.get("AWS_REGION"))
    key = _secrets.secret("ANTHROPIC_API_KEY")
    return _client(key, os.environ.get("ANTHROPIC_BASE_URL") or None) if key else None


def bedrock_url(*, is_signed: bool) -> str | None:
    """A signed call goes where all AWS calls do, so a local run's stays on the computer."""
    as_for_aws = os.environ.get("AWS_ENDPOINT_URL") if is_signed else None
    return os.environ.get("ANTHROPIC_BEDROCK_BASE_URL") or as_for_aws or None


@lru_cache(maxsize=1)
def _client(key: str, base_url: str | None) -> Anthropic:
    from anthropic import Anthropic

    # Traces would carry hikers' texts and positions.
    return Anthropic(api_key=key, base_url=base_url, max_retries=0, open_telemetry=False)


@lru_cache(maxsize=1)
def _bedrock_client(key: str | None, base_url: str | None, region: str | None) -> AnthropicBedrock:
    from anthropic import AnthropicBedrock

    return AnthropicBedrock(
        api_key=key, base_url=base_url, aws_region=region, max_retries=0, open_telemetry=False
    )
