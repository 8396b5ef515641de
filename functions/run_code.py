"""Runs the model's Python. It holds no secret: the functions that do are only invoked."""

from datetime import timedelta
from threading import Semaphore

from functions import _aws, _code, _locator, _sources
from functions._tool import tool_function
from trailtext.clock import Deadline
from trailtext.maps.links import LinkSettings
from trailtext.sandbox.helpers import Helpers, Publishing
from trailtext.sandbox.host import ToolHost
from trailtext.sandbox.layer_numbers import LayerNumbers
from trailtext.sandbox.limits import Limits
from trailtext.sandbox.provenance import Provenance
from trailtext.sandbox.repeats import once
from trailtext.sandbox.run import Run
from trailtext.sandbox.source import Source
from trailtext.sandbox.tables import Tables
from trailtext.settings import ReplaySettings, Settings
from trailtext.state.variables import Signer, VariableStore
from trailtext.tools.call import Context, Outcome
from trailtext.tools.code import CALLABLE_FROM_CODE, RUN_CODE, Code
from trailtext.tools.toolbox import FanOutSettings, Toolbox

LIMITS = Limits()
SAVING_S = 1


class CodeSettings(Settings):
    variables_key: str


@tool_function(RUN_CODE)
def handler(arguments: Code, context: Context, deadline: Deadline) -> Outcome:
    deadline = deadline.leaving(SAVING_S)
    variables = VariableStore(
        _aws.table(),
        _aws.bucket_of(context),
        Signer(_aws.client("kms"), CodeSettings.from_environment().variables_key),
        context.conversation_id,
        context.variables_scope,
        timedelta(seconds=context.keep_for_s),
    )
    host = _host(context.model_copy(update={"max_rows": LIMITS.table_rows}), deadline)
    run = Run(Source(arguments.code), host, variables, LIMITS, deadline, _aws.now())
    return once(run.outcome, context, _aws.table(), _aws.bucket_of(context))


def _host(context: Context, deadline: Deadline) -> ToolHost:
    store, provenance = _aws.layer_store(context), Provenance()
    numbers = LayerNumbers(store, context.attempt_id)
    public_url = LinkSettings.from_environment().public_url
    sources = _sources.sources(deadline, is_read_only=True)
    helpers = Helpers(
        Tables(store, provenance.add_layer),
        store,
        numbers,
        _locator.locator(sources, context.model_copy(update={"resolved": []})),
        context,
        Publishing(_aws.now(), ReplaySettings.from_environment().label, public_url),
        LIMITS,
        deadline,
        provenance,
    )
    slots = Semaphore(FanOutSettings.from_environment().tools_at_once_from_code)
    toolbox = Toolbox(CALLABLE_FROM_CODE, _aws.invoker(), numbers.take, context, deadline, slots)
    mcp_functions = {one.name: one for one in _code.catalogue(context, deadline).functions}
    return ToolHost(toolbox, helpers, mcp_functions, provenance, LIMITS)
