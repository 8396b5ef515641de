"""Daily limits on what costs money, per sender and for the whole service. A day is UTC.

Answers, alerts and fixed texts each have their own, so that none can silence another. A budget is
checked before a message and spent after it, so the last reply of a day is never cut short, and a
try that sent nothing costs nothing.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from enum import Enum, auto
from typing import Literal, NamedTuple

from pydantic import NonNegativeInt

from trailtext.settings import Settings
from trailtext.state.senders import Senders, standing_partition
from trailtext.storage import Key, Table

KEPT_FOR = timedelta(days=2)
SERVICE = "service"
BUSY_FROM = 1 / 2  # of the service's limit; from here on a sender has only a fair share
FAIR_SHARE = 1 / 5  # of a sender's own limit
RESERVE_FROM = 4 / 5  # of the service's texts; the rest is for short answers
SHORT_ANSWERS_PER_DAY = 5
FIRST_FEW = 2  # of a number's fixed texts of one kind in a day
KEPT_FOR_FIRSTS = 1 / 2  # of the strangers' budget for that kind
REPORTS_SHARE = 1 / 2  # of the alerts, so that forecasts and code leave room for fires

Counter = Literal["texts", "short", "tokens", "alerts", "emergencies", "notices"]
_OF_ANSWERS: tuple[Counter, ...] = ("texts", "short", "tokens")


class BudgetSettings(Settings):
    sender_texts_per_day: NonNegativeInt = 60
    service_texts_per_day: NonNegativeInt = 1000
    service_alerts_per_day: NonNegativeInt = 10_000
    stranger_texts_per_day: NonNegativeInt = 500
    sender_tokens_per_day: NonNegativeInt = 500_000
    service_tokens_per_day: NonNegativeInt = 10_000_000


class Ration(Enum):
    """The answer that a sender may have."""

    FULL = auto()
    SHORT = auto()  # by the rules, with no map
    NONE = auto()


class Left(NamedTuple):
    ration: Ration
    has_tokens: bool


class Allowance(NamedTuple):
    """Of one kind of fixed text, for one sender."""

    counter: Literal["emergencies", "notices"]
    per_day: int


class _Spent(NamedTuple):
    by_sender: int
    in_all: int

    def leaves_a_share(self, sender_limit: int, service_limit: int) -> bool:
        """So that a few numbers cannot spend everyone's day."""
        share = FAIR_SHARE if self.in_all >= service_limit * BUSY_FROM else 1
        return self.is_under(sender_limit * share, service_limit)

    def is_under(self, sender_limit: float, service_limit: float) -> bool:
        return self.by_sender < sender_limit and self.in_all < service_limit


@dataclass(frozen=True)
class Budgets:
    table: Table
    limits: BudgetSettings
    report: Callable[[str, float], None]  # given a budget of the service's, and the percent spent

    @property
    def today(self) -> str:
        return f"{self.table.clock():%Y-%m-%d}"

    def left(self, conversation_id: str) -> Left:
        texts, short, tokens = self._spent(conversation_id, *_OF_ANSWERS)
        own, everyones = self.limits.sender_texts_per_day, self.limits.service_texts_per_day
        if texts.leaves_a_share(own, everyones) and texts.in_all < everyones * RESERVE_FROM:
            ration = Ration.FULL
        elif texts.is_under(own, everyones) and short.by_sender < SHORT_ANSWERS_PER_DAY:
            ration = Ration.SHORT
        else:
            ration = Ration.NONE
        limits = self.limits.sender_tokens_per_day, self.limits.service_tokens_per_day
        return Left(ration, tokens.leaves_a_share(*limits))

    def keys_of_left(self, conversation_id: str) -> list[Key]:
        return [key for counter in _OF_ANSWERS for key in self._keys(counter, conversation_id)]

    def has_alerts(self, conversation_id: str, *, is_of_fires: bool) -> bool:
        (alerts,) = self._spent(conversation_id, "alerts")
        share, limits = 1 if is_of_fires else REPORTS_SHARE, self.limits
        return alerts.is_under(
            limits.sender_texts_per_day * share, limits.service_alerts_per_day * share
        )

    def allows(self, allowance: Allowance, conversation_id: str) -> bool:
        """A number that has had an answer is held only to its own limit.

        Such numbers can take the total past its limit, so what is kept for each number's first few
        has a count of its own.
        """
        keys = [*self._keys(allowance.counter, conversation_id), self._firsts(allowance.counter)]
        totals = self.table.totals(keys)
        by_sender, in_all, firsts = (totals.get(key, 0) for key in keys)
        limit = self.limits.stranger_texts_per_day
        if by_sender < FIRST_FEW:
            has_room = in_all < limit or firsts < limit * KEPT_FOR_FIRSTS
        else:
            has_room = in_all < limit * (1 - KEPT_FOR_FIRSTS)
        return by_sender < allowance.per_day and (
            has_room or Senders(self.table).is_known(conversation_id)
        )

    def spend(self, counter: Counter, conversation_id: str, count: int = 1) -> None:
        if not count:
            return
        by_sender, in_all = (
            self.table.add(key, count, KEPT_FOR) for key in self._keys(counter, conversation_id)
        )
        if counter in ("emergencies", "notices") and by_sender <= FIRST_FEW:
            self.table.add(self._firsts(counter), count, KEPT_FOR)
        alarmed = {
            "texts": ("answers", self.limits.service_texts_per_day),
            "alerts": ("alerts", self.limits.service_alerts_per_day),
            "emergencies": ("strangers", self.limits.stranger_texts_per_day),
            "notices": ("strangers", self.limits.stranger_texts_per_day),
        }
        if counter in alarmed:
            budget, limit = alarmed[counter]
            self.report(budget, 100 * in_all / max(limit, 1))

    def _spent(self, conversation_id: str, *counters: Counter) -> list[_Spent]:
        pairs = [self._keys(counter, conversation_id) for counter in counters]
        totals = self.table.totals([key for pair in pairs for key in pair])
        return [_Spent(*(totals.get(key, 0) for key in pair)) for pair in pairs]

    def _firsts(self, counter: Counter) -> Key:
        return Key(SERVICE, f"spent#first-{counter}#{self.today}")

    def _keys(self, counter: Counter, conversation_id: str) -> tuple[Key, Key]:
        sort = f"spent#{counter}#{self.today}"
        return Key(standing_partition(conversation_id), sort), Key(SERVICE, sort)
