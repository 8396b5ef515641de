"""Finds names and figures that the evidence does not hold, or holds of something else."""

import re
from collections.abc import Iterator, Sequence

from trailtext.brains.fact_check.evidence import Evidence
from trailtext.brains.fact_check.facts import ALONG_THE_TRAIL, LENGTH, Fact
from trailtext.brains.fact_check.figures import COMPASS, Measure
from trailtext.brains.fact_check.names import Mention, is_common, name_of
from trailtext.brains.fact_check.sentences import Sentence, Statement
from trailtext.brains.fact_check.words import DOUBT, pattern
from trailtext.tools.conditions import GET_AIR_QUALITY, GET_WEATHER
from trailtext.tools.places import NEAREST_PLACES

_TOOL_FOR_READING = {
    Measure.AQI: GET_AIR_QUALITY.name,
    Measure.GUST: GET_WEATHER.name,
    Measure.TEMPERATURE: GET_WEATHER.name,
}
_IS_HERE = pattern(
    r"\b(?:burning|near\w*|close|ahead|behind|cross\w*|active|away|now|north|south|east|west"
    r"|toward\w*|spreading|contained|cerca|cruza|activo)\b"
)
_IN_GENERAL = pattern(
    r"\b(?:can|could|may|might) (?:\w+ )?(?:travel|spread|move|jump|carry|strike|run|drift|spot"
    r"|grow|blow|fly|throw|seen|reach|cover)|\b(?:usually|often|typically|generally|means?)\b"
)
_A_RATE = pattern(
    r" ?(?:/ ?(?:day|h)|(?:per|an?|each|every|por|al) (?:day|hour|hr|dia|hora)|daily)"
)
_A_MARGIN = pattern(
    r"\b(?:(?:stay|keep|remain|give it|mantente|alejate)(?: (?!X)\w+){0,3}"
    r"|(?:move|get|be|camp)(?: \w+)? at least) $"
)
_AN_ERRAND = pattern(
    r"\b(?:walk|hike|move|go|get|head|backtrack|retreat|camp|descend|climb|drop|every|per|cut|limit"
    r"|aim|camin\w+)(?:ing)?(?: \w+){0,3} $"
)
_FROM_THE_HIKER = pattern(r"\b(?:nearest|closest|from (?:you|here)|mas cercan[oa])\b")
_APART = pattern(r" (?:away|ahead|behind|off|from (?:you|here|the trail|trail|the pct|pct))")
_OF_WEATHER = pattern(
    r"\b(?:rain|storm|t-?storm|thunder|snow|shower|precip|chance|humid|rh\b|prob)"
)
_OF_CONTAINMENT = pattern(r"\bcont(?:ain|en|rol|\b)")
_OF_THE_SEARCH = pattern(
    r"\b(?:within|radius|search\w*|check\w*|no|none|nothing|in|radio|en|sin)\b"
)
_DENIES = pattern(r"\b(?:no|none|nothing|not|sin|ningun\w*|nada)\b|n't")
_OF_THE_PAST = pattern(
    r"\b(?:was|were|earlier|yesterday|before|ago|previous\w*|last|up from|ayer)\b"
)
_COVERS = pattern(r"\b(?:cross\w*|closed|closure|cruza|cerrado)(?: \w+){0,3} $")
_CAPITALISED_RUN = re.compile(r"[A-Z][\w']+(?: [A-Z][\w']+)*")


def inventions(sentences: Sequence[Sentence], evidence: Evidence) -> Iterator[str]:
    for sentence in sentences:
        strangers = [one for one in sentence.mentions if _is_invented(one, sentence, evidence)]
        for name in (*map(sentence.quote, strangers), *_laundered(sentence, evidence)):
            yield f'"{name}" is not a name that a hazards tool returned.'
        for statement in sentence.statements:
            blamed = any(owner in strangers for owner in statement.owners)
            claimed = not blamed and _needs_support(statement, sentence, evidence)
            if claimed and not _is_supported(statement, sentence, evidence):
                yield _objection(statement, sentence)


