"""What a check-in adds to a reply."""

import re
from collections.abc import Sequence

from trailtext.brains.answer import Answer
from trailtext.brains.rules.check_in_wishes import mentions_a_check_in
from trailtext.check_ins import course
from trailtext.domain.phrase import Language, Phrase
from trailtext.sms.checking_in.ok import OkText
from trailtext.sms.service import NOTICES, SmsService
from trailtext.state.check_ins import CheckIn, CheckInStore
from trailtext.state.last_seen import LastSeen
from trailtext.state.outbox import Reply
from trailtext.text.folding import fold
from trailtext.text.shaping import shape
from trailtext.wording import check_ins as words
from trailtext.wording.sharing import hiker_called

_LIKE_AN_OK = re.compile(
    r"\b(?:k+|ok\w*|fine|safe|good|alright|alive|made it|check(?:ed|ing) in|bien|gut)\b|^\W*$"
)


def confirming(ok: OkText, reply: Reply) -> Reply:
    """One that counts is confirmed past every budget. Any other is a notice like the rest."""
    assert reply.effects
    service, sender = ok.service, reply.effects.sender
    language = sender.language if sender else "en"
    verdict = ok.verdict(service.voice(language), reply.effects.last_seen)
    effects = reply.effects.model_copy(update={"is_notice": not reply.texts})
    is_allowed = verdict.has_counted or service.budgets.allows(NOTICES, ok.text.conversation_id)
    texts = _texts(verdict.words, language, service) if is_allowed else []
    return reply.model_copy(update={"texts": texts + reply.texts, "effects": effects})


def in_case_it_was_meant(
    reply: Reply, text: str, answer: Answer, last_seen: LastSeen, service: SmsService
) -> Reply:
    """The sender of any other text may believe that they have checked in, or moved the time."""
    if answer.check_in:
        return reply
    check_in, voice = _of(last_seen, service), service.voice(answer.language)
    terms, is_like_one = check_in.terms, _LIKE_AN_OK.search(fold(text))
    is_due = terms and voice.now >= (terms.opens_at if is_like_one else terms.due_at)
    is_mentioned = mentions_a_check_in(text)
    if terms and is_mentioned and not (check_in.missed or is_like_one):
        said = words.unchanged(terms, voice)
    elif is_due or check_in.missed:
        said = words.not_an_ok(terms if is_due else None, voice)
    else:
        return reply
    is_all_it_says = answer.is_small_talk or (answer.is_puzzled and (is_like_one or is_mentioned))
    texts = [] if is_all_it_says else reply.texts
    return reply.model_copy(update={"texts": texts + _texts(said, answer.language, service)})


def for_a_follower(
    name: str, last_seen: LastSeen, language: Language, service: SmsService, *, is_asked: bool
) -> list[str]:
    """Sentences on how the hiker's check-in stands. A missed one is told, asked or not."""
    check_in, voice = _of(last_seen, service), service.voice(language)
    terms, last_ok, name = check_in.terms, check_in.last_ok, hiker_called(name, voice)
    if check_in.missed:
        said = [words.still_missed(name, check_in.missed.terms, voice)]
    elif not is_asked:
        return []
    elif last_ok and not (terms and terms.opens_at <= voice.now):
        said = [
            words.checked_in(name, last_ok.at, last_ok.terms, voice),
            words.coming_up(terms, voice),
        ]
    else:
        said = [words.not_yet(name, terms, voice)]
    return [*map(voice.say, said)]


def _of(last_seen: LastSeen, service: SmsService) -> CheckIn:
    """An earlier holder's of a pooled number counts as none."""
    check_in = CheckInStore(service.table).get(last_seen.conversation_id)
    return check_in if course.is_of(check_in, last_seen) else CheckIn(hiker_id=check_in.hiker_id)


def _texts(said: Sequence[Phrase], language: Language, service: SmsService) -> list[str]:
    return shape(" ".join(map(service.voice(language).say, said)), service.label).parts
