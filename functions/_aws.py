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
from pydantic import PositiveFloat

from functions._telemetry import count, log_failure
from layers_store.store import LayerStore
from trailtext.clock import Clock, Deadline, real_now
from trailtext.queues import Queue
from trailtext.settings import ReplaySettings, Settings, StackSettings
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
    # If it hangs, `sms_inbound` must still have time to put off what it was doing.
    # `Table` makes every request, so checking their shapes again would only cost CPU.
    "dynamodb": _QUICK.merge(Config(read_timeout=5, parameter_validation=False)),
    "lambda": _QUICK.merge(_ONCE).merge(Config(read_timeout=65)),  # the toolbox retries
    # A send has no idempotency token, so a blind retry could text twice.
    "pinpoint-sms-voice-v2": _QUICK.merge(_ONCE),
    "sns": _QUICK.merge(_ONCE),
}
_creating = Lock()  # a session is not thread-safe; its clients are
_session = cache(Session)


class HasteSettings(Settings):
    emergency_wait_s: PositiveFloat = 1  # for the table, before an emergency is answered without it


def client(service: str) -> Any:
    with _creating:
        return _client(service, os.environ.get("AWS_ENDPOINT_URL"))


def hasty_dynamodb() -> Any:
    wait_s = HasteSettings.from_environment().emergency_wait_s
    with _creating:
        return _client("dynamodb", os.environ.get("AWS_ENDPOINT_URL"), wait_s)


@cache
def _client(service: str, endpoint_url: str | None, wait_s: float | None = None) -> Any:
    config = _CONFIGS.get(service, _QUICK)
    if wait_s:
        config = config.merge(_ONCE).merge(Config(connect_timeout=wait_s, read_timeout=wait_s))
    return _session().create_client(service, endpoint_url=endpoint_url, config=config)


def now() -> datetime:
    """The time that data is aged by, which a replay holds still."""
    return ReplaySettings.from_environment().now or real_now()


def deadline(lambda_context: LambdaContext) -> Deadline:
    return Deadline.after(lambda_context.get_remaining_time_in_millis() / 1000)


def table(clock: Clock = now, *, is_hasty: bool = False) -> Table:
    dynamodb = hasty_dynamodb() if is_hasty else client("dynamodb")
    return Table(dynamodb, StackSettings.from_environment().table, clock, _note_unreadable)


def _note_unreadable(error: Exception) -> None:
    log_failure(error)
    count("UnreadableRecords")


def bucket() -> Bucket:
    return Bucket(client("s3"), StackSettings.from_environment().bucket)


def bucket_of(context: Context) -> Bucket:
    """For a conversation's own objects."""
    return bucket().keeping(timedelta(seconds=context.keep_for_s))


def queue(url: str) -> Queue:
    return Queue(client("sqs"), url)


def layer_store(context: Context) -> LayerStore:
    keep_for = timedelta(seconds=context.keep_for_s)
    return LayerStore(table(), bucket_of(context), context.conversation_id, keep_for)


def invoker() -> LambdaInvoker:
    return LambdaInvoker(client("lambda"), StackSettings.from_environment().function_prefix)
