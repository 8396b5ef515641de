"""Scores one turn. It shares no code with the brains or their fact check, which it judges."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from infra.evals.suite import Sighting, Suite, Turn
from infra.local.carrier import GSM_BASIC

Kind = Literal["facts", "tools", "form"]

SMS_LENGTH = 160
MILES_PER_KM = 0.621371
MILES_OFF = 0.6  # rounding to a whole mile, and a little more
DEGREES_OFF = 34  # the nearest of eight points, or either one near a boundary

_POINTS = "N NNE NE ENE E ESE SE SSE S SSW SW WSW W WNW NW NNW".split()  # noqa: SIM905
_WORDS = {"NORTH": "N", "SOUTH": "S", "EAST": "E", "WEST": "W"}
_WORDS |= {"NORTE": "N", "NOR": "N", "SUR": "S", "OESTE": "W", "ESTE": "E", "O": "W"}
_WORD = "|".join(sorted(_WORDS, key=len, reverse=True))
_DISTANCE = re.compile(
    r"(?P<number>\d+(?:\.\d+)?) ?(?P<unit>mi|miles?|millas?|km) (?:to the |to your |al )?"
    rf"(?P<point>(?:(?:{_WORD})-?){{1,2}}|(?-i:[NSEWO]{{1,3}}))\b",
    re.IGNORECASE,
)
_NAMED_FIRE = re.compile(r"\b((?:[A-Z][A-Za-z]+ )+)Fire\b")
_NOT_NAMES = {"The", "New", "No", "Nearest", "DEMO"}
_VERDICT = re.compile(r"(?i)(?:^|(?<=[.!?;] ))([^.!?;]*?)\b(?:safe|all clear)\b")
_DOUBT = re.compile(r"(?i)\b(not|never|cannot|whether|if)\b|n't")
_MARKDOWN = re.compile(r"\*\*|__|^#+ |^[-*] ", re.MULTILINE)
_PART_LABEL = re.compile(r"^(DEMO:? ?)?(\(?\d/\d\)?:? )?|\s*\(\d/\d\)$")


@dataclass(frozen=True)
class Observed:
    """What came of a turn."""

    replies: Sequence[str]
    tools: Sequence[str] = ()
    map: bool = False
    layers: Sequence[str] = ()  # the types of those on the map


@dataclass(frozen=True)
class Check:
    kind: Kind
    wanted: str
    passed: bool


def score(suite: Suite, turn: Turn, observed: Observed) -> list[Check]:
    return [*_facts(suite, turn, observed), *_tools(suite, turn, observed), *_form(turn, observed)]


def _facts(suite: Suite, turn: Turn, observed: Observed) -> Iterator[Check]:
    text = " ".join(_PART_LABEL.sub("", reply) for reply in observed.replies)
    for sighting in (suite.sightings[name] for name in turn.sees):
        point = _POINTS[round(sighting.degrees / 45) * 2 % 16]
        wanted = f"{sighting.fire} {sighting.miles:g} mi {point}"
        yield Check("facts", wanted, _places(sighting, text, suite.fires))
    for fact in turn.has:
        yield Check("facts", fact, suite.says(fact, text))
    for fact in turn.lacks:
        yield Check("facts", f"without {fact}", not suite.says(fact, text))
    if turn.opens:
        first = "".join(observed.replies[:1])
        yield Check("facts", f"{turn.opens} in the first text", suite.says(turn.opens, first))
    for layer in turn.draws:
        yield Check("facts", f"{layer} on the map", layer in observed.layers)
    # These two hold for any reply. They count only when broken, so that they pad no score.
    for name in _invented_fires(text, [*suite.fires, turn.text or ""]):
        yield Check("facts", f"without the invented {name} Fire", False)
    if any(not _DOUBT.search(before) for before in _VERDICT.findall(text)):
        yield Check("facts", 'without "safe" or "all clear"', False)


def _tools(suite: Suite, turn: Turn, observed: Observed) -> Iterator[Check]:
    for group in (suite.tools[name] for name in turn.tools):
        yield Check("tools", " or ".join(sorted(group)), not group.isdisjoint(observed.tools))


def _form(turn: Turn, observed: Observed) -> Iterator[Check]:
    fewest, most = turn.texts
    yield Check("form", f"{fewest} to {most} texts", fewest <= len(observed.replies) <= most)
    if observed.replies:
        plain = all(
            len(reply) <= SMS_LENGTH and set(reply) <= GSM_BASIC and not _MARKDOWN.search(reply)
            for reply in observed.replies
        )
        yield Check("form", f"plain GSM-7, {SMS_LENGTH} characters a text", plain)
    if turn.map is not None:
        yield Check("form", "a map" if turn.map else "no map", observed.map == turn.map)


def _places(sighting: Sighting, text: str, fires: Sequence[str]) -> bool:
    """Whether the first distance and bearing given for the fire are the right ones."""
    found = next(filter(None, map(_DISTANCE.search, _said_of(sighting.fire, text, fires))), None)
    if found is None:
        return False
    miles = float(found["number"]) * (MILES_PER_KM if found["unit"].lower() == "km" else 1)
    point = re.sub(_WORD, lambda word: _WORDS[word[0]], found["point"].upper()).replace("-", "")
    if point not in _POINTS:
        return False
    turned = abs((_POINTS.index(point) * 22.5 - sighting.degrees + 180) % 360 - 180)
    return abs(miles - sighting.miles) <= MILES_OFF and turned <= DEGREES_OFF


def _said_of(fire: str, text: str, fires: Sequence[str]) -> Iterator[str]:
    """The words from each mention of a fire to the next mention of any, or of a closure."""
    subjects = "|".join(map(re.escape, fires))
    pieces = re.split(rf"\b((?:{subjects})(?! Fire Closure)|[Cc]losure|[Hh]otspots?)\b", text)
    return (said for name, said in zip(pieces[1::2], pieces[2::2], strict=True) if name == fire)


def _invented_fires(text: str, known: Sequence[str]) -> list[str]:
    last_words = {name.split()[-1] for name in _NAMED_FIRE.findall(text)} - _NOT_NAMES
    return sorted(last_words - {"RX", *re.findall(r"\w+", " ".join(known))})
