"""What each event does to a check-in. Any of them may happen twice, with the effect of once."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from trailtext.check_ins.times import next_terms
from trailtext.state.check_ins import TRIED_FOR, CheckIn, Contact, CountedOk, Missed, Notice
from trailtext.state.last_seen import LastSeen
from trailtext.state.outbox import Reply
from trailtext.tools.check_ins import GRACE, OPENS_BEFORE, Terms

FROM_OK_TO_NEXT = OPENS_BEFORE + timedelta(hours=25)  # at most, on the day when summer time ends
TO_TELL = timedelta(hours=2)  # for an overdue notice to go, before a pooled sharing runs out
_OF_A_WAIT = ("reminder", "overdue")  # notices that an OK or an end makes false


def started(check_in: CheckIn, terms: Terms, hiker: Contact, last_seen: LastSeen) -> CheckIn:
    """It replaces any other. Followers who were told of a missed one still wait for an OK."""
    return _with(
        check_in,
        hiker=hiker,
        last_seen=awaiting(last_seen, terms),
        terms=terms,
        is_reminded=False,
        missed=check_in.missed if is_of(check_in, last_seen) else None,
        last_ok=None,
        notices=[one for one in check_in.notices if one.to.conversation_id != check_in.hiker_id],
    )


def seen(check_in: CheckIn, last_seen: LastSeen) -> CheckIn:
    if not is_of(check_in, last_seen):
        return check_in
    return _with(check_in, last_seen=awaiting(last_seen, check_in.terms))


def moved(check_in: CheckIn, hiker: Contact, last_seen: LastSeen) -> CheckIn:
    """To the hiker's new number, where the OK is now awaited."""
    notices = [
        one.model_copy(update={"to": hiker}) if one.to.conversation_id == check_in.hiker_id else one
        for one in check_in.notices
    ]
    return _with(
        check_in,
        hiker_id=hiker.conversation_id,
        hiker=hiker,
        last_seen=awaiting(last_seen, check_in.terms),
        notices=notices,
    )


def awaiting(last_seen: LastSeen, terms: Terms | None) -> LastSeen:
    """A daily check-in falls overdue 25 hours or more after the last OK, when it matters most."""
    is_next = terms and terms.due_at <= last_seen.vouched_at + FROM_OK_TO_NEXT
    until = terms.overdue_at + TO_TELL if terms and is_next else None
    return last_seen.model_copy(update={"awaited_until": until})


def as_of(check_in: CheckIn, now: datetime, followers: Sequence[Contact]) -> CheckIn:
    """With the notices that the passing of time calls for."""
    notices = [one for one in check_in.notices if now < one.at + TRIED_FOR]
    check_in = _with(_unless_lapsed(check_in, now), notices=notices)
    terms, hiker = check_in.terms, check_in.hiker
    if not (terms and hiker) or now < terms.due_at:
        return check_in
    if not followers:
        return _left_alone(check_in, now)
    if not check_in.is_reminded:
        reminder = Notice(kind="reminder", to=hiker, at=now, terms=terms)
        check_in = _with(check_in, is_reminded=True, notices=[*check_in.notices, reminder])
    if now < terms.overdue_at:
        return check_in
    overdue = [Notice(kind="overdue", to=one, at=now, terms=terms) for one in followers]
    return _with(
        check_in,
        terms=next_terms(terms, now - GRACE),
        is_reminded=False,
        missed=Missed(terms=terms, told=[*followers]),
        notices=[*check_in.notices, *overdue],
    )


def after_ok(check_in: CheckIn, text_id: str, sent_at: datetime) -> CheckIn:
    """Unchanged if it does not count."""
    if check_in.last_ok and check_in.last_ok.text_id == text_id:
        return check_in
    check_in = _unless_lapsed(check_in, sent_at)
    terms, missed = check_in.terms, check_in.missed
    if terms and sent_at >= terms.opens_at:
        met, terms = terms, next_terms(terms, sent_at + OPENS_BEFORE)
    elif missed and sent_at >= missed.terms.opens_at:
        met = missed.terms
    else:
        return check_in
    passed_on = [
        Notice(kind="late_ok", to=one, at=sent_at, terms=met, next_terms=terms)
        for one in (missed.told if missed else ())
    ]
    return _with(
        check_in,
        terms=terms,
        is_reminded=False,
        missed=None,
        last_ok=CountedOk(text_id=text_id, at=sent_at, terms=met, is_passed_on=bool(passed_on)),
        notices=[*(one for one in check_in.notices if one.kind not in _OF_A_WAIT), *passed_on],
    )


def ended(check_in: CheckIn, now: datetime, followers: Sequence[Contact]) -> CheckIn:
    """By the hiker. Only what the followers are still to be told is kept."""
    notices = shut_out(check_in, now, followers).notices
    kept = [one for one in notices if one.kind in ("late_ok", "ended")]
    return CheckIn(hiker_id=check_in.hiker_id, notices=kept)


def shut_out(check_in: CheckIn, now: datetime, followers: Sequence[Contact]) -> CheckIn:
    """The hiker has stopped sharing with these, who would take silence for good news."""
    terms = check_in.terms or (check_in.missed and check_in.missed.terms)
    if not terms:
        return check_in
    ids = {one.conversation_id for one in followers}
    rest = without(check_in, ids, sparing="late_ok")
    told = [Notice(kind="ended", to=one, at=now, terms=terms) for one in followers]
    return _with(rest, notices=[*rest.notices, *told])


def without(check_in: CheckIn, follower_ids: set[str], sparing: str = "") -> CheckIn:
    """They are told nothing more, and their numbers are not kept."""
    notices = [
        one
        for one in check_in.notices
        if one.to.conversation_id not in follower_ids or one.kind == sparing
    ]
    missed = check_in.missed
    if missed:
        told = [one for one in missed.told if one.conversation_id not in follower_ids]
        missed = missed.model_copy(update={"told": told})
    return _with(check_in, notices=notices, missed=missed)


def deserted(check_in: CheckIn, now: datetime) -> CheckIn:
    """The last follower has left."""
    return _with(_left_alone(check_in, now), missed=None)


def after_sending(check_in: CheckIn, notice: Notice, sent: Reply) -> CheckIn:
    notices = [
        one.model_copy(update={"reply": sent}) if one.id == notice.id else one
        for one in check_in.notices
        if not (sent.finished and one.id == notice.id)
    ]
    return _with(check_in, notices=notices)


def _left_alone(check_in: CheckIn, now: datetime) -> CheckIn:
    terms, hiker = check_in.terms, check_in.hiker
    notices = [one for one in check_in.notices if one.kind != "reminder"]
    if terms and hiker:
        notices.append(Notice(kind="no_follower", to=hiker, at=now, terms=terms))
    return _with(check_in, terms=None, notices=notices)


def _unless_lapsed(check_in: CheckIn, now: datetime) -> CheckIn:
    """A pooled number may be someone else's by now. Only a late OK is still looked for."""
    last_seen = check_in.last_seen
    if not (last_seen and last_seen.pooled and last_seen.trusted_until <= now):
        return check_in
    notices = [one for one in check_in.notices if one.to.conversation_id != check_in.hiker_id]
    return _with(check_in, terms=None, notices=notices)


def is_of(check_in: CheckIn, last_seen: LastSeen) -> bool:
    """And not of an earlier holder of the number."""
    own = check_in.last_seen
    return own is not None and (not own.pooled or own.began_at == last_seen.began_at)


def _with(check_in: CheckIn, **changes: Any) -> CheckIn:
    return check_in.model_copy(update=changes)
