"""Where the hiker is, what is nearest, and the ways out."""

from collections.abc import Sequence

from trailtext.brains.rules.lookups import call_of
from trailtext.brains.rules.replies.fires import hazards_at, hazards_call, no_fire_data
from trailtext.brains.rules.replies.inquiry import Inquiry
from trailtext.domain.compass import same_way
from trailtext.domain.hazards import Closure, Hazard
from trailtext.tools.contract import Failure
from trailtext.tools.places import LOCATE, NEAREST_PLACES, NearPlace
from trailtext.wording.hazard import hazard_name
from trailtext.wording.hazards import HazardReport
from trailtext.wording.passage import Passage
from trailtext.wording.voice import Voice, sentence

PLACES_TOLD = 3
BEYOND_TOWN_MILES = 5  # a hazard this far past a town still threatens the way to it


def where(inquiry: Inquiry) -> list[Passage]:
    subject, voice = inquiry.subject, inquiry.voice
    found = inquiry.lookups.get(LOCATE, location=subject.location)
    if isinstance(found, Failure):
        return [inquiry.failed(subject, found, "place lookup")]
    coordinates = f"{found.latitude:.4f}, {found.longitude:.4f}"
    mile = f"{found.trail} mi {found.mile:.1f}" if found.mile is not None else ""
    who = "You" if subject.view.is_reader else found.name
    middle = "the middle is " if found.extent else ""
    opening = middle + coordinates if who == coordinates else f"{who}: {middle}{coordinates}"
    age = (
        f"as of {voice.age(at)} ago"
        if (at := subject.view.positioned_at) and at < voice.now
        else ""
    )
    towns = inquiry.lookups.get(NEAREST_PLACES, location=subject.location)
    nearest_town = [] if isinstance(towns, Failure) else towns.places[:1]
    town = [f"Nearest town: {_offset(place, voice)}." for place in nearest_town]
    return [Passage.of(sentence(opening, mile if mile != who else "", age), wanted=town)]


def nearest(inquiry: Inquiry) -> list[Passage]:
    subject, voice, kind = inquiry.subject, inquiry.voice, inquiry.request.place_kind
    found = inquiry.lookups.get(NEAREST_PLACES, location=subject.location, kind=kind)
    if isinstance(found, Failure):
        return [inquiry.failed(subject, found, "place names")]
    if not found.places:
        return [Passage.of(f"I know of no {kind} nearby.", subject.view.statement(voice))]
    offsets = "; ".join(_offset(place, voice) for place in found.places[:PLACES_TOLD])
    return [
        Passage.of(
            f"Nearest {kind} by straight line: {offsets}.",
            subject.view.statement(voice),
            spare=["Road and trail status unknown."] if kind == "town" else [],
        )
    ]


def bail(inquiry: Inquiry) -> list[Passage]:
    subject, voice = inquiry.subject, inquiry.voice
    towns_call = call_of(NEAREST_PLACES, location=subject.location)
    inquiry.lookups.fetch([towns_call, hazards_call(inquiry, subject)])
    towns, found = inquiry.lookups.result(NEAREST_PLACES, towns_call), hazards_at(inquiry, subject)
    if isinstance(found, Failure):
        hazards, opening = [], no_fire_data(inquiry, subject, found)
    else:
        report = HazardReport(found, subject.view, voice)
        hazards, opening = report.ranked, report.passage()
    if isinstance(towns, Failure):
        return [opening, inquiry.failed(subject, towns, "place names")]
    lines = _exits(towns.places, hazards, voice) or ["I know of no town nearby."]
    return [opening, Passage.of(*lines, "Road and side trail status unknown.")]


def _exits(towns: Sequence[NearPlace], hazards: Sequence[Hazard], voice: Voice) -> list[str]:
    """Hazards are known by their nearest edge only, so no way is vouched for."""
    clear = [town for town in towns if not _in_the_way(town, hazards)]
    lines = []
    if clear:
        offsets = "; ".join(_offset(town, voice) for town in clear[:2])
        lines.append(f"Towns by straight line: {offsets}.")
    if towns and (hazard := _in_the_way(towns[0], hazards)):
        name = hazard_name(hazard, voice)
        name = f"the {name}" if isinstance(hazard, Closure) else name
        lines.append(f"{_offset(towns[0], voice)} is nearest, but toward {name}.")
    return lines


def _in_the_way(town: NearPlace, hazards: Sequence[Hazard]) -> Hazard | None:
    in_the_way = (
        hazard
        for hazard in hazards
        if same_way(hazard.bearing, town.bearing)
        and hazard.distance_miles <= town.distance_miles + BEYOND_TOWN_MILES
    )
    return next(in_the_way, None)


def _offset(place: NearPlace, voice: Voice) -> str:
    distance = voice.distance(place.distance_miles)
    if place.nearest_mile is not None:
        return f"{place.name} {distance} from mi {place.nearest_mile:.0f}"
    return f"{place.name} {distance} {place.bearing}" if place.bearing else place.name
