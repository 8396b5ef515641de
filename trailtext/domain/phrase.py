"""Words for a hiker that travel as data, so that they can be put in any language at the end."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Language = Literal["en", "es", "fr", "de"]


@dataclass(frozen=True)
class Phrase:
    """An English template, which is its key in the catalogues, and what fills its blanks."""

    template: str
    values: tuple[tuple[str, "str | Phrase"], ...] = ()

    def __call__(self, **values: object) -> "Phrase":
        filled = {key: one if isinstance(one, Phrase) else str(one) for key, one in values.items()}
        return Phrase(self.template, tuple(filled.items()))

    def __str__(self) -> str:
        return self.template.format(**dict(self.values))


def in_english(phrases: Sequence[Phrase]) -> str | None:
    return " ".join(map(str, phrases)) or None
