"""A text as words, with abbreviations spelled out and typos mended."""

import re
import tomllib
from dataclasses import dataclass
from importlib.resources import files

from trailtext.geo import states
from trailtext.geo.lands import land_named, province_code
from trailtext.text.folding import fold
from trailtext.trails.catalogue import LONG_TRAILS

PLACE = "§"  # stands where a place was named
MIN_TYPO_LETTERS = 5
PLACE_PREPOSITIONS = frozenset({"near", "around", "at", "in", "outside", "de", "en"})

_LISTS = tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text("utf-8"))
TRAIL_KEYS = {trail.word: trail for trail in LONG_TRAILS.values()}  # each long trail as one word
A_TRAIL = "|".join(["trail", *TRAIL_KEYS])
GRAMMAR = frozenset([*_LISTS["grammar"].split(), *TRAIL_KEYS])
TOPICS = frozenset(_LISTS["topics"].split())
NAMEABLE = frozenset(_LISTS["nameable"].split())
PREFIXES = frozenset(_LISTS["prefixes"].split())
GENERICS = frozenset(_LISTS["generics"].split())
KNOWN = GRAMMAR | TOPICS | PREFIXES | GENERICS | frozenset(_LISTS["everyday"].split())
_SPELLINGS: dict[str, str] = {
    short: word for word, shorts in _LISTS["spellings"].items() for short in shorts.split()
}
_COMMON = frozenset(_LISTS["common"].split())
_COMMON_ENDING = re.compile(r"\w{3,}(?:tion|sion|ment|ness|ity|ous|ful|less|[ai]ble|ive|ize)s?")
_NAMES = frozenset(_LISTS["names"].split())
_STEMS = KNOWN - GENERICS
_STATES_THAT_ARE_WORDS = GRAMMAR | {"al", "la", "ma", "ne", "pa"}
_NEVER_LANDS = {"nb", "chad", "jordan", "vic", "victoria", "aus", "alta"}
_MENDABLE = sorted(TOPICS | {"tomorrow", "tonight", "satellite", "nearest", "around", "between"})
_TOKEN = re.compile(rf"{PLACE}|\d+(?:\.\d+)?(?![^\W\d])|[^\W_]+(?:['’][^\W\d]+)?|[,.;:?!\n]")
_ABBREVIATION_DOT = re.compile(r"\b(mt|st|ft)\.", re.IGNORECASE)


@dataclass(frozen=True)
class Word:
    typed: str
    key: str  # lower case, with no accent or apostrophe, in its usual spelling

    @property
    def is_mark(self) -> bool:
        return self.key in ",.;:?!\n"

    @property
    def is_respelled(self) -> bool:
        return plain(self.typed) in _SPELLINGS

    @property
    def is_unknown(self) -> bool:
        return self.key.isalpha() and not is_known(self.key)

    @property
    def is_common(self) -> bool:
        """Ordinary English, which is a name only where its clause says so."""
        is_listed = _is_form_of(_COMMON, self.key) or _COMMON_ENDING.fullmatch(self.key)
        return is_known(self.key) or (bool(is_listed) and self.key not in _NAMES)


def read_words(text: str) -> list[Word]:
    text = _ABBREVIATION_DOT.sub(r"\1 ", text).replace("&", " and ").replace("@", " at ")
    text = re.sub(r"^n (?=[a-z])", "and ", text.replace(" - ", ", "))
    text = re.sub(r"\bhot[ -]spot", "hotspot", text, flags=re.IGNORECASE)
    text = re.sub(r"\b(heat|wild)[ -](?=map|fire)", r"\1", text, flags=re.IGNORECASE)
    text = re.sub(r"\b(quality|heat|uv) index", r"\1", text, flags=re.IGNORECASE)
    text = re.sub(r"\bb/?c(?= (?:of|the|i|im|its?|we|my|there|they|s?he)\b)", "because", text)
    text = re.sub(r"\bab(?= (?:\d|heute|morgen))", "from", text)  # German, and not Alberta
    text = re.sub(r"\bthe u\.?s\b\.?", "United States", text, flags=re.IGNORECASE)
    text = re.sub(r"(?<=[a-z] )OR(?=\W*$)", "Oregon", text)
    tokens: list[str] = _TOKEN.findall(text)
    keys = [plain(token) for token in tokens]
    words = []
    for index, (token, key) in enumerate(zip(tokens, keys, strict=True)):
        after_preposition = index > 0 and keys[index - 1] in PLACE_PREPOSITIONS
        before_generic = index + 1 < len(keys) and keys[index + 1] in GENERICS
        is_name = after_preposition or (before_generic and token[0].isupper())
        words.append(Word(token, _SPELLINGS.get(key, key) if is_name else _mended(key)))
    return words


def plain(text: str) -> str:
    return fold(text) or "_"


def state_code(typed: str) -> str | None:
    """A code that is also a word counts only in capitals."""
    if typed.lower() in _STATES_THAT_ARE_WORDS and not typed.isupper():
        return None
    return states.state_code(typed.lower())


def land_name(typed: str) -> str | None:
    """Of a country or a province, as the tools take it. "NB" is northbound, and Chad a person."""
    land = land_named(fold(typed))
    if (
        not land
        or typed.lower() in _NEVER_LANDS
        or (typed.lower() in GRAMMAR and not typed.isupper())
    ):
        return None
    return province_code(land.part) or land.name


def is_known(key: str) -> bool:
    return key in KNOWN or (key not in _NAMES and _is_form_of(_STEMS, key))


def _is_form_of(words: frozenset[str], key: str) -> bool:
    """As it stands, or with an ending."""
    inflected = re.fullmatch(r"(\w{4,}?|\w{3}(?=s$))(?:s|ed|ing|ly)", key)
    stems = (
        (inflected[1], f"{inflected[1]}e", re.sub(r"(.)\1$", r"\1", inflected[1]))
        if inflected
        else ()
    )
    return not words.isdisjoint((key, *stems))


def _mended(key: str) -> str:
    if key in _SPELLINGS:
        return _SPELLINGS[key]
    if key in KNOWN or key in _NAMES or key in _COMMON or len(key) < MIN_TYPO_LETTERS:
        return key
    from rapidfuzz.distance import OSA  # most texts have no word to mend

    near = (word for word in _MENDABLE if word[0] == key[0] and OSA.distance(key, word) == 1)
    # A letter may be added, dropped or swapped. Changed, it makes another word of a short one.
    for word in near:
        if len(word) > MIN_TYPO_LETTERS or len(key) != len(word) or sorted(key) == sorted(word):
            return word
    return key
