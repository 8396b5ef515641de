"""A fire layer tells the model only a count, so the check looks up what is in it."""

from dataclasses import replace
from typing import Any

from layers_store.extent import Bounds
from trailtext.agent.fact_check.evidence import flattened, is_search
from trailtext.tools.call import ROWS_FOR_THE_MODEL, Call, Step
from trailtext.tools.hazards import HAZARDS_NEAR
from trailtext.tools.layers import RETRIEVE_WILDFIRE_LAYER
from trailtext.tools.toolbox import Toolbox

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
    # These calls are the check's own, and stay out of the record of what the model did.
    context = toolbox.context.model_copy(update={"max_rows": MAX_ROWS})
    return replace(toolbox, context=context, steps=list(toolbox.steps)).run(calls)


def abridged(step: Step) -> dict[str, Any]:
    """The result as the model would have had it."""
    result = dict(step.outcome.result)
    for key in ("fires", "hotspots", "closures"):
        if cut := len(result.get(key, ())[ROWS_FOR_THE_MODEL:]):
            more = f"more{key.title()}"
            result |= {key: result[key][:ROWS_FOR_THE_MODEL], more: result.get(more, 0) + cut}
    return result


def _overlap(one: Bounds | None, other: Bounds | None) -> bool:
    if one is None or other is None:
        return True
    across = max(one.west, other.west) <= min(one.east, other.east) + SAME_PLACE_DEGREES
    return (
        across and max(one.south, other.south) <= min(one.north, other.north) + SAME_PLACE_DEGREES
    )
