"""The two jobs of the watch queue. One watch's failure, or a lack of time, harms no other."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from trailtext.clock import Deadline
from trailtext.state.owed import Debt, Owed
from trailtext.state.watches import Watch, WatchStore
from trailtext.watches.batches import SENDING, Batch
from trailtext.watches.checking import Checker
from trailtext.watches.moving import Mover

AT_A_TIME = 20  # alerts worded from one reading of the feeds, and sent before a nearer one is seen
LEAST_FOR_ONE_S = 30


@dataclass(frozen=True)
class Rounds:
    store: WatchStore
    mover: Mover
    checker_of: Callable[[Sequence[Watch]], Checker]
    enqueue: Callable[[Batch], None]
    deadline: Deadline
    note_failure: Callable[[Exception], None]
    passing: tuple[type[Exception], ...]  # failures to send that are not the watch's own

    def check(self, batch: Batch) -> None:
        """A watch that fails is left for the next run."""
        watches, is_owing = [], False
        for stored in self.store.at(batch.addresses):
            with self._going_on():
                if watch := self.mover.up_to_date(stored):
                    watches.append(watch)
        checker = self.checker_of(watches)
        for done, watch in enumerate(watches):
            if done and self._is_late:
                rest = [one.address for one in watches[done:]]
                self.enqueue(batch.model_copy(update={"addresses": rest}))
                break
            with self._going_on():
                if debt := checker.check(watch):
                    self._owed.add(debt)
                    is_owing = True
        if is_owing:
            self.enqueue(SENDING)

    def send(self) -> bool:
        """False if nothing can be sent for now."""
        while debts := self._owed.first(AT_A_TIME):
            watches = {one.address: one for one in self.store.at([one.address for one in debts])}
            checker, is_moving = self.checker_of(list(watches.values())), False
            for debt in debts:
                if self._is_late:
                    self.enqueue(SENDING)
                    return True
                is_moving |= self._settle(debt, watches.pop(debt.address, None), checker)
            if not is_moving:
                return False
        return True

    def _settle(self, debt: Debt, watch: Watch | None, checker: Checker) -> bool:
        """False if it keeps its place. Any other that was not sent gets one at the next check."""
        with self._going_on():
            try:
                if watch:
                    checker.send(watch)
            except self.passing as error:
                self.note_failure(error)
                return False
        self._owed.remove(debt)
        return True

    @contextmanager
    def _going_on(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # noqa: BLE001
            self.note_failure(error)

    @property
    def _is_late(self) -> bool:
        return self.deadline.remaining_s < LEAST_FOR_ONE_S

    @property
    def _owed(self) -> Owed:
        return Owed(self.store.table)
