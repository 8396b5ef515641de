"""A question about one fire: by its name, or as "the first one"."""

import re
from dataclasses import replace

from trailtext.brains.rules.replies.fires import hazards_at, no_fire_data
from trailtext.brains.rules.replies.inquiry import Inquiry
from trailtext.brains.rules.request import Note
from trailtext.brains.rules.subjects import Subject
from trailtext.domain.hazards import Fire
from trailtext.state.conversations import Mention
from trailtext.tools.contract import Failure
from trailtext.tools.hazards import Hazards
from trailtext.tools.places import NEAREST_PLACES
from trailtext.wording.gaps import feed_gaps
from trailtext.wording.hazard import HazardWording, containment, fire_name, size
from trailtext.wording.passage import Passage
from trailtext.wording.voice import Voice, sentence


def fire_meant(inquiry: Inquiry) -> str | None:
    request, topic = inquiry.request, inquiry.topic
    if named := next((one for one in inquiry.subjects if one.is_fire), None):
        return named.view.name
    mentions = [one.mention for one in inquiry.subjects if one.mention]
    if not topic or not topic.fires or mentions != topic.places:
        return None
    if request.ordinal is not None:
        return topic.fires[request.ordinal] if request.ordinal < len(topic.fires) else None
    if request.notes & {Note.DETAILS, Note.PAST}:
        return topic.fire or topic.fires[0]
    return None


def details(inquiry: Inquiry, name: str) -> list[Passage]:
    """Told from the place in hand if the fire is near it, and otherwise from its nearest town."""
    bases = [one for one in inquiry.subjects if not one.is_fire]
    if not bases and inquiry.places.hiker.position:
        bases = [inquiry.places.the_hiker()]
    if Note.THE_TRAIL in inquiry.request.notes and all(one.is_fire for one in inquiry.subjects):
        trail = (bases[0].view.trail if bases else None) or "PCT"
        bases = [inquiry.places.named(Mention(trail, "trail"))]
    for subject in [*bases[:1], *(one for one in inquiry.subjects if one.is_fire)]:
        found = hazards_at(inquiry, subject)
        if isinstance(found, Failure):
            return [no_fire_data(inquiry, subject, found)]
        if fire := next((one for one in found.fires if _bare(one.name) == _bare(name)), None):
            return [_passage(inquiry, subject, found, fire)]
        gaps = feed_gaps(found.unavailable, found.stale, inquiry.voice)
    return [Passage.of(f"{name} is not in my data now, which does not mean that it is out.", *gaps)]


def _bare(name: str) -> str:
    return re.sub(r" (fire|rx|prescribed burn)$", "", name.lower())


def _passage(inquiry: Inquiry, subject: Subject, found: Hazards, fire: Fire) -> Passage:
    voice, view = inquiry.voice, subject.view
    if subject.is_fire:
        status = containment(fire, voice)
        if not status and fire.kind != "prescribed":
            status = voice.say("containment unknown")
        opening = sentence(f"{fire_name(fire, voice)}: {size(fire, voice)}", status)
        place = _nearest_town(inquiry, subject, fire)
    else:
        opening = HazardWording(view, found.trail, replace(voice, terse=False)).describe(fire)
        place = view.statement(voice)
    history = "I keep no earlier sizes or outlines." if Note.PAST in inquiry.request.notes else ""
    closer = [one for one in found.fires if one.distance_miles < fire.distance_miles]
    fire_feeds = [
        feed for feed in found.unavailable if "fire" in feed.lower() and "closure" not in feed
    ]
    found_at = fire.discovered if subject.is_fire or not fire.no_outline else None
    return Passage.of(
        opening,
        history,
        f"{fire_name(closer[0], voice)} is closer."
        if closer and inquiry.request.ordinal is None
        else "",
        place,
        _age(fire, found, voice),
        *feed_gaps(fire_feeds, found.stale, voice),
        spare=[
            f"Found {voice.age(found_at)} ago." if found_at else "",
            f"Part of {fire.part_of}." if fire.part_of else "",
        ],
    )


def _nearest_town(inquiry: Inquiry, subject: Subject, fire: Fire) -> str:
    found = inquiry.lookups.get(NEAREST_PLACES, location=subject.location)
    if isinstance(found, Failure) or not found.places:
        return "Send your position for its distance."
    town, edge = found.places[0], "where it started" if fire.no_outline else "it"
    return f"Nearest town: {town.name}, {inquiry.voice.distance(town.distance_miles)} from {edge}."


def _age(fire: Fire, found: Hazards, voice: Voice) -> str:
    if fire.as_of and not fire.no_outline:
        return voice.say("Perimeter {age} old.", age=voice.age(fire.as_of))
    return voice.say("Data {age} old.", age=voice.age(found.as_of))
