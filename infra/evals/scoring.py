"""Scores one turn. It shares no code with the brains or the wording, which it judges."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from infra.evals.suite import ExpectedSighting, ExpectedWatch, Suite, SuiteTurn
from infra.local.carrier import GSM_BASIC
from trailtext.tools.call import Step
from trailtext.tools.watches import WatchSet

Kind = Literal["facts", "tools", "form"]

SMS_LENGTH = 160
MILES_PER_KM = 0.621371
MILES_OFF = 0.6  # rounding to a whole mile, and a little more
DEGREES_OFF = 34  # the nearest of eight points, or either one near a boundary
PLACE_OFF_DEGREES = 0.02  # about a mile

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
    steps: Sequence[Step] = ()  # the brain's calls, with those that its code made
    own_steps: Sequence[Step] = ()  # the service's
    map: bool = False
    layers: Sequence[str] = ()  # the types of those on the map
    style: str | None = None


@dataclass(frozen=True)
class Check:
    kind: Kind
    wanted: str
    passed: bool
    left_to_service: bool = False  # passed by a call that the brain did not make


def score(suite: Suite, turn: SuiteTurn, observed: Observed) -> list[Check]:
    return [*_facts(suite, turn, observed), *_tools(suite, turn, observed), *_form(turn, observed)]


def _facts(suite: Suite, turn: SuiteTurn, observed: Observed) -> Iterator[Check]:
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
    if turn.style:
        yield Check("facts", f"a {turn.style} map", observed.style == turn.style)
    if watch := turn.watch:
        wanted = f"a watch of {watch.radius_miles:g} mi"
        wanted += f" that ends on {watch.ends_on}" if watch.ends_on else ""
        yield Check("facts", wanted, any(_sets(step, watch) for step in observed.steps))
    # These two hold for any reply. They count only when broken, so that they pad no score.
    for name in _invented_fires(text, [*suite.fires, turn.text or ""]):
        yield Check("facts", f"without the invented {name} Fire", False)
    if any(not _DOUBT.search(before) for before in _VERDICT.findall(text)):
        yield Check("facts", 'without "safe" or "all clear"', False)


def _tools(suite: Suite, turn: SuiteTurn, observed: Observed) -> Iterator[Check]:
    """The service searches for itself in most turns, so a call must also be of the right place."""
    places = list(dict.fromkeys([*turn.at, *(suite.sightings[one].seen_from for one in turn.sees)]))

    def is_met(group: frozenset[str], steps: Sequence[Step]) -> bool:
        made = [one for one in steps if one.name in group and one.outcome.status != "invalid"]
        return bool(made) and all(
            any(_is_about(step, *suite.places[place]) for step in made) for place in places
        )

    for group in (suite.tools[name] for name in turn.tools):
        wanted = " or ".join(sorted(group)) + (f" at {', '.join(places)}" if places else "")
        passed = is_met(group, [*observed.steps, *observed.own_steps])
        yield Check("tools", wanted, passed, passed and not is_met(group, observed.steps))


def _is_about(step: Step, longitude: float, latitude: float) -> bool:
    if step.place is None:
        return False
    box = step.place.bounds
    outside = (
        box.west - longitude,
        longitude - box.east,
        box.south - latitude,
        latitude - box.north,
    )
    return max(outside) <= PLACE_OFF_DEGREES


def _sets(step: Step, watch: ExpectedWatch) -> bool:
    if not isinstance(step.result, WatchSet):
        return False
    scope = step.result.scope
    last_moment = scope.ends_at - timedelta(seconds=1)  # midnight ends the day before it
    ends_on = last_moment.astimezone(ZoneInfo(scope.time_zone)).date()
    return scope.radius_miles == watch.radius_miles and watch.ends_on in (None, ends_on)


def _form(turn: SuiteTurn, observed: Observed) -> Iterator[Check]:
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


def _places(sighting: ExpectedSighting, text: str, fires: Sequence[str]) -> bool:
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
