"""`deploy`: create or update the stack, and connect the number to it."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from infra.cli.console import Problem
from infra.cli.doctor import DEFAULT_STACK, RegionOption, StackOption
from infra.cli.network import StatesOption, network_step

if TYPE_CHECKING:
    from infra.aws.deploy.steps import Deployment, DeployStep

_FROM_THE_SHELL = {"Brand": "TRAILTEXT_BRAND", "Support": "TRAILTEXT_SUPPORT"}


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
    brand: Annotated[
        str | None, typer.Option(metavar="NAME", help="The name that the number is registered to.")
    ] = None,
    support: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Where hikers can reach you.")
    ] = None,
    link_domain: Annotated[
        str | None, typer.Option(metavar="HOST", help="Your own domain, for links and pages.")
    ] = None,
    bedrock: Annotated[
        str | None,
        typer.Option(metavar="us|eu|global|none", help="Call Claude through Bedrock, with no key."),
    ] = None,
    cover: Annotated[
        str | None, typer.Option(metavar="us,canada,world", help="Regions to serve. At first, us.")
    ] = None,
    trails: Annotated[
        str | None, typer.Option(metavar="pct,cdt,...|all", help="Long trails. At first, pct.")
    ] = None,
    others: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Any parameter of template.yaml."),
    ] = None,
    states: StatesOption = None,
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
        "Brand": brand,
        "Support": support,
        "LinkDomain": link_domain,
        "Bedrock": bedrock,
        "Regions": cover,
        "Trails": trails,
    }
    parameters = {
        **{name: os.environ[one] for name, one in _FROM_THE_SHELL.items() if os.environ.get(one)},
        **_pairs(others or []),
        **{name: value for name, value in named.items() if value is not None},
    }
    try:
        wishes = Wishes(stack, region, parameters, sam, take_over)
        deployment = Deployment(wishes, given_secrets(os.environ))
        network = [] if states is None else [network_step(states, deployment)]
        with explained():
            _take_steps([*deployment.steps(), *network], dry_run)
            if dry_run:
                site = f"https://{parameters.get('LinkDomain') or 'THE-STACKS-ADDRESS'}/"
                _answer_the_form(parameters, site)
                typer.echo("\nThat was a dry run: nothing was checked or changed.")
            else:
                _answer_the_form(deployment.stack.parameters, deployment.stack.site)
                _say_what_is_left(deployment)
    except Blocked as blocked:
        raise Problem(str(blocked)) from None


def _pairs(given: list[str]) -> dict[str, str]:
    if not all("=" in one for one in given):
        raise Problem("--set takes NAME=VALUE.")
    return {name: value for name, _, value in (one.partition("=") for one in given)}


def _take_steps(steps: list["DeployStep"], dry_run: bool) -> None:
    for number, step in enumerate(steps, 1):
        typer.secho(f"{number}/{len(steps)} {step.title}", bold=True)
        for line in step.plan if dry_run else step.run():
            typer.echo(f"    {line}")


def _answer_the_form(parameters: Mapping[str, str], site: str) -> None:
    from infra.aws.deploy.registration import form_answers
    from infra.aws.template import defaults

    typer.secho("\nFor the number's registration", bold=True)
    for question, answer in form_answers({**defaults(), **parameters}, site).items():
        typer.echo(f"    {question}: {answer}")


def _say_what_is_left(deployment: "Deployment") -> None:
    from infra.aws.deploy.secrets import stored_secrets
    from infra.aws.doctor.wiring import check_stack

    account, stack = deployment.account, deployment.stack
    typer.secho("\nLeft to do", bold=True)
    for finding in check_stack(account, stack, stored_secrets(account, stack.name)):
        if finding.verdict != "pass":
            typer.echo(f"  - {finding.subject}: {finding.detail} {finding.fix}")
    if stack.parameters["Bedrock"] != "none":
        typer.echo("  - Send Anthropic's use case form, once, in Bedrock's model catalog.")
    where = f"--stack {stack.name} --region {account.region}"
    typer.echo(f"  - Check the data sources and the models: trailtext doctor {where}")
    typer.echo(f'  - Text "fires near Snoqualmie Pass" to {stack.parameters["PhoneNumber"]}.')
    typer.echo(f"\nDashboard: {stack.outputs['DashboardUrl']}")
