"""Accounting for a whole text, so that a cue in one question never answers another.

Each clause that asks is answered, names a limit of the service, or leaves its words over.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from trailtext.brains.rules import ahead_cues, cues, limit_cues
from trailtext.brains.rules.clauses import Clause
from trailtext.brains.rules.request import Kind, Note
from trailtext.brains.rules.words import GRAMMAR, PLACE, Word, is_known
from trailtext.tools.reply import Remark
from trailtext.wording.terms import MEANINGS

T = TypeVar("T")

_ANY_CUE = [*cues.KINDS.values(), *cues.NOTES.values()]
_ANY_SUBJECT = [*limit_cues.SUBJECTS.values(), *ahead_cues.SUBJECTS.values()]
_SETTING = "on|at|near|by|for|before|after|around|to|from|in|during|over|with|until|my|our"
# Adjectives, adverbs and the like, which colour a question and do not change it.
_COLOURING = re.compile(r"\w{2,}(?:[ai]ble|ous|ful|less|ish|ly|self|(?<!for)est)")
_NOT_WANTED = "(dont|not|didnt) (want|wanna|need)|to know if (i|we)"
_KEPT = re.compile(rf"{PLACE}|[,.;:!]")  # of a clause that is not answered


class Account(NamedTuple):
    said: str  # without the questions that cannot be answered
    asked: str = ""  # and without statements that have no topic
    limits: tuple[Remark, ...] = ()
    unanswered: tuple[str, ...] = ()  # the unknown words of those questions
    passed_over: tuple[str, ...] = ()  # and of the questions that are answered
    asks_first_aid: bool = False
    terms: tuple[str, ...] = ()  # whose meaning is asked
    kinds: frozenset[Kind] = frozenset()  # of `ahead_cues`, which count only where they are asked


def account_for(clauses: Sequence[Clause], *, all_ask: bool = False) -> Account:
    """In a text with no question and no topic, whatever is said may be what they want."""
    aims = f"{cues.TOPIC}|{cues.NOTES[Note.THANKS]}"
    is_aimless = not any(one.asks or cues.has(aims, one.said) for one in clauses)
    each = [_account(one, all_ask, is_aimless) for one in clauses]
    return Account(
        said=" ".join(filter(None, (one.said for one in each))),
        asked=" ".join(
            one.said for clause, one in zip(clauses, each, strict=True) if _may_ask(clause)
        ),
        limits=tuple(dict.fromkeys(limit for one in each for limit in one.limits)),
        unanswered=tuple(word for one in each for word in one.unanswered),
        passed_over=tuple(word for one in each for word in one.passed_over),
        terms=tuple(term for one in each for term in one.terms),
        asks_first_aid=any(one.asks_first_aid for one in each),
        kinds=frozenset(kind for one in each for kind in one.kinds),
    )


def _account(clause: Clause, all_ask: bool, is_aimless: bool) -> Account:
    requests = sorted(cues.cued(limit_cues.REQUESTS, clause.said))
    rest = cues.without(limit_cues.REQUESTS.values(), clause.said)
    if Remark.CANNOT_CONTACT_ANYONE in requests:  # the rest is the message
        return Account(_only_places(rest), limits=tuple(requests))
    terms = tuple(term for term in MEANINGS if re.search(term, rest))[:1]
    if terms and cues.has(cues.MEANING, rest):
        return Account(_only_places(rest), terms=terms)
    has_topic = cues.has(cues.TOPIC, cues.without([limit_cues.FIRST_AID + " (a|my) burn"], rest))
    asks = (
        all_ask
        or (clause.asks and not cues.has(_NOT_WANTED, rest))
        or (clause.is_fragment and (has_topic or is_aimless))
    )
    if not (requests or asks or is_aimless or _is_only_a_subject(clause)):
        return Account(clause.said)
    limits = tuple(requests or _subjects(limit_cues.SUBJECTS, rest, has_topic))
    if limits and not requests:  # "is the ford passable?" is not about the trail's closures
        has_topic = cues.has(cues.TOPIC, cues.without([cues.CLOSURES], rest)) or _lists_more(rest)
    unknown = _unknown(rest, has_topic) if asks and not requests else ()
    if not (has_topic or limits) and cues.has(limit_cues.FIRST_AID, rest):
        return Account(_only_places(rest), asks_first_aid=True)
    kinds = frozenset(_subjects(ahead_cues.SUBJECTS, rest, has_topic or bool(limits)))
    if has_topic or (kinds and not (requests or (unknown and _is_general(rest)))):
        return Account(rest, limits=limits, passed_over=unknown, kinds=kinds)
    if limits or unknown:
        return Account(_only_places(rest), limits=limits, unanswered=() if limits else unknown)
    return Account(clause.said)


def _subjects(subjects: Mapping[T, str], said: str, has_topic: bool) -> Iterator[T]:
    """Beside a topic, one may only say where or when: "will it rain on the climb?"."""
    for subject, cue in subjects.items():
        setting = rf"({_SETTING}) (\w+ ){{0,3}}({cue})"
        if cues.has(cue, said) and cues.has(cue, cues.without([setting] * has_topic, said)):
            yield subject


def _is_general(said: str) -> bool:
    """As "how do I train for the climbs?" is."""
    return cues.has("how (do|to|can|should)|why|best|tips?", said)


def _lists_more(said: str) -> bool:
    return cues.has("and|or|plus", said)


def _may_ask(clause: Clause) -> bool:
    is_denial = clause.said.startswith(("no ", "not "))  # "no fire here, what is the high?"
    return (
        clause.asks or clause.is_fragment or (cues.has(cues.TOPIC, clause.said) and not is_denial)
    )


def _is_only_a_subject(clause: Clause) -> bool:
    """As the second of "wx, next water" is, and the first of "big climb today, wx?" is not."""
    rest = cues.without(_ANY_SUBJECT, clause.said)
    return (
        clause.is_fragment
        and rest != clause.said
        and not re.match(rf"(is |at )?({PLACE}|\d)", rest)  # "next camp 2470" only says where
        and all(word in GRAMMAR or not word.isalpha() for word in rest.split())
    )


def _unknown(said: str, has_topic: bool) -> tuple[str, ...]:
    words = [
        word
        for word in said.split()
        if word.isalpha() and not (is_known(word) or _COLOURING.fullmatch(word))
    ]
    if not words:  # as in most texts, which then need no more patterns
        return ()
    rest = cues.without([*_ANY_SUBJECT, *_ANY_CUE], said).split()
    settings = (
        " ".join(re.findall(rf"\b(?:{_SETTING}) (?:the |my |our )?\w+", said)) if has_topic else ""
    )
    passing = {word for word in settings.split() if Word(word, word).is_common}
    return tuple(word for word in words if word in rest and word not in passing and len(word) > 2)


def _only_places(said: str) -> str:
    return " ".join([*_KEPT.findall(said), "."])
