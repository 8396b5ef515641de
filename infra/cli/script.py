"""A script for `play`: JSON Lines, each a text from a number or a wait."""

import json
import re
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from infra.cli.console import Problem
from trailtext.sms.numbers import PHONE_NUMBER

LONGEST_WAIT_DAYS = 60

_MINUTES_IN = {"d": 24 * 60, "h": 60, "m": 1}
_AMOUNT = re.compile(r"(\d+(?:\.\d+)?) ?([dhm]) ?")
_FORMS = 'Write {"from": "+12065550123", "text": "..."} or {"wait": "8h"}.'


@dataclass(frozen=True)
class Text:
    line: int
    sender: str
    body: str


@dataclass(frozen=True)
class Wait:
    line: int
    span: timedelta


class BadLine(Problem):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"Line {line} of the script: {cause}")


def read_script(path: Path) -> list[Text | Wait]:
    """All of it is checked before any of it is played."""
    try:
        lines = path.read_text("utf-8-sig").split("\n")  # not at U+2028, which a text may hold
    except OSError as error:
        raise Problem(f"Cannot read the script {path}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadLine(line, "it is not UTF-8. Save the file as UTF-8.") from None
    script = [_read_line(at, line) for at, line in enumerate(lines, 1) if line.strip()]
    if not script:
        raise Problem(f"The script {path} is empty. {_FORMS}")
    return script


def _read_line(line: int, written: str) -> Text | Wait:
    try:
        fields = json.loads(written.strip())
    except (ValueError, RecursionError):
        raise BadLine(line, f"it is not JSON. {_FORMS}") from None
    match fields:
        case {"wait": str(span), **others} if not others:
            return Wait(line, _span(line, span))
        case {"from": str(sender), "text": str(body), **others} if not others:
            if not re.fullmatch(PHONE_NUMBER, sender):
                raise BadLine(line, f'"from" must be a number like +12065550123, not {sender!r}.')
            return Text(line, sender, body)
    raise BadLine(line, f"it is neither a text nor a wait. {_FORMS}")


def _span(line: int, written: str) -> timedelta:
    amounts = written.strip().lower()
    if not amounts or _AMOUNT.sub("", amounts):
        raise BadLine(line, f'"wait" must be like "20m", "8h" or "1d12h", not {written!r}.')
    minutes = sum(float(count) * _MINUTES_IN[unit] for count, unit in _AMOUNT.findall(amounts))
    if minutes > LONGEST_WAIT_DAYS * _MINUTES_IN["d"]:
        raise BadLine(line, f"a wait can be at most {LONGEST_WAIT_DAYS} days.")
    return timedelta(minutes=minutes)
