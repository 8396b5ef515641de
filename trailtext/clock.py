"""Two kinds of time: the clock that dates data, and deadlines, which run in real time."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self

Clock = Callable[[], datetime]


def real_now() -> datetime:
    return datetime.fromtimestamp(time.time(), UTC)


def pause(seconds: float) -> None:
    time.sleep(seconds)


@dataclass(frozen=True)
class Deadline:
    at_monotonic_s: float

    @classmethod
    def after(cls, seconds: float) -> Self:
        return cls(time.monotonic() + seconds)

    @property
    def remaining_s(self) -> float:
        return max(0.0, self.at_monotonic_s - time.monotonic())

    @property
    def passed(self) -> bool:
        return self.remaining_s == 0

    def within(self, seconds: float) -> Self:
        """This deadline, or `seconds` from now if that is sooner."""
        return self.after(min(seconds, self.remaining_s))

    def leaving(self, seconds: float) -> Self:
        """An earlier deadline that leaves `seconds` for whatever must follow."""
        return type(self)(self.at_monotonic_s - seconds)
