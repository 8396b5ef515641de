"""Hearing an emergency in a text, with no model, and the fixed reply to one.

A needless reply costs one text and a missed one may cost a life, so a sign of danger counts
unless the words right beside it deny it or make it a what-if. The signs are in `danger/`.
"""

import re
from collections.abc import Iterator
from datetime import timedelta
from functools import cache
from typing import Literal

from trailtext.domain.extent import Point
from trailtext.text.danger import Wordlist, load_wordlist
from trailtext.text.folding import fold

Language = Literal["en", "es"]

LANGUAGES: tuple[Language, ...] = ("en", "es")
POSITION_IS_OLD_AFTER = timedelta(minutes=10)

_ADVICE: dict[Language, str] = {
    "en": "Emergency? Press SOS or call/text 911 now. This number cannot send rescue.",
    "es": "Emergencia? Pulsa SOS o llama/escribe al 911. Este numero no puede enviar rescate.",
}
_POSITION: dict[Language, tuple[str, str, str]] = {
    "en": ("Your position: {point}", "Your position {age} ago: {point}", "Tell 911 where you are."),
    "es": ("Tu posicion: {point}", "Tu posicion hace {age}: {point}", "Di al 911 donde estas."),
}

_LINK = re.compile(r"https?://\S+")
_CLAUSE = re.compile(r"(?:[^.,;:!?\n()—]|(?<=\d)[.,:](?=\d))+[!?]*")
_TURN = re.compile(r" (?:but|however|though|except|pero|aunque|sino)(?= )")
_CONTEXT_LENGTH = 80


def emergency_language(text: str) -> Language | None:
    """The language to answer in if `text` sounds like an emergency, else None."""
    folded = _LINK.sub(" ", fold(text.replace("🆘", " SOS ")))
    heard = [language for language in LANGUAGES if _sounds_urgent(folded, _wordlist(language))]
    if not heard:
        return None
    # "SOS" and "911" belong to both, so the small words around them decide; a tie goes to the sign.
    return max(LANGUAGES, key=lambda each: (_common_words(folded, each), each in heard))


def emergency_reply(
    language: Language, position: Point | None, position_age: timedelta | None
) -> str:
    """One text, with room for a label. It must never suggest that anyone has been told."""
    fresh, old, unknown = _POSITION[language]
    if position is None:
        where = unknown
    elif position_age is None or position_age < POSITION_IS_OLD_AFTER:
        where = fresh.format(point=position)
    else:
        where = old.format(point=position, age=_age(position_age))
    return f"{_ADVICE[language]} {where}"


@cache
def _wordlist(language: Language) -> Wordlist:
    return load_wordlist(language)


def _common_words(folded: str, language: Language) -> int:
    return len(_wordlist(language).common.findall(folded))


def _sounds_urgent(folded: str, words: Wordlist) -> bool:
    clauses = [words.harmless.sub("_", clause) for clause in _clauses(folded, words)]
    if any(words.certain.search(clause) for clause in clauses):
        return True
    if any(_asserted(words.signs, clause, words) for clause in clauses):
        return True
    # "Fell" or "shivering" alone is an ordinary day. With a second hint and no reassurance, not.
    hints = {hint for clause in clauses for hint in _asserted(words.hints, clause, words)}
    if not hints or any(_asserted(words.reassurance, clause, words) for clause in clauses):
        return False
    others = (words.hints.sub("_", clause) for clause in clauses)
    return len(hints) > 1 or any(words.circumstances.search(clause) for clause in others)


def _clauses(folded: str, words: Wordlist) -> Iterator[str]:
    """Each is its words, spelling mended, with single spaces between them."""
    for clause in _CLAUSE.findall(folded.replace("s.o.s", "sos").replace(" - ", ",")):
        mended = " ".join(words.mend(word) for word in re.findall(r"[a-z]+|\d+", clause))
        for part in _TURN.split(f" {mended} "):
            yield part.strip() + (" ?" if "?" in clause else "")


def _asserted(pattern: re.Pattern[str], clause: str, words: Wordlist) -> set[str]:
    """The matches that the words before them neither deny nor merely suppose."""
    return {
        match[0]
        for match in pattern.finditer(clause)
        if not words.unreal.search(clause[max(0, match.start() - _CONTEXT_LENGTH) : match.start()])
        and not words.past.match(clause, match.end())
    }


def _age(age: timedelta) -> str:
    if age < timedelta(hours=1):
        return f"{age // timedelta(minutes=1)}min"
    if age < timedelta(days=2):
        return f"{round(age / timedelta(hours=1))}h"
    return f"{age.days}d"
