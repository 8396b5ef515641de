"""One list of fires from every feed of outlines and of reports."""

from collections import defaultdict
from dataclasses import replace
from functools import lru_cache
from typing import cast

from layers_store.features import Features
from trailtext.geo.nearest import Target
from trailtext.sources.properties import UNNAMED, FireProperties
from trailtext.sources.shapes import gathered

SAME_FIRE_MILES = 1.0  # two dispatch centres may each report one fire, under one name
_REPORTED = ("name", "kind", "partOf", "acres", "percentContained", "discoveredAt", "reportedAt")


@lru_cache(maxsize=1)  # each entry keeps a snapshot of the nation's outlines alive
def known_fires(
    perimeters: tuple[Features[FireProperties], ...],
    incidents: tuple[Features[FireProperties], ...],
) -> Features[FireProperties]:
    """Each outline with its latest report, and a point for each fire that has no outline."""
    both, outline_count = gathered([*perimeters, *incidents]), sum(map(len, perimeters))
    rows = list(both.properties)
    with_id: dict[str, int] = {}
    named: dict[str, list[int]] = defaultdict(list)
    kept = []
    for index, row in enumerate(both.properties):
        name = row["name"].casefold()
        same = next((with_id[key] for key in row["ids"] if key in with_id), None)
        is_report = index >= outline_count
        if is_report and same is not None:
            rows[same] = _updated(rows[same], row)
        elif not (is_report and _repeats(both, index, named[name])):
            kept.append(index)
            with_id |= dict.fromkeys(row["ids"], index)
            named[name].append(index)
    return replace(both, properties=rows).take(kept)


def acres_of(fire: FireProperties) -> float | None:
    return fire.get("acres") or fire.get("mappedAcres")


def _updated(fire: FireProperties, report: FireProperties) -> FireProperties:
    """The newer of the two has the last word on whatever it knows."""
    known = {name: value for name, value in report.items() if value not in (None, UNNAMED)}
    facts = cast(FireProperties, {name: known[name] for name in _REPORTED if name in known})
    if report.get("reportedAt", 0) >= fire.get("reportedAt", 0):
        return fire | facts
    return facts | fire


def _repeats(fires: Features[FireProperties], report: int, namesakes: list[int]) -> bool:
    """Whether a report with an id of its own is of a fire that is already listed."""
    row = fires.properties[report]
    alike = [index for index in namesakes if fires.properties[index]["kind"] == row["kind"]]
    if row["name"] == UNNAMED or not alike:
        return False
    place = Target.of_features(fires.take([report]))
    return bool(place.contacts(fires.take(alike), SAME_FIRE_MILES))
