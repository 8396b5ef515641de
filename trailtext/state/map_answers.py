"""The words that were sent with a map, for the page behind its link."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import PurePosixPath
from typing import Self

from pydantic import AwareDatetime, Field

from trailtext.domain.map_changes import MapChanges
from trailtext.domain.phrase import Language
from trailtext.state.conversations import RecordPart
from trailtext.storage import Key, Record, Table, conversation_partition
from trailtext.text.shaping import sentences_of
from trailtext.tools.call import Picture

MAX_EARLIER = 4


class Words(RecordPart):
    """An answer whose ages and days count from `at`."""

    sentences: list[str]
    language: Language
    at: AwareDatetime


class MapAnswer(Record):
    map_id: str
    text: str
    sentences: list[str] = Field(default=[])  # the first release stored only the text
    language: Language = "en"
    # The rest are for a redrawn map.
    captions: list[str] = Field(default=[])  # the sentences that only say how it was redrawn
    changes: MapChanges | None = None
    earlier: list[Words] = Field(default=[])  # of the maps that it started from, the latest first

    @classmethod
    def of(
        cls,
        picture: Picture,
        sentences: Sequence[str],
        language: Language,
        captions: Sequence[str] = (),
        changes: MapChanges | None = None,
    ) -> Self:
        return cls(
            map_id=PurePosixPath(picture.key).stem,
            text=" ".join(sentences),
            sentences=list(sentences),
            language=language,
            captions=list(captions),
            changes=changes,
        )

    def answers(self, made_at: datetime) -> list[Words]:
        """The latest first. `made_at` is its map's."""
        sentences = self.sentences or sentences_of(self.text)
        own = [one for one in sentences if one and one not in self.captions]
        words = [Words(sentences=own, language=self.language, at=made_at)] if own else []
        return [*words, *self.earlier]


def save_map_answer(
    table: Table, conversation_id: str, answer: MapAnswer, keep_for: timedelta
) -> None:
    """A redrawn map takes a copy of the earlier answers, which would expire before it."""
    changes = answer.changes
    if changes and (before := load_map_answer(table.forgiving, conversation_id, changes.from_map)):
        earlier = before.answers(changes.from_made_at)
        del earlier[MAX_EARLIER - 1 : -1]  # the first one is what the map was made for
        answer = answer.model_copy(update={"earlier": earlier})
    table.put(_key(conversation_id, answer.map_id), answer, keep_for)


def load_map_answer(table: Table, conversation_id: str, map_id: str) -> MapAnswer | None:
    return table.get(_key(conversation_id, map_id), MapAnswer)


def _key(conversation_id: str, map_id: str) -> Key:
    return Key(conversation_partition(conversation_id), f"map-answer#{map_id}")
