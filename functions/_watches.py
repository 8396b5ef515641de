"""Builds the watches' storage from the function's environment."""

from contextlib import suppress

from functions import _aws
from trailtext.queues import Queue
from trailtext.settings import Settings
from trailtext.state.sealed_numbers import NumberSeal
from trailtext.state.watches import WatchStore
from trailtext.storage import AWS_ERRORS
from trailtext.watches.batches import RELAYING, Batch


class SealSettings(Settings):
    numbers_key: str


class QueueSettings(Settings):
    watch_queue_url: str


def queue() -> Queue:
    return _aws.queue(QueueSettings.from_environment().watch_queue_url)


def enqueue(batch: Batch) -> None:
    queue().add(batch, batch.group)


def start_relaying() -> None:
    with suppress(*AWS_ERRORS):  # the schedule does it too
        enqueue(RELAYING)


def store() -> WatchStore:
    return WatchStore(_aws.table())


def seal() -> NumberSeal:
    return NumberSeal(_aws.client("kms"), SealSettings.from_environment().numbers_key)


def seal_number(number: str, conversation_id: str) -> str:
    """Most turns set no watch, and so never build a KMS client."""
    return seal().seal(number, conversation_id)
