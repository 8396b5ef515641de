"""Lists the variables after a run. It has its own globals, so code cannot have shadowed them."""

import json
from typing import Any

MAX_KEYS = 16


def take(variables: dict[str, Any], skip: list[str]) -> dict[str, tuple[str, str | None]]:
    """Each variable's shape, and its JSON if it has any."""
    return {
        name: (_shape(value, 2), _json(value))
        for name, value in variables.items()
        if name not in skip
    }


def _json(value: Any) -> str | None:
    try:
        return json.dumps(value)
    except (TypeError, ValueError, RecursionError):
        return None


def _shape(value: Any, depth: int) -> str:
    kind = type(value).__name__
    if isinstance(value, dict):
        return _dict_shape(value, depth)
    if not isinstance(value, (list, tuple, set)):
        return kind
    for first in value:
        return f"{kind}[{len(value)}]" + (f" of {_shape(first, depth - 1)}" if depth else "")
    return f"{kind}[0]"


def _dict_shape(value: dict[Any, Any], depth: int) -> str:
    # Keys such as "Bolt Creek" are contents, and keys such as "acres" are structure.
    if depth == 0 or not all(_is_field(key) for key in value):
        return f"dict[{len(value)}]"
    fields = [
        f"{key}: {_shape(member, depth)}" if isinstance(member, list) and depth > 1 else key
        for key, member in list(value.items())[:MAX_KEYS]
    ]
    return "{" + ", ".join(fields) + (", ...}" if len(value) > MAX_KEYS else "}")


def _is_field(key: Any) -> bool:
    return isinstance(key, str) and len(key) <= 30 and key.isidentifier() and key[0].islower()
