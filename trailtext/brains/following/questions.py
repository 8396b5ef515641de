"""Whether a follower's text asks about their hiker, and what. The wording is model-written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from trailtext.brains.rules.check_in_wishes import take_check_in
from trailtext.brains.rules.cues import RELATIVE
from trailtext.brains.rules.request import Kind, MapWish, Note, Request
from trailtext.brains.rules.understanding import understand
from trailtext.text.folding import fold
from trailtext.text.reading import Reading

_KIN = (
    r"mi (hij|espos|herman|amig|novi|niet)[oa]|mi (marido|mujer|madre|padre|pareja)"
    r"|m(a|on) (fille|fils|femme|mari|soeur|sœur|fr[eè]re|m[eè]re|p[eè]re|amie?|copine|copain)"
    r"|mein\w* (tochter|sohn|frau|mann|schwester|bruder|mutter|vater|freund(in)?)"
)
_THEM = re.compile(
    rf"\b(shes?|hes?|her|him|his|(the |my )?hiker|{RELATIVE}|(are|have|did) they|their"
    r"|ella|(de|con|esta) el(?=\W*$| (bien|cerca|ahora))|su (ubicacion|posicion)|^esta (bien|cerca)"
    r"|quelle(?= (?:va|est (?:pres|en|ou)))|elle|lui"
    r"|(?<!y )(est|va t|trouve t) il|il est (ou|pres|en)|sa position"
    r"|sie|er|ihr|ihm|ihn|(ihr|sein)e? (standort|position))\b"
)
_WHERE = re.compile(
    r"\b(where\w*|location|position|what mile|last (seen|heard)|how far|heard from"
    r"|when did|(is|are) (\w+ ){1,2}(ok|okay|alright|safe)|wie geht es"
    r"|hows?( is| are| was)? (she|he|they|my \w+)|any (word|news)|(moved|moving|made it)(?=\W*$)"
    r"|donde|ubicacion|posicion|como (esta|va)|esta (\w+ ){0,2}bien"
    r"|ou (est|se trouve|en est)|est ou|comment va|(va t (il|elle)|va) bien"
    r"|wo|standort|wie gehts?|in (sicherheit|gefahr|ordnung)|geht es \w+ gut)\b"
)
_ONLY_WHERE = re.compile(r"\W*(where|where now|donde( esta| anda)?( ahora)?|como esta|ou|wo)\W*")
_ME = re.compile(r"\b(estoy|estamos|suis|sommes|moi|nous|bin|mir|uns|ici|hier)\b")
_THEIR_TEXTS = re.compile(
    r"\b(what (did|has) s?he (say|said|text\w*|ask\w*|writ\w+)|(her|his) (texts|messages))\b"
)
_OF_THE_SENDER = {Note.HERE, Note.SIGHTING, Note.LIGHTNING, Note.EMERGENCY, Note.MOVED}
_CHECK_IN = re.compile(
    r"\b(check(ed|s|ing)? ?ins?|report(o|ado)|point(e|age)|gemeldet|eingecheckt)\b"
)
_MINE = re.compile(r"\b(i|my|mi|tengo|mon|mein)\b")
_NEAR = re.compile(
    r"\b(near|far|close|reach\w*|past|passed|at|yet|cerca|lejos|pres|loin|nahe|weit|bei)\b"
)
# Someone whose name we were never told: "where is Sarah?", "is Sarah near the fire?"
_A_NAME = re.compile(
    r"^\W*(?i:where is|where'?s|how is|how'?s|d[oó]nde est[aá]|o[uù] est|wo ist) "
    r"([^\W\d]+)(?: now)?\W*$"
    r"|^\W*(?i:is) ([A-Z][a-z]+) (?=ok|alright|all right|near (?:the|a|any) fire)"
)
# And does not also tell where they are, as "she is at Hope Lake, is she near the fire?" does.
_ONLY_ASKS = re.compile(
    r"(is|has|how) |(?!.*\b(s?hes|(s?he|my \w+) (is|was))\b).*\b(is|has) (s?he|my)\b"
)
_SAID_OF_A_SPOT = {Kind.FAMILY, Kind.WHERE, Kind.DISTANCE, Kind.WATCH}  # which every report answers


@dataclass(frozen=True)
class HikerQuestion:
    request: Request  # whose places are only measured to
    name: str | None = None  # of the hiker, if the text gives it
    asks_where: bool = False
    wants_alerts: bool = False
    wants_texts: bool = False
    asks_of_check_in: bool = False


def question_in(
    reading: Reading, names: Sequence[str], is_theirs: bool, is_sure: bool = False
) -> HikerQuestion | None:
    """`is_theirs`: a question with no place means the hiker's, and not the sender's own."""
    text, name = _with_a_pronoun(reading.text, names)
    words = " ".join(re.findall(r"\w+", fold(text)))
    request = understand(text)
    _, wished = take_check_in(text)
    if (request.watch and request.watch.action in ("list", "end")) or (
        wished and (wished.wish.action != "list" or _MINE.search(words) or not is_theirs)
    ):
        return None
    asks_of_check_in = bool(_CHECK_IN.search(words) and (_THEM.search(words) or wished))
    is_sure = is_sure or asks_of_check_in
    is_of_them = is_sure or bool(_THEM.search(words) or _ONLY_WHERE.fullmatch(words))
    is_only_named = re.fullmatch("((what|how) about |and |y |et |und )?she", words)
    asks_where = bool(_WHERE.search(words) or _ONLY_WHERE.fullmatch(words) or is_only_named)
    places = [one for one in request.places if one.sure]
    spots = [one for one in places if one.form != "fire"]
    is_asked = request.kinds or request.map != MapWish() or request.days
    if is_of_them:
        is_measured = _NEAR.search(words) and request.kinds <= {*_SAID_OF_A_SPOT, Kind.FIRES}
        is_told_where = Note.THEIR_PLACE in request.notes and not _ONLY_ASKS.match(words)
        if request.own_place or (spots and (is_told_where or not is_measured)):
            return None  # a question about that place
        if not (is_asked or asks_where or spots or is_sure or _THEIR_TEXTS.search(words)):
            return None
    else:
        is_placed = reading.position or reading.link or request.own_place or request.direction
        is_own = is_placed or request.notes & _OF_THE_SENDER or _ME.search(words)
        if is_own or request.places != tuple(places) or spots or not (is_theirs and is_asked):
            return None
    kinds = request.kinds - _SAID_OF_A_SPOT
    if not kinds and request.days and not asks_where:
        kinds = frozenset({Kind.WEATHER})
    is_overdue = Note.OVERDUE in request.notes or "overdue" in words or "heard" in words
    notes = request.notes | {Note.OVERDUE} if is_overdue else request.notes
    return HikerQuestion(
        replace(request, kinds=kinds, notes=notes, places=tuple(places), kinds_at={}, watch=None),
        name,
        asks_where,
        wants_alerts=request.watch is not None,
        wants_texts=bool(_THEIR_TEXTS.search(words)),
        asks_of_check_in=asks_of_check_in,
    )


def _with_a_pronoun(text: str, names: Sequence[str]) -> tuple[str, str | None]:
    """In place of the hiker's name, which would be taken for a place's."""
    text = re.sub(rf"(?i)\b({_KIN})\b", "she", text)
    for word in re.finditer(r"(?i)(?:hiker )?(\w+)(?:['’]s)?", text):
        name = next((one for one in names if fold(one) == fold(word[1])), None)
        is_a_mile = re.search(r"(?i)\b(miles?|mi|pct) $", text[: word.start()])
        is_a_place = re.match(r" [A-Z][a-z]", text[word.end() :])  # "Hope Lake"
        if name and not (is_a_mile or is_a_place):
            return f"{text[: word.start()]}she{text[word.end() :]}", name
    if any(map(str.isdigit, names)) and (guess := _A_NAME.match(text)):
        start, end = guess.span(guess.lastindex or 0)
        return f"{text[:start]}she{text[end:]}", None
    return text, None
