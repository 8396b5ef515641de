"""Cutting a reply into separate texts, each of which makes sense if it arrives alone or last."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from trailtext.text.gsm import to_gsm

TEXT_LENGTH = 160
MIN_TEXT_LENGTH = 70
MAX_LABEL_LENGTH = 40

_UNIT = (
    r"(?:mi|miles?|millas?|km|kilometers?|m|meters?|ft|feet|in|inch(?:es)?|cm|mm|ac|acres?|ha|mph"
    r"|kph|km/h|h|hrs?|hours?|horas?|min|minutes?|d|days?|am|pm|F|C|deg|degrees|percent|%|mg|L)"
)
_BEARING = r"(?:[NSEWO]{1,3}|(?:north|south)?(?:east|west)|north|south|ahead|behind|away|back|old)"
_SENTENCE_END = re.compile(r"[.!?][\"')]*$|https?://\S+$")
_ABBREVIATION = re.compile(
    r"(?:^|[ (])(?:Mt|Mtn|St|Ste|Ft|Pt|Hwy|Rte|Dr|Mr|Mrs|Ms|Sr|Sra|Jr|[Aa]pprox|aprox|vs|e\.g|i\.e"
    r"|U\.S|Natl|Co)\.$|(?<!\d)(?<!\d )(?<!mi )(?<!km )(?<!miles )\b[A-Z]\.$"
)
_SHORT_FOR_A_NUMBER = re.compile(r"\b(?:No|Rd|Sec|[Ee]lev|(?<!\d )mi|Aug|Sept?|Oct|Jul|Jun)\.$")
# Pairs of (the end of what comes before a space, the start of what follows) that belong together.
_BONDS = [
    (re.compile(before + "$", re.IGNORECASE), re.compile(after, re.IGNORECASE))
    for before, after in (
        (r"\d", r"\w|%"),  # a number and its unit, or the next figure of a position
        (r"\d['\"]?[NS]?,?", r"[-+EW]?\d"),
        (rf"\d ?{_UNIT}", rf"{_BEARING}\b"),
        (r"\b(?:mi|miles?|mm|millas?|about|under|over|least|most|gusts|aqi|low|high|to)", r"-?\d"),
        (r"\b(?:fire|complex)[,:]?", r"(?:is |about |\()*\d"),
        (r"\w", r"(?-i:Fire|Complex)\b"),
        (r"(?:\b(?:not|no|never|cannot|dont|without|nunca|sin)|n't)(?: yet| be| ever)?", r""),
        (r"\b(?:do|does|is|are|can|will|must|should)", r"not\b"),
        (r"", r"- "),
    )
]
_LOOK_AROUND = 24


class Shaped(NamedTuple):
    parts: list[str]
    rest: str  # what MORE should send


class _Break(IntEnum):
    """From the worst place to end a text to the best."""

    BOND = 0
    WORD = 1
    CLAUSE = 2
    SEMICOLON = 3
    SENTENCE = 4


def shape(
    text: str, label: str = "", max_parts: int = 3, limit: int = TEXT_LENGTH, cue: str = "Text MORE"
) -> Shaped:
    """Texts of at most `limit` GSM characters. Nothing is lost: what does not fit is in `rest`."""
    if not 1 <= max_parts <= 9:
        raise ValueError(f"max_parts must be from 1 to 9, not {max_parts}")
    if not MIN_TEXT_LENGTH <= limit <= TEXT_LENGTH:
        raise ValueError(f"limit must be from {MIN_TEXT_LENGTH} to {TEXT_LENGTH}, not {limit}")
    rest = to_gsm(text)
    prefix = f"{to_gsm(label)[:MAX_LABEL_LENGTH].strip()} ".lstrip()
    room = limit - len(prefix)
    if len(rest) <= room:
        return Shaped([prefix + rest] if rest else [], "")
    if max_parts > 1:
        room -= len("1/2 ")

    bodies: list[str] = []
    while rest and len(bodies) < max_parts:
        is_cued = len(bodies) == max_parts - 1 and len(rest) > room
        end = _end_of_part(rest, room - is_cued * len(f" {cue}"))
        bodies.append(rest[:end])
        rest = rest[end:].lstrip()
    if rest and cue.lower() not in bodies[-1].lower():
        bodies[-1] += f" {cue}"
    if len(bodies) == 1:
        return Shaped([prefix + bodies[0]], rest)
    return Shaped([f"{prefix}{n}/{len(bodies)} {body}" for n, body in enumerate(bodies, 1)], rest)


def sentences_of(text: str) -> list[str]:
    """Of words that did not come as facts."""
    text = to_gsm(text)
    ends = [
        space.start()
        for space in re.finditer(" ", text)
        if _rate(text, space.start()) is _Break.SENTENCE
    ]
    return [text[start + 1 : end] for start, end in pairwise([-1, *ends, len(text)])]


def _end_of_part(text: str, room: int) -> int:
    if len(text) <= room:
        return len(text)
    spaces = [space.start() for space in re.finditer(" ", text[:400])]
    fitting = [at for at in spaces if at <= room]
    if not fitting:
        return _end_inside_word(text, room)

    @cache
    def rating(at: int) -> _Break:
        is_quoted = text.count('"', 0, at) % 2  # a quotation stays with the words that introduce it
        return min(_rate(text, at), _Break.SEMICOLON if is_quoted else _Break.SENTENCE)

    def best_of(spaces: Sequence[int]) -> int:
        """Rating a space is slow, and the last end of a sentence cannot be beaten."""
        backward = spaces[::-1]
        stops = (at for at in backward if _is_after_a_stop(text, at))
        last = next((at for at in stops if rating(at) is _Break.SENTENCE), None)
        return last or max(backward, key=rating)

    best = best_of(fitting)

    # If the next sentence has to be cut anyway, a few words should not take a text of their own.
    ends = (at for at in spaces if at > best and _rate(text, at) is _Break.SENTENCE)
    if best < room // 3 and next(ends, len(text)) - best > room + 1:
        later = [at for at in fitting if at >= room // 3 and rating(at) is not _Break.BOND]
        return best_of(later) if later else best
    return best


def _rate(text: str, space: int) -> _Break:
    before = text[max(0, space - _LOOK_AROUND) : space]
    after = text[space + 1 : space + _LOOK_AROUND]
    if _ABBREVIATION.search(before) or (_SHORT_FOR_A_NUMBER.search(before) and after[0].isdigit()):
        return _Break.BOND
    if _is_after_a_stop(text, space):
        return _Break.CLAUSE if after[0].islower() else _Break.SENTENCE
    if any(left.search(before) and right.match(after) for left, right in _BONDS):
        return _Break.BOND
    if before.endswith(";"):
        return _Break.SEMICOLON
    return _Break.CLAUSE if before.endswith((",", " -")) else _Break.WORD


def _is_after_a_stop(text: str, space: int) -> bool:
    return _SENTENCE_END.search(text, text.rfind(" ", 0, space) + 1, space) is not None


def _end_inside_word(text: str, room: int) -> int:
    """For a run with no space that is longer than a text: cut it beside no figure, if possible."""
    for end in range(room, 0, -1):
        if not re.search(r"\d", text[max(0, end - 2) : end + 2]):
            return end
    return next((end for end in range(room, 0, -1) if text[end - 1] in "/;"), room)
