"""Why a request could not be met. Each error is one `status` of a tool's result.

The message says what to do next, and holds no address or key. Only a `Phrase` may go to a hiker.
"""

from collections.abc import Sequence
from typing import ClassVar

from trailtext.domain.gaps import DataKind
from trailtext.domain.phrase import Phrase


class TrailTextError(Exception):
    status: ClassVar[str]

    def __init__(self, message: str | Phrase) -> None:
        super().__init__(str(message))
        self.phrase = message if isinstance(message, Phrase) else None


class Invalid(TrailTextError):
    status = "invalid"


class NotFound(TrailTextError):
    status = "not_found"


class NotCovered(TrailTextError):
    """The source has nothing to say about this place, which is not the same as finding nothing."""

    status = "not_covered"


class Empty(TrailTextError):
    """There was nothing to work on."""

    status = "empty"


class Ambiguous(TrailTextError):
    """Each choice, given as the input, settles it."""

    status = "ambiguous"

    def __init__(self, question: Phrase, choices: Sequence[str]) -> None:
        super().__init__(question)
        self.question = question
        self.choices = list(choices)


class Unavailable(TrailTextError):
    """`source` is a kind of data, or else a name for the `kinds` or for a service of ours."""

    status = "unavailable"

    def __init__(self, source: DataKind | str, reason: str, *kinds: DataKind) -> None:
        super().__init__(f"{source} unavailable ({reason}). Try again later.")
        self.source = source
        self.reason = reason
        self.kinds = (source,) if isinstance(source, DataKind) else kinds
