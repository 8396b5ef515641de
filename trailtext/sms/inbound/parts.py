"""Joins a text that was sent as "(1/2) ..." and "(2/2) ...", whichever arrives first."""

from dataclasses import dataclass
from datetime import timedelta

from pydantic import AwareDatetime

from trailtext.sms.inbound.incoming import Incoming
from trailtext.sms.inbound.noise import SplitPart
from trailtext.storage import Key, Record, Table, conversation_partition
from trailtext.text.reading import Reading

KEPT_FOR = timedelta(minutes=20)  # a satellite link can put minutes between two parts


class Part(Record):
    message_id: str
    index: int
    reading: Reading
    at: AwareDatetime | None = None


@dataclass(frozen=True)
class Parts:
    table: Table
    conversation_id: str
    count: int

    def add(self, text: Incoming, split: SplitPart) -> None:
        bare = text.reading.model_copy(update={"text": split.text})
        part = Part(message_id=text.id, index=split.index, reading=bare, at=text.at)
        self.table.put(self._key(f"{split.index:02}"), part, KEPT_FOR)

    def arrived(self) -> list[Part]:
        return self.table.forgiving.query(*self._key(""), Part)

    def clear(self) -> None:
        self.table.delete_all(*self._key(""))

    def _key(self, index: str) -> Key:
        return Key(conversation_partition(self.conversation_id), f"part#{self.count}#{index}")


def join(parts: list[Part], text: Incoming) -> Incoming:
    """`text` with the words of all. It is as old as the oldest, which may hold the position."""
    readings = [part.reading for part in parts]
    with_tail = max(readings, key=lambda one: (one.position is not None, one.link is not None))
    reading = with_tail.model_copy(update={"text": " ".join(one.text for one in readings)})
    at = min(part.at or text.at for part in parts)
    return text.model_copy(update={"reading": reading, "at": at})
