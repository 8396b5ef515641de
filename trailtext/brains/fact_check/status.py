"""Finds a fire given a kind, a state or an age that is not its own."""

import re
from collections.abc import Iterator, Sequence

from trailtext.brains.fact_check.evidence import Evidence
from trailtext.brains.fact_check.figures import Measure
from trailtext.brains.fact_check.names import Mention, Name, name_of
from trailtext.brains.fact_check.sentences import Sentence
from trailtext.brains.fact_check.words import HEDGE, HOTSPOT, clause_around, pattern
from trailtext.domain.hazards import Fire

_PRESCRIBED = pattern(
    r"\b(?:prescribed(?! burn| fire)|(?:prescribed|controlled|planned|rx) (?:burn|fire)\b"
    r"|quema (?:prescrita|controlada))"
)
_NAMES_IT_NEXT = pattern(r"\w*(?: burns?| fires?)?:? \(?(?=X)")
_ANOTHER = pattern(r"(?:\b(?:and|plus|also|other|more|y)\b|\d|\b(?:one|two|three))(?: an?| is)? $")
_LEAST_PERCENT = (
    (pattern(r"\b(?:mostly|largely|mainly|well) (?:contained|controlled)\b"), 50),
    (
        pattern(
            r"\b(?:nearly|almost|mostly|practically|basically|all but|close to|casi)"
            r" (?:fully |burned |burnt )?(?:contained|out(?! of)|extinguished|contenido|apagado)\b"
        ),
        80,
    ),
)
_DENIED = pattern(r"(?:\b(?:not|no|never|nor|nowhere|neither|far from)|n't)(?: \w+){0,2} $")
_POSSIBLE = pattern(r"\b(?:may|might|could|can|possibl\w+|maybe|or|even|when|once)\b")
_NOT_A_FIRES_AGE = pattern(rf"\b(?:data|feeds?|forecast|position|you|check\w*|{HOTSPOT}|seen)\b")
_A_FIRES_AGE = pattern(r"\b(?:perimet\w+|outline|mapped|started|began|discovered)\b")


def wrong_status(sentences: Sequence[Sentence], evidence: Evidence) -> Iterator[str]:
    fires = [fire for search in evidence.searches for fire in search.report.fires]
    every_mention = [mention for sentence in sentences for mention in sentence.mentions]
    last: list[Mention] = []
    for sentence in sentences:
        yield from _called_prescribed(sentence, last, fires)
        yield from _called_contained(sentence, last, evidence)
        yield from _borrowed_ages(sentence, every_mention, fires, evidence)
        last = _of_fires(sentence.mentions)[-1:] or last


def _called_prescribed(
    sentence: Sentence, last: Sequence[Mention], fires: Sequence[Fire]
) -> Iterator[str]:
    text = sentence.masked
    for match in filter(_is_asserted, _PRESCRIBED.finditer(text)) if fires else ():
        if follows := _NAMES_IT_NEXT.match(text, match.end()):
            meant = _called(fires, [one for one in sentence.mentions if one.start == follows.end()])
        elif _ANOTHER.search(text, 0, match.start()) or re.search(r"\d", text[match.end() :][:14]):
            meant = []  # one more in a list, with a distance of its own
        else:
            meant = _called(fires, _subject(sentence, match.start(), last))
        if all(fire.kind != "prescribed" for fire in meant or fires):
            yield f'The results do not list that as a prescribed burn: "{sentence.text}"'


def _called_contained(
    sentence: Sentence, last: Sequence[Mention], evidence: Evidence
) -> Iterator[str]:
    for finder, least in _LEAST_PERCENT:
        for match in filter(_is_asserted, finder.finditer(sentence.masked)):
            subject = _subject(sentence, match.start(), last)
            known = [
                fact
                for fact in evidence.facts
                if fact.measure is Measure.CONTAINMENT
                and (not subject or fact.is_about(subject[0]))
            ]
            percents = [fact.value for fact in [one for one in known if not one.earlier] or known]
            of_a_fire = subject or (evidence.searched and "fire" in sentence.masked.lower())
            if of_a_fire and max(percents, default=0) < least:
                yield f'"{match[0]}" is not the containment in the results: "{sentence.text}"'


def _borrowed_ages(
    sentence: Sentence, every_mention: Sequence[Mention], fires: Sequence[Fire], evidence: Evidence
) -> Iterator[str]:
    """An age may be that of any fire in its clause, or else of one that is named elsewhere."""

    def has_age(fire: Fire) -> bool:
        moments = filter(None, (fire.as_of, fire.discovered))
        return any(figure.admits((evidence.now - at).total_seconds() / 3600) for at in moments)

    for statement in sentence.statements:
        figure = statement.figure
        if figure.measure is not Measure.AGE or _NOT_A_FIRES_AGE.search(statement.clause):
            continue
        start, end = clause_around(sentence.masked, figure.start)
        meant = _called(fires, [one for one in sentence.mentions if start <= one.start < end])
        if _A_FIRES_AGE.search(statement.clause):
            meant = meant or _called(fires, every_mention)
        elif not any(one.kinds == {"hotspot"} for one in sentence.mentions):
            meant = meant or _called(fires, sentence.topic)
        if meant and not any(map(has_age, meant)) and any(map(has_age, fires)):
            yield f'The age "{sentence.quote(figure)}" is that of another fire: "{sentence.text}"'


def _is_asserted(match: re.Match[str]) -> bool:
    start, _ = clause_around(match.string, match.start())
    before = match.string[: match.start()]
    return not (_DENIED.search(before) or HEDGE.search(before) or _POSSIBLE.search(before, start))


def _subject(sentence: Sentence, position: int, last: Sequence[Mention]) -> Sequence[Mention]:
    """The fire last named before `position`, or the one that an opening "it" stands for."""
    if named := [one for one in _of_fires(sentence.mentions) if one.start < position]:
        return named[-1:]
    goes_on = re.match(r"(?i)(?:it|this|that|the fire)\b", sentence.masked) or position == 0
    return last if goes_on and not _of_fires(sentence.mentions) else ()


def _of_fires(mentions: Sequence[Mention]) -> list[Mention]:
    return [one for one in mentions if one.known and one.names and "fire" in one.kinds]


def _called(fires: Sequence[Fire], mentions: Sequence[Mention]) -> list[Fire]:
    names: set[Name] = {name for one in _of_fires(mentions) for name in one.names}
    return [fire for fire in fires if {name_of(fire.name), name_of(fire.part_of or "")} & names]
