"""What a reply says of its map: what was changed, and what is missing from it."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from trailtext.domain.phrase import Phrase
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
    missing = voice.say("Missing from the map: {layers}.", layers=_names(failed, voice))
    facts = [Fact(missing, Need.REQUIRED)] if failed else []
    if drawn.title:
        facts[:0] = _redrawn(drawn, request, [one for one in queued if one not in failed], voice)
    return facts


def _redrawn(
    drawn: MapLink, request: MapRequest, added: Sequence[Step], voice: Voice
) -> Iterator[Fact]:
    say = voice.say
    hidden = [
        say(_LAYERS.get(one, Phrase("a layer")))
        for one in request.without
        if one not in drawn.unmatched
    ]
    changes = [
        say("at zoom {zoom}", zoom=f"{request.zoom:g}") if request.zoom is not None else "",
        say("zoomed in" if request.zoom_by > 0 else "zoomed out") if request.zoom_by else "",
        say("centered") if request.center else "",
        say(_STYLES[request.style]) if request.style else "",
        say("with {layers}", layers=_names(added, voice)) if added else "",
        say("with {layers} hidden", layers=voice.listing(hidden)) if hidden else "",
    ]
    yield Fact(sentence(say("Map of {place}", place=drawn.title), *changes))
    if drawn.unmatched:
        yield Fact(say("The map had no such layer to take off."))
    for step in added:
        if step.outcome.status == "empty":
            nothing = say(
                "It shows no {layers}, which rules nothing out.", layers=_names([step], voice)
            )
            yield Fact(nothing, Need.REQUIRED)
        yield from gap_facts(step.outcome.gaps, voice)
    yield from gap_facts(drawn.gaps, voice)
    if drawn.as_of and voice.now - drawn.as_of > LAYERS_FRESH_FOR:
        yield Fact(say("Its oldest layer is {age} old.", age=voice.age(drawn.as_of)), Need.REQUIRED)


def _names(steps: Sequence[Step], voice: Voice) -> str:
    types = dict.fromkeys(layers.LAYER_TYPES[step.name] for step in steps)
    return voice.listing([voice.say(_LAYERS[one]) for one in types])
