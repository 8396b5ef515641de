"""Whether the model's key works, for the very request that a hiker's text makes."""

from collections.abc import Callable, Iterator
from functools import partial

from anthropic import APIError, APIStatusError
from anthropic.types import MessageParam

from functions._claude import anthropic_client
from functions.ask_model import SmallModelSettings
from infra.aws.deploy.secrets import MODEL_KEY
from infra.aws.doctor.findings import Diagnosis, failed, passed, warned
from trailtext.brains.claude.messages import prompt, tool_definitions
from trailtext.brains.claude.model import Model, ModelSettings
from trailtext.clock import Deadline
from trailtext.errors import Unavailable
from trailtext.tools.registry import TOOLS
from trailtext.tools.reply import REPLY

TIMEOUT_S = 30
_HELLO: list[MessageParam] = [{"role": "user", "content": "Reply with the word OK."}]


def check_models() -> Iterator[Diagnosis]:
    """A local stack must be running."""
    client = anthropic_client()
    if client is None:
        fix = f"For Claude, set {MODEL_KEY} and run trailtext deploy."
        yield warned("Model", "There is no key, so the rule brain answers.", fix)
        return
    model = Model(client, ModelSettings.from_environment())
    tools = tool_definitions([*TOOLS.values(), REPLY])
    deadline = Deadline.after(TIMEOUT_S)
    small_model = SmallModelSettings.from_environment().small_model
    yield _judged(
        "Model",
        model.settings.model,
        "Model",
        partial(model.respond, prompt("system"), tools, _HELLO, deadline),
    )
    yield _judged(
        "Small model",
        small_model,
        "SmallModel",
        lambda: client.messages.create(
            model=small_model, max_tokens=256, messages=_HELLO, timeout=TIMEOUT_S
        ),
    )


def _judged(subject: str, model: str, parameter: str, ask: Callable[[], object]) -> Diagnosis:
    try:
        ask()
    except (Unavailable, APIError) as raised:
        error = raised.__cause__ if isinstance(raised, Unavailable) else raised
        if not isinstance(error, APIStatusError):
            return failed(subject, f"No answer ({type(error).__name__}).", "Check the network.")
        new_key = f"Set a working key in {MODEL_KEY}, and run trailtext deploy."
        fixes = {
            400: "Add credit to the account, or mend what the message names.",
            401: new_key,
            403: new_key,
            404: f"Run trailtext deploy --set {parameter}=ID, with a current model's id.",
        }
        fix = fixes.get(error.status_code, "The API is busy or down. Try again later.")
        return failed(subject, f"{model}: {' '.join(error.message.split())[:300]}", fix)
    return passed(subject, f"{model} answers.")
