"""What a source module needs in order to fetch."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from trailtext.errors import Unavailable
from trailtext.sources.addresses import Addresses
from trailtext.sources.http import Http


@dataclass(frozen=True)
class Upstream:
    http: Http
    addresses: Addresses
    now: datetime


@contextmanager
def reading(source: str) -> Iterator[None]:
    """An answer of a shape that we do not expect makes its source unavailable, never empty."""
    try:
        yield
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
        raise Unavailable(source, "unreadable answer") from error