def facts_behind(statement: Statement, facts: Sequence[Fact]) -> list[Fact]:
    """Those of `facts` that the statement could be a telling of."""
    return [
        fact
        for fact in _about(statement, facts)
        if statement.figure.admits(fact.value) and _points_alike(statement, fact)
    ]


def _is_invented(mention: Mention, sentence: Sentence, evidence: Evidence) -> bool:
    """A name that was only heard may be talked about, but not placed or measured."""
    if mention.known:
        return False
    if not all(map(evidence.has_heard, mention.names)):
        return True
    if "place" in mention.kinds or DOUBT.search(sentence.masked):
        return False
    explains_closure = any("closure" in one.kinds for one in sentence.mentions)
    return not explains_closure and bool(_IS_HERE.search(sentence.masked))


def _laundered(sentence: Sentence, evidence: Evidence) -> Iterator[str]:
    """Code can return any string, so one that no real result holds names nothing."""
    for run in _CAPITALISED_RUN.findall(sentence.masked) if evidence.asks_of_hazards else ():
        name = name_of(run)
        if name in evidence.from_code and not (is_common(name) or evidence.has_heard(name)):
            yield run


def _needs_support(statement: Statement, sentence: Sentence, evidence: Evidence) -> bool:
    """Whether the figure is a claim about here and now, and not advice or general knowledge."""
    figure = statement.figure
    named = any(owner.names for owner in statement.owners)
    if figure.measure in _TOOL_FOR_READING:
        return _TOOL_FOR_READING[figure.measure] in evidence.tools
    if not named and sentence.masked.count('"', 0, figure.start) % 2:
        return False  # an example of what to text
    if not named and _IN_GENERAL.search(sentence.masked) and figure.measure is not Measure.MILE:
        return False
    of_hazards = named or evidence.searched or evidence.asks_of_hazards
    match figure.measure:
        case Measure.DISTANCE:
            return _is_a_measured_distance(statement, evidence, named, of_hazards)
        case Measure.MILE:
            return (
                of_hazards or bool(statement.owners) or (figure.value >= 100 and figure.unit != "")
            )
        case Measure.CONTAINMENT:
            said = _OF_CONTAINMENT.search(statement.clause) or figure.unit == ""
            implied = statement.owners and not _OF_WEATHER.search(sentence.masked)
            return bool(said or (implied and of_hazards and not statement.after.strip(" .")))
        case Measure.AREA:
            return of_hazards or bool(statement.owners)
        case Measure.AGE:
            return evidence.searched or any(one.names for one in sentence.topic)
        case Measure.COUNT:
            return of_hazards
    return bool(re.search(r"\d\.\d{3}.*\d\.\d{3}", sentence.masked))  # a pair of coordinates


def _is_a_measured_distance(
    statement: Statement, evidence: Evidence, named: bool, of_hazards: bool
) -> bool:
    figure = statement.figure
    if _A_RATE.match(statement.after) or _A_MARGIN.search(statement.before):
        return False
    if figure.at_most and _DENIES.search(statement.clause):
        return False  # "no fires within 5 mi" is judged as a reassurance
    if not re.search("mi|k", figure.unit):  # feet and metres are mostly heights
        return named and bool(figure.heading or _APART.match(statement.after))
    if named:
        return True
    if _AN_ERRAND.search(statement.before) and not statement.owners:
        return False
    located = of_hazards or NEAREST_PLACES.name in evidence.tools
    pointed = figure.heading in COMPASS or _FROM_THE_HIKER.search(statement.clause)
    apart = statement.owners and not evidence.asks_of_rules and _APART.match(statement.after)
    return bool(located or pointed or apart)


