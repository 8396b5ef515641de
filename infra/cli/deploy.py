"""`deploy`: create or update the stack, and connect the number to it."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from infra.cli.console import Problem
from infra.cli.doctor import DEFAULT_STACK, RegionOption, StackOption

if TYPE_CHECKING:
    from infra.aws.deploy.steps import Deployment


def deploy(
    phone_number: Annotated[
        str | None, typer.Option(metavar="+1...", help="The registered number that hikers text.")
    ] = None,
    carrier: Annotated[
        str | None, typer.Option(metavar="aws|sns|twilio", help="At first, aws.")
    ] = None,
    alarm_email: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Where alarms go.")
    ] = None,
    contact: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Where data providers can reach you.")
    ] = None,
    others: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Any parameter of template.yaml."),
    ] = None,
    stack: StackOption = DEFAULT_STACK,
    region: RegionOption = None,
    sam: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own SAM CLI, not the pinned one.")
    ] = None,
    take_over: Annotated[
        bool, typer.Option("--take-over", help="Relink a number whose texts go somewhere else.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show each step, and touch nothing.")
    ] = False,
) -> None:
    """Deploy to AWS. Secrets come from the environment. What you leave out stays as it was."""
    from infra.aws.deploy.account import Blocked, explained
    from infra.aws.deploy.secrets import given_secrets
    from infra.aws.deploy.steps import Deployment, Wishes

    named = {
        "PhoneNumber": phone_number,
        "Carrier": carrier,
        "AlarmEmail": alarm_email,
        "Contact": contact,
    }
    parameters = _pairs(others or []) | {k: v for k, v in named.items() if v is not None}
    try:
        wishes = Wishes(stack, region, parameters, sam, take_over)
        deployment = Deployment(wishes, given_secrets(os.environ))
        with explained():
            _take_steps(deployment, dry_run)
            if dry_run:
                typer.echo("\nThat was a dry run: nothing was checked or changed.")
            else:
                _say_what_is_left(deployment)
    except Blocked as blocked:
        raise Problem(str(blocked)) from None


def _pairs(given: list[str]) -> dict[str, str]:
    if not all("=" in one for one in given):
        raise Problem("--set takes NAME=VALUE.")
    return {name: value for name, _, value in (one.partition("=") for one in given)}


def _take_steps(deployment: "Deployment", dry_run: bool) -> None:
    steps = deployment.steps()
    for number, step in enumerate(steps, 1):
        typer.secho(f"{number}/{len(steps)} {step.title}", bold=True)
        for line in step.plan if dry_run else step.run():
            typer.echo(f"    {line}")


def _say_what_is_left(deployment: "Deployment") -> None:
    from infra.aws.deploy.secrets import stored_secrets
    from infra.aws.doctor.wiring import check_stack

    account, stack = deployment.account, deployment.stack
    typer.secho("\nLeft to do", bold=True)
    for finding in check_stack(account, stack, stored_secrets(account, stack.name)):
        if finding.verdict != "pass":
            typer.echo(f"  - {finding.subject}: {finding.detail} {finding.fix}")
    where = f"--stack {stack.name} --region {account.region}"
    typer.echo(f"  - Check the data sources and the model key: trailtext doctor {where}")
    typer.echo(f'  - Text "fires near Snoqualmie Pass" to {stack.parameters["PhoneNumber"]}.')
    typer.echo(f"\nDashboard: {stack.outputs['DashboardUrl']}")
