"""`ask`, `chat` and `call`: the service, run on this computer."""

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from infra.cli.console import Problem, note, print_json, progress
from infra.cli.options import (
    DEFAULT_OUT,
    BrainOption,
    DemoOption,
    OutOption,
    RouteOption,
    SceneOption,
    local_stack,
    read_route,
)
from infra.cli.results import OFFLINE, check_run, is_offline, save_map

if TYPE_CHECKING:
    from infra.local.stack import LocalStack, RoundTrip
    from trailtext.tools.call import Step


def ask(
    texts: Annotated[list[str], typer.Argument(metavar="TEXT...", help="Each is one message.")],
    demo: DemoOption = False,
    scene: SceneOption = None,
    out: OutOption = DEFAULT_OUT,
    route: RouteOption = None,
    brain: BrainOption = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a line of JSON per message.")
    ] = False,
) -> None:
    """Send texts as one conversation, print the replies and save the maps."""
    with local_stack(demo, scene, brain, read_route(route)) as stack:
        steps = _converse(stack, texts, out, as_json=as_json, quote=len(texts) > 1)
    check_run(stack, steps)


def chat(
    demo: DemoOption = False,
    scene: SceneOption = None,
    out: OutOption = DEFAULT_OUT,
    route: RouteOption = None,
    brain: BrainOption = None,
) -> None:
    """Text back and forth in the terminal."""
    with local_stack(demo, scene, brain, read_route(route)) as stack:
        note("Try: fires near PCT Washington section J. Ctrl-D leaves.")
        for text in _typed_lines():
            if is_offline(stack, _converse(stack, [text], out, as_json=False, quote=False)):
                note(OFFLINE)


def call(
    words: Annotated[
        list[str],
        typer.Argument(metavar="NAME JSON [NAME JSON]...", help="Tools and their arguments."),
    ],
    demo: DemoOption = False,
    scene: SceneOption = None,
    out: OutOption = DEFAULT_OUT,
    route: RouteOption = None,
    brain: BrainOption = None,
) -> None:
    """Call tools in order, as one turn, and print each result as a line of JSON."""
    calls = _calls(words)
    with local_stack(demo, scene, brain, read_route(route)) as stack:
        with progress("Calling the tools"):
            steps = stack.call(*calls)
        for step in steps:
            drew = step.outcome.picture or step.outcome.shown
            saved = {"mapFile": str(save_map(stack.picture(step), out))} if drew else {}
            print_json(step.outcome.result | saved)
    check_run(stack, steps)


def _converse(
    stack: "LocalStack", texts: Iterable[str], out: Path, *, as_json: bool, quote: bool
) -> list["Step"]:
    steps = []
    for text in texts:
        with progress("Answering"):
            exchange = stack.text(text)
        saved = save_map(exchange.jpeg, out) if exchange.jpeg else None
        if as_json:
            print_json(_as_json(exchange, saved))
        else:
            _print_replies(exchange, saved, quote)
        steps += exchange.steps
    return steps


def _as_json(exchange: "RoundTrip", saved: Path | None) -> dict[str, Any]:
    return {
        "text": exchange.text,
        "replies": exchange.replies,
        "map": saved and str(saved),
        "brain": exchange.brain,
        "tools": [
            {"name": step.name, "arguments": step.arguments, "result": step.outcome.result}
            for step in exchange.steps
        ],
    }


def _print_replies(exchange: "RoundTrip", saved: Path | None, quote: bool) -> None:
    if quote:
        note(f"> {exchange.text}")
    for reply in exchange.replies:
        print(reply, flush=True)
    if not exchange.replies:
        note("(no reply)")
    if saved:
        print(f"Map: {saved}", flush=True)


def _typed_lines() -> Iterator[str]:
    while True:
        try:
            line = input("> " if sys.stdin.isatty() else "")
        except EOFError:
            return
        if line.strip():
            yield line


def _calls(words: list[str]) -> list[tuple[str, Any]]:
    from trailtext.tools.registry import TOOLS

    calls = []
    for index in range(0, len(words), 2):
        name, *given = words[index : index + 2]
        if name not in TOOLS:
            raise Problem(f"There is no tool named {name!r}. The tools are: {', '.join(TOOLS)}.")
        if not given:
            raise Problem(f"{name} needs its arguments as JSON, even if only '{{}}'.")
        try:
            arguments = json.loads(given[0])
        except (ValueError, RecursionError) as error:
            raise Problem(f"The arguments of {name} are not JSON: {error}.") from None
        if not isinstance(arguments, dict):
            raise Problem(f"The arguments of {name} must be a JSON object.")
        calls.append((name, arguments))
    return calls
