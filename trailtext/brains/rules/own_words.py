"""What senders say of themselves, now. A plan, a memory or another person does not move them."""

import re
from collections.abc import Callable, Sequence
from typing import Literal

from trailtext.brains.rules import cues
from trailtext.brains.rules.clauses import Clause
from trailtext.brains.rules.request import Note
from trailtext.brains.rules.words import PLACE, TRAIL_KEYS
from trailtext.domain.direction import OPPOSITE, Direction
from trailtext.domain.place import OWN_ROUTE
from trailtext.state.conversations import Mention
from trailtext.text.folding import fold
from trailtext.trails.catalogue import MENTION
from trailtext.trails.directions import DIRECTION_WORDS, TOWARD, direction_typed, sign_of

EXACT = ("position", "link", "mile")

_OTHER_DAY = "tomorrow|overmorrow|yesterday|(mon|tues|wednes|thurs|fri|satur|sun)day|weekend"
# Each ends at the place where the sender is.
_SUBJECT = (
    "im|i am|we are|were|(and|both) (i|me) are|camped|camping|estoy|estamos|je suis|nous sommes"
    "|(ich )?bin|wir sind"
    "|(?:^|(?<=[,.;:] )|(?<=and )|(?<=but )|(?<=bo ))(currently|now)"
    r"|made it|arrived|(drove|flew|flipped|hitched|skipped)( \w+)?(?= to)"
    "|just (passed|reached|got|hit|left)"
)
_MANNER = (
    "now|currently|just|camped|camping|here|standing|hiking|still|actually|about|sitting"
    rf"|stopped|resting|back|on the \w+|{DIRECTION_WORDS}"
)
_REPORT = re.compile(
    rf"(?<!\S)(?:({_SUBJECT})( ({_MANNER}))*( (at|near|in|on|around|by|to|en|a|au|bei|am))?"
    f"( (the|la|el))?( ({'|'.join(TRAIL_KEYS)}))?( (at|near))? {PLACE}"
    rf"|(my|our|current) (location|position|coord\w+|gps)( is| are| :)? {PLACE}"
    f"|here( [?:,.])* {PLACE}|(near|around) (me|us)( [?:,.])*( at)? {PLACE}|^at {PLACE}(?= [,.]|$)"
    f"|where (am i|are we)( [?:,.])* {PLACE})"
)
_NOT_NOW_BEFORE = (
    r"plan\w*|will|ill|well|id|would|could|should|might|may|maybe|gonna|going to|want\w*|wanna"
    r"|hop(e|ing)|aim\w*|try\w*|think\w*|expect\w*|if|when|once|until|till?|before|after|later"
    rf"|then|next|goal|target|destination|meet\w*|was|had|last|earlier|said|says|pretend"
    f"|{_OTHER_DAY}"
    r"|(head\w*|hiking|walking|pushing|get|way) (\w+ )?(to|for|towards?)|from|to camp|tonight"
)
_NOT_NOW_AFTER = re.compile(
    rf"(?: (?:nobo|sobo))? (?:(?:on |this |by )?(?:{_OTHER_DAY})"
    rf"|(?:last|next) (?:night|week|month|year)"
    r"|(?:by|in) (?:\d|noon|dark|tonight|an? )|later|earlier|(?:\w+ ){1,3}ago"
    r"|(?:is|was) (?:the|my|our) )"
)
# "A sobo told me" says nothing of which way the sender walks.
_OTHER_HIKERS = re.compile(
    r"(?<!\bim )(?<!\bi am )\b(?:an?|some|the|two|other|another|met|passing) (?:\w+ )?"
    r"(?:[ns]obo|\w+ ?bound)\b(?<!trail [ns]obo)(?<!trail \w{4}bound)(?<!trail \w{5}bound)"
    r"|\b(?:[ns]obo|\w+ ?bound)(?= (?:hikers?|guy|girl|said|says|told))"
    r"|\b(?:fire|smoke|storm|wind|it)(?:s| is)? (?:\w+ing|headed) \w+"
)
_TURNED = re.compile(
    r"(?:^|[.,;!] |\b(?<!if )(?:i|we|ive|weve) )(?:(?:have|just) )*turned (?:around|round|back)\b"
    r"(?![^.,;!]*(?:\?|yesterday|last|ago))"
)
_QUOTING = r"(?<!\bi )\b(?:texted|said|says|wrote|sent|messaged|reads|text|message)(?: me)? [:,]$"
_ON_A_TRAIL = re.compile(
    r"(?<!\S)(?:im|i am|we are|were|currently|now|^)(?: ?(?:now|currently|still|just|thru|section"
    r"|nobo|sobo|out|back))*(?:(?<=\w) on| ?(?:hiking|walking|doing|backpacking|thruhiking))"
    rf"(?: (?:on|along|{DIRECTION_WORDS}|north|south|east|west))*"
    rf"(?: the)? (?P<trail>{PLACE}|{'|'.join(TRAIL_KEYS)})"
)


