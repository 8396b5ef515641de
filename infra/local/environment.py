"""Handlers read `os.environ`, so a local stack borrows it for as long as it runs."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager


@contextmanager
def borrowed_environment(changes: Mapping[str, str | None]) -> Iterator[None]:
    """None unsets a variable."""
    before = dict(os.environ)
    for name, value in changes.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value
    try:
        yield
    finally:
        for name in os.environ.keys() - before.keys():
            del os.environ[name]
        os.environ.update(before)
