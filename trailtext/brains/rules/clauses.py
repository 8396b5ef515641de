"""A text as clauses, so that a question is not mixed up with what is only said beside it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from trailtext.brains.rules.words import PLACE

MAX_FRAGMENT_WORDS = 5
_WH = "how|hows|what|whats|when|whens|where|wheres|which|who|whos|why"
_AUXILIARY = "is|are|am|do|does|did|can|could|should|will|would|has|have"
_SUBJECT = "i|we|you|u|it|there|he|she|they"
# Texts often run on with no mark, so a question also starts a clause.
_STARTS = re.compile(
    rf"(?<=[,.;:?!]) (?![,.;:?!])| (?=(?:but|also|so|because|cuz|{_WH}) )"
    rf"|(?<!there)(?<!see)(?<!have)(?<! of)(?<! in)(?<! if)(?<! are)(?<! is) (?=any(?:thing)? )"
    rf"| (?=(?:{_AUXILIARY}) (?:{_SUBJECT})\b)"
)
_ONLY_AN_OPENING = re.compile(rf"(?:\w+ )?(?:{_WH})(?: \w+){{0,2}}|and|but|also|so|or")
_ASKS = re.compile(
    rf"^(?:(?:and|or|but|also|so|ok|hi|hey|please|just) )*(?:{_WH}|(?:{_AUXILIARY})(?! \d)|any"
    rf"|anything"
    r"|tell|show|send|give|get|check|find|let|text|call|remind|wake|book|order|translate"
    r"|que|donde|como|cual|cuando|hay|puedo|quel|quelle|wie|wo|wann|gibt)\b"
    r"|\b(?:need|want|wanna|wondering|looking for|like to know|please)\b|\?"
)
_PERSONAL = re.compile(r"\b(?:i|im|ive|we|were|weve|my|our|hes?|shes?|its?|is|are|was|just|no)\b")


class Clause(NamedTuple):
    said: str  # with the marks that end it
    places: range  # which of the text's places it holds

    @property
    def asks(self) -> bool:
        return bool(_ASKS.search(self.said))

    @property
    def is_fragment(self) -> bool:
        """Such as "next camp", which asks without a question's form."""
        is_short = len(re.findall(rf"\w+|{PLACE}", self.said)) <= MAX_FRAGMENT_WORDS
        return is_short and not _PERSONAL.search(self.said)


def clauses_of(said: str) -> list[Clause]:
    clauses, first = [], 0
    for part in _parts(said):
        clauses.append(Clause(part, range(first, first := first + part.count(PLACE))))
    return clauses


def _parts(said: str) -> Iterator[str]:
    """In "how far is it", the question has only one start."""
    held = ""
    for part in _STARTS.split(said):
        if held and not re.match(rf"(?:{_AUXILIARY})\b", part) and " " in held:
            yield held
            held = ""
        part, held = f"{held} {part}".strip(), ""
        if _ONLY_AN_OPENING.fullmatch(part):
            held = part
        else:
            yield part
    if held:
        yield held
