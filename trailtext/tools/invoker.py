"""Calling a tool's Lambda function."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from botocore.exceptions import BotoCoreError, ClientError

from trailtext.errors import Unavailable
from trailtext.retries import retry

if TYPE_CHECKING:
    from types_boto3_lambda import LambdaClient

# A new account may run only ten functions at once, and a burst of texts can fill them.
THROTTLE_PAUSES_S = (0.25, 0.5, 1, 2)


class Invoker(Protocol):
    def invoke(self, function: str, payload: str) -> bytes:
        """JSON in and out. Raises `Unavailable` if the function fails or cannot be reached."""


@dataclass(frozen=True)
class LambdaInvoker:
    client: LambdaClient
    function_prefix: str

    def invoke(self, function: str, payload: str) -> bytes:
        throttled = self.client.exceptions.TooManyRequestsException  # it did not run
        try:
            return retry(lambda: self._invoke_once(function, payload), throttled, THROTTLE_PAUSES_S)
        except (BotoCoreError, ClientError) as error:
            raise Unavailable(function, "not reached") from error

    def _invoke_once(self, function: str, payload: str) -> bytes:
        response = self.client.invoke(FunctionName=self.function_prefix + function, Payload=payload)
        body = response["Payload"].read()
        if "FunctionError" in response:
            raise Unavailable(function, "internal error")
        return body
