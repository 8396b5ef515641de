"""Secrets live in SSM Parameter Store, under the stack's own path."""

import os
import time

from botocore.exceptions import BotoCoreError, ClientError

from functions import _aws
from functions._telemetry import log_failure
from trailtext.settings import BadSetting, Settings

REREAD_AFTER_S = 300


class SecretSettings(Settings):
    secrets_path: str = ""


_read: dict[str, tuple[float, str | None]] = {}


def secret(variable: str) -> str | None:
    """The environment variable if it is set, else the parameter of the same name."""
    path = SecretSettings.from_environment().secrets_path
    if variable in os.environ or not path:
        return os.environ.get(variable) or None
    name = path + variable
    # Absence is remembered too, which Powertools' parameter cache does not do.
    if name not in _read or time.monotonic() - _read[name][0] > REREAD_AFTER_S:
        _read[name] = (time.monotonic(), _parameter(name))
    return _read[name][1]


def required_secret(variable: str) -> str:
    if value := secret(variable):
        return value
    raise BadSetting(f"{variable}: the secret is not set")


def _parameter(name: str) -> str | None:
    """While SSM fails the last value stands, so that its outage is not ours as well."""
    try:
        found = _aws.client("ssm").get_parameters(Names=[name], WithDecryption=True)["Parameters"]
    except (BotoCoreError, ClientError) as error:
        if name not in _read:
            raise
        log_failure(error)
        return _read[name][1]
    return found[0]["Value"] if found else None
