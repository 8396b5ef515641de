"""Drawing a map, and changing the last one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from trailtext.brains.rules.lookups import call_of, result_of
from trailtext.brains.rules.replies.fires import hazards_at, stretch_ahead
from trailtext.brains.rules.replies.inquiry import Inquiry
from trailtext.brains.rules.request import Kind, MapWish, Note, Request
from trailtext.brains.rules.subjects import unsettled
from trailtext.state.conversations import LastMap, Mention
from trailtext.tools import layers
from trailtext.tools.call import Call, Step
from trailtext.tools.contract import Failure
from trailtext.tools.maps import GENERATE_MAP
from trailtext.tools.toolbox import Toolbox
from trailtext.wording.gaps import feed_gaps
from trailtext.wording.passage import Passage
from trailtext.wording.voice import Voice, sentence

TRAIL_EITHER_SIDE_MILES = 35
MAP_FRESH_FOR = timedelta(minutes=15)
NO_PICTURES = "No map: pictures can't be sent to you."
HAZARD_LAYERS = {  # bottom first
    "smoke": layers.RETRIEVE_SMOKE_LAYER,
    "closures": layers.RETRIEVE_CLOSURE_LAYER,
    "heatmap": layers.RETRIEVE_HEATMAP_LAYER,
    "wildfires": layers.RETRIEVE_WILDFIRE_LAYER,
    "hotspots": layers.RETRIEVE_HOTSPOT_LAYER,
}
_LAYER_OF_TOOL = {tool.name: layer for layer, tool in HAZARD_LAYERS.items()}
_STYLES = {"satellite": "on satellite imagery (old, shows no fire)", "topo": "on topo"}


def goes_without_asking(inquiry: Inquiry) -> bool:
    """A question about the fires at one named place comes with its map, if there are any."""
    request = inquiry.request
    if request.kinds != {Kind.FIRES} or len(request.places) != 1 or request.map.declined:
        return False
    if request.places[0].form == "fire":
        return False
    found = hazards_at(inquiry, inquiry.subject)
    return not isinstance(found, Failure) and found.status == "ok"


def draw(inquiry: Inquiry) -> Passage:
    """The facts are already in hand, and decide which layers matter."""
    subject, wish = inquiry.subject, inquiry.request.map
    wanted = {"wildfires", *wish.named}
    found = hazards_at(inquiry, subject)
    if not isinstance(found, Failure):
        wanted |= {"hotspots"} if found.hotspots else set()
        wanted |= {"closures"} if found.closures else set()
    location, radius = subject.location, inquiry.request.radius_miles
    stretch = _stretch(inquiry)
    if stretch and subject.view.mile is not None and Kind.AHEAD in inquiry.request.kinds:
        location, radius = f"{stretch[0]} mile {stretch[1]:g} to {stretch[2]:g}", None
    elif subject.from_mile is not None:
        location = f"{location} mile {subject.from_mile:g} to {subject.to_mile:g}"
    calls = _layer_calls([layer for layer in wanted if layer not in wish.drop], location, radius)
    if stretch and "trail" not in wish.drop:
        name, low, high = stretch
        calls.append(
            call_of(layers.RETRIEVE_TRAIL_LAYER, trail_name=name, from_mile=low, to_mile=high)
        )
    calls.append(call_of(GENERATE_MAP, zoom=wish.zoom, zoom_by=wish.zoom_by, style=wish.style))
    *queued, drawn = inquiry.lookups.toolbox.run(calls)
    if drawn.outcome.picture is None:
        return Passage.of("The map could not be drawn.")
    failed = [_name(step) for step in queued if step.outcome.status not in ("queued", "empty")]
    return Passage.of(f"Missing from the map: {inquiry.voice.listing(failed)}." if failed else "")


def _stretch(inquiry: Inquiry) -> tuple[str, float | None, float | None] | None:
    subject = inquiry.subject
    view = subject.view
    if view.kind == "trail":
        return subject.location, subject.from_mile, subject.to_mile
    if view.trail is None or view.mile is None:
        is_wanted = "trail" in inquiry.request.map.named
        return (_trail_by(subject.location), None, None) if is_wanted else None
    if Kind.AHEAD in inquiry.request.kinds:
        return view.trail, *stretch_ahead(inquiry)
    low = max(0, round(view.mile - TRAIL_EITHER_SIDE_MILES))
    return view.trail, low, round(view.mile + TRAIL_EITHER_SIDE_MILES)


def _trail_by(location: str) -> str:
    is_trail = location.startswith("PCT") or location.lower().endswith("trail")
    return location if is_trail else f"PCT near {location}"


def _layer_calls(wanted: Sequence[str], location: str, radius_miles: float | None) -> list[Call]:
    return [
        call_of(tool, location=location, radius_miles=radius_miles)
        for layer, tool in HAZARD_LAYERS.items()
        if layer in wanted
    ]


def _name(step: Step) -> str:
    return _LAYER_OF_TOOL.get(step.name, "trail")


def refines(request: Request, last: LastMap) -> bool:
    """Whether this changes the last map, rather than asking for another."""
    wish = request.map
    if request.kinds - {Kind.FIRES, Kind.AIR} or request.radius_miles:
        return False
    if wish.recenter:
        return True
    names_a_place = any(place.sure for place in request.places) or Note.HERE in request.notes
    return not names_a_place and (
        wish.is_change or (last.is_the_topic and bool(_layers_to_add(wish)))
    )


def _layers_to_add(wish: MapWish) -> tuple[str, ...]:
    shown = wish.named if wish.asked and "wildfires" not in wish.named else ()
    return wish.add or tuple(layer for layer in shown if layer != "trail")


@dataclass(frozen=True)
class Refinement:
    request: Request
    last: LastMap
    toolbox: Toolbox
    voice: Voice

    def reply(self) -> Passage:
        wish = self.request.map
        added = self._add()
        arrived = [_name(step) for step in added if step.outcome.status in ("queued", "empty")]
        remarks = [remark for step in added for remark in self._remarks(step)]
        changes = self._changes(arrived, wish.drop)
        if not changes:
            return Passage.of(*remarks or ["Center on what? Name a place or a fire."])
        center = self._center()
        call = call_of(
            GENERATE_MAP,
            from_map="last",
            zoom=wish.zoom,
            zoom_by=wish.zoom_by,
            style=wish.style,
            center=center and center.location,
            without=list(wish.drop),
        )
        drawn = result_of(GENERATE_MAP, self.toolbox.run([call])[0])
        if isinstance(drawn, Failure):
            if center and drawn.status in ("ambiguous", "not_found"):
                raise unsettled(center, drawn, self.voice)
            return Passage.of("The map could not be redrawn. Ask for a new one.", *remarks)
        if self.voice.now - self.last.fetched_at > MAP_FRESH_FOR:
            remarks.append(f"Older layers were fetched {self.voice.age(self.last.fetched_at)} ago.")
        remarks.append(drawn.message or "")
        return Passage.of(
            sentence(f"Map of {self.last.place}: {changes[0]}", *changes[1:]), *remarks
        )

    def _add(self) -> list[Step]:
        wanted = _layers_to_add(self.request.map)
        calls = _layer_calls(wanted, self.last.location, self.last.radius_miles)
        if "trail" in wanted:
            name = _trail_by(self.last.location)
            calls.append(call_of(layers.RETRIEVE_TRAIL_LAYER, trail_name=name))
        return self.toolbox.run(calls)

    def _remarks(self, step: Step) -> list[str]:
        if step.outcome.status == "empty":
            return [f"The {_name(step)} layer lists nothing here, which rules nothing out."]
        if step.outcome.status == "queued":
            return feed_gaps(step.outcome.result.get("unavailable", []), {}, self.voice)
        if step.outcome.status == "unavailable":
            return feed_gaps([f"{_name(step)} layer"], {}, self.voice)
        return [f"I have no {_name(step)} layer for this place."]

    def _center(self) -> Mention | None:
        if not self.request.map.recenter:
            return None
        if self.request.places:
            place = self.request.places[0]
            return (
                replace(place, location=f"{place.location} Fire") if place.form == "fire" else place
            )
        if "wildfires" in self.request.map.named:
            return Mention("the fire", "name")
        return Mention("me", "position") if Note.HERE in self.request.notes else None

    def _changes(self, added: Sequence[str], dropped: Sequence[str]) -> list[str]:
        wish, center, listing = self.request.map, self._center(), self.voice.listing
        changes = [
            f"at zoom {wish.zoom:g}" if wish.zoom is not None else "",
            f"zoomed {'in' if wish.zoom_by > 0 else 'out'}" if wish.zoom_by else "",
            f"centered on {'you' if center.location == 'me' else center.location}"
            if center
            else "",
            _STYLES.get(wish.style, "on a plain background") if wish.style else "",
            f"{listing(added)} added" if added else "",
            f"{listing(dropped)} hidden" if dropped else "",
        ]
        return [change for change in changes if change]
