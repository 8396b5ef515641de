"""The watches that owe an alert, in the order in which they are to send it: nearest fire first."""

from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple

from trailtext.storage import Key, Record, Table

PARTITION = "watches#owed"
KEPT_FOR = timedelta(minutes=30)  # every check adds them again
NO_FIRE_MILES = 1000.0  # a warning, or a feed that is down
REPORT_MILES = 2000.0


class Debt(NamedTuple):
    miles: float
    address: str  # of the watch

    @property
    def key(self) -> Key:
        return Key(PARTITION, f"{self.miles:06.1f}/{self.address}")


@dataclass(frozen=True)
class Owed:
    """Only an order. What is owed is on the watch, so an entry may be lost or repeated."""

    table: Table

    def add(self, debt: Debt) -> None:
        self.table.put(debt.key, Record(), KEPT_FOR)

    def first(self, count: int) -> list[Debt]:
        keys = (sort.partition("/") for sort in self.table.first_keys(PARTITION, count))
        return [Debt(float(miles), address) for miles, _, address in keys]

    def remove(self, debt: Debt) -> None:
        self.table.delete(debt.key)
