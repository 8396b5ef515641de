"""Stand-ins for real time, so that a wait which AWS would impose is honoured but not sat out."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from heapq import heappop, heappush
from itertools import count
from threading import Lock, Semaphore, Thread, current_thread
from typing import Protocol
from unittest.mock import patch

SHORTEST_SLEEP_S = 0.001


class Time(Protocol):
    """What is used of the `time` module, and a way to pass time in which nothing happens."""

    def time(self) -> float: ...

    def monotonic(self) -> float: ...

    def sleep(self, seconds: float) -> None: ...

    def skip(self, seconds: float) -> None: ...


@contextmanager
def keeping(kept: Time) -> Iterator[None]:
    """Has the service, the SDK's retries and moto's queues all go by it."""
    with (
        patch("trailtext.clock.time", kept),
        patch("botocore.endpoint.time", kept),
        patch("moto.sqs.models.unix_time", kept.time),
        patch("moto.sqs.models.unix_time_millis", lambda: kept.time() * 1000),
    ):
        yield


class SkippingTime:
    """Real time, ahead by all that has been skipped."""

    def __init__(self) -> None:
        self._skipped_s = 0.0

    def time(self) -> float:
        return time.time() + self._skipped_s

    def monotonic(self) -> float:
        return time.monotonic() + self._skipped_s

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    def skip(self, seconds: float) -> None:
        self._skipped_s += seconds


class Task(Thread):
    def __init__(self, work: Callable[[], None]) -> None:
        super().__init__(target=work, daemon=True)
        self.woken = Semaphore(0)


class SimulatedTime:
    """Time passes only in `sleep`. Tasks take turns: whichever is due first runs until it sleeps.

    A thread that a task starts has no turn of its own. What it sleeps is charged to that task.
    """

    def __init__(self, start_s: float) -> None:
        self.running: Task | None = None
        self._now_s, self._charged_s = start_s, 0.0
        self._due: list[tuple[float, int, Task]] = []
        self._order = count()
        self._turn_over, self._charging = Semaphore(0), Lock()
        self._errors: list[Exception] = []

    def time(self) -> float:
        return self._now_s + self._charged_s

    def monotonic(self) -> float:
        return self.time()

    def sleep(self, seconds: float) -> None:
        with self._charging:
            self._charged_s += max(seconds, SHORTEST_SLEEP_S)
        if (task := self.running) is not current_thread() or task is None:
            return
        wake_s, self._charged_s = self.time(), 0.0
        if not self._due or wake_s < self._due[0][0]:
            self._now_s = wake_s
            return
        heappush(self._due, (wake_s, next(self._order), task))
        self._turn_over.release()
        task.woken.acquire()

    def skip(self, seconds: float) -> None:
        self.sleep(seconds)

    def start(self, work: Callable[[], object], after_s: float = 0) -> None:
        def take_turns() -> None:
            try:
                work()
                self.sleep(0)  # for what has been charged
            except Exception as error:  # noqa: BLE001 - raised again by run()
                self._errors.append(error)
            finally:
                self._turn_over.release()

        heappush(self._due, (self.time() + after_s, next(self._order), Task(take_turns)))

    def run(self) -> None:
        """Until every task has ended."""
        while self._due and not self._errors:
            due_s, _, task = heappop(self._due)
            self._now_s, self._charged_s, self.running = max(due_s, self.time()), 0.0, task
            if task.ident is None:
                task.start()
            else:
                task.woken.release()
            self._turn_over.acquire()
        self.running = None
        if self._errors:
            raise self._errors[0]
