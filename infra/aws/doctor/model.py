"""Whether each model answers the very request that a hiker's text makes."""

import os
from collections.abc import Callable, Iterator
from functools import partial

from anthropic import AnthropicBedrock, APIError, APIStatusError
from anthropic.types import MessageParam

from functions._claude import (
    BEDROCK_KEY,
    BrainSettings,
    anthropic_client,
    bedrock_url,
    model_id,
    model_settings,
)
from functions.ask_model import SmallModelSettings
from infra.aws.deploy.account import Account
from infra.aws.deploy.secrets import MODEL_KEY
from infra.aws.doctor.findings import Diagnosis, failed, passed, warned
from infra.local.environment import borrowed_environment
from trailtext.brains.claude.messages import prompt, tool_definitions
from trailtext.brains.claude.model import Model
from trailtext.clock import Deadline
from trailtext.errors import Unavailable
from trailtext.sandbox.small_model import SmallModel
from trailtext.tools.registry import TOOLS
from trailtext.tools.reply import REPLY

TIMEOUT_S = 30
_WORDS = "Reply with the word OK."
_HELLO: list[MessageParam] = [{"role": "user", "content": _WORDS}]


def operators_bedrock(account: Account) -> AnthropicBedrock:
    """Made before a local stack puts its own credentials and address in the shell's place."""
    login = account.session.get_credentials()
    assert login is not None  # or the account would not have opened
    keys = login.get_frozen_credentials()
    with borrowed_environment({BEDROCK_KEY: None}):  # the SDK refuses to have both
        return AnthropicBedrock(
            aws_access_key=keys.access_key,
            aws_secret_key=keys.secret_key,
            aws_session_token=keys.token,
            aws_region=account.region,
            base_url=bedrock_url(is_signed=True),
            max_retries=0,
            open_telemetry=False,
        )


def check_models(bedrock: AnthropicBedrock | None = None) -> Iterator[Diagnosis]:
    uses_bedrock = BrainSettings.from_environment().uses_bedrock
    if uses_bedrock and not (bedrock or os.environ.get(BEDROCK_KEY)):
        fix = f"Run this signed in to AWS and with no scene, or set {BEDROCK_KEY}."
        yield warned("Model", "There is nothing to sign a call to Bedrock with.", fix)
        return
    client = bedrock if uses_bedrock and bedrock else anthropic_client()
    if client is None:
        fix = f"For Claude, run trailtext deploy with --bedrock, or with {MODEL_KEY} set."
        yield warned("Model", "There is no key, so the rule brain answers.", fix)
        return
    model = Model(client, model_settings())
    tools = tool_definitions([*TOOLS.values(), REPLY])
    ask = partial(model.respond, prompt("system"), tools, _HELLO, Deadline.after(TIMEOUT_S))
    yield _judged("Model", model.settings.model, "Model", ask)
    name = model_id(SmallModelSettings.from_environment().small_model)
    small = SmallModel(client, name, Deadline.after(TIMEOUT_S), lambda: True, lambda tokens: None)
    yield _judged("Small model", name, "SmallModel", partial(small.respond, "Be brief.", _WORDS))


def _judged(subject: str, model: str, parameter: str, ask: Callable[[], object]) -> Diagnosis:
    try:
        ask()
    except (Unavailable, APIError) as raised:
        error = raised.__cause__ if isinstance(raised, Unavailable) else raised
        if not isinstance(error, APIStatusError):
            return failed(subject, f"No answer ({type(error).__name__}).", "Check the network.")
        fix = _fixes(parameter).get(error.status_code, "The API is busy or down. Try again later.")
        return failed(subject, f"{model}: {' '.join(error.message.split())[:300]}", fix)
    return passed(subject, f"{model} answers.")


def _fixes(parameter: str) -> dict[int, str]:
    """By HTTP status."""
    other_model = f"Run trailtext deploy --set {parameter}=ID, with"
    if BrainSettings.from_environment().uses_bedrock:
        form = "Send Anthropic's use case form, in Bedrock's model catalog."
        return {
            400: f"{other_model} a model that aws bedrock list-inference-profiles shows.",
            403: f"{form} Run this as someone who may subscribe in AWS Marketplace.",
            404: f"{form} If that is done, choose another {parameter}.",
            429: "Ask for more of this model's tokens in Service Quotas.",
        }
    new_key = f"Set a working key in {MODEL_KEY}, and run trailtext deploy."
    return {
        400: "Add credit to the account, or mend what the message names.",
        401: new_key,
        403: new_key,
        404: f"{other_model} a current model's id.",
    }
