"""Setting, listing and ending watches, and the alerts that they send."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from trailtext.domain.days import END_OF_DAY, WEEKDAYS
from trailtext.domain.hazards import Closure
from trailtext.domain.phrase import Phrase
from trailtext.domain.place import Spot, Stretch
from trailtext.tools.watches import Ended, Listed, Watches, WatchScope, WatchSet
from trailtext.wording.ages import age_in_words
from trailtext.wording.backstop import reassures
from trailtext.wording.fact import Fact, Need
from trailtext.wording.gaps import gap_facts
from trailtext.wording.hazard import HazardWording, short_name
from trailtext.wording.hazards import crossed
from trailtext.wording.sharing import hiker_called
from trailtext.wording.storms import storm_facts
from trailtext.wording.unchecked import as_title, quotation_facts
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice, sentence
from trailtext.wording.weather import warning_fact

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
    return f"{_subject(scope, voice)} {_end(scope.ends_at, scope, voice)}"


def _subject(scope: WatchScope, voice: Voice) -> str:
    place: str | Phrase = scope.place
    if scope.moves_with == "me":
        place = Phrase("your latest position")
    elif scope.moves_with == "ahead":
        distance = voice.distance(scope.ahead_miles or 0)
        place = Phrase("your next {distance} of trail")(distance=distance)
    match scope.kind:
        case "fires":
            radius = voice.distance(scope.radius_miles or 0)
            return voice.say("fires within {radius} of {place}", radius=radius, place=place)
        case "storms":
            return voice.say("thunderstorms forecast for {place}", place=place)
        case "closure":
            names = voice.listing([*map(short_name, scope.closures or ())])
            return voice.say("waiting for {names} to end,", names=names)
        case "weather":
            return voice.say(
                "weather for {place} {when}", place=place, when=_schedule(scope, voice)
            )
    return voice.say("custom check for {place} {when}", place=place, when=_schedule(scope, voice))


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
    if scope.moves_with == "ahead" and isinstance(view.place, Spot):
        radius = voice.distance(scope.radius_miles or 0)
        lines.append(voice.say(NO_TRAIL_AHEAD(number=watch.number, radius=radius)))
    if watch.renews_until:
        lines.append(voice.say(RENEWED(end=_moment(watch.renews_until, scope, voice)[0])))
    elif watch.is_pooled:
        denied = watch.end_asked_for and voice.say(
            "not {end}", end=_end(watch.end_asked_for, scope, voice)
        )
        lines.append(sentence(voice.say("On inReach a watch lasts 24h at most"), denied or ""))
    elif watch.end_asked_for:
        days = round((scope.ends_at - voice.now).total_seconds() / 86400)
        lines.append(voice.say("A watch lasts {days} days at most.", days=days))
    lines.append(voice.say("Delivery is not guaranteed."))
    off = voice.say("Text UNWATCH {number} to turn it off.", number=watch.number)
    first, *rest, last = (Fact(line, Need.REQUIRED) for line in (*lines, off))
    series = f"watch {watch.number}"  # so that its number is never given before what it is
    first, last = replace(first, series=series), replace(last, series=series)
    if not scope.moves_with:
        first = replace(first, implies=(voice.say("For {place}.", place=view.name),))
    names = (warnings_key(watch.number),)
    flags = [replace(warning_fact(alert, view), names=names) for alert in watch.red_flags]
    storms = storm_facts(watch.storms_now, view) if watch.storms_now else []
    first = view.placed(first, says_you=scope.moves_with == "me")
    closures = [_with_its_dates(one, view) for one in watch.closures_now]
    return [*flags, *storms, *closures, *gap_facts(watch.gaps, voice), first, *rest, last]


def _with_its_dates(closure: Closure, view: Viewpoint) -> Fact:
    trail = view.place.trail if isinstance(view.place, Spot | Stretch) else None
    fact = HazardWording(view, trail).fact(closure)
    tells = crossed(closure, trail)
    return replace(fact, text=fact.full, brief=fact.text, need=Need.REQUIRED, tells=tells)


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


def of_the_followed(name: str, view: Viewpoint) -> Fact:
    """Whom an alert to a follower is about."""
    voice = view.voice
    text = voice.say(
        "{name}, whom you follow, was at {place} {age} ago.",
        name=hiker_called(name, voice),
        place=view.place.name if view.mile is None else view.name,
        age=age_in_words(view.position_age or timedelta()),
    )
    return Fact(text, Need.REQUIRED, is_vital=True)


def lack_of_fire_data(number: int | None, *, is_blind: bool) -> Phrase:
    """Where a moving watch has come to. A follower's has no number."""
    lack = (
        Phrase("I have no fire data there, so silence tells you nothing.")
        if is_blind
        else Phrase("I have only satellite hotspots there, and no list of fires or closures.")
    )
    if number is None:
        return lack
    return Phrase("Watch {number} has moved to your position. {lack}")(number=number, lack=lack)


