"""Results go to standard output. Everything else goes to standard error."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from threading import Timer
from typing import Any

from rich.console import Console

SLOW_S = 2

_errors = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


class Problem(Exception):
    """Ends the command with this one line and a non-zero exit."""


def print_json(value: object) -> None:
    print(json.dumps(value, separators=(",", ":")), flush=True)


def note(line: str) -> None:
    _errors.print(line, style="dim")


def warn(line: str) -> None:
    _errors.print(line, style="red")


@contextmanager
def progress(doing: str) -> Iterator[None]:
    """A spinner on a terminal. In a log, one line, and only if the step proves slow."""
    if _errors.is_terminal:
        with _errors.status(f"{doing}..."):
            yield
        return
    timer = Timer(SLOW_S, note, [f"{doing}..."])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


@contextmanager
def progress_bars() -> Iterator[Callable[[Iterable[Any], str, int | None], Iterable[Any]]]:
    """A bar on a terminal for each thing that is tracked. In a log, a line as each begins."""
    from rich import progress as rich

    def track(items: Iterable[Any], doing: str, total: int | None) -> Iterable[Any]:
        if bars.disable:
            note(f"{doing}...")
            return items
        return bars.track(items, total, description=doing)

    title = rich.TextColumn("{task.description}", markup=False)
    columns = title, rich.BarColumn(), rich.MofNCompleteColumn(), rich.TimeElapsedColumn()
    with rich.Progress(*columns, console=_errors, disable=not _errors.is_terminal) as bars:
        yield track
