"""`network build`: put a network of trails and roads in a deployed stack's bucket."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from infra.cli.console import Problem, progress_bars
from infra.cli.deployed import deployed_stack
from infra.cli.doctor import DEFAULT_STACK, RegionOption, StackOption

if TYPE_CHECKING:
    from infra.aws.deploy.account import Account, DeployedStack
    from infra.aws.deploy.steps import Deployment, DeployStep
    from infra.network.job import Job

StatesOption = Annotated[
    str | None,
    typer.Option(metavar="WA,OR", help="Download these states, and build the trail network."),
]

commands = typer.Typer(help="The network of trails and roads that ways out are found on.")


@commands.command()
def build(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="Extracts: .osm.pbf, or Overpass JSON."),
    ] = None,
    states: StatesOption = None,
    climb: Annotated[bool, typer.Option(help="Read heights from terrain tiles.")] = True,
    stack: StackOption = DEFAULT_STACK,
    region: RegionOption = None,
) -> None:
    """Build it from OpenStreetMap. It replaces the stack's whole network, so name every state."""
    if not files and states is None:
        raise Problem("Give --states, as in WA,OR, or the files of extracts.")
    from infra.network.job import Job

    with _as_problem():
        job = Job(states, files or (), climb)
    with deployed_stack(stack, region) as found:
        for line in _run(job, *found):
            typer.echo(line)


def network_step(states: str, deployment: "Deployment") -> "DeployStep":
    from infra.aws.deploy.steps import DeployStep
    from infra.network.job import Job

    with _as_problem():
        job = Job(states)
    plan = [*(f"Download {name}" for name in job.downloads), "Replace the bucket's network"]
    return DeployStep(
        "Build the trail network", plan, lambda: _run(job, deployment.account, deployment.stack)
    )


def _run(job: "Job", account: "Account", stack: "DeployedStack") -> list[str]:
    from infra.network.job import summary
    from trailtext.sources import osm_trails, terrain
    from trailtext.storage import Bucket

    bucket = Bucket(account.client("s3"), stack.outputs["Bucket"])
    with _as_problem(), progress_bars() as track:
        index = job.run(bucket, stack.parameters.get("Contact", ""), track)
    return [summary(index), f"Map data: {osm_trails.CREDIT}, ODbL. {terrain.CREDIT}."]


@contextmanager
def _as_problem() -> Iterator[None]:
    from infra.aws.deploy.account import Blocked, explained
    from infra.network.extracts import CannotBuild

    try:
        with explained():
            yield
    except (Blocked, CannotBuild) as error:
        raise Problem(str(error)) from None
