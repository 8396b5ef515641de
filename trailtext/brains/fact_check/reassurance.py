"""Finds a claim of no fires that the searches do not bear out, and any verdict of safety."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from trailtext.brains.fact_check.evidence import Evidence, Search
from trailtext.brains.fact_check.figures import Measure
from trailtext.brains.fact_check.omission import Finding, findings_of, is_told
from trailtext.brains.fact_check.scope import covers
from trailtext.brains.fact_check.sentences import Sentence
from trailtext.brains.fact_check.words import (
    ADMITS_A_GAP,
    CLOSURE,
    FIRE,
    FIRE_RULES,
    HEDGE,
    HOTSPOT,
    NOT_A_BLAZE,
    Kind,
    clause_around,
    pattern,
)
from trailtext.domain.hazards import Fire

SMALLEST_RADIUS_MILES = 10  # that bears out a claim with no radius of its own

_THING = (
    rf"(?:{FIRE}|{HOTSPOT}|closures?|cierres?|flames|burning|hazards?|threats?|incidents?|Q{{4,}}"
    rf"|feux?|incendies?|(?:wald)?br[a]e?nde?|feuer)\b{NOT_A_BLAZE}"
    r"(?! (?:named|called|by that|of that|with that|llamado))"
)
_FILLER = r"(?:(?!(?:but|so|and|the|toward\w*|into|from|if|to|data|info\w*|datos)\b)[\w'/-]+,? )"
_FOUND = r"(?:found|reported|listed|detected|showing|shown|mapped|seen|nearby|near|within|around)"
_DENIALS = (
    r"(?<![\d.,])\b(?:no|zero|0|without|sin|ningun[oa]?|cero|aucun|pas de?|keine?|nor|neither"
    r"|not (?:a|one|any)|(?:free|clear|libre|despejad[oa]|absence) (?:of|de|from))"
    rf"[ '](?!mi\b|km\b){_FILLER}{{0,4}}?{_THING}",
    r"(?:n't|\bnot|cannot|\bnever) (?:\w+ ){0,3}?(?:any|anything|an?(?= \w*fire))"
    rf" {_FILLER}{{0,2}}?{_THING}",
    rf"(?:n't|\bnot) (?:see|seeing|find|finding|show|showing|detect|list|aware of) {_THING}",
    r"\b(?:nothing|nada)(?:'s)? (?:\w+ ){0,3}?(?:burning|on fire|ablaze|ardiendo|arde|quema\w*)",
    rf"\b{_THING}(?: [\w.]+){{0,4}}? ?(?:[:=?-] ?|is |are )"
    rf"(?:none|nil|nope|zero|0|no|ninguno|negative|clear|absent)(?= ?(?:$|[.,;!]|{_FOUND}))",
    rf"\b{_THING} (?:\w+ )?(?:(?:is|are|were|was)(?: not|n't)|not) (?:an? )?"
    rf"(?:concern|issue|problem|threat|present|burning|{_FOUND})",
    r"\bfire[ -]free\b|\ball (?:the )?fires (?:\w+ ){0,2}out\b",
    r"\bfires are (?:all )?(?:far|well|a long way|nowhere)\b[^\d]*$",
    rf"\b{FIRE} (?:\w+ ){{0,2}}(?:is|was|(?:came|comes|turned) (?:back|up)) (?:empty|clean)",
)
_NO_FIRES = pattern("|".join(_DENIALS))
# These deny fires only as an answer to a question about them.
_NOTHING = pattern(
    rf"\b(?:nothing|none|nada|ninguno)\b(?: (?:\w+ )?(?:{_FOUND}|close|active|ahead|cerca|to report"
    r"|in (?:the|your|that)|on (?:the|your)|at all|right now)|(?=[.!]|$))"
    r"|\b(?:found|see|shows?) (?:nothing|none)|\ball(?: is|'s)? (?:quiet|calm)|\btodo tranquilo"
    r"|^(?:no|nope)[.!]*$"
    r"|\b(?:aren't|are not|isn't|is not) any(?=[.!]|$| near| around| within)"
)
_IS_A_RULE = pattern(rf"{FIRE_RULES}|\b(?:above|below) [\d,]+|\d ?(?:ft|feet)\b|\bstage \w")
_IS_A_REPORT = pattern(
    r"\b(?:found|reported|listed|detected|showing|active|burning|nearby|near|wildfires?|known)\b"
)
_PLAINLY_OF_FIRES = pattern(rf"fire|blaze|incend|fuego|{HOTSPOT}|closure|Q{{4}}")
_OF_ONE_HAZARD = pattern(r"(?:perimeters?|perimetro)(?! (?:with)?in| near| cross| found| list| on)")
_UNEXPLAINED = pattern(r"\b(?:there|yet|them|it|match\w*|explain\w*|part of|with|aun|alli)\b")
_OTHERS = pattern(r"\b(?:other|else|more|further|additional|otros?|mas)\b")
_NEW = pattern(r"\b(?:new|nuevos?)\b|Q{4}")
_OUTLINES = pattern(r"\b(?:perimet\w+|mapped)\b")
_CROSSING = pattern(r"\b(?:cross|touch|cruza)")
_LIST_GOES_ON = pattern(rf"(?:,? (?:and |or )?(?:no )?{_THING})+[^,;]*")
_OF_ITS_KIND = pattern(r"(?:not a|no) (?:prescribed|controlled|rx) burns?\b(?! or|,| and)")
_CLOSE_BY = pattern(r"\b(?:near\w*|close\w*|immediate\w*|ahead|at|on|cerca\w*)\b")


@dataclass(frozen=True)
class _Claim:
    words: str  # from the denial to the end of its clause
    within_miles: float | None
    reach_miles: float | None  # the radius, which may stand elsewhere in the sentence
    where: str  # the words that may say what place it is about

    @property
    def kinds(self) -> set[Kind]:
        kinds: set[Kind] = set()
        if re.search(CLOSURE, self.words, re.I):
            kinds.add("closure")
        if re.search(HOTSPOT, self.words, re.I):
            kinds.add("hotspot")
        if re.search(rf"\b{FIRE}\b(?! closure)", self.words, re.I) or not kinds:
            kinds |= {"fire"} if self.of_outlines else {"fire", "hotspot"}
        return kinds

    @property
    def of_outlines(self) -> bool:
        return bool(_OUTLINES.search(self.words) or _CROSSING.search(self.words))

    def depends_on(self, feed: str) -> bool:
        if "closure" in feed.lower():
            return "closure" in self.kinds
        if "hotspot" in feed.lower():
            return "hotspot" in self.kinds
        return "fire" in self.kinds and ("incident" not in feed.lower() or not self.of_outlines)


def false_comfort(sentences: Sequence[Sentence], evidence: Evidence) -> Iterator[str]:
    for sentence in sentences:
        for claim in _claims(sentence, evidence):
            if flaw := _flaw(claim, sentences, evidence):
                yield f'Do not say "{sentence.text}": {flaw}.'


def _claims(sentence: Sentence, evidence: Evidence) -> Iterator[_Claim]:
    text = sentence.masked
    matches = list(_NO_FIRES.finditer(text))
    if not matches and (evidence.asks_of_hazards or evidence.searched):
        matches = [one for one in _NOTHING.finditer(text) if _answers_of_fires(one, evidence)]
    for match in matches:
        _, end = clause_around(text, match.end() - 1)
        words = text[match.start() : end]
        if HEDGE.search(text, 0, match.end()) or _is_about_something_else(match, words, evidence):
            continue
        start, _ = clause_around(text, match.start())
        radii = [
            one.figure.value
            for one in sentence.statements
            if one.figure.measure is Measure.DISTANCE and start <= one.figure.start < end
        ]
        bounds = [
            one.figure.value
            for one in sentence.statements
            if one.figure.measure is Measure.DISTANCE
            and one.figure.at_most
            and not any(mention.names for mention in sentence.mentions)
        ]
        listing = _LIST_GOES_ON.match(text, end)
        where = sentence.text[start : listing.end() if listing else end].strip()
        yield _Claim(words, max(radii, default=None), max(radii or bounds, default=None), where)


def _answers_of_fires(match: re.Match[str], evidence: Evidence) -> bool:
    if match[0].lower().strip(".!") in ("no", "nope"):
        return bool(re.search(r"(?i)\b(?:any|hay|are there|is there)\b", evidence.asked))
    return not re.search(r"(?i)alert|warning|rain|storm|smoke|Q{4}", match.string)


def _is_about_something_else(match: re.Match[str], words: str, evidence: Evidence) -> bool:
    text, before = match.string, match.string[: match.start()]
    of_hazards = evidence.asks_of_hazards or evidence.searched
    of_rules = _IS_A_RULE.search(words if of_hazards else text) or (
        evidence.asks_of_rules and not evidence.searched
    )
    if of_rules and not _IS_A_REPORT.search(words) and not re.search(r"within \d+ ?mi", words):
        return True
    if not (_PLAINLY_OF_FIRES.search(words) or of_hazards):
        return True  # "no burning or fever"
    if _OF_ITS_KIND.match(words):
        return True
    if "QQQQ" in words and not evidence.blind:
        return True  # one fire that the hiker named is not listed
    # "Birch Fire has no perimeter yet", and "hotspots with no known fire there".
    if _OF_ONE_HAZARD.search(words) and not re.search(r"(?i)perimet(?:er|ro)s|\bor\b", words):
        return True
    hot = any(one.report.hotspots for one in evidence.searches) and re.search(HOTSPOT, before, re.I)
    return bool(hot and _UNEXPLAINED.search(before[-15:] + words))


def _flaw(claim: _Claim, sentences: Sequence[Sentence], evidence: Evidence) -> str | None:
    if evidence.blind:
        return "the data was unavailable or does not cover the place, so nothing is known"
    if not evidence.searches:
        return "no hazards tool has answered in this turn"
    draft = " ".join(sentence.masked for sentence in sentences)
    for search in evidence.searches:
        if gap := _gap(claim, search, draft):
            return gap
    there = [one for one in evidence.searches if covers(one, claim.where, evidence.asked)]
    if not there:
        return "that place was not searched"
    wide = [one for one in there if _reaches(claim, one)]
    if not wide:
        return "the search did not reach that far"
    found = [one for search in evidence.searches for one in findings_of(search)]
    found = sorted((one for one in found if one.kind in claim.kinds), key=_distance_miles)
    against = [one for one in found if _contradicts(one, claim)]

    def told(finding: Finding) -> bool:
        return is_told(finding, sentences, evidence)

    if _OTHERS.search(claim.words):
        cut_short = any(one.report.more_fires for one in wide) and not claim.within_miles
        holds = all(map(told, against)) and not cut_short
    else:  # it may be about one place of several, if what was found at the others is told
        places = {one.search.report.place for one in against}
        holds = any(one.report.place not in places for one in wide) and all(map(told, against[:1]))
    # "None nearby" has no radius, so it is true only beside the distance to the nearest.
    vague = not (claim.within_miles or _CROSSING.search(claim.words) or _NEW.search(claim.words))
    if holds and not (vague and found and not told(found[0])):
        return None
    return f"the tools found {next(iter(against or found), 'more')}"


def _distance_miles(finding: Finding) -> float:
    return finding.hazard.distance_miles


def _gap(claim: _Claim, search: Search, draft: str) -> str | None:
    report = search.report
    if down := [feed for feed in report.unavailable if claim.depends_on(feed)]:
        return f"{', '.join(down)} unavailable"
    # A narrower claim may stand, if the reply says what it leaves out.
    partial = [feed for feed in (*report.not_covered, *report.stale) if claim.depends_on(feed)]
    if _OUTLINES.search(claim.words) and not _CROSSING.search(claim.words):
        partial += [feed for feed in report.unavailable if "closure" not in feed.lower()]
    owned_up = ADMITS_A_GAP.search(draft) or (
        not report.not_covered and report.stale and re.search(r"\b(?:old|ago|as of|hace)\b", draft)
    )
    return (
        f"say too that {', '.join(partial)} is missing or old" if partial and not owned_up else None
    )


def _reaches(claim: _Claim, search: Search) -> bool:
    if _CROSSING.search(claim.words):
        return search.report.trail is not None
    return search.report.radius_miles * 1.05 >= (claim.reach_miles or SMALLEST_RADIUS_MILES)


def _contradicts(finding: Finding, claim: _Claim) -> bool:
    hazard = finding.hazard
    prescribed = isinstance(hazard, Fire) and hazard.kind == "prescribed"
    if finding.kind not in claim.kinds or (prescribed and "wild" in claim.words.lower()):
        return False
    if _NEW.search(claim.words):
        return finding.kind == "hotspot"
    if claim.within_miles is not None:
        return hazard.distance_miles < claim.within_miles
    if _CROSSING.search(claim.words):
        return bool(hazard.crossings) or hazard.distance_miles == 0
    return finding.is_near or not _CLOSE_BY.search(claim.words)
