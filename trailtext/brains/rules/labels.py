"""What a name is doing in a text: saying what is at a position, or being asked about."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from trailtext.brains.rules.words import GRAMMAR, NAMEABLE, TOPICS, Word, read_words, state_code
from trailtext.state.conversations import Mention

_LEAD_IN = re.compile(r"[\s,:()\[\]–-]*(?:(?:near|at|in|by|aka) )?(?:the )?", re.IGNORECASE)


def names_beside(position: Mention, names: Sequence[Mention], text: str) -> list[Mention]:
    """Those of `names` that follow it or else lead to it, with no other words between."""
    before, is_there, after = text.partition(position.location)
    if not is_there:
        return []
    following = read_words(_LEAD_IN.sub("", after, count=1))
    label = list(takewhile(_may_be_in_a_label, following))
    # In "47.4, -121.4, Easton fires?" the name begins a question of its own.
    is_asked_about = any(word.key in TOPICS for word in following[len(label) :][:1])
    if is_asked_about and after.startswith(",") and label and not label[-1].is_mark:
        return []
    leading = takewhile(_may_be_in_a_label, reversed(read_words(before)))
    return _among(names, label) or _among(names, leading)


def names_asked_about(names: Sequence[Mention], text: str) -> list[Mention]:
    """Those of `names` that stand next to a topic, as in "Easton fires?". A signature does not."""
    words = read_words(text)
    topics = [at for at, word in enumerate(words) if word.key in TOPICS]
    beside = {word.typed for at in topics for word in words[max(0, at - 1) : at + 2]}
    return [name for name in names if beside & {*name.location.split()}]


def _among(names: Sequence[Mention], words: Iterable[Word]) -> list[Mention]:
    typed = {word.typed for word in words}
    return [name for name in names if re.split("[ ,]", name.location)[0] in typed]


def _may_be_in_a_label(word: Word) -> bool:
    if state_code(word.typed) or word.key in NAMEABLE - {"fire", "smoke"}:
        return True
    return word.key not in GRAMMAR | TOPICS | {"?", ";", "."}
