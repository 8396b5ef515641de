"""Drawing a map, and changing the last one."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from trailtext.brains.rules.calls import looks_ahead
from trailtext.brains.rules.request import Kind, MapWish, Note, Request
from trailtext.brains.rules.subjects import Subject
from trailtext.state.conversations import LastMap, Mention
from trailtext.tools import layers
from trailtext.tools.call import Call, Step, call_of
from trailtext.tools.hazards import Hazards
from trailtext.tools.maps import GENERATE_MAP
from trailtext.tools.searches import stretch_ahead
from trailtext.tools.toolbox import Toolbox
from trailtext.tools.ways_out import WaysOut
from trailtext.trails.catalogue import DEFAULT_TRAIL, trail_named_in
from trailtext.wording.gaps import has_no_fire_lists

TRAIL_EITHER_SIDE_MILES = 35
_BOTTOM_FIRST = (
    layers.RETRIEVE_SMOKE_LAYER,
    layers.RETRIEVE_CLOSURE_LAYER,
    layers.RETRIEVE_HEATMAP_LAYER,
    layers.RETRIEVE_WILDFIRE_LAYER,
    layers.RETRIEVE_HOTSPOT_LAYER,
)


def goes_without_asking(request: Request, found: Hazards | None, steps: Sequence[Step]) -> bool:
    """A way out comes with its map. So do the fires at one named place, if there are any."""
    if request.map.declined:
        return False
    if ways := [step.result for step in steps if isinstance(step.result, WaysOut)]:
        return bool(ways[0].exits)
    if request.kinds != {Kind.FIRES} or len(request.places) != 1:
        return False
    return request.places[0].form != "fire" and found is not None and found.status == "ok"


def map_calls(request: Request, subject: Subject, found: Hazards | None) -> list[Call]:
    """The facts are already in hand, and decide which layers matter."""
    wish, wanted = request.map, {"wildfires", *request.map.named}
    wanted |= {"hotspots"} if found and (found.hotspots or has_no_fire_lists(found.gaps)) else set()
    wanted |= {"closures"} if found and found.closures else set()
    location, trail = subject.mention.words, _trail(request, subject)
    radius_miles = None if request.watch else request.search_miles
    if trail and looks_ahead(request, subject):
        location, radius_miles = trail.words, None
    calls = _layer_calls(wanted - {*wish.drop}, location, radius_miles)
    if trail and "trail" not in wish.drop:
        miles = {"from_mile": trail.from_mile, "to_mile": trail.to_mile}
        calls.append(call_of(layers.RETRIEVE_TRAIL_LAYER, trail_name=trail.location, **miles))
    if Kind.BAIL in request.kinds:
        calls.append(call_of(layers.RETRIEVE_WAY_OUT_LAYER, location=location))
    return [*calls, call_of(GENERATE_MAP, zoom=wish.zoom, zoom_by=wish.zoom_by, style=wish.style)]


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


def redraw(request: Request, last: LastMap, toolbox: Toolbox) -> list[Step]:
    """No steps, if the text does not say what to center on."""
    wish, center = request.map, _center(request)
    wanted = _layers_to_add(wish)
    if not (wanted or center or replace(wish, recenter=False).is_change):
        return []
    calls = _layer_calls(wanted, last.location, last.radius_miles)
    if "trail" in wanted:
        calls.append(call_of(layers.RETRIEVE_TRAIL_LAYER, trail_name=_trail_by(last.location)))
    view = {"zoom": wish.zoom, "zoom_by": wish.zoom_by, "style": wish.style, "center": center}
    return toolbox.run(
        [*calls, call_of(GENERATE_MAP, from_map="last", without=list(wish.drop), **view)]
    )


def _trail(request: Request, subject: Subject) -> Mention | None:
    if subject.is_trail:
        return subject.mention
    if Kind.BAIL in request.kinds:  # the way is the line to follow, and sets the view
        return None
    if not subject.on_trail:
        return (
            Mention(_trail_by(subject.location), "trail") if "trail" in request.map.named else None
        )
    trail, mile = subject.on_trail
    if looks_ahead(request, subject):
        return Mention(
            trail, "trail", *stretch_ahead(trail, mile, subject.direction, request.radius_miles)
        )
    low = max(0, round(mile - TRAIL_EITHER_SIDE_MILES))
    return Mention(trail, "trail", low, round(mile + TRAIL_EITHER_SIDE_MILES))


def _trail_by(location: str) -> str:
    is_trail = trail_named_in(location) or location.lower().endswith("trail")
    return location if is_trail else f"{DEFAULT_TRAIL.name} near {location}"


def _layer_calls(wanted: Collection[str], location: str, radius_miles: float | None) -> list[Call]:
    return [
        call_of(tool, location=location, radius_miles=radius_miles)
        for tool in _BOTTOM_FIRST
        if layers.LAYER_TYPES[tool.name] in wanted
    ]


def _layers_to_add(wish: MapWish) -> tuple[str, ...]:
    shown = wish.named if wish.asked and "wildfires" not in wish.named else ()
    return wish.add or tuple(layer for layer in shown if layer != "trail")


def _center(request: Request) -> str | None:
    if not request.map.recenter:
        return None
    if request.places:
        return request.places[0].words
    if "wildfires" in request.map.named:
        return "the fire"
    return "me" if Note.HERE in request.notes else None
