"""All that a draft may draw on: this turn's tool results, and the conversation."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from math import dist

from trailtext.brains.fact_check.facts import (
    Fact,
    facts_of,
    is_number,
    leaves,
    listed,
    names_in,
    walks,
)
from trailtext.brains.fact_check.figures import Measure, find_figures
from trailtext.brains.fact_check.names import Name, Names, name_of, words_of
from trailtext.brains.fact_check.sentences import Sentence, read_sentences
from trailtext.brains.fact_check.words import DOUBT, FIRE, FIRE_RULES, HOTSPOT, Kind, pattern, plain
from trailtext.state.conversations import Conversation, Exchange
from trailtext.tools.call import Step
from trailtext.tools.code import ASK_MODEL, MCP_CLIENT, RUN_CODE
from trailtext.tools.hazards import HAZARDS_ALONG_TRAIL, HAZARDS_NEAR, Hazards
from trailtext.tools.places import LOCATE

NEAR_MILES = 5
SAME_DEGREES = 0.05

_HAZARD_TOOLS = {HAZARDS_NEAR.name, HAZARDS_ALONG_TRAIL.name}
_NOT_OUR_DATA = {RUN_CODE.name, ASK_MODEL.name, MCP_CLIENT.name}
_ASKS_OF_HAZARDS = pattern(rf"\b(?:{FIRE}|{HOTSPOT}|burning|smoke|closures?|closed|humo)\b")
_ASKS_OF_RULES = pattern(FIRE_RULES)
_COORDINATES = re.compile(r"(-?\d+\.\d+), (-?\d+\.\d+)")
_OWN_PLACE = pattern(
    r"(?:\b(?:i'?m|am|we'?re|we are|camp\w+|estoy) |^)(?:at|in|near|en) ([^,.?!]+)"
)
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_LIKE_A_MILE = re.compile(r"(?<![\d.:])\d{3,4}(?:\.\d)?(?!\.?\d)")


@dataclass(frozen=True)
class Search:
    """One hazards call that was answered."""

    report: Hazards
    of_region: bool  # where a distance of 0 means "in Oregon", and says nothing of the hiker
    seen: bool  # by the draft's author
    wording: str  # every way in which its place was named

    @property
    def of_extent(self) -> bool:
        along = self.report.trail is not None and self.report.mile is None
        return self.of_region or along


@dataclass(frozen=True)
class Evidence:
    searches: Sequence[Search]
    blind: bool  # some hazards call was unavailable or not covered, and was never made good
    tools: frozenset[str]  # those that were called
    facts: Sequence[Fact]
    names: Names
    own_miles: Sequence[float]  # where the hiker is, or asked about
    computed: Sequence[float]  # by code, from real results
    hearsay: Sequence[Fact]  # figures that the hiker gave
    heard: str  # every word that a name could have been heard in, spelled as names are
    from_code: frozenset[Name]  # names that only code has produced
    asks_of_hazards: bool
    asks_of_rules: bool
    asked: str
    said_before: str  # our earlier replies
    now: datetime

    @property
    def searched(self) -> bool:
        return bool(self.searches) or self.blind

    def has_heard(self, name: Name) -> bool:
        return _holds(self.heard, name)


def gather_evidence(
    steps: Sequence[Step],
    conversation: Conversation,
    asked: str,
    now: datetime,
    unseen: Sequence[Step] = (),
) -> Evidence:
    """`unseen` are look-ups made for the check, whose results the draft's author did not have."""
    made = list(flattened(steps))
    ours = [step for step in (*made, *unseen) if step.name not in _NOT_OUR_DATA]
    fresh = [fact for step in ours for fact in facts_of(step.outcome.result, now)]
    named = set(_named(ours))
    recalled, named_before = _recalled(conversation.history, named, now)

    texts = [plain(text) for text in (*(one.asked for one in conversation.history), asked)]
    own_miles = _own_miles(ours, texts, recalled)
    facts = [*fresh, *recalled, *(Fact(Measure.MILE, mile, "hiker") for mile in own_miles)]
    if position := conversation.hiker.position:
        facts += [
            Fact(Measure.DEGREES, abs(one)) for one in (position.latitude, position.longitude)
        ]
    heard = _words([*texts, *_strings(step for step in made if step.name != RUN_CODE.name)])
    asks_of_rules = bool(_ASKS_OF_RULES.search(texts[-1]))
    return Evidence(
        searches=list(searches(ours, unseen, texts)),
        blind=_blind(ours),
        tools=frozenset(step.name for step in made),
        facts=[*facts, *walks(facts, own_miles, conversation.hiker.direction)],
        names=Names(named | named_before),
        own_miles=own_miles,
        computed=[number for step in steps for number in _computed(step)],
        hearsay=[Fact(one.measure, one.value) for text in texts for one in find_figures(text)],
        heard=heard,
        from_code=frozenset(_from_code(steps)),
        asks_of_hazards=bool(_ASKS_OF_HAZARDS.search(texts[-1])) and not asks_of_rules,
        asks_of_rules=asks_of_rules,
        asked=texts[-1],
        said_before=" ".join(exchange.answered for exchange in conversation.history),
        now=now,
    )


