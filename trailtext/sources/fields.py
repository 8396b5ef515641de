"""Values as people typed them into an agency's form, made fit to store and to send."""

import math
import re
from datetime import UTC, datetime
from typing import Any

from trailtext.sources.names import as_name, has_contact

MAX_NAME_LENGTH = 48
_LAST_SECOND = 253_402_300_799  # of the year 9999
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_CAPITALS = re.compile(r"US|USA|USFS|BLM|BIA|WMA|[IVX]+|[NS]E|[^AEIOUY]+|.*\d.*")
# A name is printed in our replies, where a link or a reassurance would pass for our own.
_NO_NAME = re.compile(r"(?i)://|\bwww\.|[<>]|\b(all clear|no fires|(is|are) (safe|open)|safe to)\b")
_SHORTENED = frozenset({"RD", "ST", "MT", "MTN", "DR", "LN", "CRK", "CK", "FT", "PT", "LK", "BLVD"})


def plain_text(value: Any, max_length: int) -> str | None:
    """One line, with no control or invisible characters. None if nothing is left."""
    if not isinstance(value, str | int):
        return None
    printable = "".join(c if c.isprintable() else " " for c in str(value)[: 4 * max_length])
    text = " ".join(printable.split())
    if len(text) > max_length:
        text = text[: max_length - 3].rsplit(" ", 1)[0] + "..."
    return text or None


def plain_prose(value: Any, max_length: int) -> str | None:
    """A publisher's own sentences. None if they send the reader to a number or an address."""
    text = plain_text(value, max_length)
    return None if text is None or has_contact(text) else text


def plain_name(value: Any, max_length: int = MAX_NAME_LENGTH) -> str | None:
    """Of anything that a reply may name. None if it is no name at all."""
    text = plain_text(value, max_length)
    return None if text is None or _NO_NAME.search(text) else as_name(text)


def plain_link(value: Any) -> str | None:
    link = str(value)
    return link if link.startswith("http") and plain_text(link, 150) == link else None


def tidy_name(value: Any) -> str | None:
    """Turns "BOLT CREEK FIRE" into "Bolt Creek". A name in mixed case keeps its case."""
    name = re.sub(r"(?i)(?<=\S) (wild)?fire$", "", plain_text(value, MAX_NAME_LENGTH) or "")
    if name.isupper() or name.islower():
        name = _WORD.sub(lambda word: _capitalised(word[0].upper()), name)
    return plain_name(name)


def quantity(value: Any, most: float = math.inf) -> float | None:
    """A number from zero to `most`. Anything else is unknown."""
    try:
        number = float(value)
    except (TypeError, ValueError):
        return None
    return number if math.isfinite(number) and 0 <= number <= most else None


def epoch_seconds(milliseconds: Any) -> int | None:
    number = quantity(milliseconds, _LAST_SECOND * 1000)
    return int(number // 1000) if number else None


def iso_seconds(text: Any) -> int | None:
    """Of a time such as "2026-08-13T11:30:00Z". One with no offset is in UTC."""
    try:
        moment = datetime.fromisoformat(text)
    except (TypeError, ValueError):
        return None
    return epoch_seconds(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000)


def _capitalised(word: str) -> str:
    if word not in _SHORTENED and _CAPITALS.fullmatch(word):
        return word
    if word.startswith(("MC", "O'")):
        return word[:2].capitalize() + word[2:].capitalize()
    return word.capitalize()
