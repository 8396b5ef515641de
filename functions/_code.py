"""What the model must know before it writes code. Light enough for `converse` to import."""

from functions import _aws
from trailtext.clock import Deadline
from trailtext.state.mcp_catalogue import Catalogue, McpSettings, load_catalogue
from trailtext.state.variables import describe_variables
from trailtext.tools.call import Context


def notes(context: Context, deadline: Deadline) -> str:
    """The MCP functions' signatures, and the saved variables' names and shapes."""
    variables = describe_variables(_aws.table(), context.conversation_id, context.variables_scope)
    return "\n\n".join(filter(None, (catalogue(context, deadline).describe(), variables)))


def catalogue(context: Context, deadline: Deadline) -> Catalogue:
    settings = McpSettings.from_environment()
    return load_catalogue(settings, _aws.table(), _aws.invoker(), context, deadline)
