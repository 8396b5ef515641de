"""Builds the library's AWS adapters from the function's environment."""

from __future__ import annotations

import os
from datetime import datetime, timedelta
from functools import cache
from threading import Lock
from typing import Any

from aws_lambda_powertools.utilities.typing import LambdaContext
from botocore.config import Config
from botocore.session import Session

from layers_store.store import LayerStore
from trailtext.clock import Clock, Deadline, real_now
from trailtext.settings import ReplaySettings, StackSettings
from trailtext.storage import Bucket, Table
from trailtext.tools.call import Context
from trailtext.tools.invoker import LambdaInvoker

_QUICK = Config(
    connect_timeout=2,
    read_timeout=10,
    retries={"mode": "standard", "total_max_attempts": 3},
    max_pool_connections=25,
)
_ONCE = Config(retries={"mode": "standard", "total_max_attempts": 1})
_CONFIGS = {
    # If it hangs, `sms_inbound` must still have time to answer an emergency without it.
    "dynamodb": _QUICK.merge(Config(read_timeout=5)),
    "lambda": _QUICK.merge(_ONCE).merge(Config(read_timeout=65)),  # the toolbox retries
    # A send has no idempotency token, so a blind retry could text twice.
    "pinpoint-sms-voice-v2": _QUICK.merge(_ONCE),
    "sns": _QUICK.merge(_ONCE),
}
_creating = Lock()  # a session is not thread-safe; its clients are
_session = cache(Session)


def client(service: str) -> Any:
    with _creating:
        return _client(service, os.environ.get("AWS_ENDPOINT_URL"))


@cache
def _client(service: str, endpoint_url: str | None) -> Any:
    config = _CONFIGS.get(service, _QUICK)
    return _session().create_client(service, endpoint_url=endpoint_url, config=config)


def now() -> datetime:
    """The time that data is aged by, which a replay holds still."""
    return ReplaySettings.from_environment().now or real_now()


def deadline(lambda_context: LambdaContext) -> Deadline:
    return Deadline.after(lambda_context.get_remaining_time_in_millis() / 1000)


def table(clock: Clock = now) -> Table:
    return Table(client("dynamodb"), StackSettings.from_environment().table, clock)


def bucket() -> Bucket:
    return Bucket(client("s3"), StackSettings.from_environment().bucket)


def layer_store(context: Context) -> LayerStore:
    keep_for = timedelta(seconds=context.keep_for_s)
    return LayerStore(table(), bucket(), context.conversation_id, keep_for)


def invoker() -> LambdaInvoker:
    return LambdaInvoker(client("lambda"), StackSettings.from_environment().function_prefix)
