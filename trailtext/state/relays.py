"""Texts that one person's doing owes to another. They wait for the function that can open a number.

A relay holds no position, so it may be sent after a follow has ended.
"""

from dataclasses import dataclass
from datetime import timedelta

from pydantic import AwareDatetime

from trailtext.state.watches import Recipient
from trailtext.storage import Key, Record, Table

PARTITION = "watches#relays"
TRIED_FOR = timedelta(hours=24)


class Relay(Record):
    id: str  # a later one with the same id replaces it, and only one of them is ever sent
    conversation_id: str  # of whoever gets it
    recipient: Recipient
    text: str
    due_at: AwareDatetime


@dataclass(frozen=True)
class Relays:
    table: Table

    def put(self, relay: Relay, tried_for: timedelta = TRIED_FOR) -> None:
        keep_for = relay.due_at + tried_for - self.table.clock()
        self.table.put(_key(relay.conversation_id, relay.id), relay, keep_for)

    def due(self) -> list[Relay]:
        """The oldest first."""
        waiting = self.table.forgiving.query(PARTITION, "", Relay)
        due = [relay for relay in waiting if relay.due_at <= self.table.clock()]
        return sorted(due, key=lambda relay: relay.due_at)

    def remove(self, conversation_id: str, relay_id: str) -> None:
        self.table.delete(_key(conversation_id, relay_id))

    def remove_all(self, conversation_id: str) -> None:
        self.table.delete_all(PARTITION, f"{conversation_id}#")


def _key(conversation_id: str, relay_id: str) -> Key:
    return Key(PARTITION, f"{conversation_id}#{relay_id}")
