"""The ways in which people name a part of a long trail: its states and its lettered sections."""

import re
from functools import cache
from itertools import groupby, pairwise
from typing import NamedTuple

from trailtext.errors import NotFound
from trailtext.geo.states import STATE_CODES
from trailtext.locate.positions.found import Span
from trailtext.text.names import fold
from trailtext.trails.catalogue import (
    DEFAULT_TRAIL,
    MENTION,
    Landmark,
    LongTrail,
    Section,
    trail_named_in,
)
from trailtext.trails.directions import DIRECTION_WORDS
from trailtext.wording import notes

_ALSO_WORDS = {"cal", "hi", "in", "ma", "me", "pa", "ok", "or"}
_LETTERS = r"([a-z](?: (?:(?:to|through|thru|and) )?(?:sec(?:tion)? )?[a-z])*)\b"
_SECTION = re.compile(rf"\b(?:sections?|sect?|segment) {_LETTERS}|\b([a-z]) section\b")
# Also one that the trail lacks, so that the hiker is told. Not "sections", or "section w/ fire".
_SECTION_LETTER = r"[a-r]|(?<= )(?:[stvxz]|(?-i:[UWY]))"
_FILLER = frozenset(
    "across all along and entire full in of on part portion s section sections "  # noqa: SIM905
    "state stretch the through trail whole".split()
)


class TrailPart(NamedTuple):
    trail: LongTrail
    states: tuple[str, ...] = ()
    letters: tuple[str, ...] = ()
    is_all_that_was_said: bool = True

    def __str__(self) -> str:
        sections = (f"Section {letter}" for letter in self.letters)
        return " ".join((self.trail.name, *self.states, *sections))


def read_part(text: str, usual: LongTrail = DEFAULT_TRAIL) -> TrailPart | None:
    """None unless the whole text is a long trail, its part in some states, or its sections."""
    named = trail_named_in(text)
    trail = named or usual
    codes = _state_words(trail)
    rest = re.sub(rf"(?i)\b(?:{DIRECTION_WORDS})\b", " ", MENTION.sub(" ", text))
    words = fold(f"the the {rest}")  # fold would take a leading "E" for east
    letters = []
    if section := _SECTION.search(words):
        letters = re.findall(r"\b[a-z]\b", section[0])
        words = words.replace(section[0], " ")
    states = [codes[word] for word in words.split() if word in codes]
    others = [word for word in words.split() if word not in codes and word not in _FILLER]
    are_letters = re.fullmatch(f"{_any_letter(trail)}( {_any_letter(trail)})?", " ".join(others))
    if not letters and (named or states) and are_letters:
        letters, others = others, []  # "PCT WA J"
    if not (named or letters) or (others and not (named and letters)):
        return None
    if letters and not states:  # "Section J from Snoqualmie Pass"
        said = [landmark for name, landmark in _landmarks(trail).items() if name in words]
        near = [one for one in trail.sections if one.start in said or one.end in said]
        states = [one.state for one in near if one.letter.lower() in letters]
    capitals = tuple(map(str.upper, letters))
    return TrailPart(trail, tuple(dict.fromkeys(states)), capitals, not others)


def find_part(text: str, usual: LongTrail = DEFAULT_TRAIL) -> tuple[Span, TrailPart] | None:
    """One section, or the trail in one state, in a sentence that calls trails by their keys."""
    trail = trail_named_in(text) or usual
    match = next(filter(None, (form.search(text) for form in _forms(trail))), None)
    if not match:
        return None
    said = match.groupdict()
    state = said.get("before") or said.get("between") or said.get("after")
    states = (_state_words(trail)[state.lower()],) if state else ()
    return match.span(), TrailPart(trail, states, tuple(said.get("letter", "").upper()))


def sections_for(part: TrailPart) -> list[list[Section]]:
    """Each run of sections that the part could mean, from its first letter to its last."""
    trail, states, letters = part.trail, part.states, part.letters
    if present := trail.former_sections.get(" ".join((*states, *letters))):
        return [[one] for one in trail.sections if str(one) == present]
    first, last = min(letters), max(letters)
    runs = [
        run
        for alphabet in _alphabets(trail.sections)
        if (run := [one for one in alphabet if first <= one.letter <= last])
        if (run[0].letter, run[-1].letter) == (first, last)
        if not states or any(one.state in states for one in run)
    ]
    if runs:
        return runs
    if not trail.sections:
        raise NotFound(notes.NO_SECTIONS(trail=trail.name))
    by_state = [list(run) for _, run in groupby(trail.sections, lambda one: one.state)]
    listed = ", ".join(f"{run[0]}-{run[-1].letter}" for run in by_state)
    raise NotFound(notes.NO_SUCH_SECTION(trail=trail.name, sections=listed))


def name_of(run: list[Section]) -> str:
    """Without the trail's name."""
    states = "/".join(dict.fromkeys(section.state for section in run))
    if len(run) == 1:
        return f"{states} Section {run[0].letter}"
    return f"{states} Sections {run[0].letter}-{run[-1].letter}"


def landmark_named(trail: LongTrail, text: str) -> Landmark | None:
    return _landmarks(trail).get(fold(text).removeprefix("the "))


def _alphabets(sections: list[Section]) -> list[list[Section]]:
    """The letters may start again along a trail."""
    alphabets = [sections[:1]]
    for before, section in pairwise(sections):
        if section.letter <= before.letter:
            alphabets.append([])
        alphabets[-1].append(section)
    return alphabets


def _any_letter(trail: LongTrail) -> str:
    return f"[a-{max((one.letter for one in trail.sections), default='z').lower()}]"


def _states(trail: LongTrail) -> list[str]:
    return [*trail.states, *trail.also_in]


@cache
def _landmarks(trail: LongTrail) -> dict[str, Landmark]:
    return {fold(name): one for one in trail.landmarks for name in (one.name, *one.aliases)}


@cache
def _state_words(trail: LongTrail) -> dict[str, str]:
    spellings = STATE_CODES | {"cal": "CA"}
    return {word: code for word, code in spellings.items() if code in _states(trail)}


@cache
def _forms(trail: LongTrail) -> list[re.Pattern[str]]:
    """A state that is also a word counts in capitals, just before "section", or at the very end."""
    key, words = trail.word, _state_words(trail)
    plain = "|".join(word for word in words if word not in _ALSO_WORDS) or "(?!)"
    doubtful = "|".join(code for code in _states(trail) if code.lower() in _ALSO_WORDS) or "(?!)"
    state = rf"(?:{plain}|(?-i:{doubtful})|(?:{doubtful})(?= sec))"
    forms = (
        rf"(?:\b(?P<before>{state})(?:'s)?,? )?(?:\b{key},? )?"
        rf"(?:(?:in )?\b(?P<between>{state}),? )?"
        rf"\b(?:section|sect?\.?|seccion|secton|sectoin) ?(?P<letter>{_SECTION_LETTER})\b(?!')"
        rf"(?: (?:of|on|del) (?:the )?{key})?"
        rf"(?:,? (?:in |of |\()?(?P<after>{state}|(?:{doubtful})(?=\W*$))\b\)?)?",
        rf"\b{key} (?:(?P<before>{state}) )?(?P<letter>(?-i:[B-HJ-Rb-hj-m]))\b(?!')",
        rf"\b(?P<before>{state})(?:'s)? {key}\b"
        rf"|\b{key},? (?:in |through |thru )?(?P<after>{state})\b(?! pass)",
    )
    return [re.compile(form, re.IGNORECASE) for form in forms]