def flattened(steps: Iterable[Step]) -> Iterator[Step]:
    for step in steps:
        yield step
        yield from flattened(step.outcome.inner_steps)


def is_search(step: Step) -> bool:
    return step.name in _HAZARD_TOOLS and step.outcome.status in ("ok", "empty")


def searches(
    steps: Sequence[Step], unseen: Sequence[Step], texts: Sequence[str] = ()
) -> Iterator[Search]:
    for step in filter(is_search, steps):
        report, area = Hazards.model_validate(step.outcome.result), step.outcome.area
        of_region = report.trail is None and area is not None and area.north > area.south
        names = [report.place, *map(str, step.arguments.values())]
        if _COORDINATES.match(report.place) or report.mile is not None:
            names += _names_of_spot(report, steps)
            names += [own[1] for text in texts for own in _OWN_PLACE.finditer(text)][-1:]
        yield Search(report, of_region, not any(step is one for one in unseen), " | ".join(names))


def _names_of_spot(report: Hazards, steps: Sequence[Step]) -> Iterator[str]:
    """A spot that was searched by its figures goes by the names that other tools put there."""
    spot = _COORDINATES.match(report.place)
    for step in steps:
        result = step.outcome.result
        if step.name == LOCATE.name and result["status"] == "ok":
            at = (result.get("latitude", 0), result.get("longitude", 0))
            same_mile = report.mile is not None and abs(result.get("mile", -9) - report.mile) < 2
            if same_mile or (spot and dist(at, tuple(map(float, spot.groups()))) < SAME_DEGREES):
                yield str(result.get("name"))
        for kind, row in listed(result):
            if kind == "place" and row["distanceMiles"] <= NEAR_MILES:
                yield row["name"]


def _blind(steps: Sequence[Step]) -> bool:
    answered = [(step.name, step.arguments) for step in steps if is_search(step)]
    return any(
        step.name in _HAZARD_TOOLS
        and step.outcome.status in ("unavailable", "not_covered")
        and (step.name, step.arguments) not in answered
        for step in steps
    )


def _named(steps: Sequence[Step]) -> Iterator[tuple[Kind, Name]]:
    for step in steps:
        for kind, row in listed(step.outcome.result):
            yield from ((kind, name) for name in names_in(row) if name)


