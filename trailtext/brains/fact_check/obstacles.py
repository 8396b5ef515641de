"""Finds a crossing or a closure that is stated as fact, though the searches found none."""

from collections.abc import Iterator, Sequence

from trailtext.brains.fact_check.evidence import Evidence
from trailtext.brains.fact_check.names import name_of
from trailtext.brains.fact_check.sentences import Sentence
from trailtext.brains.fact_check.words import HEDGE, pattern

_CROSSES = pattern(r"(?<!not )(?<!n't )\b(?:crosses|is (?:crossing|across|on the (?:trail|pct)))\b")
_IS_CLOSED = pattern(r"\b(?:trail|pct|section \w|route)(?: is|:)? closed\b")


def invented_obstacles(sentences: Sequence[Sentence], evidence: Evidence) -> Iterator[str]:
    reports = [search.report for search in evidence.searches]
    fires = [fire for report in reports if report.trail for fire in report.fires]
    apart = {name_of(fire.name) for fire in fires}
    apart -= {name_of(fire.name) for fire in fires if fire.crossings or not fire.distance_miles}
    closed = any(fact.kind == "closure" for fact in evidence.facts)
    for sentence in sentences:
        for match in _CROSSES.finditer(sentence.masked):
            subjects = [one for one in sentence.topic if one.end <= match.start()][-1:]
            if any(one.names and one.names <= apart for one in subjects):
                yield f'The results give that fire no crossing: "{sentence.text}"'
        for match in _IS_CLOSED.finditer(sentence.masked) if reports and not closed else ():
            if not HEDGE.search(sentence.masked, 0, match.start()):
                yield f'The results list no closure: "{sentence.text}"'
