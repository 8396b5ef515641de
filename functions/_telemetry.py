"""Logs and metrics. Neither ever holds a phone number, a position or a message."""

import traceback
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

from aws_lambda_powertools import Logger
from aws_lambda_powertools.metrics import EphemeralMetrics, MetricUnit
from aws_lambda_powertools.utilities.typing import LambdaContext
from botocore.exceptions import ClientError

from trailtext.settings import BadSetting

NAMESPACE = "TrailText"

Handler = Callable[[dict[str, Any], LambdaContext], dict[str, Any]]

logger = Logger(service="trailtext")


class FunctionFailed(Exception):
    """Stands in for an error whose own text may quote a hiker."""


def count(metric: str, amount: float = 1, **dimensions: str) -> None:
    """The dimension `service` is the stack's name, from POWERTOOLS_SERVICE_NAME."""
    metrics = EphemeralMetrics(namespace=NAMESPACE)
    for name, value in dimensions.items():
        metrics.add_dimension(name, value)
    metrics.add_metric(metric, MetricUnit.Count, amount)
    metrics.flush_metrics()


def log_failure(error: BaseException) -> None:
    """Say what kind of error it was and where, but not its text."""
    frames = traceback.extract_tb(error.__traceback__)
    where = [f"{Path(frame.filename).name}:{frame.lineno} {frame.name}" for frame in frames]
    logger.error("Failed", error=_kind(error), where=where)


def hiding_error_text(handler: Handler) -> Handler:
    """Lambda logs whatever a handler raises, and a validation error quotes its input."""

    @wraps(handler)
    def guarded(event: dict[str, Any], lambda_context: LambdaContext) -> dict[str, Any]:
        try:
            return handler(event, lambda_context)
        except Exception as error:  # noqa: BLE001
            log_failure(error)
            raise FunctionFailed(_kind(error)) from None

    return guarded


def _kind(error: BaseException) -> str:
    if isinstance(error, BadSetting):
        return str(error)
    if isinstance(error, ClientError):
        return f"{error.operation_name}: {error.response.get('Error', {}).get('Code')}"
    return type(error).__name__
