"""The deployed stack that a command works on."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from infra.cli.console import Problem

if TYPE_CHECKING:
    from infra.aws.deploy.account import Account, DeployedStack


@contextmanager
def deployed_stack(name: str, region: str | None) -> Iterator[tuple["Account", "DeployedStack"]]:
    """Whatever AWS refuses meanwhile ends the command with one line."""
    from infra.aws.deploy.account import Blocked, explained, open_account

    try:
        with explained():
            account = open_account(region)
            stack = account.stack(name)
            if not stack or not {"InboundTopic", "Bucket"} <= stack.outputs.keys():
                fix = "Run trailtext deploy, or give --stack or --region."
                raise Problem(f"There is no TrailText stack named {name}. {fix}")
            yield account, stack
    except Blocked as error:
        raise Problem(str(error)) from None
