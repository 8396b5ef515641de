"""What to remember of a turn's tool calls, so that a follow-up works whichever brain answered."""

from collections.abc import Sequence
from datetime import datetime

from trailtext.brains.rules.request import Kind
from trailtext.state.conversations import LastMap, Mention, Topic
from trailtext.tools import conditions, hazards, layers, maps, places
from trailtext.tools.call import Step

_KIND_OF_TOOL = {
    hazards.HAZARDS_NEAR.name: Kind.FIRES,
    hazards.HAZARDS_ALONG_TRAIL.name: Kind.FIRES,
    layers.RETRIEVE_WILDFIRE_LAYER.name: Kind.FIRES,
    conditions.GET_WEATHER.name: Kind.WEATHER,
    conditions.GET_AIR_QUALITY.name: Kind.AIR,
    conditions.GET_AVALANCHE.name: Kind.AVALANCHE,
    places.NEAREST_PLACES.name: Kind.NEAREST,
}
_ANSWERED = ("ok", "empty", "queued")


def topic_of(steps: Sequence[Step], now: datetime) -> Topic | None:
    answered = [
        step for step in steps if step.name in _KIND_OF_TOOL and step.outcome.status in _ANSWERED
    ]
    if not answered:
        return None
    place = _mention(answered[-1])
    return Topic(
        kinds=sorted({_KIND_OF_TOOL[step.name] for step in answered}),
        places=[] if place.location.lower() == "me" else [place],
        at=now,
        radius_miles=_radius(answered[-1]),
    )


def with_fires(topic: Topic, before: Topic | None, steps: Sequence[Step], reply: str) -> Topic:
    """The fires that the reply names. A reply about just one of the last list keeps that list."""
    found = {fire.get("name") for step in steps for fire in step.outcome.result.get("fires", ())}
    named = sorted((name for name in found if name and name in reply), key=reply.index)
    if before and before.places == topic.places and len(named) <= 1 and {*named} <= {*before.fires}:
        return topic.model_copy(update={"fires": before.fires, "fire": next(iter(named), None)})
    return topic.model_copy(update={"fires": named})


def last_map_of(steps: Sequence[Step], before: LastMap | None, now: datetime) -> LastMap | None:
    queued: list[Step] = []
    for step in steps:
        if "layerId" in step.outcome.result:
            queued.append(step)
        elif step.name == maps.GENERATE_MAP.name and step.outcome.status == "ok":
            before, queued = _drawn(step, queued, steps, before, now), []
    return before


def _drawn(
    drawing: Step, queued: list[Step], steps: Sequence[Step], before: LastMap | None, now: datetime
) -> LastMap | None:
    if before and drawing.arguments.get("fromMap"):
        return before
    first = next((step for step in queued if _mention(step).location), None)
    if first is None:
        return None
    place = _mention(first)
    location = place.location
    if place.from_mile is not None and place.to_mile is not None:
        location += f" mile {place.from_mile:g} to {place.to_mile:g}"
    name = next(
        (step.outcome.result["place"] for step in steps if "place" in step.outcome.result), location
    )
    return LastMap(place=name, location=location, radius_miles=_radius(first), fetched_at=now)


def _mention(step: Step) -> Mention:
    given = step.arguments
    if "trailName" in given:
        return Mention(given["trailName"], "trail", given.get("fromMile"), given.get("toMile"))
    return Mention(given.get("location", ""), "name")


def _radius(step: Step) -> float | None:
    radius: float | None = step.arguments.get("radiusMiles") or step.arguments.get("withinMiles")
    return radius
