"""Texts that a phone made, not a person: reactions, automatic replies and part markers."""

import re
from dataclasses import dataclass, field

from trailtext.text.folding import fold

_EMOJI = r"(?:[^\w\s\"“”„«».,;:!?()-]{1,12}|[!?]{2})"
_REACTION = "|".join(
    (
        r"liked|loved|disliked|laughed at|emphasi[sz]ed|questioned",
        r"removed an? (?:like|heart|dislike|laugh|exclamation|question|emphasis|sticker|reaction)"
        r"(?: mark| point)? from",
        rf"reacted (?:with )?(?:{_EMOJI}|an? \w+) to|(?:removed )?{_EMOJI} ?(?:to|from|a|zu|en)",
        r"(?:no )?le (?:gusta|gusto|encanta|encanto|ha gustado|ha encantado|hizo gracia)",
        r"se (?:rio|ha reido) (?:de|con)|exclamo por|enfatizo|destaco|cuestiono|dudo (?:de|sobre)",
        rf"(?:reacciono con|a reagi avec|reagiu com|ha reagito con) {_EMOJI} a",
        r"a (?:aime|adore|ri de|souligne|mis en evidence)|na pas aime|naime pas|aime|adore",
        r"a (?:ajoute|attribue) (?:une?|des|la mention) .{1,30}? a|ha aggiunto .{1,30}? a",
        rf"gefallt(?: nicht| mir)?:?|liebt|lachte uber|(?:hat|reagierte) mit {_EMOJI} auf",
        r"(?:nao )?(?:curtiu|gostou de)|amou|adorou|riu de|enfatizou|questionou",
    )
)
_ATTACHMENT = (
    r"an? (?:image|photo|picture|movie|video|attachment|(?:audio )?message|link|location|sticker)"
    r"|una (?:imagen|foto)|une (?:image|photo)|ein (?:bild|foto)|uma (?:imagem|foto)"
)
# A quotation that runs to the end of the text. It may hold quoted words, or have been cut short.
_QUOTATION = (
    r"“[^”]*”|„[^“”]*[“”]|«[^»]*»|\"[^\"]*(?:(?<=[ (])\"[^\"]*\"[^\"]*)*\""
    r"|[“\"„«][^\"“”»]*\.\.\.|[“\"„«][^\"“”»]{135,}"
)
_TAPBACK = re.compile(
    rf"(?:{_REACTION}) ?(?:{_QUOTATION}|{_ATTACHMENT})(?: reagiert)?\.?"
    rf"|(?:{_QUOTATION}) (?:gefallt (?:mir|ihm|ihr)(?: nicht)?|hervorgehoben)\.?"
)

_AUTO_REPLY = re.compile(
    "|".join(
        (
            r"^\W*auto(?:mated|matic)?[ -]?(?:reply|response|respon[ds]er|message|msg|text)\b",
            r"[(\[]auto[ -]?(?:reply|response)[)\]]|auto[ -]?reply\W*$",
            r"\b(?:this is|sent by) an? auto(?:mated|matic)?[ -]?(?:reply|response|message|text)",
            r"\b(?:respuesta|mensaje|reponse) automati(?:ca|co|que)\b|automatische antwort",
            r"driving with (?:do not disturb|(?:driving )?focus)|im not receiving notifications",
            r"\b(?:do not disturb|driving) (?:mode )?(?:is )?(?:turned on|enabled)",
            r"\bsent from (?:my car|android auto|carplay)\b",
            r"^\W*(?:sorry,? )?(?:im|i am) (?:currently )?driving(?: right now| now)?\W*$",
            r"^\W*(?:sorry,? )?(?:i )?cant (?:talk|text) (?:right )?now\W*$",
            r"^\W*out of (?:the )?office(?:\W*$|:| until| reply)",
            r"\b(?:number|line|inbox|mailbox) (?:is (?:not |un)monitored|is no longer in service"
            r"|(?:does not|doesnt|cannot|cant) (?:accept|receive) (?:incoming )?(?:text|sms|mess))",
            r"^free ?msg\b|message blocking is active|\b(?:msg|message) ?(?:&|and) ?data rates",
            r"\b(?:reply|text|txt) stop to (?:unsubscribe|opt|cancel|end|stop|quit)",
            r"\b(?:sent to|is) a landline\b|\byou have (?:successfully )?been unsubscribed",
        )
    )
)
_AWAY = re.compile(
    r"\b(?:driving|in a meeting|out of (?:the )?office|away from my|on vacation|unavailable"
    r"|currently (?:away|closed)|for (?:your (?:message|text)|contacting|texting|reaching out)"
    r"|conduciendo|manejando|fuera de la oficina)\b"
)
_WILL_ANSWER = re.compile(
    r"\b(?:(?:will|ill|well) (?:get back|respond|reply|answer|see your|(?:text|call) you|be in)"
    r"|(?:cant|cannot|unable to) (?:respond|reply|answer|text|talk)"
    r"|respondere|contestare|vere tu|te llamo)\b"
)
_ASKS = re.compile(r"\?|\b(?:fires?|smoke|weather|wx|forecast|closures?|map|incendios?|humo)\b")

