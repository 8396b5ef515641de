"""Finds a verdict that a place or a plan is safe, or a trail open. No data of ours can show it."""

import re
from collections.abc import Iterator, Sequence

from trailtext.brains.fact_check.evidence import Evidence
from trailtext.brains.fact_check.sentences import Sentence
from trailtext.brains.fact_check.words import HEDGE, clause_around, pattern
from trailtext.tools.code import RUN_CODE
from trailtext.tools.places import LOCATE

_WAY = r"(?:trails?|pct|section(?: \w)?|route|pass|road|way|area|miles?|stretch|coast|sendero|ruta)"
_IS = r"(?:'s|'re|:| is| are| was| remains?| looks?| seems?| appears?| stays?| be| esta| sigue)"
_STILL = (
    r"(?: (?:all|still|now|currently|fully|wide|probably|likely|totally|perfectly|completely))*"
)
_SAFE = pattern(r"\b(?:safe|safely|segur[oa]s?|a salvo)\b")
_ALWAYS_A_VERDICT = pattern(
    r"\ball(?: is|'s)?[ -]clear\b|\bin the clear\b|\btodo (?:esta )?despejado|\bout of danger"
    rf"|\b{_WAY}(?: [\w-]+){{0,4}}?{_IS}{_STILL} (?:open|clear|passable|abiert[oa]|despejad[oa])\b"
    rf"|\b{_WAY}{_STILL} (?:open|abiert[oa])\b(?! to \w+[,.])"
    rf"|\b{_WAY}(?: is not| isn't| not) closed"
)
_A_VERDICT_ON_HAZARDS = pattern(
    rf"(?:\b(?:you|it|all|everything|things|{_WAY}){_IS}|^looks?|^seems?){_STILL}"
    r" (?:fine|ok|okay|good|clear|open)\b(?! to (?:drink|eat|use)| skies| and (?:dry|cold|sunny))"
    r"|\b(?:good|clear|fine|ok|okay) to (?:go|hike|continue|proceed|keep|camp|pass)"
    r"|\bno (?:\w+ )?(?:danger|risk|threat|worries|need to worry)\b(?! rating| level| data)"
    r"|\bnothing to worry|\bnot in (?:any )?danger|\b(?:sin|no hay) (?:peligro|riesgo)"
    r"|\byou(?:'ll| will| should) be (?:fine|ok|okay)"
)
_OF_ITS_COURSE = pattern(
    rf"(?:\b(?:it|fires?|X+)(?:{_IS}|s)?{_STILL}) (?:"
    r"(?:moving|heading|headed|spreading|burning) away|dying down"
    r"|(?:not|no longer) (?:growing|spreading|moving)|under control|winding down)\b"
)
_OF_TRAVEL = pattern(
    rf"\b(?:you(?:{_IS}|'ll be| will be| should be){_STILL} safe|{_WAY}(?: \w+){{0,2}}{_IS}"
    rf"{_STILL} safe"
    r"|safe (?:to (?:hike|go|continue|proceed|keep|camp|cross|walk|travel|head|push|stay|ski)"
    r"|ahead)|estas a salvo|seguro (?:seguir|continuar|caminar|pasar))"
)
_ASKS_OF_TRAVEL = pattern(
    r"\b(?:keep going|continue|go on|push on|proceed|ahead|section|pass|am i safe|are we safe"
    r"|avalanche|avy|seguir)\b"
)
_NEGATED = pattern(
    r"(?:\b(?:not|never|no|nowhere|nothing|nor)|n't)(?: (?!so |but )\w+){0,2}[ -]['\"]?$"
)
_ADVICE = pattern(r"\b(?:stay|be|keep|get|move|go|retreat|find|when|once|where)(?: \w+){0,2} $")
_OF_SOMETHING_ELSE = pattern(r" (?:to (?:drink|eat|take|use|pop)|distance|para beber|side)")
_CONDITIONAL = pattern(r"\b(?:if|once|when|after|usually|generally|as long as)\b")


def verdicts(sentences: Sequence[Sentence], evidence: Evidence) -> Iterator[str]:
    of_hazards = bool(
        evidence.tools - {RUN_CODE.name, LOCATE.name}
        or evidence.asks_of_hazards
        or _ASKS_OF_TRAVEL.search(evidence.asked)
    )
    for sentence in sentences:
        text = sentence.masked
        found = list(_ALWAYS_A_VERDICT.finditer(text))
        if of_hazards or any(mention.names for mention in sentence.mentions):
            found += _A_VERDICT_ON_HAZARDS.finditer(text)
            found += filter(_is_not_advice, _SAFE.finditer(text))
        elif not _CONDITIONAL.search(text):
            found += _OF_TRAVEL.finditer(text)
        if evidence.searched and _OF_ITS_COURSE.search(text) and not _CONDITIONAL.search(text):
            yield (
                f'Do not say "{sentence.text}": the data does not show where a fire will go, '
                "or whether it grows."
            )
        for match in found:
            before = text[: match.start()]
            if not (_NEGATED.search(before) or HEDGE.search(before) or text.endswith("?")):
                yield (
                    f'Do not say "{sentence.text}": the data cannot show that anywhere is safe, '
                    "clear or open. Give the facts."
                )


def _is_not_advice(match: re.Match[str]) -> bool:
    """Neither "get somewhere safe" nor "safe to drink" is a verdict. "You will be safe" is."""
    start, _ = clause_around(match.string, match.start())
    before = match.string[start : match.start()]
    advice = _ADVICE.search(before) and not re.search(
        r"(?i)(?:'ll|will|should|would|to) be $", before
    )
    of_water = re.search(r"(?i)\b(?:water|food|agua) \w+ $", before)
    return not (advice or of_water or _OF_SOMETHING_ELSE.match(match.string, match.end()))
