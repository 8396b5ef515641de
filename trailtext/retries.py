"""Trying again after a failure that may pass."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from trailtext.clock import Deadline, pause

T = TypeVar("T")
E = TypeVar("E", bound=Exception)


def retry(
    attempt: Callable[[], T],
    passing: type[E] | tuple[type[E], ...],
    pauses_s: Iterable[float],
    *,
    deadline: Deadline | None = None,
    pause_after: Callable[[E, float], float | None] = lambda error, usual_s: usual_s,
) -> T:
    """One try, and another after each pause that ends before `deadline`. The last error is raised.

    `pause_after` may change a pause to suit the error, or give None to stop.
    """
    for usual_s in pauses_s:
        try:
            return attempt()
        except passing as error:
            pause_s = pause_after(error, usual_s)
            if pause_s is None or (deadline and pause_s >= deadline.remaining_s):
                raise
        pause(pause_s)
    return attempt()
