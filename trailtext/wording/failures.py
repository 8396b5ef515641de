"""A call that failed. Nothing that a model wrote is quoted, unless the hiker wrote it first."""

from dataclasses import replace

from trailtext.domain.gaps import FIRE_DATA, DataKind, Gap
from trailtext.domain.must_tell import MustTell
from trailtext.domain.phrase import Phrase
from trailtext.domain.place import Spot, Stretch
from trailtext.text.names import quoted
from trailtext.tools import conditions, places
from trailtext.tools.call import Step
from trailtext.tools.contract import Failure
from trailtext.tools.hazards import Hazards
from trailtext.tools.reply import Asked
from trailtext.tools.searches import SEARCHES
from trailtext.tools.ways_out import WAYS_OUT
from trailtext.wording import notes
from trailtext.wording.fact import Fact, Need
from trailtext.wording.gaps import gap_facts, told_by
from trailtext.wording.hazards import Search
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice

MAX_QUOTED_CHARACTERS = 40
_FINDS_PLACES = {DataKind.PLACES, DataKind.PCT, DataKind.TRAIL, DataKind.OSM_TRAILS}
# What is missing when a tool's function cannot be reached at all.
_DATA_OF_TOOL = {
    conditions.GET_WEATHER.name: (DataKind.FORECAST, DataKind.ALERTS),
    conditions.GET_AIR_QUALITY.name: (DataKind.AIR,),
    conditions.GET_AVALANCHE.name: (DataKind.AVALANCHE,),
    places.LOCATE.name: (DataKind.PLACES,),
    places.NEAREST_PLACES.name: (DataKind.PLACES,),
}


def missing_data(step: Step, failure: Failure) -> list[Gap]:
    if failure.gaps or failure.status != "unavailable":
        return failure.gaps
    return [Gap(provides=kind, state="unavailable") for kind in _DATA_OF_TOOL.get(step.name, ())]


def failure_facts(
    step: Step, failure: Failure, view: Viewpoint | None, voice: Voice, hikers_words: str
) -> list[Fact]:
    if failure.status != "unavailable":
        return [Fact(voice.say(refusal(step.location, failure, hikers_words)), Need.REQUIRED)]
    gaps = missing_data(step, failure)
    if any(gap.provides is DataKind.LINKS for gap in gaps):
        return [Fact(voice.say(notes.UNREADABLE_LINK), Need.REQUIRED)]
    is_unplaced = any(gap.provides in _FINDS_PLACES for gap in gaps)
    if step.name in SEARCHES and not is_unplaced:
        return _blind(failure, view, voice)
    facts = gap_facts(gaps, voice)
    if is_unplaced:
        text = voice.say("I could not check that place, so nothing is ruled out. Send coordinates.")
    elif step.name == WAYS_OUT.name:
        text = voice.say("I can't give a route out now. If in danger use SOS or 911.")
        return [Fact(text, Need.REQUIRED, is_urgent=True, is_vital=True), *facts]
    elif any(gap.provides is DataKind.AVALANCHE for gap in gaps):
        text = voice.say("The danger is unknown.")
    else:
        return facts or [
            Fact(voice.say("I could not look that up. Try again later."), Need.REQUIRED)
        ]
    return [*facts, Fact(text, Need.REQUIRED)]


def refusal(location: str | None, failure: Failure, hikers_words: str) -> Phrase:
    if failure.phrase:
        return failure.phrase
    if location and "//" in location:
        return notes.UNREADABLE_LINK
    if failure.status != "not_found":
        return Phrase("I can't use that place. Send coordinates, a trail mile or a place name.")
    if place := (quoted(location, hikers_words) or "")[:MAX_QUOTED_CHARACTERS]:
        return Phrase(
            'I can\'t find "{place}". Send coordinates, a trail mile or a nearby town and state.'
        )(place=place)
    return Phrase("I can't find that place. Send coordinates, a trail mile or a town and state.")


def _blind(failure: Failure, view: Viewpoint | None, voice: Voice) -> list[Fact]:
    """With no fire data, what is known of closures is still told."""
    told = told_by(Gap(provides=kind, state="unavailable") for kind in sorted(FIRE_DATA))
    text = voice.say("Fire data unavailable. That does not mean nothing is burning.")
    if view and not failure.gaps:  # this search failed, and another may not have
        told += (MustTell(about=f"unsearched {view.key}"),)
        text = voice.say(
            "Fire data unavailable for {place}. That does not mean nothing is burning.",
            place=view.name,
        )
    blind = Fact(text, Need.REQUIRED, tells=told)
    others = gap_facts([gap for gap in failure.gaps if gap.provides not in FIRE_DATA], voice)
    if view is None:
        return [blind, *others]
    closed = Hazards(
        status="ok",
        place=view.place.name,
        radius_miles=0,
        as_of=voice.now,
        fires=[],
        hotspots=[],
        closures=failure.closures,
        trail=view.place.trail if isinstance(view.place, Spot | Stretch) else None,
    )
    search = Search(closed, view, {Asked.FIRES})
    # A closure that led the reply would read as the whole answer.
    blind = replace(blind, is_urgent=any(one.is_urgent for one in search.ranked))
    return [view.placed(blind), *map(search.fact, search.ranked), *others]
