"""Runs one of the deployed functions, under its own role."""

import json
from typing import Any

from infra.aws.deploy.account import Account, Blocked, DeployedStack
from infra.aws.template import functions

COLD_START_S = 20


def invoke(account: Account, stack: DeployedStack, function: str, event: object) -> Any:
    client = account.patient_client("lambda", functions()[function].timeout_s + COLD_START_S)
    answer = client.invoke(
        FunctionName=f"{stack.name}-{function}", Payload=json.dumps(event).encode()
    )
    if "FunctionError" in answer:
        log = stack.outputs["LogGroup"]
        raise Blocked(f"{function} crashed.", f"Its error is in the log group {log}.")
    return json.load(answer["Payload"])
