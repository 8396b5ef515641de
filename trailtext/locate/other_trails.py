"""Trails whose line is no feed of ours, looked up by name in OpenStreetMap."""

import math
import re

from trailtext.domain.phrase import Phrase
from trailtext.errors import Ambiguous, NotFound
from trailtext.geo.trail import Trail
from trailtext.locate.area import Area
from trailtext.locate.regions import states_in
from trailtext.locate.trail_areas import cut
from trailtext.locate.whereabouts import Whereabouts
from trailtext.sources.osm_trails import routes_named
from trailtext.sources.sources import Sources
from trailtext.text.names import fold
from trailtext.trails.catalogue import LONG_TRAILS, TRAILS, LongTrail
from trailtext.wording import notes

LONGEST_NAME = 80
ABBREVIATIONS = {fold(name): one.name for one in TRAILS for name in (one.key, *one.loose_names)}
_NUMBERED = re.compile(r"(?P<name>.+?) \(OSM (?P<id>\d{1,12})\)")
_LIKE_A_TRAIL = re.compile(r".+ (trail|loop|route|traverse|way)( osm \d+)?")


def is_trail_name(text: str) -> bool:
    """Whole words only: there is no "CT" in "direction"."""
    return _abbreviation(text) in ABBREVIATIONS or bool(_LIKE_A_TRAIL.fullmatch(fold(text)))


def long_trail_called(text: str) -> LongTrail | None:
    """Standing alone, even a loose name such as "AT" is the trail's."""
    return LONG_TRAILS.get(ABBREVIATIONS.get(_abbreviation(text), ""))


def whole_trail(
    sources: Sources, whereabouts: Whereabouts, text: str, state: str | None = None
) -> Area:
    numbered = _NUMBERED.fullmatch(text)
    name = numbered["name"] if numbered else ABBREVIATIONS.get(_abbreviation(text), text)
    routes = routes_named(sources, name) if fold(name) and len(name) <= LONGEST_NAME else []
    if numbered:
        routes = [route for route in routes if route.id == int(numbered["id"])]
    areas = {
        route.id: cut(route.trail, 0, route.trail.last_mile, route.trail.name) for route in routes
    }
    states = {id_: sorted(states_in(area.shape)) for id_, area in areas.items()}
    fitting = [id_ for id_ in areas if (state in states[id_] if state else states[id_])]
    ids = fitting if fitting or state else list(areas)
    if not ids:
        raise NotFound("Found no trail of that name. Give its full name, or a place on it.")
    where: dict[int, str | Phrase] = {id_: "/".join(states[id_][:3]) or notes.ABROAD for id_ in ids}
    if len(ids) > 1:
        settled = whereabouts.settle([areas[id_].shape for id_ in ids])
        if not settled:
            choices = [f"{areas[id_].name} (OSM {id_})" for id_ in ids]
            options = [notes.NUMBERED(states=where[id_], id=id_) for id_ in ids[:4]]
            name = areas[ids[0]].name
            raise Ambiguous(notes.WHICH(name=name, options=notes.either(options)), choices)
        ids = [ids[settled.choice]]
    area = areas[ids[0]]
    doubtful = len(areas) > 1 or not states[ids[0]]
    guess = notes.ASSUMING_TRAIL_IN(trail=area.name, states=where[ids[0]])
    return area.assuming(guess if doubtful else None)


def unofficial_miles(trail: Trail) -> Phrase:
    (west, south), (east, north) = trail.lonlat[0], trail.lonlat[-1]
    start = trail.point_at(0)
    if max(abs(east - west), abs(north - south)) < 0.02:
        return notes.LOOP_MILES(position=start)
    upright = abs(north - south) >= abs(east - west) * math.cos(math.radians(south))
    return notes.MILES_FROM_SOUTH if upright else notes.MILES_FROM_WEST


def _abbreviation(text: str) -> str:
    return fold(text.replace(".", "")).removeprefix("the ").removesuffix(" trail")
