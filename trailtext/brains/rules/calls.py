"""The calls that answer each kind of request."""

from collections.abc import Iterator
from typing import Any

from trailtext.brains.rules.request import Kind, Note, Request
from trailtext.brains.rules.subjects import Subject
from trailtext.domain.place import Spot
from trailtext.tools.call import Call, call_of
from trailtext.tools.conditions import GET_AIR_QUALITY, GET_AVALANCHE, GET_WEATHER
from trailtext.tools.contract import Tool
from trailtext.tools.hazards import HAZARDS_ALONG_TRAIL, HAZARDS_NEAR
from trailtext.tools.places import LOCATE, NEAREST_PLACES
from trailtext.tools.searches import search_ahead

_SEARCHING = {Kind.BRIEFING, Kind.FIRES, Kind.AHEAD, Kind.BAIL}
_LOOKUPS: dict[Kind, Tool[Any, Any]] = {
    Kind.WEATHER: GET_WEATHER,
    Kind.AIR: GET_AIR_QUALITY,
    Kind.AVALANCHE: GET_AVALANCHE,
    Kind.WHERE: LOCATE,
    Kind.DISTANCE: LOCATE,
    Kind.BAIL: NEAREST_PLACES,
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
    if Kind.NEAREST in kinds:
        yield call_of(NEAREST_PLACES, location=words, kind=request.place_kind)


def looks_ahead(request: Request, subject: Subject) -> bool:
    """Someone who sees smoke wants to know what is around them, wherever the trail goes."""
    return (
        Kind.AHEAD in request.kinds
        and bool(subject.on_trail)
        and Note.SIGHTING not in request.notes
    )


def search(request: Request, subject: Subject) -> Call:
    mention = subject.mention
    radius_miles = None if Kind.AHEAD in request.kinds else request.radius_miles
    if not subject.is_trail:
        return call_of(HAZARDS_NEAR, location=mention.words, radius_miles=radius_miles)
    miles = {"from_mile": mention.from_mile, "to_mile": mention.to_mile}
    return call_of(
        HAZARDS_ALONG_TRAIL, trail_name=mention.location, within_miles=radius_miles, **miles
    )
