"""Why a request could not be met. Each error is one `status` of a tool's result.

The message goes to the model or the hiker. It says what to do next, and holds no address or key.
"""

from collections.abc import Sequence
from typing import ClassVar


class TrailTextError(Exception):
    status: ClassVar[str]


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
    """`question` is fit to send to the hiker. Each choice, given as the input, settles it."""

    status = "ambiguous"

    def __init__(self, question: str, choices: Sequence[str]) -> None:
        super().__init__(question)
        self.choices = list(choices)


class Unavailable(TrailTextError):
    """`source` is named as a hiker would read it: "fire perimeters"."""

    status = "unavailable"

    def __init__(self, source: str, reason: str) -> None:
        super().__init__(f"{source} unavailable ({reason}). Try again later.")
        self.source = source
        self.reason = reason
