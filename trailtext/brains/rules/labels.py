"""The names that a map app, or a hiker, puts after a position to say what is there."""

import re
from collections.abc import Sequence

from trailtext.brains.rules.words import GRAMMAR, TOPICS, Word, read_words, state_code
from trailtext.state.conversations import Mention

_LEAD_IN = re.compile(r"[\W_]*(?:(?:near|at|in|by|aka) )?(?:the )?", re.IGNORECASE)


def names_beside(position: Mention, names: Sequence[Mention], text: str) -> list[Mention]:
    """Those of `names` that follow it, before the text goes on to anything else."""
    _, is_there, after = text.partition(position.location)
    lead_in = _LEAD_IN.match(after)
    assert lead_in  # every part of it is optional
    label = []
    for word in read_words(after[lead_in.end() :]) if is_there else ():
        if _ends_a_label(word):
            break
        label.append(word.key)
    return [name for name in names if read_words(name.location)[0].key in label]


def _ends_a_label(word: Word) -> bool:
    if state_code(word.typed) or word.typed.istitle():
        return word.key in ("and", "or", "vs")
    return word.key in GRAMMAR | TOPICS | {"?", ";"}
