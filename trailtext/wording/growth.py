"""Whether a fire has grown or come closer. Two outlines never show that it has not."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from trailtext.domain.hazards import Change, Fire
from trailtext.domain.must_tell import CLOSER_BY_MILES, CLOSER_BY_SHARE, MustTell
from trailtext.domain.thresholds import CLOSE_MILES, GROWTH_IS_NEWS_FOR
from trailtext.tools.reply import Asked, Plan
from trailtext.wording.fact import Fact, Need
from trailtext.wording.hazard import fire_name, is_called
from trailtext.wording.hazards import Search
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice, bracketed

ALWAYS_CLOSER_MILES = 1
JUST_NOW = timedelta(hours=1)
MAX_UNASKED = 2


class Seen(NamedTuple):
    fire: Fire
    view: Viewpoint
    is_urgent: bool


def with_growth(facts: Sequence[Fact], searches: Sequence[Search], plan: Plan) -> list[Fact]:
    """Each goes straight after the first fact about its fire."""
    result = list(facts)
    for fact in _growth_facts(searches, plan):
        at = next((at for at, one in enumerate(result) if one.fire == fact.fire), len(result))
        result.insert(at + 1, fact)
    return result


def _growth_facts(searches: Sequence[Search], plan: Plan) -> Iterator[Fact]:
    """Of the fire that was asked about, and of any near one that has come markedly closer."""
    if not {Asked.FIRES, Asked.GROWTH, Asked.AHEAD} & {*plan.asked}:
        return
    in_order = sorted(searches, key=lambda one: (one.view.place.given_by == "fire", not one.asked))
    meant = _meant(in_order, plan.fire) if Asked.GROWTH in plan.asked else None
    if meant:
        yield replace(_answer(meant.fire, meant.view), is_urgent=meant.is_urgent)
    answering = (seen for one in in_order if one.asked for seen in _fires(one))
    closer = [seen for seen in answering if _has_come_closer(seen) and seen != meant]
    for seen in closer[:MAX_UNASKED]:
        fact = _answer(seen.fire, seen.view)
        yield replace(fact, need=Need.WANTED, caveats=(), is_asked=bool(meant))


def _fires(search: Search) -> list[Seen]:
    return [
        Seen(one.hazard, one.view, one.is_urgent)
        for one in search.ranked
        if isinstance(one.hazard, Fire)
    ]


def _meant(searches: Sequence[Search], name: str | None) -> Seen | None:
    """The one named, from a place in hand if it is near one, or else the nearest wildfire."""
    if name:
        every = (seen for one in searches for seen in _fires(one))
        return next((s for s in every if is_called(s.fire, name)), None)
    found = [seen for one in searches if one.asked for seen in _fires(one)]
    return min(found, key=lambda seen: seen.fire.kind == "prescribed", default=None)


def _has_come_closer(seen: Seen) -> bool:
    fire, change = seen.fire, seen.fire.change
    if not change or seen.view.voice.now - change.until > GROWTH_IS_NEWS_FOR:
        return False
    share_miles = CLOSER_BY_SHARE * (fire.distance_miles + change.closer_miles)
    least_miles = min(max(share_miles, CLOSER_BY_MILES), ALWAYS_CLOSER_MILES)
    return fire.distance_miles <= CLOSE_MILES and change.closer_miles >= least_miles


def _answer(fire: Fire, view: Viewpoint) -> Fact:
    voice, change = view.voice, fire.change
    name = fire_name(fire.name, fire.kind, voice)
    if not (change and (change.acres or change.closer_miles)):
        return Fact(_unknown(fire, name, voice), fire=fire.name).raised()
    estimated = voice.say("estimated") if fire.estimated_outline else ""
    about = f"fire {fire.name} as of {change.until:%dT%H%M} closer to {view.key}"
    fact = Fact(
        bracketed(
            f"{name} {voice.listing(_deeds(change, view))}", estimated, _times(change, voice)
        ),
        caveats=(voice.say("I can't say where a fire will go."),),
        tells=(MustTell(about=about),),
        fire=fire.name,
    ).raised()
    return view.placed(fact, says_you=True) if change.closer_miles else fact


def _deeds(change: Change, view: Viewpoint) -> list[str]:
    voice, deeds = view.voice, []
    if change.closer_miles:
        deeds.append(
            voice.say(
                "came {distance} closer to you"
                if view.is_you
                else "came {distance} closer to {place}",
                distance=voice.distance(change.closer_miles),
                place=view.name,
            )
        )
    if change.acres:
        deeds.append(
            voice.say(
                "grew {area}, mostly to the {bearing}" if change.toward else "grew {area}",
                area=voice.area(change.acres),
                bearing=voice.bearing(change.toward or ""),
            )
        )
    return deeds


def _times(change: Change, voice: Voice) -> str:
    return voice.say(
        "since its outline of {since} ago"
        if voice.now - change.until < JUST_NOW
        else "outlines of {since} and {until} ago",
        since=voice.age(change.since),
        until=voice.age(change.until),
    )


def _unknown(fire: Fire, name: str, voice: Voice) -> str:
    if fire.change:
        why = voice.say(
            "The outline of {fire} was redrawn {age} ago",
            fire=name,
            age=voice.age(fire.change.until),
        )
    elif fire.unchanged_since:
        why = voice.say(
            "I have had no new outline of {fire} for {age}",
            fire=name,
            age=voice.age(fire.unchanged_since),
        )
    else:
        why = voice.say("I have no earlier outline of {fire}", fire=name)
    return voice.say("{why}. I can't say how it is moving or where it will go.", why=why)
