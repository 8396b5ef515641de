"""Secrets go from the operator's environment to Parameter Store, and nowhere else."""

import json
import re
import secrets
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cache

from infra.aws.deploy.account import Account, Blocked
from infra.aws.template import template
from trailtext.sms.inbound.intake import comma_separated
from trailtext.sms.numbers import PHONE_NUMBER

HASH_KEY = "TRAILTEXT_HASH_KEY"
MODEL_KEY = "ANTHROPIC_API_KEY"
ALLOWED_NUMBERS = "TRAILTEXT_ALLOWED_NUMBERS"
TWILIO_LOGIN = ("TRAILTEXT_TWILIO_ACCOUNT_SID", "TRAILTEXT_TWILIO_AUTH_TOKEN")


@cache
def secret_names() -> frozenset[str]:
    """Those that some function's policy lets it read. One may end in a wildcard."""
    return frozenset(re.findall(r":parameter/[^/]+/([A-Z_*]+)", json.dumps(template())))


def is_secret(name: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in secret_names())


def given_secrets(environment: Mapping[str, str]) -> dict[str, str]:
    given = {name: value.strip() for name, value in environment.items() if is_secret(name)}
    check_allowed_numbers(given)
    return {name: value for name, value in sorted(given.items()) if value}


def check_allowed_numbers(held: Mapping[str, str]) -> None:
    """A number that is written any other way never matches, and its owner is turned away."""
    numbers = comma_separated(held.get(ALLOWED_NUMBERS, ""))
    if not all(re.fullmatch(PHONE_NUMBER, number) for number in numbers):
        raise Blocked(
            f"{ALLOWED_NUMBERS} holds something that is not a phone number.",
            "Write it as +12065550123,+12065550124.",
        )


def stored_secrets(account: Account, stack_name: str) -> dict[str, str]:
    path = f"/{stack_name}/"
    found = account.every(
        "ssm", "get_parameters_by_path", "Parameters", Path=path, WithDecryption=True
    )
    return {one["Name"].removeprefix(path): one["Value"] for one in found}


def store_secrets(account: Account, stack_name: str, given: Mapping[str, str]) -> Iterator[str]:
    """Yields what became of each. Nothing is deleted, and the hash key is never replaced."""
    stored = stored_secrets(account, stack_name)
    wanted = {HASH_KEY: secrets.token_hex(32), **given}
    for name in sorted({*wanted, *stored}):
        if name in stored and (name == HASH_KEY or wanted.get(name, stored[name]) == stored[name]):
            yield f"{name} kept"
            continue
        account.client("ssm").put_parameter(
            Name=f"/{stack_name}/{name}",
            Value=wanted[name],
            Type="SecureString",
            Overwrite=name != HASH_KEY,
        )
        yield f"{name} {'replaced' if name in stored else 'stored'}"
