"""Builds the watches' storage from the function's environment."""

from functions import _aws
from trailtext.settings import Settings
from trailtext.state.sealed_numbers import NumberSeal
from trailtext.state.watches import WatchStore


class SealSettings(Settings):
    numbers_key: str


def store() -> WatchStore:
    return WatchStore(_aws.table())


def seal() -> NumberSeal:
    return NumberSeal(_aws.client("kms"), SealSettings.from_environment().numbers_key)


def seal_number(number: str, conversation_id: str) -> str:
    """Most turns set no watch, and so never build a KMS client."""
    return seal().seal(number, conversation_id)
