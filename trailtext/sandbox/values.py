"""Turns what comes out of the sandbox into plain JSON values of a bounded size."""

import math
from collections import deque
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal
from typing import Any

from pydantic_monty import MontyClassProxy

MAX_DEPTH = 30


class TooLarge(ValueError):
    pass


def to_plain(value: Any, max_characters: int) -> Any:
    return Converter(max_characters).convert(value)


@dataclass
class Converter:
    """Size is counted on the way, since a few shared lists can spell out to terabytes."""

    characters_left: int

    def convert(self, value: Any, depth: int = 0) -> Any:
        self.characters_left -= len(value) + 3 if isinstance(value, str) else 2
        if self.characters_left < 0 or depth > MAX_DEPTH:
            raise TooLarge
        if isinstance(value, MontyClassProxy):
            value = value.attributes
        if isinstance(value, dict):
            return {
                str(self.convert(key, depth + 1)): self.convert(member, depth + 1)
                for key, member in value.items()
            }
        if isinstance(value, list | tuple | deque):
            return [self.convert(member, depth + 1) for member in value]
        if isinstance(value, set | frozenset):
            return sorted((self.convert(member, depth + 1) for member in value), key=str)
        if value is None or isinstance(value, str | bool):
            return value
        if isinstance(value, int | float | Decimal):
            number = _number(value)
            self.characters_left -= len(str(number)) - 1
            return number
        text = value.isoformat() if isinstance(value, date | time) else str(value)
        return self.convert(text, depth)


def _number(value: int | float | Decimal) -> int | float | None:
    """JSON has no infinity, and few of its readers have more than 64 bits."""
    if isinstance(value, int) and abs(value) < 2**63:
        return value
    try:
        return float(value) if math.isfinite(value) else None
    except (OverflowError, ValueError):
        return None
