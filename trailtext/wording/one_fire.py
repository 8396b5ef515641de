"""A question about one fire."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from trailtext.domain.hazards import Closure, Fire
from trailtext.tools.places import NearPlace
from trailtext.tools.reply import Asked
from trailtext.wording.fact import Fact, Need
from trailtext.wording.gaps import gap_facts
from trailtext.wording.hazard import (
    HazardWording,
    containment,
    fire_age,
    fire_name,
    is_called,
    short_name,
    size,
)
from trailtext.wording.hazards import Search
from trailtext.wording.voice import Voice, bracketed


def one_fire_facts(
    name: str, searches: Sequence[Search], town: NearPlace | None, asked: Collection[Asked]
) -> list[Fact]:
    """From a place in hand if the fire is near it, and otherwise from its nearest town."""
    of_closures = Asked.CLOSURES in asked
    for search in sorted(searches, key=lambda one: one.view.place.given_by == "fire"):
        search, voice = replace(search, asked={Asked.FIRES}), search.view.voice
        for one in search.ranked:
            if isinstance(fire := one.hazard, Fire) and is_called(fire, name):
                if search.view.place.given_by == "fire":
                    facts = [search.view.placed(_by_itself(fire, voice)), _town(fire, town, voice)]
                    facts += _closures_at(search, of_closures)
                else:
                    fact = search.fact(one)
                    fact = replace(fact, text=fact.full, brief="", need=Need.REQUIRED, id="")
                    facts = [replace(fact, series="", miles_off=0)]  # no other fire crowds it out
                    if {*asked} == {Asked.CLOSURES}:  # the fire only says which closure
                        return [*_closed_trail(search), *gap_facts(search.found.gaps, voice)]
                    facts += _closed_trail(search) if of_closures else []
                    facts += _closer(fire, search)
                return [*facts, *_background(fire, voice), *gap_facts(search.found.gaps, voice)]
    return []


def _by_itself(fire: Fire, voice: Voice) -> Fact:
    state = ", ".join(filter(None, (size(fire, voice), containment(fire, voice))))
    text = bracketed(f"{fire_name(fire.name, fire.kind, voice)}: {state}", fire_age(fire, voice))
    return Fact(text, fire=fire.name, subject=Asked.FIRES)


def _town(fire: Fire, town: NearPlace | None, voice: Voice) -> Fact:
    if town is None:
        return Fact(voice.say("Send your position for its distance."), Need.WANTED)
    text = voice.say(
        "{town} is {distance} from where {fire} started."
        if fire.no_outline
        else "{town} is {distance} from {fire}.",
        town=town.name,
        distance=voice.distance(town.distance_miles),
        fire=fire_name(fire.name, fire.kind, voice),
    )
    return Fact(text, Need.WANTED)


def _closures_at(search: Search, is_asked: bool) -> list[Fact]:
    say, place = search.view.voice.say, search.view.name
    where, facts = say("at {place}", place=place), []
    for closure in (one for one in search.found.closures if one.distance_miles == 0):
        if closure.evacuation:
            facts.append(HazardWording(search.view, search.found.trail).fact(closure))
            continue
        text = say("Closure {where}: {what}", where=where, what=short_name(closure.name))
        mark = say("operator's notice") if closure.notice_source else ""
        facts.append(Fact(bracketed(text, mark)))
    return facts or ([search.no_closure()] if is_asked else [])


def _closed_trail(search: Search) -> list[Fact]:
    search = replace(search, asked={Asked.CLOSURES})
    closures = [one for one in search.ranked if isinstance(one.hazard, Closure)]
    return [replace(search.fact(one), id="") for one in closures[:1]] or [search.no_closure()]


def _closer(fire: Fire, search: Search) -> list[Fact]:
    nearest, voice = search.found.fires[0], search.view.voice
    own = next(one for one in search.found.fires if one.name == fire.name)  # from the same place
    if nearest.distance_miles >= own.distance_miles:
        return []
    name = fire_name(nearest.name, nearest.kind, voice)
    return [
        Fact(
            voice.say("{fire} is closer to {place}.", fire=name, place=search.view.name),
            Need.WANTED,
        )
    ]


def _background(fire: Fire, voice: Voice) -> list[Fact]:
    name, lines = fire_name(fire.name, fire.kind, voice), []
    if fire.discovered and not fire.no_outline:
        lines.append(
            voice.say("{fire} was found {age} ago.", fire=name, age=voice.age(fire.discovered))
        )
    if fire.part_of:
        lines.append(voice.say("{fire} is part of {complex}.", fire=name, complex=fire.part_of))
    return [Fact(line, Need.SPARE) for line in lines]
