"""Setting, meeting and missing a check-in. Times are the hiker's, so each names its zone."""

from collections.abc import Iterator
from datetime import datetime
from zoneinfo import ZoneInfo

from trailtext.domain.phrase import Phrase
from trailtext.tools.call import Step
from trailtext.tools.check_ins import CheckInResult, CheckInWish, Terms
from trailtext.tools.contract import Failure
from trailtext.wording.fact import Fact, Need
from trailtext.wording.voice import Voice

NO_FOLLOWER = Phrase(
    "Nobody follows you, so nobody would be told. Text SHARE for a code to give them."
)
FOLLOWERS_HAVE_MOVED = Phrase(
    "Your followers are on your other number. Set it there, or first text PAIR and your code here."
)
NO_POSITION = Phrase("I need your position and time zone. Ask again with your mile or coordinates.")
UNREADABLE_TIME = Phrase(
    'Give a time that is still to come, such as "check in by 6pm" or "check in every evening".'
)
TOO_FAR = Phrase("It can be {days} days ahead at most.")
TOO_FAR_FOR_INREACH = Phrase(
    'On inReach it can be 24h ahead at most. Try "check in every evening".'
)
DESERTED = Phrase("Your check-in is off, because nobody follows you now. Text SHARE for a code.")
NOT_COUNTED = Phrase("That OK did not count.")
NONE_ON_THIS_NUMBER = Phrase(
    "This number has no check-in, so nobody is told of your OK. "
    "If your number has changed, text PAIR and your code, then OK."
)
_STILL_MISSED = Phrase(
    "Your followers were told that you missed a check-in. If all is well, text OK."
)
_NO_OTHER = Phrase("No further check-in is set.")


def tool_facts(step: Step, voice: Voice) -> list[Fact]:
    """The terms are the service's promise, so they give way to nothing."""
    found = step.result
    assert isinstance(found, CheckInResult | Failure)
    lines = _failed(step, found) if isinstance(found, Failure) else _result(found, voice)
    facts = [Fact(voice.say(line), Need.REQUIRED, is_vital=True) for line in lines]
    if isinstance(found, CheckInResult) and found.terms and found.action != "end":
        facts.append(Fact(voice.say("CHECK-IN OFF ends it."), Need.WANTED))
    return facts


def _failed(step: Step, failure: Failure) -> list[Phrase]:
    reason = failure.phrase if failure.status == "invalid" else None
    if isinstance(step.given, CheckInWish) and step.given.action != "set":
        return [
            reason or Phrase("I could not reach your check-in, so it may still be on. Try again.")
        ]
    return [Phrase("No check-in was set."), reason or Phrase("Try again.")]


def _result(found: CheckInResult, voice: Voice) -> Iterator[Phrase]:
    terms = found.terms
    if found.action == "end" and found.status == "ok":
        yield Phrase("Your check-in is off. I am telling your followers that.")
        if terms and terms.daily_at:
            yield Phrase("That ends it for every day.")
        if found.is_missed:
            yield Phrase("They were told that you missed one, so tell them yourself how you are.")
        return
    if found.is_missed:
        yield _STILL_MISSED
    if terms is None:
        yield Phrase('You have no check-in. To set one, text "check in by 6pm".')
        return
    yield _due(terms, voice)
    if terms.ends_at and terms.ends_at > terms.due_at:
        last_day = terms.ends_at.astimezone(ZoneInfo(terms.time_zone))
        yield Phrase("Then daily until {day}.")(day=voice.date(last_day))
    if found.replaces:
        was_daily = found.replaces.daily_at is not None
        yield Phrase("It replaces your daily one." if was_daily else "It replaces your last one.")
    yield _how(terms, voice)
    yield Phrase("With no OK by {time} I text your last position to your followers ({names}).")(
        time=_clock(terms.overdue_at, terms, voice), names=", ".join(found.followers)
    )
    yield Phrase("I call nobody, and delivery is not guaranteed.")
    if found.is_pooled:
        yield Phrase("On inReach, send your position or PAIR code with the OK.")


