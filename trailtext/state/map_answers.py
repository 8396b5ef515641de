"""The words that were sent with a map, for the page behind its link."""

from datetime import timedelta
from pathlib import PurePosixPath
from typing import Self

from trailtext.storage import Key, Record, Table, conversation_partition
from trailtext.tools.call import Picture


class MapAnswer(Record):
    map_id: str
    text: str

    @classmethod
    def of(cls, picture: Picture, text: str) -> Self:
        return cls(map_id=PurePosixPath(picture.key).stem, text=text)


def save_map_answer(
    table: Table, conversation_id: str, answer: MapAnswer, keep_for: timedelta
) -> None:
    table.put(_key(conversation_id, answer.map_id), answer, keep_for)


def load_map_answer(table: Table, conversation_id: str, map_id: str) -> MapAnswer | None:
    return table.get(_key(conversation_id, map_id), MapAnswer)


def _key(conversation_id: str, map_id: str) -> Key:
    return Key(conversation_partition(conversation_id), f"map-answer#{map_id}")
