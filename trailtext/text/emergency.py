"""Hearing an emergency in a text, with no model.

A needless reply costs one text and a missed one may cost a life, so a sign of danger counts
unless the words right beside it deny it or make it a what-if. The signs are in `danger/`.
"""

import re
from collections.abc import Iterator
from functools import cache

from trailtext.domain.phrase import Language
from trailtext.text.danger import Wordlist, load_wordlist
from trailtext.text.folding import fold

LANGUAGES: tuple[Language, ...] = ("en", "es")

_LINK = re.compile(r"https?://\S+")
_CLAUSE = re.compile(r"(?:[^.,;:!?\n()—]|(?<=\d)[.,:](?=\d))+[!?]*")
_TURN = re.compile(r" (?:but|however|though|except|pero|aunque|sino)(?= )")
_ASKS = re.compile(r"(?:any|is (?:it|there|the)|are there|will it) ")  # with or without a mark
_CONTEXT_LENGTH = 80


def emergency_language(text: str) -> Language | None:
    """The language to answer in if `text` sounds like an emergency, else None."""
    folded = _LINK.sub(" ", fold(text.replace("🆘", " SOS ")))
    heard = [language for language in LANGUAGES if _sounds_urgent(folded, _wordlist(language))]
    if not heard:
        return None
    # "SOS" and "911" belong to both, so the small words around them decide; a tie goes to the sign.
    return max(LANGUAGES, key=lambda each: (_common_words(folded, each), each in heard))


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
        mended = " ".join(words.mend(word) for word in re.findall(r"[a-z]+|\d+(?:i\b)?", clause))
        for part in _TURN.split(f" {mended} "):
            is_question = "?" in clause or _ASKS.match(part.strip())
            yield part.strip() + (" ?" if is_question else "")


def _asserted(pattern: re.Pattern[str], clause: str, words: Wordlist) -> set[str]:
    """The matches that the words before them neither deny nor merely suppose."""
    return {
        match[0]
        for match in pattern.finditer(clause)
        if not words.unreal.search(clause[max(0, match.start() - _CONTEXT_LENGTH) : match.start()])
        and not words.past.match(clause, match.end())
    }
