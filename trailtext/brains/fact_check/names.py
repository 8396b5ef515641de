"""Finds what a sentence is about: fires and places by name, known or not, and hazards by kind."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from trailtext.brains.fact_check.words import (
    CLOSURE,
    FIRE,
    HOTSPOT,
    NOT_A_BLAZE,
    Kind,
    pattern,
    plain,
)

Name = tuple[str, ...]  # its words, spelled one way, without "Fire"

_WORD = re.compile(r"[A-Za-z0-9]+(?:'[A-Za-z]+)?")
_ABBREVIATIONS = {
    **dict.fromkeys(("cr", "ck", "crk"), "creek"),
    **dict.fromkeys(("mt", "mtn", "mount"), "mountain"),
}
_ABBREVIATIONS |= {"lk": "lake", "rvr": "river", "cyn": "canyon", "pk": "peak", "rd": "road"}
_ABBREVIATIONS |= {"fk": "fork", "n": "north", "s": "south", "e": "east", "w": "west"}
_TITLES = {"fire", "wildfire", "complex", "rx", "closure", "area", "order", "emergency"}
# Before a known name these make another name, even at the start of a sentence.
_PREFIXES = {"little", "big", "upper", "lower", "north", "south", "east", "west", "middle", "old"}
_VERDICTS = {"safe", "clear", "open", "none"}  # a fire may be called anything
_COMMON = frozenset(
    """a an the this that these those no not any one two three four five six each every all both
    another other more new newest nearest closest next only main same second third first last
    largest biggest smallest large larger small smaller big major active nearby current recent known
    mapped unmapped unnamed reported listed possible likely probable prescribed controlled planned
    wild wildland forest brush grass cal your you you're i it its it's there is are was if when
    and or but also plus then so yes ok sorry note warning caution danger alert update of for from
    to in on at by near with about approx roughly around within avoid see check report watch map
    pct pcta section trail mile mi mm nobo sobo sos aqi nws usfs nifc firms viirs modis demo replay
    n s e w ne nw se sw wa ca us edge size total now still just distance radius crosses starts
    ahead behind wind smoke heat red flag high extreme stage
    el la los las un una hay sin del de y mas cerca""".split()  # noqa: SIM905
)
_CAPITALISED = r"[A-Z][\w'-]*"
_RUN = rf"\b{_CAPITALISED}(?: (?:{_CAPITALISED}|\d+(?= [FC]))){{0,4}}"
_TITLE = rf"(?i:(?:wild)?fire|complex|blaze|rx)\b(?i:{NOT_A_BLAZE})"
_TITLED = re.compile(rf"(?P<name>{_RUN}?)\"? (?P<title>{_TITLE})")
_UNCAPITALISED = re.compile(rf"(?:^|\bthe )(?P<name>[a-z]+(?: [a-z]+)?) {_TITLE}")
_TITLED_PAIR = re.compile(rf"(?P<one>{_RUN}) (?:and|&) (?P<other>{_RUN}?) (?i:fires)\b")
_INTRODUCED = re.compile(
    r"\b(?i:incendio(?: forestal)?(?: del?)?|fires? (?:named|called)|"
    rf"(?:nearest|closest|largest|biggest|other) (?:wild)?fires?(?: is| are|:))"
    rf" ['\"]?(?P<name>{_RUN})"
)
_MEASURED = re.compile(
    rf"(?P<name>{_RUN})(?::| is| at| -|,)? \(?(?:about )?[\d.,]+ ?k? ?(?i:mi|miles|km|ac|acres)\b"
)
_LANDMARK = pattern(r"\b(?:near|at|of|from|by|past|in|on|de) (?:the )?$")
_FIRE_TITLE = pattern(r" (?:(?:wild)?fires?|complex|blaze|rx)(?: fire)?\b")
_SPANISH_TITLE = pattern(r"incendio (?:del? )?$")
_CLOSURE_TITLE = pattern(r" (?:area |emergency )?closure\b")
_IS_BURNING = pattern(r"[:,]? (?:is |has |was |burn|cross|near|\(?\d)")
_KINDS: tuple[tuple[re.Pattern[str], frozenset[Kind]], ...] = (
    (pattern(rf"\b(?:fire )?{CLOSURE}\b"), frozenset({"closure"})),
    (pattern(rf"\b{HOTSPOT}\b"), frozenset({"hotspot"})),
    (pattern(rf"\b{FIRE}\b{NOT_A_BLAZE}"), frozenset({"fire", "hotspot"})),
)


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    kinds: frozenset[Kind]
    names: frozenset[Name] = frozenset()  # none for "the fire"; several if a short form fits them
    known: bool = True


@lru_cache(maxsize=4096)
def name_of(text: str) -> Name:
    words = words_of(plain(text))
    while len(words) > 1 and words[-1] in _TITLES:
        words = words[:-1]
    return words


def words_of(text: str) -> Name:
    return tuple(_spelled(word) for word in _WORD.findall(text))


def is_common(name: Name) -> bool:
    return all(word in _COMMON or word + "s" in _COMMON or len(word) == 1 for word in name)


class Names:
    """The names that there is evidence for, each also by its first words: "Bolt" or "Bolt Cr"."""

    def __init__(self, known: Iterable[tuple[Kind, Name]]) -> None:
        self._forms: dict[Name, set[tuple[Kind, Name]]] = defaultdict(set)
        for kind, name in known:
            for length in range(1, len(name) + 1):
                if length == len(name) or not is_common(name[:length]):
                    self._forms[name[:length]].add((kind, name))
        self._longest = max(map(len, self._forms), default=0)

    def mentions(self, sentence: str, bare_names: bool) -> list[Mention]:
        """With `bare_names`, the "Zorro" of "Zorro 3mi N" is taken for a name too."""
        found = list(self._known(sentence))
        kinds = (
            Mention(*match.span(), kinds)
            for finder, kinds in _KINDS
            for match in finder.finditer(sentence)
        )
        for new in (*_unknown(sentence, bare_names), *kinds):
            if not any(new.start < old.end and old.start < new.end for old in found):
                found.append(new)
        return sorted(found, key=lambda mention: mention.start)

    def _known(self, sentence: str) -> Iterator[Mention]:
        words = list(_WORD.finditer(sentence))
        spelled = [_spelled(word[0]) for word in words]
        reached = 0
        for first, word in enumerate(words):
            for end in range(min(len(words), first + self._longest), first, -1):
                meant = self._forms.get(tuple(spelled[first:end]))
                if meant and word.start() >= reached:
                    mention = _whole_name(sentence, words, first, end, meant)
                    if mention:
                        reached = mention.end
                        yield mention


def _whole_name(
    sentence: str,
    words: Sequence[re.Match[str]],
    first: int,
    end: int,
    meant: set[tuple[Kind, Name]],
) -> Mention | None:
    """None where the words are only part of another name, or are used as ordinary words."""
    start, stop = words[first].start(), words[end - 1].end()
    title = _FIRE_TITLE.match(sentence, stop)
    if first and _continues(sentence, words[first - 1], words[first], leading=first == 1):
        return None
    if title or _SPANISH_TITLE.search(sentence, 0, start):
        meant = {one for one in meant if one[0] != "place"}
        stop = title.end() if title else stop
    elif (
        not sentence[start].isupper()
        or words[end - 1][0].lower() in _VERDICTS
        or is_common(words_of(sentence[start:stop]))
        or (end < len(words) and _continues(sentence, words[end], words[end - 1], leading=False))
    ):
        return None
    kinds = {kind for kind, _ in meant}
    if closure := _CLOSURE_TITLE.match(sentence, stop):
        kinds, stop = {"closure"}, closure.end()
    elif "fire" in kinds:
        kinds.discard("closure")  # which is named after it
    names = frozenset(name for _, name in meant)
    return Mention(start, stop, frozenset(kinds), names) if names else None


def _continues(sentence: str, word: re.Match[str], name: re.Match[str], leading: bool) -> bool:
    """Whether a neighbouring word belongs to the name. In capitals throughout, none can be told."""
    between = sentence[min(word.end(), name.end()) : max(word.start(), name.start())]
    if between != " " or not word[0].istitle() or _spelled(word[0]) in _TITLES:
        return False
    return word[0].lower() in _PREFIXES or not (leading or word[0].lower() in _COMMON)


def _unknown(sentence: str, bare_names: bool) -> Iterator[Mention]:
    for match in _TITLED.finditer(sentence):
        opens_sentence = match.start() == 0 and " " not in match["name"]
        ordinary = opens_sentence and match["title"].islower()  # "Keep fire small"
        if not ordinary or _IS_BURNING.match(sentence, match.end()):
            yield from _stranger(match, "name", match.end())
    for match in _UNCAPITALISED.finditer(sentence) if sentence[0].islower() else ():
        if _IS_BURNING.match(sentence, match.end()):
            yield from _stranger(match, "name", match.end())
    for match in _TITLED_PAIR.finditer(sentence):
        yield from _stranger(match, "one", match.end("one"))
        yield from _stranger(match, "other", match.end())
    for match in _INTRODUCED.finditer(sentence):
        yield from _stranger(match, "name", match.end())
    for match in _MEASURED.finditer(sentence) if bare_names else ():
        if not _LANDMARK.search(sentence, 0, match.start()):
            yield from _stranger(match, "name", match.end("name"), frozenset({"fire", "place"}))


def _stranger(
    match: re.Match[str], group: str, end: int, kinds: frozenset[Kind] = frozenset({"fire"})
) -> Iterator[Mention]:
    """The capitalised words, less the ordinary ones that lead up to them."""
    words = list(_WORD.finditer(match.string, *match.span(group)))
    while words and is_common((words[0][0].lower(),)):
        if words[0][0].lower() in _PREFIXES and len(words) > 1:
            break
        words.pop(0)
    if words:
        name = name_of(match.string[words[0].start() : match.end(group)])
        if not any(finder.fullmatch(" ".join(name)) for finder, _ in _KINDS):
            yield Mention(words[0].start(), end, kinds, frozenset({name}), known=False)


def _spelled(word: str) -> str:
    """One spelling for "Devil's", "Devils" and "DEVIL"."""
    word = word.lower().replace("'", "")
    word = word.removesuffix("s") if len(word) > 3 else word
    return _ABBREVIATIONS.get(word, word)
