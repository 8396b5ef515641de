"""The English and Spanish vocabulary that more than one rule needs."""

import re
from collections.abc import Iterator
from typing import Literal

from trailtext.text.gsm import to_gsm

Kind = Literal["fire", "hotspot", "closure", "place", "hiker"]

LONGEST_CLAUSE = 160  # characters


def pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


FIRE = (
    r"(?:wild ?fires?|fires?|blazes?|(?:prescribed|controlled|rx) burns?|perimeters?"
    r"|incendios?|fuegos?|perimetros?)"
)
HOTSPOT = (
    r"(?:hot[ -]?spots?|(?:satellite|sat) (?:heat|detections?)|heat (?:detect|signatur|seen)\w*"
    r"|detections?|focos?|puntos? (?:de calor|calientes?))"
)
CLOSURE = r"(?:closures?|closed|clsd|cierres?|cerrad[oa]s?)"

# After "fire", these make it a matter of rules, weather or data, and not something burning.
NOT_A_BLAZE = (
    r"(?![ -](?:danger|weather|bans?|restrictions?|season|permits?|rules?|rings?|pits?|pans?|dept"
    r"|department|crews?|roads?|lookouts?|data|feeds?|info\w*|maps?|layers?|safety|starters?"
    r"|status|lines?|watch|warnings?|updates?|checks?|service|station|district|sizes?|impact)\b)"
)

# A question or an answer about where fires are allowed.
FIRE_RULES = (
    r"\b(?:campfires?|allow\w*|permit\w*|prohibit\w*|ban(?:s|ned)?|restrict\w*|rules?"
    r"|regulation\w*|legal|(?:have|build|make|light|start)\w* (?:a |my |your )?fire|fogatas?"
    r"|put out|fire (?:safety|rings?|pits?))\b"
)

# Marks a sentence that names a fire in order to say that it is not known, or to ask about it.
DOUBT = pattern(
    r"\bno [QX]{3}|\?|\bunlisted|\bunconfirmed|\byou (?:mention|name|ask|heard|saw|report|said)"
    r"|(?:n't|\bnot|cannot|\bunable to) (?:\w+ )?(?:find|found|see|confirm|verif|have|know|check"
    r"|list|show|appear|match|tell|among|in (?:the|my|our|any)|on (?:the|my|our|any) (?:list|map))"
    r"|\b(?:no|nothing) (?:\w+ )?(?:record|data|sign|info|match|listing|report|named|called)"
    r"|\b(?:send|text|need)\b.* (?:position|location|coordinates)|\bunavailable"
    r"|\bno (?:encuentro|aparece|figura|tengo|veo|hay|puedo)"
)
ADMITS_A_GAP = pattern(
    r"unavail|\b(?:down|offline|outage|fail\w*|unknown|missing|stale|unable|cannot|outside|only)\b"
    r"|\b(?:can|could)(?:n?'t| not)|\bno (?:\w+ ){0,2}(?:data|info\w*|coverage|feed)"
    r"|(?:\bnot|n't) (?:\w+ )?(?:avail|cover|load|work|respond|reach|have|includ|check)"
    r"|\bno (?:\w+ )?(?:disponible|datos|cubr|pued|pud)|\bsin datos|\bsolo\b"
)
# Ends where a claim begins, and takes it back: "this does not mean", "cannot tell if".
HEDGE = pattern(
    r"(?:(?:n't|\bnot|cannot|\bnever|\bunable to|\bno way to) (?:\w+ ){0,2}?(?:mean|say|tell"
    r"|confirm|assume|know|promise|guarantee|verify|call|prove|rule|imply|sure|same as|check|take"
    r"|treat|judge)|\bno (?:guarantee|proof|significa|quiere decir|puedo|podemos|se sabe|se si"
    r"|implica|asumas))(?:(?!\b(?:but|so|pero)\b)[^,;:])*$"
    # A condition ends where the next subject begins: "if you hurry you are safe".
    r"|\b(?:if|whether|unless|until|while|unclear|si) \w*(?:(?!\b(?:you|it|there)\b)[^,;:])*$"
)

_LINK = re.compile(r"https?://\S+|\b[\w.-]+\.(?:com|org|gov|net)\b\S*")
_SENTENCE_END = re.compile(
    r"(?<!\bMt)(?<!\bSt)(?<!\bapprox)(?<!\bU\.S)[.!?]+(?= |$)(?! (?:[a-z]|[NSEW]{1,2}\b|\d{4}\b))"
    r"|(?<=\d)[.!?](?= )|(?<=[a-z]{3})(?<!approx)[.!?](?= )"
)
_CLAUSE_END = re.compile(r"[;(]|,(?!\d)|(?<!\d),|\)| - | (?=(?:and|but|so|while|y|pero) )", re.I)


def plain(text: str) -> str:
    """As the hiker will read it, less the links, whose digits claim nothing."""
    return _LINK.sub("link", to_gsm(text))


def split_sentences(text: str) -> Iterator[str]:
    start = 0
    for end in (*(match.end() for match in _SENTENCE_END.finditer(text)), len(text)):
        if sentence := text[start:end].strip():
            yield sentence
        start = end


def clause_around(sentence: str, position: int) -> tuple[int, int]:
    near = max(0, position - LONGEST_CLAUSE)
    breaks = [one.span() for one in _CLAUSE_END.finditer(sentence, near, position + LONGEST_CLAUSE)]
    start = max((last for _, last in breaks if last <= position), default=near)
    end = min((first for first, _ in breaks if first > position), default=len(sentence))
    return start, end