_MARKER = (
    r"(?P<open>[(\[] ?)?(?P<word>(?:part|pt|msg|parte) ?)?"
    r"(?P<index>\d\d?)(?P<of> ?/ ?| of | de )(?P<count>\d\d?)(?(open) ?[)\]])"
)
_LEADING_MARKER = re.compile(rf"{_MARKER}(?P<colon>[:)]| -(?= ))?(?(open)|(?(colon)|(?= )))", re.I)
_TRAILING_MARKER = re.compile(rf"(?:(?<![^\s.?!])(?<!\d\.)|(?=[(\[])){_MARKER}(?P<colon>)$", re.I)
_AFTER_A_FRACTION = re.compile(
    r"(?:mi|miles?|millas?|km|hours?|hrs?|horas?|days?|in(?=\W*$| of)|inch(?:es)?|ft|foot|l"
    r"|lit(?:er|re|ro)s?|gal(?:lon)?s?|cups?|tank|way|of|an?|full|done|empty|there|up|down"
    r"|through|acres?|lbs?|tabs?|tablets?|pills?|dose|moon|contained|battery|weather|wx|forecast"
    r"|to|thru|at \d+ ?[ap]m)\b|-? ?\d+/\d"
)
_BEFORE_A_DATE = re.compile(
    r"(?:\b(?:on|for|by|until|till?|thru|through|from|to|since|before|after|about|around|is|at|of"
    r"|and|or|only|the|el|day|date|starting|leaving|arriving|section|lap|weather|wx|forecast"
    r"|tomorrow|tmrw|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?)|\d/\d+ ?-)$"
)
MAX_PARTS = 10
MAX_PARTS_UNBRACKETED = 5  # "7/8" is more often a date


@dataclass(frozen=True)
class SplitPart:
    index: int  # from 1
    count: int
    text: str
    may_be_whole: bool = field(default=False, compare=False)  # "Stevens Pass 3/4" may be a date


def is_tapback(body: str) -> bool:
    """A reaction quotes our own reply, so the "SOS" or the position in it means nothing."""
    return _TAPBACK.fullmatch(" ".join(fold(body).split())) is not None


def is_auto_reply(text: str) -> bool:
    words = " ".join(fold(text).split())
    if _AUTO_REPLY.search(words):
        return True
    return not _ASKS.search(words) and bool(_AWAY.search(words) and _WILL_ANSWER.search(words))


def split_part(text: str) -> SplitPart | None:
    """The place of this text in a longer one, if it starts or ends with a marker like "(1/2)"."""
    text = text.strip()
    if (marker := _LEADING_MARKER.match(text)) and _counts_parts(marker):
        rest = text[marker.end() :].strip()
        if _is_plainly_a_marker(marker) or not _AFTER_A_FRACTION.match(fold(rest)):
            return SplitPart(int(marker["index"]), int(marker["count"]), rest)
    if (marker := _TRAILING_MARKER.search(text)) and _counts_parts(marker):
        rest = text[: marker.start()].strip()
        if not _ends_in_date_or_fraction(fold(rest), marker):
            index = int(marker["index"])
            may_be_whole = index > 1 and not _is_plainly_a_marker(marker)
            return SplitPart(index, int(marker["count"]), rest, may_be_whole)
    return None


def _is_plainly_a_marker(marker: re.Match[str]) -> bool:
    return bool(marker["open"] or marker["word"] or marker["colon"])


def _counts_parts(marker: re.Match[str]) -> bool:
    index, count = int(marker["index"]), int(marker["count"])
    if _is_plainly_a_marker(marker):
        return 1 <= index <= count and 2 <= count <= MAX_PARTS
    return "/" in marker["of"] and 1 <= index <= count and 2 <= count <= MAX_PARTS_UNBRACKETED


def _ends_in_date_or_fraction(before: str, marker: re.Match[str]) -> bool:
    if _is_plainly_a_marker(marker):  # a text may be cut after any word, but "sat (7/8)" is a date
        return int(marker["count"]) > MAX_PARTS_UNBRACKETED and bool(_BEFORE_A_DATE.search(before))
    return not before or bool(_BEFORE_A_DATE.search(before) or re.search(r"(?<![\d.])\d+$", before))
