"""What a source module needs in order to fetch."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from trailtext.errors import Unavailable
from trailtext.sources.addresses import Addresses
from trailtext.sources.cache import Cache
from trailtext.sources.http import Http
from trailtext.storage import Table

T = TypeVar("T")


@dataclass(frozen=True)
class Upstream:
    http: Http
    addresses: Addresses
    now: datetime
    secret: Callable[[str], str | None] = lambda variable: None
    cache: Cache | None = None  # for the parts of a feed that seldom change
    leases: Table | None = None  # for an upstream that allows one request at a time


@contextmanager
def reading(source: str) -> Iterator[None]:
    """An answer of a shape that we do not expect makes its source unavailable, never empty."""
    try:
        yield
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
        raise Unavailable(source, "unreadable answer") from error


def side_by_side(fetches: Sequence[Callable[[], T]]) -> list[T | Unavailable]:
    """Each one's result, or the reason that it has none."""

    def attempt(fetch: Callable[[], T]) -> T | Unavailable:
        try:
            return fetch()
        except Unavailable as error:
            return error

    with ThreadPoolExecutor(max(len(fetches), 1)) as pool:
        return list(pool.map(attempt, fetches))


def all_rows(fetches: Sequence[Callable[[], Iterable[T]]]) -> list[T]:
    """Of every fetch, side by side. If one fails, so does the whole."""
    with ThreadPoolExecutor(max(len(fetches), 1)) as pool:
        return [row for rows in pool.map(lambda fetch: [*fetch()], fetches) for row in rows]
