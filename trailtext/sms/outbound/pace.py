"""Shares the number's sending rate among all functions, most urgent first.

Each second's sends are counted in the table, and the more urgent a text, the further ahead it may
book. So an alert gets only a second that nobody else wanted, and an emergency waits for at most
this second and the next.
"""

from dataclasses import dataclass
from datetime import timedelta
from enum import Enum

from pydantic import NonNegativeFloat, PositiveInt

from trailtext.clock import Deadline, pause
from trailtext.settings import Settings
from trailtext.sms.carriers.carrier import Throttled
from trailtext.storage import Key, Table

ON_THE_WAY_S = 0.15  # a text that left this late in a second would take the next one's place
SLOT_KEPT_FOR = timedelta(minutes=1)


class Priority(Enum):
    """The seconds ahead that it may book."""

    EMERGENCY = 20
    ANSWER = 1
    ALERT = 0


class PaceSettings(Settings):
    messages_per_second: PositiveInt = 1  # what a 10DLC number gets; a toll-free one gets 3
    recipient_gap_s: NonNegativeFloat = 1  # which also keeps one reply's parts in order


@dataclass(frozen=True)
class Pace:
    slots: Table  # on the real clock
    settings: PaceSettings

    def wait_for_slot(self, priority: Priority, deadline: Deadline) -> None:
        second = 0
        while not deadline.passed:  # after which a retry may be sending the same reply
            second = max(second, int(self._now_s + ON_THE_WAY_S))
            if not self._wait_until(second - priority.value, deadline):
                break
            if self._book(second):
                if self._wait_until(second, deadline):
                    return
                break
            second += 1
        raise Throttled("NO_SLOT")

    def _book(self, second: int) -> bool:
        taken = self.slots.add(Key("pace", f"second#{second}"), 1, SLOT_KEPT_FOR)
        return taken <= self.settings.messages_per_second

    def _wait_until(self, second: int, deadline: Deadline) -> bool:
        wait_s = second - self._now_s
        if wait_s >= deadline.remaining_s:
            return False
        if wait_s > 0:
            pause(wait_s)
        return True

    @property
    def _now_s(self) -> float:
        return self.slots.clock().timestamp()
