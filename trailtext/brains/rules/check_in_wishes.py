"""Whether a text sets, lists or ends a check-in.

Every word of the clause must be accounted for. So "she was to check in by 6pm" and "check in at the
hostel by 6pm" set nothing.
"""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from trailtext.domain.days import WEEKDAYS
from trailtext.domain.phrase import Language
from trailtext.text.folding import fold
from trailtext.tools.check_ins import Action, CheckInWish

_WORDS: dict[Language, dict[str, str]] = tomllib.loads(  # type: ignore[assignment]
    Path(__file__).with_name("check_in_words.toml").read_text(encoding="utf-8")
)
_BREAK = re.compile(
    r"(?i)((?<![ap]\.m)[.,;:?!]+\s+|\n| - | (?=(?:and|but) )"
    r"|(?:(?<=\d)|(?<=[ns]obo)) (?=check.?in)| (?=(?:i['’]?m|i am|we['’]?re|we are) (?:at|near) ))"
)
_ANY_CUE = re.compile("|".join(one["check_in"] for one in _WORDS.values()))
_DAYS = ["today", "tonight", "tomorrow", *WEEKDAYS]
_PARTS = ["morning", "afternoon", "evening", "night", "noon", "midnight"]
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = rf"{_MONTH} \d\d?(?:st|nd|rd|th)?(?! ?[ap]m|:)|\d\d?/\d\d?|\d\d?(?:st|nd|rd|th)"
_CLOCK = re.compile(
    r"(?<!\S)(?P<hour>\d\d?)(?:[:.h]?(?P<minute>\d\d))? ?"
    r"(?:(?P<half>[ap])m?|(?P<is_24h>h|hrs|uhr|heures?|horas))?(?!\S)"
)


class Wished(NamedTuple):
    wish: CheckInWish
    language: Language | None  # if its words show it


def take_check_in(text: str) -> tuple[str, Wished | None]:
    """The text without the wish's clauses, and the wish."""
    if not _ANY_CUE.search(_plain(text)):
        return text, None
    pieces = _BREAK.split(text)  # clauses, and what parts them
    clauses = range(0, len(pieces), 2)
    spans = [(first, last) for first in clauses[:8] for last in clauses[:12] if first <= last]
    for first, last in sorted(spans, key=lambda span: span[0] - span[1]):
        said = _plain(" ".join(pieces[first : last + 1 : 2]))
        if read := {one: wish for one in _WORDS if (wish := _read(said, one))}:
            language, wish = next(iter(read.items()))
            end = last + 2
            while wish.action == "set" and end < len(pieces) and _alters(pieces[end], language):
                wish, end = CheckInWish(action="set"), end + 2  # with no time, so it is refused
            rest = "".join([*pieces[:first], *pieces[end:]]).strip(" ,;")
            return rest, Wished(wish, language if len(read) == 1 else None)
    return text, None


def mentions_a_check_in(text: str) -> bool:
    return re.search(r"\bcheck ?ins?\b|\bpointage", _plain(text)) is not None


def _alters(following: str, language: Language) -> bool:
    """Whether the next clause says more of the time than was read, as "starting monday" does."""
    clause = _Clause(_plain(following), language)
    is_altered = False
    while clause.take("altering") or clause.take("daily") or _take_time(clause, language):
        is_altered = True
    return is_altered and clause.is_understood


def _plain(text: str) -> str:
    text = re.sub(r"(?<=[ap])\.m\b\.?", "m", fold(text))
    return " ".join(re.findall(r"\w+(?:[:./]\d+)*", text))


class _Clause:
    """Its words are taken as they are understood."""

    def __init__(self, said: str, language: Language) -> None:
        self.left, self.words = said, _WORDS[language]

    def take(self, meaning: str) -> re.Match[str] | None:
        return self.take_pattern(self.words[meaning]) if meaning in self.words else None

    def take_pattern(self, pattern: str | re.Pattern[str]) -> re.Match[str] | None:
        whole = rf"(?<!\S)(?:{pattern})(?!\S)" if isinstance(pattern, str) else pattern
        if found := re.search(whole, self.left):
            self.left = " ".join(f"{self.left[: found.start()]} {self.left[found.end() :]}".split())
        return found

    def take_one(self, meanings: Sequence[str]) -> str:
        return next((one for one in meanings if self.take(one)), "")

    def take_until(self) -> str | None:
        if found := self.take("for_days"):
            return f"{found['count']} days"
        until = self.words["until"]
        if found := self.take_pattern(f"(?:{until}) (?:the )?({_DATE})"):
            return found[1]
        days = (day for day in _DAYS if self.take_pattern(f"(?:{until}) (?:{self.words[day]})"))
        return next(days, None)

    @property
    def is_understood(self) -> bool:
        while self.take("filler"):
            pass
        return not self.left


def _read(said: str, language: Language) -> CheckInWish | None:
    clause = _Clause(said, language)
    is_errand = clause.take("tell_someone")
    if not clause.take("check_in"):
        return None
    if clause.take("asking"):
        _take_time(clause, language)
        return CheckInWish(action="list") if clause.is_understood else None
    if is_errand:
        clause.take("if_not")
    elif not clause.take("if_not"):
        actions: tuple[Action, ...] = ("end", "list")
        for action in actions:
            if clause.take(action):
                _take_time(clause, language, is_daily=bool(clause.take("daily")))
                return CheckInWish(action=action) if _is_all(clause, action) else None
    is_daily = bool(clause.take("daily"))
    until = clause.take_until() if is_daily else None
    by = _take_time(clause, language, is_daily=is_daily)
    is_asked_for = clause.take("set") or is_errand or by or is_daily
    if not clause.is_understood:
        return None
    if not is_asked_for:
        return CheckInWish(action="list")
    by = by or ("evening" if is_daily else "")
    return CheckInWish(action="set", by=by or None, daily=is_daily, until=until)


def _is_all(clause: _Clause, action: Action) -> bool:
    while clause.take(action):
        pass
    return clause.is_understood


def _take_time(clause: _Clause, language: Language, *, is_daily: bool = False) -> str:
    """In English."""
    for unit in ("hours", "minutes"):
        if found := clause.take(f"in_{unit}"):
            return f"{found['count'] if found['count'].isdigit() else 1} {unit}"
    part = clause.take_one([f"in_the_{one}" for one in _PARTS]).removeprefix("in_the_")
    part = part or (clause.take_one(_PARTS) if is_daily else "")  # "manana" is then no day
    date = clause.take_pattern(_DATE)
    day = clause.take_one(_DAYS)
    part = part or clause.take_one(_PARTS)
    clock = clause.take_pattern(_CLOCK)
    figures = _figures(clock, is_24h=language in ("fr", "de") and not part) if clock else ""
    return " ".join(filter(None, (date[0] if date else day, part, figures)))


def _figures(clock: re.Match[str], *, is_24h: bool) -> str:
    """A leading zero says that it is on the 24-hour clock."""
    hour, minute = clock["hour"], clock["minute"] or "00"
    if clock["half"]:
        return f"{hour}:{minute}{clock['half']}m"
    return f"{hour.zfill(2) if is_24h and (clock['is_24h'] or clock['minute']) else hour}:{minute}"
