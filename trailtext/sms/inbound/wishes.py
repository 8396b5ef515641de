"""Hearing a wish to opt out or to be erased, in plain words and with no model.

A wish must fill a clause: "stop texting me" is one, and "stop texting me the weather" and "should
I stop" are not. What the other clauses say then decides whether it is safe to act on.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from importlib.resources import files
from tomllib import loads
from typing import Any

from trailtext.text.emergency import emergency_language
from trailtext.text.folding import fold


class Wanted(Enum):
    NO_TEXTS = "no_texts"
    NO_DATA = "no_data"
    NO_ROUTE = "no_route"


class Clarity(Enum):
    PLAIN = auto()  # it can be obeyed
    UNSURE = auto()  # the keyword is the whole answer
    AMONG_OTHERS = auto()  # the text needs an answer of its own too


@dataclass(frozen=True)
class Wish:
    wanted: Wanted
    clarity: Clarity


@dataclass(frozen=True)
class _Clause:
    words: str
    is_question: bool


@dataclass(frozen=True)
class _Asking:
    """A clause that holds a wish."""

    wanted: Wanted
    form: str  # firm, bare or vague: see wishes.toml
    is_question: bool
    reason: str  # what follows it with no comma: "stop texting me i am in Portland"


def wish_in(text: str) -> Wish | None:
    """Of several wishes, the one that comes first in `Wanted`."""
    askings, others = [], []
    for clause in _clauses(text):
        if asking := _asking(clause):
            askings.append(asking)
            others += [_Clause(asking.reason, False)] if asking.reason else []
        else:
            others.append(clause)
    if others and all(one.form == "bare" for one in askings) and not _agree(others):
        return Wish(askings[0].wanted, Clarity.UNSURE) if _is_signed(text, askings) else None
    askings = [one for one in askings if not (one.form == "bare" and one.is_question)]
    if not askings or emergency_language(text):
        return None
    wanted = next(each for each in Wanted if any(one.wanted is each for one in askings))
    return Wish(wanted, _clarity([one for one in askings if one.wanted is wanted], others))


def without_courtesies(text: str) -> str:
    """Its folded words, with no thanks, greetings or farewells."""
    return " ".join(clause.words for clause in _clauses(text))


def _is_signed(text: str, askings: list[_Asking]) -> bool:
    """As "Stop - Dave" is."""
    return bool(askings and re.fullmatch(r"\w+\W*[-,.]\W*[A-Z][a-z]+\W*", text)) and not (
        emergency_language(text) or _pattern("business").search(fold(text))
    )


def _agree(others: list[_Clause]) -> bool:
    return not _have_business(others) and all(
        _pattern("leaving").search(one.words) for one in others
    )


def _have_business(others: list[_Clause]) -> bool:
    return any(one.is_question or _pattern("business").search(one.words) for one in others)


def _clarity(askings: list[_Asking], others: list[_Clause]) -> Clarity:
    if _have_business(others):
        return Clarity.AMONG_OTHERS
    if all(one.form == "vague" or one.is_question for one in askings):
        return Clarity.AMONG_OTHERS if others else Clarity.UNSURE
    # START undoes an opt-out, so any reason will do. Nothing undoes an erasure.
    return (
        Clarity.AMONG_OTHERS
        if others and askings[0].wanted is not Wanted.NO_TEXTS
        else Clarity.PLAIN
    )


def _clauses(text: str) -> Iterator[_Clause]:
    """Without courtesies and farewells, which part clauses as a comma would."""
    spelling = _wording()["spelling"]
    for sentence, mark in re.findall(r"([^.,;:!?\n()—]+)([?]?)", fold(text).replace(" - ", ",")):
        words = " ".join(spelling.get(word, word) for word in re.findall(r"\w+", sentence))
        is_question = bool(mark) and not _pattern("polite").search(words)
        for clause in map(str.strip, _pattern("aside").split(words)):
            if clause:
                yield _Clause(clause, is_question)


def _asking(clause: _Clause) -> _Asking | None:
    for wanted, form, pattern in _wishes():
        if found := pattern.fullmatch(clause.words):
            is_question = clause.is_question or bool(found["how"])
            form = "vague" if found["how"] else form
            return _Asking(wanted, form, is_question, found["reason"] or "")
    return None


@cache
def _wishes() -> list[tuple[Wanted, str, re.Pattern[str]]]:
    def clause(form: str, wish: str) -> re.Pattern[str]:
        opening = "{urging}" if form == "bare" else "{urging}|{wanting}"
        return re.compile(
            _expanded(
                f"(?:(?P<how>{{how}}) |(?:{opening}) )*(?:{wish})(?: (?P<reason>{{reason}} .*))?"
            )
        )

    return [
        (wanted, form, clause(form, "|".join(wishes)))
        for wanted in Wanted
        for form, wishes in _wording()[wanted.value].items()
    ]


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(_expanded(rf"\b{{{name}}}\b"))


def _expanded(source: str) -> str:
    """With each {name} replaced by that list of words."""
    words = _wording()["words"]
    return re.sub(
        r"\{([a-z_]+)\}", lambda name: f"(?:{_expanded('|'.join(words[name[1]]))})", source
    )


@cache
def _wording() -> dict[str, Any]:
    return loads(files(__package__).joinpath("wishes.toml").read_text("utf-8"))
