"""The calls that answer each kind of request."""

from collections.abc import Iterator, Mapping
from typing import Any

from trailtext.brains.rules.request import LANDMARKS, Kind, Note, Request
from trailtext.brains.rules.subjects import Subject
from trailtext.domain.place import Spot
from trailtext.tools.ahead import TRAIL_AHEAD, USUAL_MILES
from trailtext.tools.call import Call, call_of
from trailtext.tools.conditions import GET_AIR_QUALITY, GET_AVALANCHE, GET_WEATHER
from trailtext.tools.contract import Tool
from trailtext.tools.hazards import HAZARDS_ALONG_TRAIL, HAZARDS_NEAR
from trailtext.tools.places import LOCATE, NEAREST_PLACES
from trailtext.tools.searches import search_ahead
from trailtext.tools.ways_out import WAYS_OUT

_SEARCHING = {Kind.BRIEFING, Kind.FIRES, Kind.AHEAD, Kind.BAIL}
_ENDS = {Note.TO_THE_START: "the start", Note.TO_THE_END: "the end"}
_WAYS = {Note.EITHER_WAY: "both", Note.LOOKING_BACK: "back"}
_LOOKUPS: dict[Kind, Tool[Any, Any]] = {
    Kind.WEATHER: GET_WEATHER,
    Kind.AIR: GET_AIR_QUALITY,
    Kind.AVALANCHE: GET_AVALANCHE,
    Kind.WHERE: LOCATE,
    Kind.DISTANCE: LOCATE,
    Kind.BAIL: WAYS_OUT,
}


def calls_for(request: Request, subject: Subject) -> Iterator[Call]:
    kinds, words = request.kinds_at.get(subject.mention, request.kinds), subject.mention.words
    if looks_ahead(request, subject) and subject.on_trail:
        yield search_ahead(*subject.on_trail, subject.direction, request.radius_miles)
    if kinds & _SEARCHING:
        yield search(request, subject)
        if isinstance(subject.place, Spot) and not (subject.is_fire or request.kinds_at):
            yield call_of(GET_WEATHER, location=words)  # for warnings, and the wind
    yield from (call_of(tool, location=words) for kind, tool in _LOOKUPS.items() if kind in kinds)
    for kind in sorted(kinds & {Kind.SUN, Kind.ELEVATION}):
        yield call_of(LOCATE, location=words, add=kind.value)
    if Kind.NEAREST in kinds:
        yield call_of(NEAREST_PLACES, location=words, kind=request.place_kind)


def walk_calls(
    request: Request, start: Subject, end: Subject | None, pictures_arrive: bool
) -> Iterator[Call]:
    walk, given = {"location": start.mention.words, "to": end and end.mention.words}, start.mention
    if None not in (given.from_mile, given.to_mile):  # in the order given, which a stretch forgets
        each = (f"{given.location} mile {mile:g}" for mile in (given.from_mile, given.to_mile))
        walk = dict(zip(walk, each, strict=True))
    walk["to"] = walk["to"] or _noted(_ENDS, request)
    walk["way"] = None if walk["to"] else _noted(_WAYS, request)
    for kind in sorted(request.kinds & LANDMARKS):
        yield call_of(TRAIL_AHEAD, **walk, kind=kind.value, miles=request.radius_miles)
    if Kind.CLIMB in request.kinds:
        miles = request.radius_miles or (None if walk["to"] or start.is_trail else USUAL_MILES)
        drawn = "profile" if Note.PROFILE in request.notes and pictures_arrive else None
        yield call_of(TRAIL_AHEAD, **walk, kind=drawn, miles=miles)


def _noted(meanings: Mapping[Note, str], request: Request) -> str | None:
    return next((meaning for note, meaning in meanings.items() if note in request.notes), None)


def looks_ahead(request: Request, subject: Subject) -> bool:
    """Someone who sees smoke wants to know what is around them, wherever the trail goes."""
    return (
        Kind.AHEAD in request.kinds
        and bool(subject.on_trail)
        and Note.SIGHTING not in request.notes
    )


def search(request: Request, subject: Subject) -> Call:
    mention = subject.mention
    radius_miles = request.search_miles
    if not subject.is_trail:
        return call_of(HAZARDS_NEAR, location=mention.words, radius_miles=radius_miles)
    miles = {"from_mile": mention.from_mile, "to_mile": mention.to_mile}
    return call_of(
        HAZARDS_ALONG_TRAIL, trail_name=mention.location, within_miles=radius_miles, **miles
    )
