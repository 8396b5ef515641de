"""How often a text is tried, for how long, and when it gets an apology in place of an answer.

A text whose own turn fails holds up its sender's next one, so it is soon given up. An outage holds
up every text alike, so it is waited out, and its tries do not count.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple, Self

from botocore.exceptions import ClientError, HTTPClientError
from botocore.exceptions import ConnectionError as NotConnected
from pydantic import AwareDatetime

from trailtext.clock import Deadline
from trailtext.leases import Busy
from trailtext.queues import back_off_s
from trailtext.sms.carriers.carrier import NotSent
from trailtext.sms.inbound.incoming import Incoming
from trailtext.sms.inbound.turn import Turn, is_a_command
from trailtext.state.senders import standing_partition
from trailtext.storage import AWS_ERRORS, Key, Record, Table

PATIENCE_S = 105  # over all the tries that count
MAX_TRIES = 4
LEAST_USEFUL_S = 10  # enough for the rules, or to send what an earlier try wrote
MAX_TRIES_WITH_MODEL = 2  # the model's path may be what fails, and each try of it is paid for
LEAST_FOR_MODEL_S = 40
APOLOGY_S = 12
WRAP_UP_S = 2
PROMPT_S = 10  # a first try that starts within this makes do with the queue's own timeout
RETRY_PAUSE_S = 3
LONGEST_PAUSE_S = 60  # in an outage
OUTLASTS = timedelta(minutes=30)  # after which the hiker is no longer where they asked from
KEPT_FOR = timedelta(hours=3)

_THROTTLED = (
    "Throttl",
    "ProvisionedThroughputExceeded",
    "RequestLimitExceeded",
    "RequestThrottled",
)


class Try(NamedTuple):
    allowed_s: float
    with_model: bool


class Tries(Record):
    """Those that really ran. SQS also counts a delivery that Lambda had no room for."""

    first_at: AwareDatetime
    failed: int = 0
    spent_s: float = 0

    def plan(self, now: datetime) -> Try | None:
        """What the next may use, or None if it is time to apologise."""
        left_s = PATIENCE_S - self.spent_s
        if self.failed >= MAX_TRIES or left_s < LEAST_USEFUL_S or now - self.first_at > OUTLASTS:
            return None
        return Try(left_s, self.failed < MAX_TRIES_WITH_MODEL and left_s >= LEAST_FOR_MODEL_S)

    def after_failing(self, took_s: float) -> Self:
        return self.model_copy(update={"failed": self.failed + 1, "spent_s": self.spent_s + took_s})


TurnWithin = Callable[[Deadline, bool], Turn]  # and whether it may use the model


@dataclass(frozen=True)
class Delivery:
    """One delivery of a text by SQS."""

    text: Incoming
    number: int  # 1 for the first
    bring_back: Callable[[float], None]  # after so many seconds, unless it is finished by then
    table: Table  # on the real clock
    deadline: Deadline  # the function's
    note_failure: Callable[[Exception], None]

    def answer(self, turn_within: TurnWithin) -> bool:
        """False if the text has been given up. An error means that it will be delivered again."""
        counted = None
        try:
            tries = self._tries()
            if self._is_too_late or (plan := tries.plan(self.table.clock())) is None:
                return not self._give_up(turn_within)
            deadline = self._hold_for(plan.allowed_s)
            held_s = deadline.remaining_s
            self._put(tries.after_failing(held_s))  # since a try that is killed can record nothing
            try:
                turn_within(deadline.leaving(WRAP_UP_S), plan.with_model).take()
            except Exception as error:
                if not is_outage(error):
                    counted = tries.after_failing(held_s - deadline.remaining_s + RETRY_PAUSE_S)
                self._put(counted or tries)
                raise
        except Exception as error:
            self.note_failure(error)
            self.bring_back(RETRY_PAUSE_S if counted else back_off_s(self.number, LONGEST_PAUSE_S))
            raise
        return True

    @property
    def _is_too_late(self) -> bool:
        """By the text's own time, since no try can be recorded while the table is down."""
        return self.text.late_by > OUTLASTS and not is_a_command(self.text.reading.text)

    def _give_up(self, turn_within: TurnWithin) -> bool:
        try:
            return turn_within(self._hold_for(APOLOGY_S).leaving(WRAP_UP_S), False).give_up()
        except Exception as error:
            if is_outage(error):
                raise
            self.note_failure(error)
            return True

    def _hold_for(self, seconds: float) -> Deadline:
        """The queue's own timeout ran from before the function began, which may be long before."""
        waited_s = max(0, (self.table.clock() - self.text.at).total_seconds())
        if self.number == 1 and waited_s < PROMPT_S:  # it is no shorter than the function's
            return self.deadline.within(min(seconds, self.deadline.remaining_s - waited_s))
        deadline = self.deadline.within(seconds)
        with suppress(*AWS_ERRORS):  # a twin is only a risk, and no answer would be worse
            self.bring_back(deadline.remaining_s)
        return deadline

    def _tries(self) -> Tries:
        stored = self.table.forgiving.get(self._key, Tries) if self.number > 1 else None
        return stored or Tries(first_at=self.table.clock())

    def _put(self, tries: Tries) -> None:
        self.table.put(self._key, tries, KEPT_FOR)

    @property
    def _key(self) -> Key:
        return Key(standing_partition(self.text.conversation_id), f"tries#{self.text.id}")


def is_outage(error: Exception) -> bool:
    """Whether it would have met any text, and may be expected to pass."""
    if isinstance(error, ClientError):
        status = error.response.get("ResponseMetadata", {}).get("HTTPStatusCode", 0)
        return status >= 500 or error.response["Error"].get("Code", "").startswith(_THROTTLED)
    return isinstance(error, NotSent | Busy | HTTPClientError | NotConnected)
