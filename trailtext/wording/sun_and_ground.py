"""When it gets light and dark at a place, and how high the place is."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from itertools import groupby

from trailtext.domain.phrase import Phrase
from trailtext.domain.units import METRES_PER_FOOT
from trailtext.tools.places import Located, SunDay
from trailtext.tools.reply import Day
from trailtext.wording.fact import Fact, Need
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice, sentence
from trailtext.wording.weather import days_meant

EVENTS_TOLD = 4
DAYS_TOLD = 2
_STAYS = {
    "up": Phrase("The sun does not set at {place} on {day}."),
    "down": Phrase("The sun does not rise at {place} on {day}."),
}

Event = tuple[datetime, Phrase]


def sun_facts(found: Located, view: Viewpoint, days: Collection[Day]) -> list[Fact]:
    """Unless a day is named, what comes next: in the evening, "sunrise" is tomorrow's."""
    voice, today, place = view.voice, found.sun[0], _name(found, view)
    dates = days_meant({*days} - {"tonight", "nights"}, today.day)
    meant = [one for one in found.sun if one.day in dates][:DAYS_TOLD] or [today]
    events = [event for one in meant for event in _events(one)]
    if not dates:
        coming = (event for one in found.sun for event in _events(one))
        soon = (one for one in coming if timedelta() < one[0] - voice.now <= timedelta(days=1))
        events = list(soon)[:EVENTS_TOLD]
    facts = [
        Fact(voice.say(_STAYS[one.stays], place=place, day=voice.date(one.day)))
        for one in meant
        if one.stays
    ]
    if events:
        text = voice.say("{place}, local time: {times}.", place=place, times=_times(events, voice))
        facts.append(Fact(sentence(text)))
    ridges = [Fact(voice.say("Ridges can hide the sun."), Need.SPARE)] if not today.stays else []
    return [*map(view.placed, facts), *ridges]


def elevation_fact(found: Located, view: Viewpoint) -> Fact:
    voice = view.voice
    step_feet = 10 / METRES_PER_FOOT if voice.metric else 50  # the terrain is no finer
    height = voice.height(round((found.elevation_feet or 0) / step_feet) * step_feet)
    text = voice.say(
        "Elevation at {place}: about {height}, by the map.", place=_name(found, view), height=height
    )
    return view.placed(Fact(text))


def _name(found: Located, view: Viewpoint) -> str:
    return view.voice.say("the middle of {place}", place=view.name) if found.extent else view.name


def _events(day: SunDay) -> list[Event]:
    """In the far north the day may begin with the sunset of the evening before."""
    each = (
        (day.dawn, Phrase("first light {time}")),
        (day.sunrise, Phrase("sunrise {time}")),
        (day.sunset, Phrase("sunset {time}")),
        (day.dusk, Phrase("dark {time}")),
    )
    return sorted(((at, words) for at, words in each if at), key=lambda event: event[0])


def _times(events: Sequence[Event], voice: Voice) -> str:
    return "; ".join(
        f"{voice.short_weekday(day)} "
        + ", ".join(voice.say(words, time=voice.clock(at.time())) for at, words in of_the_day)
        for day, of_the_day in groupby(events, lambda event: event[0].date())
    )
