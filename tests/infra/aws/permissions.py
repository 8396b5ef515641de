"""What the template lets each function do, in those parts of IAM that the template uses."""

from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from infra.aws.template import Function, resolve, resources

Statement = dict[str, Any]

_UNDERSTOOD = {"Effect", "Action", "Resource", "NotResource", "Condition"}


class Access(NamedTuple):
    action: str  # "dynamodb:GetItem"
    resource: str  # an ARN
    partitions: tuple[str, ...] = ()  # DynamoDB's
    via: str = ""  # the service that makes the call on the function's behalf


def statements(function: Function, known: Mapping[str, str]) -> list[Statement]:
    shared = resources("AWS::IAM::ManagedPolicy")
    documents = [
        shared[policy["Ref"]]["PolicyDocument"] if "Ref" in policy else policy
        for policy in function.properties["Policies"]
    ]
    return [one for document in documents for one in resolve(document["Statement"], known)]


def allows(granted: list[Statement], access: Access) -> bool:
    covering = [_covers(statement, access) for statement in granted]
    return any(covering)


def listed(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


def _covers(statement: Statement, access: Access) -> bool:
    if statement["Effect"] != "Allow" or statement.keys() - _UNDERSTOOD:
        raise NotImplementedError(f"Cannot evaluate {statement}")
    if "NotResource" in statement:
        on_resource = not _matches(access.resource, statement["NotResource"])
    else:
        on_resource = _matches(access.resource, statement["Resource"])
    holds = _holds(statement.get("Condition", {}), access)
    return holds and on_resource and _matches(access.action, statement["Action"])


def _holds(condition: dict[str, Any], access: Access) -> bool:
    if not condition:
        return True
    if condition == {"StringEquals": {"aws:CalledViaLast": "sns.amazonaws.com"}}:
        return access.via == "sns"
    patterns = condition.get("ForAllValues:StringLike", {}).get("dynamodb:LeadingKeys")
    if condition != {"ForAllValues:StringLike": {"dynamodb:LeadingKeys": patterns}}:
        raise NotImplementedError(f"Cannot evaluate {condition}")
    return all(_matches(partition, patterns) for partition in access.partitions)


def _matches(text: str, patterns: str | list[str]) -> bool:
    return any(fnmatchcase(text, pattern) for pattern in listed(patterns))
