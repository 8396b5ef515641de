"""Setting, listing and ending watches, and the alerts that they send."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, time
from typing import Literal
from zoneinfo import ZoneInfo

from trailtext.domain.phrase import Phrase
from trailtext.tools.watches import Ended, Listed, Watches, WatchScope, WatchSet
from trailtext.wording.backstop import reassures
from trailtext.wording.fact import Fact, Need
from trailtext.wording.gaps import gap_facts
from trailtext.wording.unchecked import as_title, quotation_facts
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice, sentence
from trailtext.wording.weather import WEEKDAYS, warning_fact

END_OF_DAY = time(23, 59)
NOT_SET = Phrase("No watch was set.")
UNREACHED = Phrase("I could not reach your watches, so they may still be on. Try again.")
UNREADABLE = Phrase(
    "A watch of yours could not be read and sends no alerts. Set it again if you have not."
)
UNREADABLE_DELETED = Phrase("A watch that could not be read, and sent no alerts, is deleted.")

News = Literal["new", "in_range", "closer", "spread"]
_NEWS = {
    "new": Phrase("New: {fact}"),
    "in_range": Phrase("Now in range: {fact}"),
    "closer": Phrase("Closer: {fact}"),
    "spread": Phrase("Spread: {fact}"),
}


def summary(scope: WatchScope, voice: Voice) -> str:
    if scope.kind == "fires":
        radius = voice.distance(scope.radius_miles or 0)
        subject = voice.say("fires within {radius} of {place}", radius=radius, place=scope.place)
    else:
        subject = voice.say(
            "weather for {place} {when}"
            if scope.kind == "weather"
            else "custom check for {place} {when}",
            place=scope.place,
            when=_schedule(scope, voice),
        )
    return f"{subject} {_end(scope.ends_at, scope, voice)}"


def warnings_key(number: int) -> str:
    """Among a fact's `names`."""
    return f"warnings of watch {number}"


def set_facts(watch: WatchSet, view: Viewpoint) -> list[Fact]:
    """The terms are the service's promise, so no plan can leave them out."""
    voice, scope = view.voice, watch.scope
    lines = [
        voice.say(
            "Watch {number} is on: {summary}.", number=watch.number, summary=summary(scope, voice)
        )
    ]
    if watch.is_pooled:
        denied = watch.end_asked_for and voice.say(
            "not {end}", end=_end(watch.end_asked_for, scope, voice)
        )
        lines.append(sentence(voice.say("On inReach a watch lasts 24h at most"), denied or ""))
    elif watch.end_asked_for:
        days = round((scope.ends_at - voice.now).total_seconds() / 86400)
        lines.append(voice.say("A watch lasts {days} days at most.", days=days))
    lines.append(voice.say("Delivery is not guaranteed."))
    lines.append(voice.say("Text UNWATCH {number} to turn it off.", number=watch.number))
    first, *rest = (Fact(line, Need.REQUIRED) for line in lines)
    first = replace(first, implies=(voice.say("For {place}.", place=view.name),))
    names = (warnings_key(watch.number),)
    flags = [replace(warning_fact(alert, view), names=names) for alert in watch.red_flags]
    return [*flags, *gap_facts(watch.gaps, voice), view.placed(first), *rest]


def listing_facts(found: Watches, voice: Voice) -> list[Fact]:
    broken = [Fact(voice.say(UNREADABLE), Need.REQUIRED)] if found.unreadable else []
    if not found.watches:
        return broken or [Fact(voice.say("You have no watches."))]
    lines = [
        voice.say("Watch {number}: {summary}.", number=one.number, summary=_of(one, voice))
        for one in found.watches
    ]
    return [
        *broken,
        *map(Fact, lines),
        Fact(voice.say("Text UNWATCH and its number to turn one off."), Need.WANTED),
    ]


def ended_facts(endings: Sequence[Ended], voice: Voice) -> Iterator[Fact]:
    ended, still_on = [one for each in endings for one in each.ended], endings[-1].still_on
    for one in ended:
        text = voice.say(
            "Watch {number} is off: {summary}.", number=one.number, summary=_of(one, voice)
        )
        yield Fact(
            text, Need.REQUIRED, brief=voice.say("Watch {number} is off.", number=one.number)
        )
    has_deleted = any(each.unreadable for each in endings)
    if has_deleted:
        yield Fact(voice.say(UNREADABLE_DELETED), Need.REQUIRED)
    elif not ended:
        yield Fact(voice.say("None was turned off."), Need.REQUIRED)
    for one in still_on:
        yield Fact(voice.say("Watch {number} is still on.", number=one.number))
    if not still_on:
        yield Fact(
            voice.say("You have no others." if ended or has_deleted else "You have no watches.")
        )


def as_news(fact: Fact, news: News, was_miles: float | None, voice: Voice) -> Fact:
    lead = _NEWS[news]
    if news == "closer" and was_miles:
        lead = Phrase("Closer, was {distance}: {fact}")(distance=voice.distance(was_miles))
    text, brief, full = (
        one and voice.say(lead, fact=one) for one in (fact.text, fact.brief, fact.full)
    )
    return replace(fact, text=text, brief=brief, full=full)


def signature(number: int, voice: Voice, place: str = "") -> Fact:
    """Which watch is speaking."""
    text = voice.say(
        "Watch {number}: {summary}." if place else "Watch {number}.", number=number, summary=place
    )
    return Fact(text, Need.REQUIRED)


def code_facts(number: int, title: str | None, text: str, voice: Voice) -> list[Fact]:
    """What a watch's code returned, under the watch's name."""
    if reassures(text):
        return [Fact(voice.say(CODE_WITHHELD(number=number)))]
    name = f"{number} ({title})" if (title := as_title(title)) else number
    return quotation_facts(Phrase("Watch {name}, unchecked: {text}")(name=name), text, voice)


BLIND = Phrase("Until that data is back, silence tells you nothing.")
NO_FORECAST = Phrase("Weather unavailable for {place}. Text WEATHER to try again.")
CANNOT_MOVE = Phrase(
    "Watch {number} cannot cover your new route and is now off. Ask for a new one."
)
CODE_WITHHELD = Phrase(
    "Watch {number} had a text for you that could read as an all-clear, so I withheld it. "
    "Text me for the latest."
)
CODE_ENDED = Phrase(
    "Watch {number} failed {count} times in a row and is now off. Ask for a new one."
)


def _of(watch: Listed, voice: Voice) -> str:
    """One that an earlier release set has only its English."""
    words = summary(watch.scope, voice) if watch.scope else watch.summary
    return f'{words} ("{title}")' if (title := as_title(watch.title)) else words


def _schedule(scope: WatchScope, voice: Voice) -> str:
    if scope.every == "hour" or scope.at is None:
        return voice.say("hourly")
    at = f"{voice.clock(scope.at)} {voice.now.astimezone(ZoneInfo(scope.time_zone)):%Z}"
    if scope.every == "day":
        return voice.say("daily at {time}", time=at)
    days = voice.say("Mondays Tuesdays Wednesdays Thursdays Fridays Saturdays Sundays").split()
    return voice.say("{days} at {time}", days=days[WEEKDAYS.index(scope.every)], time=at)


def _end(end: datetime, scope: WatchScope, voice: Voice) -> str:
    """With the date, since it is read again on later days."""
    local = end.astimezone(ZoneInfo(scope.time_zone))
    day = f"{voice.short_weekday(local)} {voice.date(local)}"
    if local.time() == END_OF_DAY:
        return voice.say("through {day}", day=day)
    return voice.say("until {time}", time=f"{day} {voice.clock(local.time())} {local:%Z}")
