"""Lets code have text read by a small model, without the model's key coming near the code."""

from functools import partial

from functions import _aws, _budgets, _claude
from functions._tool import tool_function
from trailtext.clock import Deadline
from trailtext.errors import Unavailable
from trailtext.sandbox.small_model import NAME, SmallModel
from trailtext.settings import Settings
from trailtext.tools.call import Context, Outcome
from trailtext.tools.code import ASK_MODEL, DataResult, ModelPrompt


class SmallModelSettings(Settings):
    small_model: str = "claude-haiku-5-5"


@tool_function(ASK_MODEL)
def handler(question: ModelPrompt, context: Context, deadline: Deadline) -> Outcome:
    client = _claude.anthropic_client()
    if client is None:
        raise Unavailable(NAME, "no key is set")
    name = _claude.model_id(SmallModelSettings.from_environment().small_model)
    budgets, sender = _budgets.budgets(_aws.table()), context.conversation_id
    spend = partial(_budgets.spend_tokens, sender)
    model = SmallModel(client, name, deadline, lambda: budgets.left(sender).has_tokens, spend)
    return Outcome.of(DataResult(status="ok", data=model.ask(question)))
