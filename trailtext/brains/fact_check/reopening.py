"""Finds a date for the end of a closure that no order gives."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from trailtext.brains.fact_check.evidence import Evidence
from trailtext.brains.fact_check.sentences import Sentence
from trailtext.brains.fact_check.words import HEDGE, pattern

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|(?-i:May)|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_DATE = pattern(
    rf"\b(?:(?:\d\d?(?:st|nd|rd|th)? )?{_MONTH}(?:\.? \d\d?(?!\d| ?mi))?|\d\d?/\d\d?\b(?! ?mi)"
    r"|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\b|tomorrow"
    r"|next (?:week|month|year)|in (?:\w+ ){1,2}(?:days|weeks?|months?))"
)
_ENDS = pattern(
    r"\b(?:re-?open\w*|opens? again|(?:closed|closure|order)\b(?:(?!warning|watch|advisory)[^;])*?"
    r"\b(?:until|till?|through|thru|ends?|expires?|lift\w*))\b"
    r"(?:(?! (?:and|but|so|as of) )[^,;]){0,30}"
)
_US_OFFSETS = (timedelta(), timedelta(hours=-10))  # the local day is one of these two


def invented_reopenings(sentences: Sequence[Sentence], evidence: Evidence) -> Iterator[str]:
    closures = [one for search in evidence.searches for one in search.report.closures]
    if not (evidence.searched or any(fact.kind == "closure" for fact in evidence.facts)):
        return
    prose = " | ".join([evidence.said_before, *(one.description or "" for one in closures)])
    known = [_parts(date[0]) for date in _DATE.finditer(prose)]
    for until in filter(None, (one.until for one in closures)):
        known += [_ways_to_say(until + offset, evidence.now + offset) for offset in _US_OFFSETS]
    for sentence in sentences:
        for match in _ENDS.finditer(sentence.masked):
            date = _DATE.search(re.split(r"(?i)\b(?:until|through|thru)\b", match[0])[-1])
            doubted = HEDGE.search(sentence.masked, 0, match.start())
            if date and not doubted and not any(_parts(date[0]) <= one for one in known):
                yield f'No closure in the results ends "{date[0]}": "{sentence.text}"'


def _parts(date: str) -> set[str]:
    """The same for "Sept 30" and "30th September"."""
    if "/" in date:
        month, day = map(int, date.split("/"))
        return {f"{datetime(2000, month, 1):%b}".lower(), str(day)} if 0 < month < 13 else {date}  # noqa: DTZ001
    words = re.findall(r"[1-9]\d*|(?<!\d)\b[a-z]{3}", date.lower())
    return set(words)


def _ways_to_say(day: datetime, now: datetime) -> set[str]:
    days = (day.date() - now.date()).days
    ways = f"{day:%b %d %a} {'tomorrow' * (days == 1)} {'next week' * (2 < days < 14)}"
    return _parts(ways)
