"""Names as people type them, reduced to words that can be compared."""

import re

from trailtext.text import folding

_FIRST_WORDS = {"mt": "mount", "ft": "fort", "n": "north", "s": "south", "e": "east", "w": "west"}
_ANY_WORDS = {
    "ck": "creek",
    "crk": "creek",
    "hwy": "highway",
    "lk": "lake",
    "mdw": "meadow",
    "mdws": "meadows",
    "mtn": "mountain",
    "mtns": "mountains",
    "mts": "mountains",
    "natl": "national",
    "pk": "peak",
    "spgs": "springs",
    "st": "saint",
}


def bare_fire_name(name: str) -> str:
    """The same for "the Alder fire" and "Alder", and for "Cedar RX" and "Cedar prescribed burn"."""
    ending = r"(?: rx| prescribed burn)?(?: ?\b(?:wild)?fire)?$"  # Fire Creek is not Creek
    return re.sub(rf"^(?:the |rx )+|{ending}", "", fold(name))


def fold(text: str) -> str:
    """Lower-case words, with no accents or marks, and short forms spelled out."""
    bare = folding.fold(text).replace("&", " and ")
    words = [_ANY_WORDS.get(word, word) for word in re.findall(r"[^\W_]+", bare)]
    # Only before a name: "MT" alone is Montana, and "Section E" is not east.
    if len(words) > 1:
        start = int(words[0] == "the" and len(words) > 2)
        words[start] = _FIRST_WORDS.get(words[start], words[start])
    return " ".join(words)


def quoted(words: str | None, hikers_words: str) -> str | None:
    """`words`, if they stand whole in the hiker's own."""
    plain = re.escape(folding.fold(words or "").strip())
    is_theirs = plain and re.search(rf"(?<!\w){plain}(?!\w)", folding.fold(hikers_words))
    return words if is_theirs else None
