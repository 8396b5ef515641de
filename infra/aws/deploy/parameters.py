"""The stack's name and parameters, checked against the template before anything is built."""

import re
from collections.abc import Mapping
from math import inf, nan
from typing import Any

from pydantic import ValidationError

from infra.aws.deploy.account import Blocked
from infra.aws.template import template
from trailtext.sources.served import Served

# Function names have room for 40 characters of it, and Parameter Store reserves two prefixes.
_STACK_NAME = re.compile(r"(?!(?i:aws|ssm))[A-Za-z][A-Za-z0-9-]{0,39}")
# A geography's inference profiles can be called only from these.
_REGIONS_OF = {"us": ("us-", "ca-"), "eu": ("eu-",)}


def check_stack_name(name: str) -> None:
    if not _STACK_NAME.fullmatch(name):
        raise Blocked(
            f"{name!r} cannot name the stack.",
            "Use up to 40 letters, digits and hyphens, from a letter, and not from aws or ssm.",
        )


def check_parameters(given: Mapping[str, str]) -> None:
    specs = template()["Parameters"]
    for name, value in given.items():
        if name not in specs:
            raise Blocked(f"There is no parameter {name!r}.", f"There are: {', '.join(specs)}.")
        if wanted := _wanted_instead(specs[name], value):
            raise Blocked(f"{name} cannot be {value!r}.", f"It takes {wanted}.")
        if name.lower() in Served.model_fields:
            try:
                Served.model_validate({name.lower(): value})
            except ValidationError as error:
                why = error.errors()[0]["ctx"]["error"]
                raise Blocked(f"{name} cannot be {value!r}.", f"It {why}.") from None


def check_bedrock(geography: str, region: str) -> None:
    if not region.startswith(_REGIONS_OF.get(geography, "")):
        raise Blocked(
            f"Bedrock's {geography} profiles cannot be called from {region}.",
            "Give --bedrock the Region's own geography, or global.",
        )


def as_overrides(given: Mapping[str, str]) -> list[str]:
    """SAM splits each argument again at spaces, unless it is quoted."""
    return [name + '="' + value.replace('"', r"\"") + '"' for name, value in sorted(given.items())]


def _wanted_instead(spec: Mapping[str, Any], value: str) -> str | None:
    allowed = [str(one) for one in spec.get("AllowedValues", [])]
    if allowed and value not in allowed:
        return f"one of {', '.join(allowed)}"
    if "\\" in value or not value.isprintable():
        return "one line with no backslash, which SAM would misread"
    if not re.fullmatch(spec.get("AllowedPattern", ".*"), value):
        return f"this: {spec['Description']}"
    least, most = spec.get("MinValue", 0), spec.get("MaxValue", inf)
    number = int(value) if re.fullmatch("[0-9]{1,18}", value) else nan
    if spec["Type"] == "Number" and not least <= number <= most:
        return f"a whole number from {least}" + (f" to {most}" if most < inf else "")
    return None
