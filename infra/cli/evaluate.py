"""`eval`: how well a brain answers."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from infra.cli.console import Problem, note, progress
from infra.cli.options import Brain, BrainOption, check_brain, has_model_key

if TYPE_CHECKING:
    from infra.evals.running import Played


def evaluate(
    brain: BrainOption = None,
    only: Annotated[
        list[str] | None,
        typer.Option("--only", metavar="NAME", help="A conversation or a group. May be repeated."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option("--out", metavar="DIR", help="Save the maps here.")
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the scores and every turn as JSON.")
    ] = False,
    demo: Annotated[bool, typer.Option("--demo", hidden=True)] = True,  # there is no other data
) -> None:
    """Score a brain on a suite of conversations about the demo scene."""
    check_brain(brain)
    if brain is None:
        by_rules = not has_model_key() or os.environ.get("TRAILTEXT_BRAIN") == Brain.RULES
        brain = Brain.RULES if by_rules else Brain.CLAUDE
    from infra.evals import report

    played = _play(brain, set(only or ()))
    if as_json:
        print(json.dumps(report.as_json(brain, played)))
    else:
        report.show(brain, played)
    if out:
        _save_maps(played, out)
    brains = {turn.brain for turn in played}
    if brain is Brain.CLAUDE and "rules" in brains and "claude" not in brains:
        raise Problem("Claude answered nothing, so this is the rules' score. Run trailtext doctor.")


def _play(brain: Brain, only: set[str]) -> list["Played"]:
    from infra.evals.running import play
    from infra.evals.suite import load_suite
    from infra.local.scenes.scene import BadScene

    suite = load_suite()
    names = dict.fromkeys(
        name for group, one in suite.conversations() for name in (group, one.name)
    )
    if unknown := only - names.keys():
        raise Problem(f"There is no conversation {min(unknown)!r}. Try: {', '.join(names)}.")
    chosen = [
        (group, one)
        for group, one in suite.conversations()
        if one.name in only
        or ((not only or group in only) and (brain is Brain.CLAUDE or not one.needs_model))
    ]
    if brain is Brain.CLAUDE:
        note("Claude's calls are billed to your key.")
    try:
        with progress(f"Playing {len(chosen)} of the suite's conversations"):
            return list(play(suite, chosen, brain.value))
    except BadScene as error:
        raise Problem(str(error)) from None


def _save_maps(played: Sequence["Played"], out: Path) -> None:
    try:
        out.mkdir(parents=True, exist_ok=True)
        for number, turn in enumerate(played, 1):
            if turn.jpeg:
                (out / f"{number:02}-{turn.conversation}.jpg").write_bytes(turn.jpeg)
    except OSError as error:
        raise Problem(f"Cannot save the maps in {out}: {error.strerror}.") from None