def own_place(
    clauses: Sequence[Clause], places: Sequence[Mention], notes: set[Note], is_offered: bool
) -> Mention | None:
    """`is_offered`: the text is a bare place, or one that they walk from, so none need say so."""
    said = " ".join(one.said for one in clauses)
    reported = [said[: one.end()].count(PLACE) - 1 for one in _REPORT.finditer(said)]
    for at in reversed(reported):  # the later corrects the earlier
        if at < len(places) and _is_theirs_now(clauses, at):
            place = places[at]
            return place if place.form not in ("trail", "fire") and place.sure else None
    exact = [
        at for at, one in enumerate(places) if one.form in EXACT and _is_theirs_now(clauses, at)
    ]
    if exact[:1] == [0] and said.startswith(PLACE):  # "mile 12 nobo, water at mile 20?"
        asked = {at for one in clauses[1:] if one.asks for at in one.places}
        later = (at for at in exact[1:] if at not in asked)
        exact[1:] = (at for at in later if not _is_pointed_at(_around(clauses, at)[0]))
    if len(exact) != 1 or notes & {Note.SOMEONE_ELSE, Note.FOLLOW_UP, Note.BETWEEN}:
        return None
    is_pointed_at = _is_pointed_at(_around(clauses, exact[0])[0])
    return places[exact[0]] if (is_offered or Note.HERE in notes) and not is_pointed_at else None


def opens_at_a_place(text: str, clauses: Sequence[Clause]) -> bool:
    """As "at mile 12, any water?" does. A mile takes its "at" with it, so no clause shows one."""
    is_alone = any(one.said in (f"{PLACE} ,", f"{PLACE} .") for one in clauses[:1])
    return is_alone and re.match(r"(?i)\W*at ", text) is not None


def _is_pointed_at(lead: str) -> bool:
    return bool(re.search(r"\b(at|near|around|for|to|past|of) $", lead)) and not re.fullmatch(
        rf"(({DIRECTION_WORDS}|{'|'.join(TRAIL_KEYS)}|heading \w+) )*(at|near|around) ", lead
    )


def elsewhere(clauses: Sequence[Clause], places: Sequence[Mention]) -> list[Mention]:
    """Where they will be or were, or where someone else is."""
    return [place for at, place in enumerate(places) if not _is_theirs_now(clauses, at)]


def has_anothers_place(clauses: Sequence[Clause]) -> bool:
    return any(
        one.places and cues.has(cues.NOTES[Note.SOMEONE_ELSE] + "|his", one.said) for one in clauses
    )


def left_behind(clauses: Sequence[Clause], places: Sequence[Mention]) -> list[Mention]:
    around = (" ".join(_around(clauses, at)) for at in range(len(places)))
    return [
        place
        for place, words in zip(places, around, strict=True)
        if cues.has("was|(we|i) were|yesterday|ago|last night|from", words)
        and not cues.has(cues.THEY, words)
    ]


