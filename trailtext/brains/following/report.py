"""A hiker's last position, its age, and the hazards there and ahead, worded for someone else."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from trailtext.brains.decision import Decision
from trailtext.brains.following.questions import HikerQuestion
from trailtext.brains.rules import drawing, meaning
from trailtext.brains.rules.calls import calls_for, search, walk_calls
from trailtext.brains.rules.lookups import Lookups
from trailtext.brains.rules.request import ALONG_THE_TRAIL, Kind, MapWish, Note, Request
from trailtext.brains.rules.subjects import Subject, Subjects
from trailtext.brains.searching import OwnSearches
from trailtext.brains.situation import Situation
from trailtext.domain.phrase import Phrase
from trailtext.domain.place import OWN_ROUTE, Spot
from trailtext.domain.thresholds import URGENT_MILES
from trailtext.tools.call import Hiker, Picture, Step
from trailtext.tools.hazards import Hazards
from trailtext.tools.maps import MapLink
from trailtext.tools.places import LOCATE, NEAREST_PLACES, NearPlaces
from trailtext.tools.reply import Plan
from trailtext.tools.searches import KnownPlace
from trailtext.tools.toolbox import Toolbox
from trailtext.wording import fixed, limits, sharing
from trailtext.wording.choosing import choose
from trailtext.wording.customs import voice_for
from trailtext.wording.fact import Fact, Need
from trailtext.wording.failures import MAX_QUOTED_CHARACTERS
from trailtext.wording.findings import Findings
from trailtext.wording.fitting import Fitted, fit
from trailtext.wording.places import distance_facts, nearest_facts
from trailtext.wording.viewpoint import POSITION_OLD_AFTER, Viewpoint


@dataclass(frozen=True)
class Reported:
    fitted: Fitted
    picture: Picture | None
    map_id: str | None


def report(
    question: HikerQuestion, name: str, seen: Hiker, toolbox: Toolbox, situation: Situation
) -> Reported:
    """`toolbox` belongs to no one's conversation, so the hiker's own route is out of its reach."""
    assert seen.position
    off_route = {"trail": None, "direction": None} if seen.trail == OWN_ROUTE else {}
    hiker = seen.model_copy(update={"is_followed": True, **off_route})
    toolbox.context = toolbox.context.model_copy(update={"hiker": hiker})
    voice, lookups = voice_for(hiker, [], situation.now, situation.language), Lookups(toolbox)
    subject = Subjects(lookups, hiker).the_hiker()
    request = _completed(question, subject)
    fire = next((one.location for one in request.places if one.form == "fire"), None)
    plan = Plan(
        asked=[*meaning.asked(request, is_comparison=False)],
        days=[*request.days],
        when=request.when,
        fire=fire,
    )
    calls = [*calls_for(request, subject), *walk_calls(request, subject, None, False)]
    steps = lookups.steps(calls)
    drawn = _map(request, subject, lookups) if situation.pictures_arrive else None
    own = replace(toolbox, steps=list(toolbox.steps))
    searches = OwnSearches(own, voice, request.text, request.search_miles)
    findings = searches.findings(Decision(plan, steps), toolbox.steps)
    spot = subject.place or KnownPlace.at(seen.position).place
    view = Viewpoint.of(spot, hiker, voice)
    facts = [
        sharing.last_position(name, hiker, view),
        *_distances(request, view, lookups),
        *choose(findings.facts(), picks=(), known=()),
        *_nearest_town(question, subject, view, lookups),
        *(Fact(voice.say(one), Need.REQUIRED) for one in _notes(question, subject, findings)),
    ]
    if (view.position_age or POSITION_OLD_AFTER) > POSITION_OLD_AFTER:
        facts.append(Fact(voice.say(sharing.MAY_HAVE_MOVED), Need.WANTED))
    link = drawn.result if drawn else None
    return Reported(
        fit(facts, voice, situation.texts),
        drawn.outcome.picture if drawn else None,
        link.map_id if isinstance(link, MapLink) else None,
    )


def _completed(question: HikerQuestion, subject: Subject) -> Request:
    """Whoever asks where she is, or whether she is near a fire, wants to know what is ahead too."""
    kinds = question.request.kinds - (set() if subject.on_trail else ALONG_THE_TRAIL)
    if question.asks_where or not kinds or kinds & meaning.OF_HAZARDS:
        ahead = {Kind.AHEAD} if subject.on_trail else set()
        kinds = kinds - meaning.OF_HAZARDS | {Kind.FIRES, *ahead}
    return replace(question.request, kinds=kinds, notes=question.request.notes - {Note.SIGHTING})


def _map(request: Request, subject: Subject, lookups: Lookups) -> Step | None:
    is_wanted = request.kinds & {Kind.FIRES, Kind.BAIL} or request.map != MapWish()
    if request.map.declined or not is_wanted:
        return None
    around = replace(request, kinds=request.kinds - {Kind.AHEAD})
    found = lookups.steps([search(around, subject)])[0].result
    calls = drawing.map_calls(around, subject, found if isinstance(found, Hazards) else None)
    return lookups.toolbox.run(calls)[-1]


def _distances(request: Request, view: Viewpoint, lookups: Lookups) -> Sequence[Fact]:
    """To a place that the text names."""
    named = next((one.location for one in request.places if one.form != "fire"), None)
    if named is None:
        return []
    place = lookups.step(LOCATE, location=named).place
    if not isinstance(place, Spot):
        unplaced = fixed.NOT_PLACED(name=named[:MAX_QUOTED_CHARACTERS])
        return [Fact(view.voice.say(unplaced), Need.REQUIRED)]
    return [one.raised() for one in distance_facts([view, Viewpoint(place, view.voice)])]


def _nearest_town(
    question: HikerQuestion, subject: Subject, view: Viewpoint, lookups: Lookups
) -> list[Fact]:
    """Off a trail, coordinates alone would tell them little."""
    if subject.on_trail or not question.asks_where:
        return []
    found = lookups.get(NEAREST_PLACES, location=subject.location)
    facts = nearest_facts(found, "town", view, 1) if isinstance(found, NearPlaces) else []
    return [replace(one, need=Need.WANTED) for one in facts]


def _notes(question: HikerQuestion, subject: Subject, findings: Findings) -> Iterator[Phrase]:
    request = question.request
    around = (one.found for one in findings.searches if one.view.is_followed)
    if any(fire.distance_miles <= URGENT_MILES for found in around for fire in found.fires):
        yield sharing.IF_IN_DANGER
    if Note.OVERDUE in request.notes:
        yield sharing.IF_OVERDUE
    elif Kind.BRIEFING in request.kinds or Note.JUDGEMENT in request.notes:
        yield sharing.ONLY_A_POSITION
    if request.kinds & {Kind.AHEAD, *ALONG_THE_TRAIL} and not subject.on_trail:
        yield sharing.NO_TRAIL_AHEAD
    if question.wants_texts:
        yield sharing.NEVER_THEIR_TEXTS
    if question.wants_alerts:
        yield sharing.ALERTS_ARE_ON
    yield from (limits.LIMITS[one] for one in request.limits if one in limits.LIMITS)