def order_ended_facts(names: Sequence[str], voice: Voice) -> list[Fact]:
    """One sentence each, so that the caution cannot be parted from the news."""
    texts = (
        voice.say(
            "{name} is no longer listed as in force, but the area may still be closed or "
            "dangerous: ask the land manager before you go.",
            name=short_name(name),
        )
        for name in names
    )
    return [Fact(text, Need.REQUIRED, is_vital=True) for text in texts]


def order_watch_ending(number: int, voice: Voice, *, is_over: bool) -> Fact:
    words = Phrase("Watch {number} is off.") if is_over else Phrase("Watch {number} is still on.")
    return Fact(voice.say(words, number=number), Need.REQUIRED)


def code_facts(number: int, title: str | None, text: str, voice: Voice) -> list[Fact]:
    """What a watch's code returned, under the watch's name."""
    if reassures(text):
        return [Fact(voice.say(CODE_WITHHELD(number=number)))]
    name = f"{number} ({title})" if (title := as_title(title)) else number
    return quotation_facts(Phrase("Watch {name}, unchecked: {text}")(name=name), text, voice)


BLIND = Phrase("Until that data is back, silence tells you nothing.")
OLD_POSITION = Phrase(
    "Watch {number} rests on a position that is {age} old, so it may miss what is near you now. "
    "Send a new one."
)
FOLLOWED_MAY_HAVE_MOVED = Phrase(
    "Fire alerts are for that spot until they send another. That alone is no sign of trouble."
)
LAPSING = Phrase("Watch {number} ends in {time} unless you text your position or PAIR code.")
NO_CLOSURES_THERE = Phrase("Watch {number} has no list of closures where you are now.")
NO_TRAIL_AHEAD = Phrase(
    "Watch {number} finds no trail ahead of your position, so for now it covers {radius} around it."
)
RENEWED = Phrase("On inReach, your position or PAIR code renews it for 24h, at most to {end}.")
NO_ORDER = Phrase("I list no closure order at or near {place} to wait for. There may be others.")
NO_LIST_OF_ORDERS = Phrase("I have no list of closures for {place}, so I cannot see one end.")
TOO_MANY_ORDERS = Phrase("Too many closures near {place}. Name its fire, or a mile inside it.")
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
    if not watch.summary:
        return voice.say("shown only with your position or PAIR code")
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
    words, is_a_day = _moment(end, scope, voice)
    if is_a_day:
        return voice.say("through {day}", day=words)
    return voice.say("until {time}", time=words)


def _moment(end: datetime, scope: WatchScope, voice: Voice) -> tuple[str, bool]:
    """With the date, since it is read again on later days; and whether it is a whole day."""
    local = end.astimezone(ZoneInfo(scope.time_zone))
    day = f"{voice.short_weekday(local)} {voice.date(local)}"
    if local.time() == END_OF_DAY:
        return day, True
    return f"{day} {voice.clock(local.time())} {local:%Z}", False