def own_trail(clauses: Sequence[Clause], places: Sequence[Mention]) -> str | None:
    for clause in clauses:
        if not (match := _ON_A_TRAIL.search(clause.said)):
            continue
        lead, tail = clause.said[: match.start("trail")], clause.said[match.end() :]
        if _is_not_now(lead, tail):
            continue
        if match["trail"] != PLACE:
            return TRAIL_KEYS[match["trail"]].name
        at = clause.places.start + lead.count(PLACE)
        if at < len(places) and places[at].form == "trail" and places[at].from_mile is None:
            return places[at].location
    return None


def direction(text: str, trail: Callable[[], str | None] = lambda: None) -> Direction | None:
    """None if they weigh both, as in "keep going north or heading south?".

    "Heading west" is a direction only on a `trail` that runs that way.
    """
    text = _OTHER_HIKERS.sub(" ", fold(MENTION.sub("trail", text)))
    going = r"(?:heading|headed|going|hiking|walking|hacia el|rumbo al?|vers le|nach|richtung)"
    ways = {direction_typed(word) for word in re.findall(rf"\b(?:{DIRECTION_WORDS})\b", text)}
    pole = "([ns])(?:o[ru]th|orte|ur|(?:ord|ue?d)(?:en)?)"
    found = re.findall(rf"\b(?:([ns])b(?=\W+(?:mm|mi|\d))|{going} {pole})\b", text)
    ways |= {TOWARD["".join(one)] for one in found}
    across = (TOWARD[one] for one in re.findall(rf"\b{going} ([ew])a?e?st\b", text))
    ways = ways or {one for one in across if sign_of(trail(), one) and trail() != OWN_ROUTE}
    return ways.pop() if len(ways) == 1 else None


def turned(text: str, before: Direction | None) -> Direction | None:
    """Their new direction, if they say that they have turned round."""
    return OPPOSITE[before] if before and _TURNED.search(fold(text)) else None


def units(text: str) -> Literal["imperial", "metric"] | None:
    text = text.lower()
    if re.search(
        r"\b(imperial|fahrenheit|(in|use|to|prefer) miles|in feet|(no|not) (km|metric))\b", text
    ):
        return "imperial"
    return (
        "metric"
        if re.search(r"(\b|\d)(metric|kms?|kilomet\w+|celsius|in met(er|re)s)\b", text)
        else None
    )


def _around(clauses: Sequence[Clause], at: int) -> tuple[str, str]:
    """The words of a place's clause: since the place before it, and after it."""
    clause = next((one for one in clauses if at in one.places), Clause(PLACE, range(at, at + 1)))
    parts = clause.said.split(PLACE)
    return parts[at - clause.places.start], parts[at - clause.places.start + 1]


def _is_theirs_now(clauses: Sequence[Clause], at: int) -> bool:
    before = [one.said for one in clauses if one.places.stop <= at][-1:]
    is_quoted = before and re.search(_QUOTING, before[0])
    return not (is_quoted or _is_not_now(*_around(clauses, at)))


def _is_not_now(lead: str, tail: str) -> bool:
    if cues.has("still (here|there)", tail) and not cues.has(cues.THEY, lead):
        return False
    # In a text that runs on, only the word before their own "I'm" can take it back.
    lead = re.sub(r"^.*?(?=\b\w+ (?:im|i am|we are|were|and now) (?:\w+ ){0,2}$)", "", lead)
    is_for_the_night = tail.startswith(" tonight") and not re.search(r"\b(camped|im at) ", lead)
    return bool(
        cues.has(f"{_NOT_NOW_BEFORE}|{cues.THEY}(?! and (i|me))", lead)
        or _NOT_NOW_AFTER.match(tail)
        or is_for_the_night
    )
