"""Hearing SHARE, FOLLOW and UNSHARE, as keywords or in plain words, with no model."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum
from functools import cache
from importlib.resources import files
from itertools import count
from tomllib import loads
from typing import Any

from trailtext.domain.phrase import Language
from trailtext.sms.inbound.wishes import without_courtesies
from trailtext.state.share_codes import DIGITS, LETTERS
from trailtext.text.emergency import emergency_language
from trailtext.text.folding import fold
from trailtext.text.language import language_of

MAX_NAME_LETTERS = 16
_CLAUSE = re.compile(r"(?:[^.,;:!?\n]|[.,](?=\S))+[.,;:!?]*")
_CODE = re.compile(rf"\b[{DIGITS}][{DIGITS}{LETTERS}]{{7}}\b", re.IGNORECASE)
_ANY_TRY_AT_A_CODE = re.compile(
    r"\W*follow\W*(\d\w{3}[ -]?\w{2,6}|(?=[a-z]+\d)\w{8})\W*", re.IGNORECASE
)
_WITH_A_NAME = re.compile(r"\W*(?:SHARE|Share) (?!Location|Position)([A-Z][a-zà-ÿ]+)\W*")


class Action(Enum):
    SHARE = "share"
    FOLLOW = "follow"
    UNSHARE = "unshare"
    UNFOLLOW = "unfollow"
    LIST = "list"
    EXPLAIN = "explain"  # how to follow someone


ENDINGS = frozenset({Action.UNSHARE, Action.UNFOLLOW})


@dataclass(frozen=True)
class SharingWish:
    action: Action
    code: str = ""
    label: str = ""  # the last digits of the one number that is meant
    name: str = ""
    rest: str = ""  # of the text, which needs an answer of its own
    language: Language | None = None

    @property
    def only_ends(self) -> bool:
        return self.action in ENDINGS and not self.rest

    @property
    def ends_everything(self) -> bool:
        return self.action is Action.UNSHARE and not self.label


def sharing_wish_in(text: str) -> SharingWish | None:
    """An emergency has its own answer, which nothing here may take the place of."""
    wish = _following(text) or next(_wishes_in(text), None)
    if wish is None or emergency_language(text):
        return None
    language = language_of(text)  # English keywords are the same in every language
    return replace(wish, language=None if language == "en" else language)


def mentions_sharing(text: str) -> bool:
    return _has("mention", text)


def _following(text: str) -> SharingWish | None:
    if tried := _ANY_TRY_AT_A_CODE.fullmatch(text):
        return SharingWish(Action.FOLLOW, code=re.sub(r"\W", "", tried[1]))
    code = _CODE.search(text)
    if code and (_has("following", text) or not without_courtesies(_CODE.sub("", text))):
        return SharingWish(Action.FOLLOW, code=code[0])
    return None


def _wishes_in(text: str) -> Iterator[SharingWish]:
    for clause in _CLAUSE.finditer(text):
        named = _WITH_A_NAME.fullmatch(clause[0])
        words = without_courtesies(f"share as {named[1]}" if named else clause[0])
        for action, pattern in _patterns():
            if not (found := pattern.fullmatch(words)):
                continue
            rest = f"{text[: clause.start()]} {text[clause.end() :]}".strip()
            is_unsure = action in ENDINGS and (found["how"] or _has("condition", rest))
            yield SharingWish(
                Action.LIST if is_unsure else action,
                label=_group(found, "label")[-4:],
                name=_as_typed(_group(found, "name"), clause[0]),
                rest=rest if without_courtesies(rest) else "",
            )


def _group(found: re.Match[str], name: str) -> str:
    groups = found.groupdict().items()
    return next((words for key, words in groups if words and key.startswith(name)), "")


def _as_typed(name: str, clause: str) -> str:
    typed = next((word for word in re.findall(r"\w+", clause) if fold(word) == name), name)
    return typed[:MAX_NAME_LETTERS].capitalize()


def _has(words: str, text: str) -> bool:
    return bool(_compiled(rf"\b{{{words}}}\b").search(fold(text)))


@cache
def _patterns() -> list[tuple[Action, re.Pattern[str]]]:
    opening = "(?:(?P<how>{how}) |{wanting} )*"
    return [
        (Action(action), _compiled(f"{opening}(?:{'|'.join(wishes)})(?: now)?"))
        for action, wishes in _wording()["wishes"].items()
    ]


@cache
def _compiled(source: str) -> re.Pattern[str]:
    """With each {name} replaced by that list of words. Groups are numbered, as they recur."""
    words, numbers = _wording()["words"], count()
    while (
        whole := re.sub(r"\{([a-z_]+)\}", lambda n: f"(?:{'|'.join(words[n[1]])})", source)
    ) != source:
        source = whole
    return re.compile(re.sub(r"<(label|name)>", lambda n: f"<{n[1]}{next(numbers)}>", source))


@cache
def _wording() -> dict[str, Any]:
    return loads(files(__package__).joinpath("wishes.toml").read_text("utf-8"))
