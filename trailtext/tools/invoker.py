"""Calling a tool's Lambda function."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from botocore.exceptions import BotoCoreError, ClientError

from trailtext.errors import Unavailable

if TYPE_CHECKING:
    from types_boto3_lambda import LambdaClient


class Invoker(Protocol):
    def invoke(self, function: str, payload: str) -> bytes:
        """JSON in and out. Raises `Unavailable` if the function fails or cannot be reached."""


@dataclass(frozen=True)
class LambdaInvoker:
    client: LambdaClient
    function_prefix: str

    def invoke(self, function: str, payload: str) -> bytes:
        try:
            response = self.client.invoke(
                FunctionName=self.function_prefix + function, Payload=payload
            )
            body = response["Payload"].read()
        except (BotoCoreError, ClientError) as error:
            raise Unavailable(function, "not reached") from error
        if "FunctionError" in response:
            raise Unavailable(function, "internal error")
        return body
