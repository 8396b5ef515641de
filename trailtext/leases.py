"""One function at a time: a lease is an item that expires, so its table runs on the real clock."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import NamedTuple

from trailtext.clock import Deadline, pause
from trailtext.errors import Unavailable
from trailtext.storage import Key, Record, Table


class Busy(Exception):
    """Another function holds the lease, so this work has to be tried again."""


class Lease(Record):
    failure: str | None = None  # None while its holder is at work


class Rest(NamedTuple):
    """Spares an upstream: a failure stays in the lease, and keeps everyone away for a while."""

    lasts: timedelta
    reason_for: Callable[[BaseException], str | None]  # None if the error calls for no rest


@contextmanager
def leased(table: Table, key: Key, held_for: timedelta, rest: Rest | None = None) -> Iterator[bool]:
    """Gives whether the lease is ours. If it is, it ends with the block."""
    # A write that raised may still have been made, so it is undone, but not at an upstream's risk.
    ours, failure = rest is None, None
    try:
        ours = table.put_new(key, Lease() if rest else Record(), held_for)
        yield ours
    except BaseException as error:
        failure = rest.reason_for(error) if rest else None
        raise
    finally:
        if ours and rest and failure:
            table.put(key, Lease(failure=failure), rest.lasts)
        elif ours:
            table.delete(key)


def wait_for_holder(
    table: Table, key: Key, lease: Lease | None, source: str, deadline: Deadline, poll_s: float
) -> None:
    """From the `lease` last read. Raises `Unavailable` if its holder fails or time runs out."""
    while True:
        if lease and lease.failure:
            raise Unavailable(source, lease.failure)
        if deadline.passed:
            raise Unavailable(source, "timed out")
        if not lease:
            return
        pause(poll_s)
        lease = table.get(key, Lease)
