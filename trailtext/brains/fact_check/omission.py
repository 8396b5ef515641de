"""Finds hazards that the tools found, that matter to the hiker, and that would not be sent."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from trailtext.brains.fact_check.evidence import NEAR_MILES, Evidence, Search
from trailtext.brains.fact_check.facts import facts_of_row, walks
from trailtext.brains.fact_check.figures import Measure
from trailtext.brains.fact_check.invention import facts_behind
from trailtext.brains.fact_check.names import Mention, name_of
from trailtext.brains.fact_check.sentences import Sentence
from trailtext.brains.fact_check.words import ADMITS_A_GAP, Kind, clause_around, pattern
from trailtext.domain.hazards import Closure, Fire, HotspotCluster

MAX_LISTED = 6  # in the reason given for a retry

_DENIED = pattern(r"\b(?:no|not|none|without|sin)\b(?: \w+){0,2} $|n't(?: \w+){0,2} $")
_OF_A_FEED = pattern(
    r"[^,;]{0,25}\b(?:unavailable|unknown|not covered|data|feed|no disponibles?)\b"
)
_FURTHER = pattern(r"more|other|mas")
_ON_THE_TRAIL = pattern(
    r"\b(?:cross\w*|across|covers?|block\w*|cruza|(?:on|over|reach\w*) (?:the )?(?:trail|pct))\b"
)


@dataclass(frozen=True)
class Finding:
    kind: Kind
    hazard: Fire | HotspotCluster | Closure
    search: Search

    @property
    def name(self) -> str:
        return "hotspots" if isinstance(self.hazard, HotspotCluster) else self.hazard.name

    @property
    def is_near(self) -> bool:
        return bool(self.hazard.crossings) or self.hazard.distance_miles <= NEAR_MILES

    def __str__(self) -> str:
        miles = [f"{one.from_mile:g}-{one.to_mile:g}" for one in self.hazard.crossings or ()]
        where = (
            f"covers mi {', '.join(miles[:3])}" if miles else f"{self.hazard.distance_miles:g} mi"
        )
        return f'{self.kind} "{self.name[:60]}" ({where})'


def findings_of(search: Search) -> list[Finding]:
    report = search.report
    return [
        *(Finding("fire", fire, search) for fire in report.fires),
        *(Finding("hotspot", cluster, search) for cluster in report.hotspots),
        *(Finding("closure", closure, search) for closure in report.closures),
    ]


def omissions(sent: Sequence[Sentence], evidence: Evidence) -> Iterator[str]:
    words = " ".join(sentence.masked for sentence in sent)
    if evidence.blind and not ADMITS_A_GAP.search(words):
        yield "Fire data was unavailable or does not cover the place. Say so."
    due = _due(evidence)
    missing = [one for one in due if not is_told(one, sent, evidence)]
    if missing and not _are_counted(missing, due, sent):
        listed = "; ".join(map(str, missing[:MAX_LISTED]))
        rest = f"; and {len(missing) - MAX_LISTED} more" if len(missing) > MAX_LISTED else ""
        yield (
            f"The texts that would be sent (three at most) leave out: {listed}{rest}. Tell each, "
            'or if they do not fit, the nearest and how many more ("3 more").'
        )


def is_told(finding: Finding, sent: Sequence[Sentence], evidence: Evidence) -> bool:
    about = [one for one in sent if any(_means(mention, finding, one) for mention in one.topic)]
    named = [one for one in about if any(_names(mention, finding) for mention in one.topic)]
    if finding.kind == "fire":
        if finding.hazard.crossings:
            return _gives_figure(finding, about, evidence, miles_only=True) or any(
                _affirms(one, match.start())
                for one in named
                for match in _ON_THE_TRAIL.finditer(one.masked)
            )
        return bool(named) or _gives_figure(finding, about, evidence)
    if not about:
        return False
    peers = [one for one in findings_of(finding.search) if one.kind == finding.kind]
    if finding.kind == "hotspot":  # clusters have no names, and are told together
        placed = any(one.owners for sentence in about for one in sentence.statements)
        near = [one for one in peers if one.is_near] or peers
        alone = len(near) == len(peers)
        return alone or not placed or any(_gives_figure(one, about, evidence) for one in near)
    alone = not finding.is_near or len(peers) == 1
    return alone or bool(named) or _gives_figure(finding, about, evidence)


def _due(evidence: Evidence) -> list[Finding]:
    """Nearest first, and each once, however many searches found it."""
    due = [
        finding
        for search in evidence.searches
        for finding in findings_of(search)
        if finding.is_near or (finding.kind == "closure" and search.seen)
    ]
    due.sort(
        key=lambda one: (one.search.of_region, one.hazard.distance_miles, not one.hazard.crossings)
    )
    distinct: dict[tuple[Kind, str], Finding] = {}
    for finding in due:
        distinct.setdefault((finding.kind, finding.name), finding)
    return list(distinct.values())


def _are_counted(
    missing: Sequence[Finding], due: Sequence[Finding], sent: Sequence[Sentence]
) -> bool:
    counts = [
        one.figure
        for sentence in sent
        for one in sentence.statements
        if one.figure.measure is Measure.COUNT
    ]
    missing = [one for one in missing if not one.search.of_region]
    if not missing:  # a list of a region's fires may be ranked in any way, and stop anywhere
        return bool(counts) or any(mention.names for one in sent for mention in one.mentions)
    nearest = min(one.hazard.distance_miles for one in due)
    told = [one for one in due if one not in missing and not one.search.of_region]
    keeps_nearest = any(one.hazard.distance_miles <= nearest for one in told)
    # A closure decides where the hiker may walk, so it cannot hide among "3 more".
    hides_closure = any(one.kind == "closure" for one in missing) and not (
        any(one.kind == "closure" for one in told) or any("closure" in one.unit for one in counts)
    )
    more = sum(one.value for one in counts if _FURTHER.search(one.unit))
    in_all = max((one.value for one in counts), default=0)
    untold = max(more, in_all - sum(one.kind == "fire" for one in told))
    # Clusters are one finding here, and a reply may count them as none.
    enough = untold >= max(1, sum(one.kind != "hotspot" for one in missing))
    return keeps_nearest and enough and not hides_closure


def _means(mention: Mention, finding: Finding, sentence: Sentence) -> bool:
    if mention.names and finding.kind != "closure":
        return _names(mention, finding)
    if finding.kind not in mention.kinds:
        return False
    if mention not in sentence.mentions:
        return True
    if finding.kind == "hotspot" and "fire" in mention.kinds:  # "possible new fire near mi 2455"
        return any(mention in one.owners for one in sentence.statements)
    return _affirms(sentence, mention.start) and not _OF_A_FEED.match(sentence.masked, mention.end)


def _names(mention: Mention, finding: Finding) -> bool:
    """Naming a complex tells of its fires, and naming one of them tells of the complex."""
    hazard, own = finding.hazard, [finding.name]
    if isinstance(hazard, Fire):
        own += [hazard.part_of] if hazard.part_of else []
        if hazard.kind == "complex":
            own += [one.name for one in finding.search.report.fires if one.part_of == hazard.name]
    return finding.kind in mention.kinds and any(name_of(one) in mention.names for one in own)


def _affirms(sentence: Sentence, position: int) -> bool:
    start, _ = clause_around(sentence.masked, position)
    return not _DENIED.search(sentence.masked, start, position)


def _gives_figure(
    finding: Finding, about: Sequence[Sentence], evidence: Evidence, miles_only: bool = False
) -> bool:
    row = finding.hazard.to_json()
    if miles_only:
        row = {"name": finding.name, "crossings": row["crossings"]}
    facts = list(facts_of_row(finding.kind, row))
    facts += walks(facts, evidence.own_miles, None)
    return any(
        facts_behind(statement, facts)
        for sentence in about
        for statement in sentence.statements
        if statement.owners and not statement.figure.at_most
    )