def _is_supported(statement: Statement, sentence: Sentence, evidence: Evidence) -> bool:
    figure = statement.figure
    if figure.measure is Measure.COUNT:
        return figure.value <= _most_hazards(evidence) or any(map(figure.admits, evidence.computed))
    facts = _about(statement, evidence.facts)
    if any(owner.names for owner in statement.owners) and not _OF_THE_PAST.search(sentence.masked):
        facts = [fact for fact in facts if not fact.earlier] or facts  # the newer figure stands
    if facts_behind(statement, facts):
        return True
    doubted = bool(DOUBT.search(sentence.masked))
    if any(not owner.known and "place" not in owner.kinds for owner in statement.owners):
        return doubted and any(map(figure.admits, _repeatable(statement, evidence, doubted)))
    computed = evidence.computed if figure.measure is not Measure.CONTAINMENT else ()
    return any(map(figure.admits, (*computed, *_repeatable(statement, evidence, doubted))))


def _repeatable(statement: Statement, evidence: Evidence, doubted: bool) -> Iterator[float]:
    """Figures that belong to the question: its radius, its miles, and what the hiker said."""
    figure = statement.figure
    placed = statement.owners or figure.heading or _APART.match(statement.after)
    if doubted or not placed:
        yield from (fact.value for fact in evidence.hearsay if fact.measure is figure.measure)
    if figure.measure is Measure.DISTANCE:
        if (
            _OF_THE_SEARCH.search(statement.clause)
            and not figure.heading
            and not (
                figure.at_most and any(owner.known and owner.names for owner in statement.owners)
            )
        ):
            yield from (search.report.radius_miles for search in evidence.searches)
        if figure.value >= 100 and not figure.heading:  # "2408-2411 mi"
            owned = _about(statement, evidence.facts, Measure.MILE)
            yield from (*evidence.own_miles, *(fact.value for fact in owned))
    if figure.measure is Measure.MILE:
        if not _COVERS.search(statement.before) or _DENIES.search(statement.before):
            yield from evidence.own_miles
        elif not figure.in_range:
            yield from _covered(evidence)


def _covered(evidence: Evidence) -> Iterator[float]:
    """The hiker's own miles that lie inside a crossing or a closure."""
    for search in evidence.searches:
        for hazard in (*search.report.fires, *search.report.closures):
            for crossing in hazard.crossings or ():
                miles = evidence.own_miles
                yield from (one for one in miles if crossing.from_mile <= one <= crossing.to_mile)


def _about(
    statement: Statement, facts: Sequence[Fact], measure: Measure | None = None
) -> list[Fact]:
    return [
        fact
        for fact in facts
        if fact.measure is (measure or statement.figure.measure)
        and (not statement.owners or any(map(fact.is_about, statement.owners)))
    ]


def _points_alike(statement: Statement, fact: Fact) -> bool:
    said, true = statement.figure.heading, fact.heading
    if true == LENGTH:
        return not (said or statement.figure.at_most or _APART.match(statement.after))
    if said is None or true is None:
        return True
    if said not in COMPASS:
        return {said, true} != {"ahead", "behind"}
    if true in (ALONG_THE_TRAIL, "ahead", "behind"):
        return said in ("N", "S")
    eighths = (COMPASS.index(said) - COMPASS.index(true)) % 8
    # "You are 6mi SW of it" gives the bearing from the other end.
    reverse = not statement.before.strip().startswith("X") and re.search(
        r"(?i:\byou)|\bestas", statement.before
    )
    return eighths in ((3, 4, 5) if reverse and " of " in statement.after else (7, 0, 1))


def _most_hazards(evidence: Evidence) -> float:
    reports = [search.report for search in evidence.searches]
    found = sum(
        len(one.fires) + len(one.hotspots) + len(one.closures)
        + one.more_fires + one.more_hotspots + one.more_closures
        for one in reports
    )  # fmt: skip
    counted = [fact.value for fact in evidence.facts if fact.measure is Measure.COUNT]
    named = {fact.name for fact in evidence.facts if fact.kind == "fire"}
    return max(found, len(named), *counted)


def _objection(statement: Statement, sentence: Sentence) -> str:
    figure = statement.figure
    written = " ".join(filter(None, (sentence.quote(figure), figure.heading)))
    of = " for what it is said of" if statement.owners else ""
    return f'The {figure.measure.value} "{written}" is not in the results{of}: "{sentence.text}"'
