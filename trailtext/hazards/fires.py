"""One list of fires from the two that NIFC keeps."""

from collections import defaultdict
from dataclasses import replace
from functools import lru_cache

from layers_store.features import Features, Properties
from trailtext.geo.nearest import Target
from trailtext.sources.wfigs import UNNAMED

SAME_FIRE_MILES = 1.0  # two dispatch centres may each report one fire, under one name
_REPORTED = ("name", "kind", "partOf", "acres", "percentContained", "discoveredAt", "reportedAt")


@lru_cache(maxsize=2)
def known_fires(perimeters: Features, incidents: Features) -> Features:
    """Each outline with its latest report, and a point for each fire that has no outline."""
    if not incidents:
        return perimeters
    both = Features.concatenate(perimeters, incidents)
    rows = list(both.properties)
    with_id: dict[str, int] = {}
    named: dict[str, list[int]] = defaultdict(list)
    kept = []
    for index, row in enumerate(both.properties):
        name = row["name"].casefold()
        same = next((with_id[key] for key in row["ids"] if key in with_id), None)
        is_report = index >= len(perimeters)
        if is_report and same is not None:
            rows[same] = _updated(rows[same], row)
        elif not (is_report and _repeats(both, index, named[name])):
            kept.append(index)
            with_id |= dict.fromkeys(row["ids"], index)
            named[name].append(index)
    return replace(both, properties=rows).take(kept)


def acres_of(fire: Properties) -> float | None:
    return fire.get("acres") or fire.get("mappedAcres")


def _updated(fire: Properties, report: Properties) -> Properties:
    """The newer of the two has the last word on whatever it knows."""
    facts = {name: report[name] for name in _REPORTED if report.get(name) not in (None, UNNAMED)}
    if report.get("reportedAt", 0) >= fire.get("reportedAt", 0):
        return fire | facts
    return facts | fire


def _repeats(fires: Features, report: int, namesakes: list[int]) -> bool:
    """Whether a report with an id of its own is of a fire that is already listed."""
    row = fires.properties[report]
    alike = [index for index in namesakes if fires.properties[index]["kind"] == row["kind"]]
    if row["name"] == UNNAMED or not alike:
        return False
    place = Target.of_features(fires.take([report]))
    return bool(place.contacts(fires.take(alike), SAME_FIRE_MILES))
