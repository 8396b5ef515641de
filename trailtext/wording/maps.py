"""What a reply says of its map: what was changed, and what is missing from it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta

from trailtext.domain.map_changes import MapChanges
from trailtext.domain.phrase import Phrase
from trailtext.domain.place import OWN_ROUTE
from trailtext.tools import layers
from trailtext.tools.call import Step
from trailtext.tools.contract import Failure
from trailtext.tools.maps import MapLink, MapRequest
from trailtext.wording.fact import Fact, Need
from trailtext.wording.gaps import gap_facts
from trailtext.wording.notes import ROUTE_HAS_CHANGED
from trailtext.wording.voice import Voice, sentence

LAYERS_FRESH_FOR = timedelta(minutes=15)
_LAYERS = {
    "wildfires": Phrase("fires"),
    "trail": Phrase("the trail"),
    "hotspots": Phrase("hotspots"),
    "heatmap": Phrase("the heatmap"),
    "closures": Phrase("closures"),
    "smoke": Phrase("smoke"),
    "wayout": Phrase("the way out"),
    "satellite": Phrase("imagery"),
}
_STYLES = {
    "satellite": Phrase("on satellite imagery (old, shows no fire)"),
    "topo": Phrase("on topo"),
    "plain": Phrase("on a plain background"),
}


def map_facts(drawing: Step, queued: Sequence[Step], voice: Voice) -> list[Fact]:
    """`queued` are the calls for its layers."""
    drawn, request = drawing.result, drawing.given
    if isinstance(drawn, Failure) and drawn.phrase == ROUTE_HAS_CHANGED:
        return [Fact(voice.say(ROUTE_HAS_CHANGED), Need.REQUIRED)]
    if not isinstance(drawn, MapLink):
        is_change = isinstance(request, MapRequest) and request.from_map
        text = voice.say(
            "The map could not be redrawn. Ask for a new one."
            if is_change
            else "The map could not be drawn."
        )
        return [Fact(text)]
    assert isinstance(request, MapRequest)
    failed = [step for step in queued if isinstance(step.result, Failure)]
    missing = voice.say("Missing from the map: {layers}.", layers=_names(_types(failed), voice))
    facts = [Fact(missing, Need.REQUIRED)] if failed else []
    if not drawn.changes:
        return facts
    fetched = [one for one in queued if one not in failed]
    title = voice.say("Map of {place}", place=_place(drawn.title or "", voice))
    captions = [
        Fact(sentence(title, *_done(drawn.changes, request, voice))),
        *map(Fact, _not_done(drawn, drawn.changes, request, voice)),
        *_caveats(drawn, drawn.changes, fetched, voice),
    ]
    return [*(replace(one, is_caption=True) for one in captions), *facts]


def _place(title: str, voice: Voice) -> str:
    """A title starts with a capital, which "your route" loses within a sentence."""
    start, rest = title[: len(OWN_ROUTE)], title[len(OWN_ROUTE) :]
    return voice.trail(OWN_ROUTE) + rest if start.lower() == OWN_ROUTE else title


def _done(changes: MapChanges, request: MapRequest, voice: Voice) -> Iterator[str]:
    """The request only chooses among true words."""
    say = voice.say
    if changes.zoomed_by and request.zoom is not None:
        yield say("at zoom {zoom}", zoom=f"{changes.zoom:g}")
    elif changes.zoomed_by:
        yield say("zoomed in" if changes.zoomed_by > 0 else "zoomed out")
    if changes.moved and request.center:
        yield say("centered")
    if changes.base == "changed" and changes.style in _STYLES:
        yield say(_STYLES[changes.style])
    if changes.added:
        yield say("with {layers}", layers=_names(changes.added, voice))
    if changes.dropped:
        yield say("with {layers} hidden", layers=_names(changes.dropped, voice))


def _not_done(
    drawn: MapLink, changes: MapChanges, request: MapRequest, voice: Voice
) -> Iterator[str]:
    say = voice.say
    if not changes.zoomed_by and request.zoom is not None:
        yield say("It is still at zoom {zoom}.", zoom=f"{changes.zoom:g}")
    elif not changes.zoomed_by and (step := request.zoom_by):
        yield say("It zooms in no further." if step > 0 else "It zooms out no further.")
    if request.center and not changes.moved:
        yield say("It was already centered there.")
    if request.style and changes.base == "same":
        yield say("It was already {style}.", style=_STYLES[request.style])
    if changes.base == "missing" and (request.style or drawn.gaps or changes.style == "satellite"):
        is_imagery = changes.style == "satellite"
        yield say(
            "Satellite imagery is unavailable for it."
            if is_imagery
            else "Its base map is unavailable."
        )
    elif drawn.gaps:
        yield say("Part of its base map is missing.")
    if changes.fetched_again:
        again = _names(changes.fetched_again, voice)
        yield say("It already had {layers}, which I fetched again.", layers=again)
    others = {*changes.dropped, "satellite"}  # imagery is a base, and is told of above
    if absent := [one for one in request.without if one in _LAYERS and one not in others]:
        yield say("It did not have {layers} to take off.", layers=_names(absent, voice))
    elif drawn.unmatched:
        yield say("The map had no such layer to take off.")


def _caveats(
    drawn: MapLink, changes: MapChanges, fetched: Sequence[Step], voice: Voice
) -> Iterator[Fact]:
    """Bare ground must not pass for ground that is known to be clear."""
    say = voice.say
    if changes.leaves_place:
        yield Fact(say("The place itself is out of view."), Need.REQUIRED)
    if changes.added_out_of_view:
        beyond = _names(changes.added_out_of_view, voice)
        yield Fact(say("Zoom out to see {layers}.", layers=beyond), Need.REQUIRED)
    for step in fetched:
        if step.outcome.status == "empty":
            empty = _names(_types([step]), voice)
            nothing = say("It shows no {layers}, which rules nothing out.", layers=empty)
            yield Fact(nothing, Need.REQUIRED)
        yield from gap_facts(step.outcome.gaps, voice)
    if drawn.as_of and voice.now - drawn.as_of > LAYERS_FRESH_FOR:
        yield Fact(say("Its oldest layer is {age} old.", age=voice.age(drawn.as_of)), Need.REQUIRED)


def _types(steps: Iterable[Step]) -> list[str]:
    return [layers.LAYER_TYPES[step.name] for step in steps]


def _names(types: Iterable[str], voice: Voice) -> str:
    each = (voice.say(_LAYERS.get(one, Phrase("a layer"))) for one in types)
    return voice.listing(list(dict.fromkeys(each)))