def _recalled(
    history: Sequence[Exchange], named: set[tuple[Kind, Name]], now: datetime
) -> tuple[list[Fact], set[tuple[Kind, Name]]]:
    """What our own earlier replies said, but for a rumour that they doubted or only echoed."""
    rumours = _words(plain(exchange.asked) for exchange in history)
    facts: list[Fact] = []
    before: set[tuple[Kind, Name]] = set()
    for exchange in history:
        hours_since = (now - exchange.at).total_seconds() / 3600
        for sentence in read_sentences(exchange.answered, Names(named | before), bare_names=True):
            new = {
                (kind, name)
                for mention in sentence.mentions
                if not mention.known
                for kind in mention.kinds
                for name in mention.names
            }
            vouched = sentence.statements and not DOUBT.search(sentence.masked)
            if vouched or not any(_holds(rumours, name) for _, name in new):
                facts += _said(sentence, hours_since)
                before |= new
    return facts, before


def _said(sentence: Sentence, hours_since: float) -> Iterator[Fact]:
    for statement in sentence.statements:
        figure = statement.figure
        value = figure.value + (hours_since if figure.measure is Measure.AGE else 0)
        fact = Fact(figure.measure, value, heading=figure.heading, earlier=True)
        if figure.at_most or not statement.owners:
            yield fact
            continue
        for owner in statement.owners:
            names: Iterable[Name | None] = owner.names or {None}
            yield from (replace(fact, kind=k, name=name) for k in owner.kinds for name in names)


def _own_miles(
    steps: Sequence[Step], texts: Sequence[str], recalled: Sequence[Fact]
) -> list[float]:
    """An earlier text's miles count only if this turn gives none."""
    miles = _miles_in(texts[-1])
    for step in steps:
        result = step.outcome.result
        if result["status"] in ("ok", "empty", "queued"):
            given = (
                result.get("mile"),
                *(step.arguments.get(key) for key in ("fromMile", "toMile")),
            )
            miles += [mile for mile in given if mile is not None and is_number(mile)]
            miles += _miles_in(str(result.get("place", ""))) + _miles_in(
                str(result.get("name", ""))
            )
    if not miles:
        miles = [mile for text in texts for mile in _miles_in(text)]
        miles += [fact.value for fact in recalled if fact.kind == "hiker"]
    return sorted(set(miles))


def _miles_in(text: str) -> list[float]:
    labelled = [one.value for one in find_figures(text) if one.measure is Measure.MILE]
    return [*labelled, *map(float, _LIKE_A_MILE.findall(text))]


def _computed(step: Step) -> list[float]:
    """A number that the code spells out was not computed from anything."""
    grounded = any(
        inner.name != ASK_MODEL.name and inner.outcome.status in ("ok", "empty", "queued")
        for inner in step.outcome.inner_steps
    )
    if step.name != RUN_CODE.name or not grounded:
        return []
    written = set(map(float, _NUMBER.findall(str(step.arguments.get("code")).replace("_", ""))))
    shown = [step.outcome.result.get("value"), step.outcome.result.get("output")]
    text = re.sub(r"(?<=\d),(?=\d{3})", "", " ".join(str(leaf) for _, leaf in leaves(shown)))
    return [number for number in map(float, _NUMBER.findall(text)) if number not in written]


def _from_code(steps: Sequence[Step]) -> Iterator[Name]:
    for step in steps:
        if step.name == RUN_CODE.name:
            values = (leaf for _, leaf in leaves(step.outcome.result.get("value")))
            yield from (
                name_of(one) for one in values if isinstance(one, str) and one[:1].isupper()
            )


def _strings(steps: Iterable[Step]) -> Iterator[str]:
    """A failure's message echoes the arguments, and a model's answer is whatever it was asked."""
    for step in steps:
        if step.name != ASK_MODEL.name and step.outcome.status not in ("not_found", "invalid"):
            yield from (leaf for _, leaf in leaves(step.outcome.result) if isinstance(leaf, str))


def _words(texts: Iterable[str]) -> str:
    return f" {' | '.join(' '.join(words_of(text)) for text in dict.fromkeys(texts))} "


def _holds(words: str, name: Name) -> bool:
    return f" {' '.join(name)} " in words
