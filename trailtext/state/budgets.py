"""Daily limits on what costs money, per sender and for the whole service. A day is UTC."""

from dataclasses import dataclass
from datetime import timedelta

from pydantic import NonNegativeInt

from trailtext.settings import Settings
from trailtext.state.senders import standing_partition
from trailtext.storage import Key, Table

KEPT_FOR = timedelta(days=2)
SERVICE = "service"


class BudgetSettings(Settings):
    sender_texts_per_day: NonNegativeInt = 60
    service_texts_per_day: NonNegativeInt = 1000
    sender_tokens_per_day: NonNegativeInt = 500_000
    service_tokens_per_day: NonNegativeInt = 10_000_000


@dataclass(frozen=True)
class Budgets:
    """Checked before a reply and spent after it, so the last reply of a day is never cut short."""

    table: Table
    limits: BudgetSettings

    @property
    def today(self) -> str:
        return f"{self.table.clock():%Y-%m-%d}"

    def has_texts(self, conversation_id: str) -> bool:
        limits = self.limits.sender_texts_per_day, self.limits.service_texts_per_day
        return self._has("texts", conversation_id, limits)

    def has_tokens(self, conversation_id: str) -> bool:
        limits = self.limits.sender_tokens_per_day, self.limits.service_tokens_per_day
        return self._has("tokens", conversation_id, limits)

    def spend_texts(self, conversation_id: str, count: int) -> None:
        self._spend("texts", conversation_id, count)

    def spend_tokens(self, conversation_id: str, count: int) -> None:
        self._spend("tokens", conversation_id, count)

    def take(self, allowance: str, conversation_id: str, per_day: int) -> bool:
        """Use one of a sender's own small allowance, which no other budget affects."""
        return self.table.add(self._keys(allowance, conversation_id)[0], 1, KEPT_FOR) <= per_day

    def _has(self, what: str, conversation_id: str, limits: tuple[int, int]) -> bool:
        keys = self._keys(what, conversation_id)
        return all(self.table.total(key) < limit for key, limit in zip(keys, limits, strict=True))

    def _spend(self, what: str, conversation_id: str, count: int) -> None:
        for key in self._keys(what, conversation_id) if count else ():
            self.table.add(key, count, KEPT_FOR)

    def _keys(self, what: str, conversation_id: str) -> tuple[Key, Key]:
        sort = f"spent#{what}#{self.today}"
        return Key(standing_partition(conversation_id), sort), Key(SERVICE, sort)
