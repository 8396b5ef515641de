"""The commands, and how they end."""

import gc
import sys

import typer

from infra.cli import deploy, doctor, evaluate, network, notices, playing, serve, texting
from infra.cli.console import Problem, warn
from infra.cli.options import DemoOption, RouteOption, SceneOption, local_stack, read_route
from trailtext.settings import BadSetting

app = typer.Typer(
    help="An SMS assistant for the backcountry. Data is live unless you give --demo or --scene.",
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (texting.ask, texting.chat, playing.play, texting.call, serve.serve):
    app.command()(command)


@app.command()
def mcp(demo: DemoOption = False, scene: SceneOption = None, route: RouteOption = None) -> None:
    """Offer the tools to an MCP client over standard input and output."""
    course = read_route(route)
    from functions._mcp import CONVERSATION_ID
    from infra.cli.mcp import serve_stdio

    with local_stack(demo, scene) as stack:
        if course:
            stack.save_route(course, CONVERSATION_ID)
        serve_stdio(stack)


app.command("eval")(evaluate.evaluate)
for operation in (deploy.deploy, doctor.doctor):
    app.command()(operation)
app.add_typer(network.commands, name="network")
app.add_typer(notices.commands, name="notice")


def main() -> None:
    gc.set_threshold(50_000)  # at the default, collecting takes a tenth of a short run's time
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], prog_name="trailtext", standalone_mode=False))
    except (Problem, BadSetting) as problem:
        warn(f"trailtext: {' '.join(str(problem).split())}")
        sys.exit(1)
    except typer.TyperException as misuse:
        warn(f"trailtext: {misuse.format_message()} See --help.")
        sys.exit(2)
    except (typer.Abort, KeyboardInterrupt):
        sys.exit(130)
