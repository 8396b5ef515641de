"""The words that were sent with a map, for the page behind its link."""

from collections.abc import Sequence
from datetime import timedelta
from pathlib import PurePosixPath
from typing import Self

from pydantic import Field

from trailtext.domain.phrase import Language
from trailtext.storage import Key, Record, Table, conversation_partition
from trailtext.tools.call import Picture


class MapAnswer(Record):
    map_id: str
    text: str
    sentences: list[str] = Field(default=[])  # the first release stored only the text
    language: Language = "en"

    @classmethod
    def of(cls, picture: Picture, sentences: Sequence[str], language: Language) -> Self:
        return cls(
            map_id=PurePosixPath(picture.key).stem,
            text=" ".join(sentences),
            sentences=list(sentences),
            language=language,
        )


def save_map_answer(
    table: Table, conversation_id: str, answer: MapAnswer, keep_for: timedelta
) -> None:
    table.put(_key(conversation_id, answer.map_id), answer, keep_for)


def load_map_answer(table: Table, conversation_id: str, map_id: str) -> MapAnswer | None:
    return table.get(_key(conversation_id, map_id), MapAnswer)


def _key(conversation_id: str, map_id: str) -> Key:
    return Key(conversation_partition(conversation_id), f"map-answer#{map_id}")
