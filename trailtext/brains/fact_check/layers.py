"""A fire layer tells the model only a count, so the check looks up what is in it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from trailtext.brains.fact_check.evidence import NEAR_MILES, flattened, is_search, searches
from trailtext.domain.extent import Bounds
from trailtext.tools.call import ROWS_FOR_THE_MODEL, Call, Step
from trailtext.tools.hazards import HAZARDS_ALONG_TRAIL, HAZARDS_NEAR
from trailtext.tools.layers import RETRIEVE_TRAIL_LAYER, RETRIEVE_WILDFIRE_LAYER
from trailtext.tools.toolbox import Toolbox
from trailtext.wording.hazard import HazardWording
from trailtext.wording.viewpoint import Viewpoint
from trailtext.wording.voice import Voice

MAX_ROWS = 200
SAME_PLACE_DEGREES = 0.02  # about a mile


def look_behind_layers(toolbox: Toolbox) -> list[Step]:
    """`hazards_near` for each fire layer's place, unless the turn has searched there."""
    steps = list(flattened(toolbox.steps))
    searched = [step.outcome.area for step in steps if is_search(step)]
    calls: list[Call] = []
    for step in steps:
        call = Call(name=HAZARDS_NEAR.name, arguments=step.arguments)
        placed = step.outcome.status not in ("invalid", "ambiguous", "not_found")
        covered = any(_overlap(step.outcome.area, area) for area in searched)
        if step.name == RETRIEVE_WILDFIRE_LAYER.name and placed and not (covered or call in calls):
            calls.append(call)
    calls += _along_trails(steps)
    # These calls are the check's own, and stay out of the record of what the model did.
    context = toolbox.context.model_copy(update={"max_rows": MAX_ROWS})
    return replace(toolbox, context=context, steps=list(toolbox.steps)).run(calls)


def unseen_heat(unseen: Sequence[Step], voice: Voice) -> str:
    """A sentence on the nearest close hotspots. A fire layer has none, so no draft could know."""
    close = [
        (cluster, search.report)
        for search in searches(unseen, unseen)
        for cluster in search.report.hotspots
        if cluster.distance_miles <= NEAR_MILES and not search.of_region
    ]
    if not close:
        return ""
    cluster, report = min(close, key=lambda found: found[0].distance_miles)
    view = Viewpoint(report.place, "spot" if report.trail is None or report.mile else "trail")
    return HazardWording(view, report.trail, voice).describe(cluster, of=report.place)


def abridged(step: Step) -> dict[str, Any]:
    """The result as the model would have had it."""
    result = dict(step.outcome.result)
    for key in ("fires", "hotspots", "closures"):
        if cut := len(result.get(key, ())[ROWS_FOR_THE_MODEL:]):
            more = f"more{key.title()}"
            result |= {key: result[key][:ROWS_FOR_THE_MODEL], more: result.get(more, 0) + cut}
    return result


def _along_trails(steps: Sequence[Step]) -> Iterator[Call]:
    """A trail drawn over a region's fires is what the hiker is asking about."""
    fires = [step.outcome.area for step in steps if step.name == RETRIEVE_WILDFIRE_LAYER.name]
    walked = [
        step.outcome.area for step in steps if is_search(step) and "trail" in step.outcome.result
    ]
    for step in steps:
        area = step.outcome.area
        if step.name != RETRIEVE_TRAIL_LAYER.name or area is None or area in fires:
            continue
        if any(_overlap(area, one) for one in fires) and not any(
            _overlap(area, one) for one in walked
        ):
            yield Call(name=HAZARDS_ALONG_TRAIL.name, arguments=step.arguments)


def _overlap(one: Bounds | None, other: Bounds | None) -> bool:
    if one is None or other is None:
        return True
    across = max(one.west, other.west) <= min(one.east, other.east) + SAME_PLACE_DEGREES
    return (
        across and max(one.south, other.south) <= min(one.north, other.north) + SAME_PLACE_DEGREES
    )
