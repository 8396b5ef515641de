"""`play`: several senders and a clock, replayed from a file."""

import re
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from infra.cli.console import note, print_json, progress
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
from infra.cli.results import check_run, save_map
from infra.cli.script import BadLine, Text, Wait, read_script

if TYPE_CHECKING:
    from infra.local.carrier import Sent
    from infra.local.stack import LocalStack

SCHEDULES_RUN_EVERY = timedelta(hours=1)

# Only a code's hash is stored, so it is read off the text that carried it, as its owner would.
_KEYWORD_AND_CODE = re.compile(r"\b[A-Z]{4,} (\d[A-Z\d]{7})\b")


def play(
    script_file: Annotated[
        Path,
        typer.Argument(
            metavar="SCRIPT",
            help='JSON Lines, each {"from": "+12065550123", "text": "..."} or {"wait": "8h"}.',
        ),
    ],
    demo: DemoOption = False,
    scene: SceneOption = None,
    out: OutOption = DEFAULT_OUT,
    route: RouteOption = None,
    brain: BrainOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON per step.")] = False,
) -> None:
    """Replay a script of texts and waits, and print what is sent to each number."""
    script, course = read_script(script_file), read_route(route)
    if not (demo or scene) and (waits := [one for one in script if isinstance(one, Wait)]):
        raise BadLine(waits[0].line, "only --demo or --scene has a clock that can be moved.")
    calls = []
    with local_stack(demo, scene, brain) as stack:
        if course:
            for sender in {one.sender for one in script if isinstance(one, Text)}:
                stack.save_route(course, stack.conversation_id(sender))
        for step in script:
            already_sent = len(stack.carrier.sent)
            with progress(f"Playing line {step.line}"):
                if isinstance(step, Text):
                    calls += stack.text(_with_code(step, stack.carrier.sent), step.sender).steps
                else:
                    _wait(stack, step.span)
            _print(step, stack.carrier.sent[already_sent:], out, as_json)
    check_run(stack, calls)


def _with_code(text: Text, sent: Sequence["Sent"]) -> str:
    if "{code}" not in text.body:
        return text.body
    codes = [code for one in sent for code in _KEYWORD_AND_CODE.findall(one.text or "")]
    if not codes:
        raise BadLine(text.line, "it uses {code}, but no code has been sent yet.")
    return text.body.replace("{code}", codes[-1])


def _wait(stack: "LocalStack", span: timedelta) -> None:
    now = stack.table.clock()
    end = now + span
    while now < end:
        now = min(now + SCHEDULES_RUN_EVERY, end)
        stack.set_now(now)
        stack.run_schedules()


def _print(step: Text | Wait, sent: Sequence["Sent"], out: Path, as_json: bool) -> None:
    rows = [
        {
            "to": one.to,
            "text": one.text,
            "map": str(save_map(one.image, out)) if one.image else None,
        }
        for one in sent
    ]
    if as_json:
        print_json({"sent": rows})
        return
    note(f"{step.sender} > {step.body}" if isinstance(step, Text) else f"Wait {step.span}")
    for row in rows:
        for line in filter(None, (row["text"], row["map"] and f"Map: {row['map']}")):
            print(f"{row['to']} < {line}", flush=True)
    if not rows:
        note("(nothing sent)")