def counted(met: Terms, coming: Terms | None, voice: Voice, *, is_passed_on: bool) -> list[Phrase]:
    told = [Phrase("I am telling your followers that you are OK.")] if is_passed_on else []
    first = Phrase("OK received: you are checked in for {time}.")(
        time=local_time(met.due_at, met, voice)
    )
    return [first, *told, coming_up(coming, voice)]


def too_early(terms: Terms | None, voice: Voice) -> list[Phrase]:
    """With no terms, it was held up until after the check-in had been missed."""
    first = Phrase("That OK was early and did not count.")
    return [first, _due(terms, voice), _how(terms, voice)] if terms else [first, _STILL_MISSED]


def not_an_ok(terms: Terms | None, voice: Voice) -> list[Phrase]:
    """With no terms, it is for one that was missed."""
    if terms is None:
        return [_STILL_MISSED]
    return [Phrase("That did not check you in: only OK by itself counts."), _due(terms, voice)]


def unchanged(terms: Terms, voice: Voice) -> list[Phrase]:
    """For a text that speaks of a check-in, and was not taken as a wish."""
    how = Phrase('To move it, text "check in by 9pm". CHECK-IN OFF ends it.')
    return [Phrase("Your check-in has not changed."), _due(terms, voice), how]


def reminder(terms: Terms, voice: Voice) -> list[Phrase]:
    due = Phrase("Your check-in was due {time}. Reply OK.")(
        time=local_time(terms.due_at, terms, voice)
    )
    if voice.now >= terms.overdue_at:
        return [due, Phrase("Your followers are being told that you missed it.")]
    told_at = _clock(terms.overdue_at, terms, voice)
    return [due, Phrase("With no OK by {time}, your followers are told.")(time=told_at)]


def late_ok(
    name: str, at: datetime, met: Terms, coming: Terms | None, voice: Voice
) -> list[Phrase]:
    return [
        checked_in(name, at, met, voice),
        Phrase("If you called anyone, tell them."),
        coming_up(coming, voice),
    ]


def checked_in(name: str, at: datetime, met: Terms, voice: Voice) -> Phrase:
    return Phrase("{name} checked in OK at {time}.")(name=name, time=local_time(at, met, voice))


def still_missed(name: str, terms: Terms, voice: Voice) -> Phrase:
    return Phrase("{name} missed a check-in due {time}, and has sent no OK since.")(
        name=name, time=local_time(terms.due_at, terms, voice)
    )


def not_yet(name: str, terms: Terms | None, voice: Voice) -> Phrase:
    if terms is None:
        return Phrase("{name} has no check-in set.")(name=name)
    return Phrase("{name} has a check-in due {time}, with no OK yet.")(
        name=name, time=local_time(terms.due_at, terms, voice)
    )


def ended(name: str) -> list[Phrase]:
    return [
        Phrase("{name} ended their check-in with you.")(name=name),
        Phrase("That is not an OK, and you will not be told if they are overdue."),
    ]


def _due(terms: Terms, voice: Voice) -> Phrase:
    return Phrase("Check-in due {time}.")(time=local_time(terms.due_at, terms, voice))


def _how(terms: Terms, voice: Voice) -> Phrase:
    if terms.opens_at <= voice.now:
        return Phrase("Text OK: nothing else counts.")
    opens_at = _clock(terms.opens_at, terms, voice)
    return Phrase("Text OK from {time}: nothing else counts.")(time=opens_at)


def coming_up(terms: Terms | None, voice: Voice) -> Phrase:
    if terms is None:
        return _NO_OTHER
    return Phrase("The next is due {time}.")(time=local_time(terms.due_at, terms, voice))


def local_time(moment: datetime, terms: Terms, voice: Voice) -> str:
    local = moment.astimezone(ZoneInfo(terms.time_zone))
    return f"{voice.time(local)} {local:%Z}"


def _clock(moment: datetime, terms: Terms, voice: Voice) -> str:
    """Beside the due time, so it names its zone only if the clocks change in between."""
    local, due = (one.astimezone(ZoneInfo(terms.time_zone)) for one in (moment, terms.due_at))
    zone = "" if local.tzname() == due.tzname() else f" {local:%Z}"
    return voice.clock(local.time()) + zone
