"""The operator's AWS account, and the stack in it."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError, HTTPClientError
from botocore.exceptions import ConnectionError as NoConnection
from botocore.session import Session

from infra.aws.template import defaults

_QUICK = Config(
    connect_timeout=3, read_timeout=15, retries={"mode": "standard", "total_max_attempts": 2}
)
_SIGN_IN = "Sign in to AWS (aws login, or aws configure), or name a profile in AWS_PROFILE."


class Blocked(Exception):
    """What is wrong, and what the operator can do about it. Neither ever holds a secret."""

    def __init__(self, what: str, fix: str) -> None:
        super().__init__(f"{what} {fix}")
        self.what, self.fix = what, fix


@dataclass(frozen=True)
class DeployedStack:
    name: str
    status: str
    parameters: Mapping[str, str]
    outputs: Mapping[str, str]

    @property
    def site(self) -> str:
        """Where its links and pages are, with a slash at the end."""
        domain = self.parameters.get("LinkDomain")
        return f"https://{domain}/" if domain else self.outputs["WebUrl"]


@dataclass
class Account:
    session: Session
    region: str
    id: str = ""
    _clients: dict[str, Any] = field(default_factory=dict)

    def client(self, service: str) -> Any:
        if service not in self._clients:
            self._clients[service] = self.session.create_client(service, self.region, config=_QUICK)
        return self._clients[service]

    def patient_client(self, service: str, wait_s: int) -> Any:
        config = _QUICK.merge(Config(read_timeout=wait_s, retries={"total_max_attempts": 1}))
        return self.session.create_client(service, self.region, config=config)

    def every(self, service: str, operation: str, key: str, **given: Any) -> list[Any]:
        pages = self.client(service).get_paginator(operation).paginate(**given)
        return [item for page in pages for item in page.get(key, [])]

    def stack(self, name: str) -> DeployedStack | None:
        try:
            [found] = self.client("cloudformation").describe_stacks(StackName=name)["Stacks"]
        except ClientError as error:
            if "does not exist" in error.response["Error"].get("Message", ""):
                return None
            raise
        if found["StackStatus"] == "REVIEW_IN_PROGRESS":  # a first change set that never ran
            return None
        given = {one["ParameterKey"]: one["ParameterValue"] for one in found.get("Parameters", [])}
        return DeployedStack(
            name,
            found["StackStatus"],
            defaults() | given,  # an earlier release's stack lacks some
            {one["OutputKey"]: one["OutputValue"] for one in found.get("Outputs", [])},
        )


def forgo_instance_metadata() -> None:
    """Off EC2, asking the instance for a role is a long wait. On EC2, set the variable to false."""
    os.environ.setdefault("AWS_EC2_METADATA_DISABLED", "true")


def open_account(region: str | None) -> Account:
    forgo_instance_metadata()
    try:
        session = Session()
        if session.get_credentials() is None:
            raise Blocked("There are no AWS credentials.", _SIGN_IN)
        region = region or os.environ.get("AWS_REGION") or session.get_config_variable("region")
        if not region:
            raise Blocked("There is no AWS Region.", "Give --region: the one that has the number.")
        account = Account(session, region)
        account.id = account.client("sts").get_caller_identity()["Account"]
    except (NoConnection, HTTPClientError) as error:
        raise _unreachable(error) from None
    except BotoCoreError as error:
        raise Blocked(f"AWS cannot be used: {error}", _SIGN_IN) from None
    except ClientError as error:
        code = error.response["Error"].get("Code")
        raise Blocked(f"AWS refused the credentials ({code}).", _SIGN_IN) from None
    return account


@contextmanager
def explained() -> Iterator[None]:
    """Turns botocore's errors into `Blocked`."""
    try:
        yield
    except ClientError as error:
        code, operation = error.response["Error"].get("Code", ""), error.operation_name
        # Parameter Store quotes a value that it refuses.
        message = "" if operation == "PutParameter" else error.response["Error"].get("Message")
        cause = ": ".join(map(str, filter(None, (code, error.response.get("Reason"), message))))
        denied = "AccessDenied" in code or code == "AuthorizationError"
        fix = (
            f"Use credentials that may call {operation}." if denied else "Mend that and run again."
        )
        raise Blocked(f"AWS refused {operation} ({cause}).", fix) from None
    except BotoCoreError as error:
        raise _unreachable(error) from None


def _unreachable(error: BotoCoreError) -> Blocked:
    what = f"AWS could not be reached ({type(error).__name__})."
    return Blocked(what, "Check the network and the Region's name.")
