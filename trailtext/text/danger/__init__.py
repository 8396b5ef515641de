"""The words of an emergency, one file per language.

A file has `[sections]` of regular expressions, one to a line, each matched as whole words in one
clause of folded text (lower case, no accents or apostrophes; a question ends in " ?").
`NAME = pattern` defines `<NAME>` for later lines, and ` ~ ` stands for up to three other words.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib.resources import files

_GAP = r" (?:(?!(?:not|no|never|isnt|wasnt|didnt|doesnt|dont|arent)\b)\w+ ){0,3}?"
_VOWELS = "aeiouy"
_LONG_WORD = 9  # long enough that any one wrong letter seldom makes another word


@dataclass(frozen=True)
class Wordlist:
    harmless: re.Pattern[str]  # idioms and names, blanked out before anything else
    certain: re.Pattern[str]  # counts whatever stands before it
    signs: re.Pattern[str]  # one is enough
    hints: re.Pattern[str]  # two are enough
    circumstances: re.Pattern[str]  # harmless, but one can stand in for the second hint
    reassurance: re.Pattern[str]  # outweighs hints, never a sign
    unreal: re.Pattern[str]  # ends just before a sign, and denies or supposes it
    past: re.Pattern[str]  # starts just after a sign, and puts it long ago
    common: re.Pattern[str]  # small words that tell the language
    spellings: Mapping[str, str]

    def mend(self, word: str) -> str:
        if re.search(r"([a-z])\1\1", word):  # "heeelp"
            word = _squeeze(word)
        return self.spellings.get(word, word)


def load_wordlist(language: str) -> Wordlist:
    sections = _sections(files(__name__).joinpath(f"{language}.txt").read_text("ascii"))

    def any_of(section: str, before: str = "", after: str = "") -> re.Pattern[str]:
        return re.compile(rf"{before}\b(?:{'|'.join(sections[section])})(?!\w){after}")

    return Wordlist(
        harmless=any_of("harmless"),
        certain=any_of("certain"),
        signs=any_of("signs"),
        hints=any_of("hints"),
        circumstances=any_of("circumstances"),
        reassurance=any_of("reassurance"),
        unreal=any_of("unreal", after=" $"),
        past=any_of("past", before=" "),
        common=any_of("common"),
        spellings=_spellings(sections),
    )


def _sections(text: str) -> dict[str, list[str]]:
    sections: dict[str, list[str]] = defaultdict(list)
    names: dict[str, str] = {}
    section = ""
    for line in text.splitlines():
        line = re.sub(r"<([A-Z]+)>", lambda use: names[use[1]], line).replace(" ~ ", _GAP)
        if heading := re.fullmatch(r"\[([a-z ]+)\]", line):
            section = heading[1]
        elif definition := re.fullmatch(r"([A-Z]+) = (.+)", line):
            names[definition[1]] = f"(?:{definition[2]})"
        elif line and not line.startswith("#"):
            sections[section].append(line)
    return sections


def _spellings(sections: Mapping[str, list[str]]) -> dict[str, str]:
    words = " ".join(sections["often misspelt"]).split()
    spellings = {slip: word for word in words for slip in _slips(word)}
    for line in sections["short forms"]:
        word, _, forms = line.partition(": ")
        spellings |= dict.fromkeys(forms.split(), word)
    return spellings | {word: word for word in words + " ".join(sections["not slips"]).split()}


def _slips(word: str) -> Iterator[str]:
    """What a cold thumb makes of a word: a letter dropped, doubled, swapped or wrong."""
    yield _squeeze(word)
    letters = "abcdefghijklmnopqrstuvwxyz" if len(word) >= _LONG_WORD else _VOWELS
    for at in range(1, len(word)):
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        yield head + tail
        yield head + letter + letter + tail
        yield head + tail[:1] + letter + tail[1:]
        if letter in letters:
            yield from (head + other + tail for other in letters)
        yield from (head + vowel + letter + tail for vowel in _VOWELS)


def _squeeze(word: str) -> str:
    return re.sub(r"([a-z])\1+", r"\1", word)
