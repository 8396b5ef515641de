"""`doctor`: a pass or a fix for everything that the line depends on."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from infra.cli.console import Problem, note
from infra.cli.options import DemoOption, SceneOption, chosen_scene

StackOption = Annotated[str, typer.Option("--stack", metavar="NAME", help="The stack's name.")]
RegionOption = Annotated[
    str | None,
    typer.Option("--region", metavar="REGION", help="By default, the AWS profile's."),
]
DEFAULT_STACK = "trailtext"
_COLOURS = {"pass": "green", "warn": "yellow", "fail": "red"}


def doctor(
    stack: StackOption = DEFAULT_STACK,
    region: RegionOption = None,
    demo: DemoOption = False,
    scene: SceneOption = None,
    report: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", dir_okay=False, help="Save what the data sources answered, as a scene."
        ),
    ] = None,
    link: Annotated[
        str | None, typer.Option(metavar="URL", help="An inReach's link, to try for its position.")
    ] = None,
) -> None:
    """Check the deployed stack, each data source and the models, and say what to mend."""
    chosen = chosen_scene(demo, scene)
    from infra.aws.doctor.checkup import Checkup

    if chosen and link:
        raise Problem("--link needs live data: no link resolves in a scene.")
    if chosen:
        note(f"Checking the scene {chosen.label}, not AWS or live data.")
    verdicts: Counter[str] = Counter()
    for finding in Checkup(stack, region, chosen, link, report).findings():
        verdicts[finding.verdict] += 1
        verdict = typer.style(finding.verdict.upper(), _COLOURS[finding.verdict])
        typer.echo(f"{verdict}  {finding.subject:<21} {finding.detail}")
        if finding.fix:
            typer.echo(f"{'':<28}{finding.fix}")
    tally = f"{verdicts['pass']} passed, {verdicts['warn']} warned, {verdicts['fail']} failed."
    if verdicts["fail"]:
        raise Problem(tally)
    typer.echo(tally)
