"""The steps of a deployment. Each may be run again, and describing them touches nothing."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from infra.aws.deploy.account import Account, Blocked, DeployedStack, open_account
from infra.aws.deploy.capacity import Shares, quota_for
from infra.aws.deploy.invoking import invoke
from infra.aws.deploy.numbers import OPT_IN_WORDS, Number, find_number
from infra.aws.deploy.parameters import (
    as_overrides,
    check_bedrock,
    check_parameters,
    check_stack_name,
)
from infra.aws.deploy.registration import required_reply
from infra.aws.deploy.secrets import HASH_KEY, is_secret, store_secrets, stored_secrets
from infra.aws.template import defaults, functions, template_path
from trailtext.sms.inbound.keywords import Keyword

PINNED_SAM = ".tools/sam/bin/sam"  # `make build` installs it
UPDATABLE = ("CREATE_COMPLETE", "UPDATE_COMPLETE", "UPDATE_ROLLBACK_COMPLETE", "IMPORT_COMPLETE")


@dataclass(frozen=True)
class DeployStep:
    title: str
    plan: list[str]  # what it would do
    run: Callable[[], Iterable[str]]  # yields what it did


@dataclass(frozen=True)
class Wishes:
    stack_name: str
    region: str | None
    parameters: Mapping[str, str]  # any other keeps the value that the stack has
    sam: Path | None
    take_over: bool


class Deployment:
    def __init__(self, wishes: Wishes, secrets: Mapping[str, str]) -> None:
        check_stack_name(wishes.stack_name)
        check_parameters(wishes.parameters)
        self._wishes, self._secrets = wishes, secrets
        self._clone = template_path().parent
        self._sam = str(wishes.sam.absolute()) if wishes.sam else PINNED_SAM

    @cached_property
    def account(self) -> Account:
        return open_account(self._wishes.region)

    @cached_property
    def _existing(self) -> DeployedStack | None:
        """As it stood before SAM ran."""
        return self.account.stack(self._wishes.stack_name)

    @property
    def _earlier(self) -> dict[str, str]:
        return dict(self._existing.parameters) if self._existing else defaults()

    @cached_property
    def _quota(self) -> int:
        return quota_for(self.account, self._earlier)

    @property
    def _sizing(self) -> dict[str, str]:
        """The parameters that follow from the quota, unless the operator has given them."""
        wanted = int((self._earlier | dict(self._wishes.parameters))["ConcurrentConversations"])
        return Shares.within(self._quota, wanted).as_parameters(wanted)

    @cached_property
    def stack(self) -> DeployedStack:
        """As it stands once SAM has run."""
        stack = self.account.stack(self._wishes.stack_name)
        if stack is None or not stack.outputs:
            raise Blocked("SAM finished, but there is no stack.", "See its output above.")
        return stack

    def steps(self) -> list[DeployStep]:
        name, given = self._wishes.stack_name, self._wishes.parameters
        number = given.get("PhoneNumber", "the stack's number")
        checks = [
            "Find make and SAM, and sign in to AWS",
            f"Find {number} at its carrier",
            "Read Lambda's concurrency quota, and size the stack to it",
        ]
        if "PhoneNumber" not in given:
            checks.append("A first deploy needs --phone-number")
        secrets = [
            f"Generate /{name}/{HASH_KEY}, unless it exists",
            *(f"Store /{name}/{secret}" for secret in self._secrets if secret != HASH_KEY),
        ]
        deploy = self._deploy_command(self._wishes.region, given)
        scheduled = [f"Invoke {name}-refresh_feeds", f"Invoke {name}-check_watches"]
        return [
            DeployStep("Check the prerequisites", checks, self._check),
            DeployStep("Build", [shlex.join(self._build_command)], self._build),
            DeployStep("Store the secrets", secrets, self._store_secrets),
            DeployStep("Deploy the stack", [shlex.join(deploy)], self._deploy),
            # Before the link, so that the first hiker does not wait for the feeds.
            DeployStep("Run the schedules once", scheduled, self._prime),
            DeployStep("Link the number", _linking({**defaults(), **given}), self._link),
        ]

    def _check(self) -> Iterator[str]:
        self._check_tools()
        name = self._wishes.stack_name
        yield f"Account {self.account.id}, {self.account.region}"
        existing = self._existing
        if existing and existing.status not in UPDATABLE:
            raise Blocked(f"The stack {name} is {existing.status}.", how_to_unstick(existing))
        if existing and "InboundTopic" not in existing.outputs:
            raise Blocked(f"The stack {name} is not TrailText's.", "Give another --stack.")
        yield f"{'Updating' if existing else 'Creating'} the stack {name}"
        parameters = {**self._earlier, **self._sizing, **self._wishes.parameters}
        if "PhoneNumber" not in parameters:
            raise Blocked("A first deploy needs a number.", "Give --phone-number +18005550100.")
        check_bedrock(parameters["Bedrock"], self.account.region)
        number = self._number(parameters)
        ours = number.entrance(existing) if existing else None
        if number.destination not in (None, ours) and not self._wishes.take_over:
            raise Blocked(
                f"{parameters['PhoneNumber']} already sends its texts somewhere else.",
                "Give --take-over to send them to this stack instead.",
            )
        yield f"Found {parameters['PhoneNumber']}, for the {parameters['Carrier']} carrier"
        yield f"Lambda allows {self._quota} functions at once: {Shares.of(parameters)}"

    def _check_tools(self) -> None:
        if not (self._clone / "Makefile").exists():
            fix = "Clone the repository, run make, and use .venv/bin/trailtext there."
            raise Blocked("The functions are built from a clone.", fix)
        if not shutil.which("make"):
            raise Blocked("The build needs make.", "Install it.")
        if self._wishes.sam and not shutil.which(self._sam):
            raise Blocked(f"{self._sam} is not a program.", "Leave out --sam to have one fetched.")

    def _build(self) -> Iterator[str]:
        self._run(self._build_command)
        yield f"Built {len(functions())} functions"

    def _store_secrets(self) -> Iterator[str]:
        return store_secrets(self.account, self._wishes.stack_name, self._secrets)

    def _deploy(self) -> Iterator[str]:
        resized = {name: one for name, one in self._sizing.items() if one != self._earlier[name]}
        self._run(self._deploy_command(self.account.region, {**resized, **self._wishes.parameters}))
        yield f"The stack is {self.stack.status}"

    def _prime(self) -> Iterator[str]:
        for key, feed in invoke(self.account, self.stack, "refresh_feeds", {})["feeds"].items():
            fine = feed["status"] == "ok"
            yield f"{key}: {feed['featureCount'] if fine else 'UNAVAILABLE, ' + feed['reason']}"
        invoke(self.account, self.stack, "check_watches", {})  # or its alarm takes it for stopped
        yield "Watches checked"

    def _link(self) -> Iterator[str]:
        return self._number(self.stack.parameters).link(self.stack, self._earlier)

    def _number(self, parameters: Mapping[str, str]) -> Number:
        stored = stored_secrets(self.account, self._wishes.stack_name)
        return find_number(self.account, parameters, {**stored, **self._secrets})

    @property
    def _build_command(self) -> list[str]:
        return [self._sam, "build"] if self._wishes.sam else ["make", "build"]

    def _deploy_command(self, region: str | None, parameters: Mapping[str, str]) -> list[str]:
        overrides = as_overrides(parameters)
        return [
            *(self._sam, "deploy", "--template-file", ".aws-sam/build/template.yaml"),
            *("--stack-name", self._wishes.stack_name),
            *(("--region", region) if region else ()),
            *("--resolve-s3", "--capabilities", "CAPABILITY_IAM"),
            *("--no-confirm-changeset", "--no-fail-on-empty-changeset"),
            *(("--parameter-overrides", *overrides) if overrides else ()),
        ]

    def _run(self, command: list[str]) -> None:
        environment = {name: value for name, value in os.environ.items() if not is_secret(name)}
        environment["SAM_CLI_TELEMETRY"] = "0"
        what = f"{Path(command[0]).name} {command[1]}"
        try:
            subprocess.run(
                command, cwd=self._clone, env=environment, stdout=sys.__stderr__, check=True
            )
        except OSError as error:
            raise Blocked(f"{what} could not start.", f"{error.strerror}.") from None
        except subprocess.CalledProcessError:
            raise Blocked(f"{what} failed.", "See its output above, and run again.") from None


def how_to_unstick(stack: DeployedStack) -> str:
    if stack.status.endswith("IN_PROGRESS"):
        return "Wait for CloudFormation to finish."
    if stack.status.startswith("UPDATE"):
        return "Its events in the CloudFormation console say why. Roll it back, and deploy again."
    return "Its events in the CloudFormation console say why. Delete it, and deploy again."


def _linking(parameters: Mapping[str, str]) -> list[str]:
    if parameters["Carrier"] == "twilio":
        return ["Point its messaging webhook at the stack, with retries and a fallback"]
    return [
        f"Set its HELP text, unless one was approved: {required_reply(Keyword.HELP, parameters)}",
        f"If it is toll-free, have {' and '.join(OPT_IN_WORDS)} undo a STOP",
        "Send its texts to the stack's inbound topic",
        "Turn on self-managed opt-outs (a toll-free number's STOP stays with the carriers)",
    ]
