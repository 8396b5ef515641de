"""Secrets live in SSM Parameter Store, under the stack's own path."""

import os
import time

from functions import _aws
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
        found = _aws.client("ssm").get_parameters(Names=[name], WithDecryption=True)["Parameters"]
        _read[name] = (time.monotonic(), found[0]["Value"] if found else None)
    return _read[name][1]


def required_secret(variable: str) -> str:
    if value := secret(variable):
        return value
    raise BadSetting(f"{variable}: the secret is not set")
